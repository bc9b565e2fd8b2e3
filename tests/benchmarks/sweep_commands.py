"""The sweep's parts that run commands, each in a process of its own."""

import os
import subprocess
import sys
import tempfile
from functools import partial

import material
from measuring import seconds

import virgule

_UNTIL_PAINTED = """
import os, sys
from PySide6.QtCore import QTimer
from virgule.cli.main import main
from virgule.ui import app

def begin(window, paths, demo, encoding, begin=app.begin):
    def end_if_ready():
        if not demo or (window.workspace and window.workspace.editor.chips):
            window.repaint()
            os._exit(0)

    QTimer(window, interval=10, timeout=end_if_ready).start()
    begin(window, paths, demo, encoding)

app.begin = begin
main()
"""


def _python(folder, *arguments, home=None):
    """By default each run has a new home, so that none finds what another has learned or left."""
    environment = os.environ | {"VIRGULE_HOME": home or tempfile.mkdtemp(dir=folder)}
    command = [sys.executable, *map(str, arguments)]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 0 or ("check" in arguments and result.stdout), result.stderr


def _virgule(sample, *arguments, home=None):
    return partial(_python, sample.folder, "-m", "virgule", *arguments, home=home)


def _once(sample, *arguments, home=None):
    return seconds(_virgule(sample, *arguments, home=home))


def start_up(sample):
    (path := sample.folder / "talk.txt").write_text("and so we are back")
    python = partial(partial, _python, sample.folder, "-c")
    yield "Python alone", python("pass")
    yield "import virgule", python("import virgule")
    yield "virgule --help", _virgule(sample, "--help")
    yield "virgule convert, five words", _virgule(sample, "convert", path)
    yield "virgule restore, five words", _virgule(sample, "restore", path)
    yield "the empty window", python(_UNTIL_PAINTED)
    yield "the demo, to its first suggestion", python(_UNTIL_PAINTED, "--demo")


def commands(sample):
    folder, command = sample.folder, partial(_once, sample)
    virgule.save(sample.talk, finished := folder / "finished.jsonl")
    virgule.save(material.bare(sample.talk), bare := folder / "bare.jsonl")
    (batch := folder / "batch").mkdir()
    words = [word.text for word in material.bare(sample.talk).words]
    for at in range(0, len(words), 100):
        (batch / f"{at}.txt").write_text(" ".join(words[at : at + 100]))
    yield "convert", command("convert", finished, "-o", folder / "out.docx")
    yield "convert --recut", command("convert", finished, "--recut", "bbc", "--to", "srt")
    yield "restore", command("restore", bare)
    yield "restore, files of 100 words", command("restore", batch, "-o", folder / "out")
    yield "check", command("check", finished)
    yield "search, files of 100 words", command("search", words[0], batch)
    yield "eval", command("eval", finished)
    text, audio = material.write_speech(folder / "talk.txt", sample.count // 10)
    yield "align, a tenth of the words", command("align", text, audio, "-o", bare)
    yield "speakers, a tenth of the words", command("speakers", bare, audio)


def learning(sample):
    """The window learns by running this command."""
    virgule.save(sample.talk, finished := sample.folder / "finished.jsonl")
    command = partial(_once, sample, home=tempfile.mkdtemp(dir=sample.folder))
    yield "learn", command("learn", finished)
    yield "corrections stats", command("corrections", "stats")
    export = sample.folder / "export"
    yield "corrections export --mask", command("corrections", "export", export, "--mask", "-y")
    yield "corrections import", _once(sample, "corrections", "import", export)
    yield "corrections forget", command("corrections", "forget", finished, "-y")
