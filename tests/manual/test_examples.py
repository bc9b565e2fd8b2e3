"""Runs the manual's examples: a page's blocks in order, in one folder of small files."""

import ast
import io
import re
import runpy
import shlex
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path

import pytest

from examples import furnish
from pages import PAGES, ROOT, commands, text_of, tokens
from recordings import install_tiny_whisper
from support import read
from ui.conftest import app  # noqa: F401
from virgule.cli.main import main
from virgule.storage import bundled
from virgule.ui import app as editor

TOO_LONG = {
    r"virgule train (english|multilingual) ": ("tests/training/test_building.py", '"train"'),
    r"virgule train english-ngram ": ("tests/training/test_ngram.py", '"train"'),
    r"virgule train italian.toml ": ("tests/training/test_adding_a_language.py", "languages.md"),
    r"virgule learn --deep": ("tests/learning/test_deep.py", "learn_deeply(tiny"),
    r"python3 packaging/bootstrap.py test$": (".ci/run", "bootstrap.py test"),
    r"python3 packaging/bootstrap.py app$": (".github/workflows/app.yml", "bootstrap.py app"),
    r"pip install \.$": (".ci/run", "bootstrap.py install"),
    r"pip install (-e )?\.\[train\]$": (".ci/run", "bootstrap.py install train"),
    r"sudo apt-get install libxcb-cursor0 libportaudio2$": (
        "packaging/system_libraries.py",
        "libxcb-cursor0",
        "libportaudio2",
    ),
}
"""What trains or installs: the file that does it instead, and what that file must say."""


def blocks(page):
    found = (token for token in tokens(page) if token.type in ("fence", "code_block"))
    return [(token.info, token.content) for token in found if token.info != "text"]


class Reader:
    """Follows a page. Commands run in this process, so that the model is loaded once."""

    def __init__(self, request):
        self._fixture, self.lacks = request.getfixturevalue, None
        self._patch, self._output = self._fixture("monkeypatch"), self._fixture("capsysbinary")
        self._patch.setattr(editor, "run", self._open_window)

    def sh(self, block):
        for line in block.replace("\\\n", " ").splitlines():
            words = shlex.split(line, comments=True)
            places = [TOO_LONG[each] for each in TOO_LONG if re.match(each, " ".join(words))]
            if places:
                self._check_elsewhere(words, *places[0])
            elif words[0] == "virgule":
                self._virgule(*words[1:])
            elif words[1:] == ["packaging/bootstrap.py", "demo"]:
                self._bootstrap(words[2])
            else:
                assert words[0] == "python", f"nothing runs {line}"
                self._patch.setattr(sys, "argv", words[1:])
                self._patch.syspath_prepend((ROOT / words[1]).parent)
                runpy.run_path(str(ROOT / words[1]), run_name="__main__")
                assert self._output.readouterr().out

    def _check_elsewhere(self, words, file, *signs):
        assert all(sign in text_of(file) for sign in signs)
        if words[0] == "virgule":
            given = commands()[words[1]].make_context(words[1], words[2:]).params
            recipe = given.get("recipe", ".toml")
            assert (
                recipe.endswith(".toml")
                or (bundled("resources") / f"recipes/{recipe}.toml").exists()
            )

    def _bootstrap(self, task):
        """The tests' own environment stands in for the one that it would make."""
        self._patch.syspath_prepend(ROOT / "packaging")
        self._patch.setattr("bootstrap.install", lambda _: None)
        self._patch.setattr("bootstrap.run", lambda *command: self._virgule(*command[3:]))
        self._patch.setattr(sys, "argv", ["bootstrap.py", task])
        sys.modules["bootstrap"].main()

    def _virgule(self, *typed):
        words = [str(each) for word in typed for each in self._expanded(word)]
        given = b""
        if "<" in words:
            *words, _, name = words
            given = Path(name).read_bytes()
        if "tiny" in words:
            install_tiny_whisper()
        output = Path(words[words.index("-o") + 1]) if "-o" in words else None
        if output and output.is_file():
            output.write_bytes(b"")
        self._patch.setattr(sys, "argv", ["virgule", *words])
        self._patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
        self._patch.setattr("gc.set_threshold", lambda *_: None)
        with pytest.raises(SystemExit) as ended:
            main()
        said = self._output.readouterr()
        assert ended.value.code == 0, (words, said.err)
        if output:
            assert any(output.iterdir()) if output.is_dir() else output.read_bytes(), words

    def _expanded(self, word):
        return sorted(Path().glob(word)) or [word] if "*" in word else [word]

    def _open_window(self, paths, demo, encoding):
        user = self._fixture("app")
        editor.begin(user.window, paths, demo, encoding)
        user.settle()
        assert user.workspace.session.worker.count() and user.workspace.transport.player
        return 0

    def python(self, block):
        """A comment after an expression is its value."""
        if "datasets" in block:
            self._patch.setenv("HF_HOME", "cache")
            self._patch.setenv("HF_HUB_OFFLINE", "1")
            if not find_spec("datasets"):
                self.lacks = "datasets"
                return
        exec(block, names := {})
        for code, value in re.findall(r"^(.+)  # (.+)$", block, re.M):
            assert eval(code, names) == ast.literal_eval(value)

    def toml(self, block):
        """A caption preset is used by the commands after it, and a recipe by tests/training."""
        assert tomllib.loads(block)
        Path("house.toml").write_text(block, encoding="utf-8")

    def json(self, block):
        assert read(block, ".jsonl").words[0].start is not None

    def csv(self, block):
        assert read(block, ".csv").words[0].start is not None


@pytest.mark.parametrize("page", [page for page in PAGES if any(kind for kind, _ in blocks(page))])
def test_the_examples_of(page, request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    furnish(text_of(page))
    reader = Reader(request)
    for kind, block in blocks(page):
        if kind:
            getattr(reader, kind)(block)
    if reader.lacks:
        pytest.skip(f"one example needs {reader.lacks}; the page's others passed")


@pytest.mark.parametrize("page", PAGES)
def test_a_block_without_a_language_is_no_example(page):
    unmarked = "".join(block for kind, block in blocks(page) if not kind)
    assert not re.search(r"^(\$|virgule|python3?|pip|sudo|import|from) ", unmarked, re.M)
