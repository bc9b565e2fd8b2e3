"""What Windows does differently, brought about on any system."""

import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from virgule import storage
from virgule.cli.main import app
from virgule.session.learner import Learner


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("*.txt", ["first", "other", "second"]),
        ("take ?.txt", ["first"]),
        ("take [1].txt", ["second"]),
        ("take [1].*", ["second"]),
    ],
)
def test_wildcards_are_expanded_and_brackets_are_not(tmp_path, given, said):
    for name, word in {"take 1": "first", "take [1]": "second", "take 22": "other"}.items():
        (tmp_path / f"{name}.txt").write_text(word)
    result = CliRunner().invoke(app, ["convert", str(tmp_path / given)])
    assert (result.exit_code, sorted(result.stdout.split())) == (0, said)


def test_a_wildcard_with_no_match_is_named_in_the_error(tmp_path):
    result = CliRunner().invoke(app, ["convert", str(tmp_path / "*.srt")])
    assert result.exit_code == 1 and "*.srt" in result.output


def test_messages_to_a_pipe_are_utf_8_under_any_code_page(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    missing = str(tmp_path / "café Łódź.txt")
    done = subprocess.run([sys.executable, "-m", "virgule", missing], capture_output=True)
    assert missing in done.stderr.decode()
    learner = Learner()
    learner.start("Default", finished=[missing])
    learner.wait()
    assert missing in learner.message


@pytest.mark.skipif(sys.platform != "win32", reason="needs access lists")
def test_a_new_file_inherits_access_and_a_replaced_one_keeps_its_own(tmp_path):
    def icacls(path, *arguments):
        return subprocess.check_output(["icacls", path, *arguments]).replace(bytes(path), b"")

    icacls(tmp_path, "/grant", "*S-1-1-0:(OI)(CI)R")
    (plain := tmp_path / "a.txt").touch()
    storage.write_atomically(saved := tmp_path / "b.txt", b"one")
    assert icacls(saved) == icacls(plain)
    icacls(saved, "/grant", "*S-1-5-32-546:R")
    own = icacls(saved)
    storage.write_atomically(saved, b"two")
    assert (icacls(saved), saved.read_bytes()) == (own, b"two")


@pytest.mark.skipif(sys.platform == "win32", reason="needs groups")
def test_a_replaced_file_stays_with_its_group(tmp_path):
    (path := tmp_path / "shared.txt").touch()
    groups = {*os.getgroups(), *[50] * (os.geteuid() == 0)} - {path.stat().st_gid}
    if not groups:
        pytest.skip("this user is in one group")
    os.chown(path, -1, group := min(groups))
    storage.write_atomically(path, b"new")
    assert path.stat().st_gid == group
