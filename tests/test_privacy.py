"""Nothing leaves the machine, and nothing that a system keeps as a log holds the user's words."""

import shutil
import socket
import sys
from pathlib import Path

import pytest

import virgule
from support import bare, interview, timed
from virgule.storage import bundled
from watching import STRACE, watch, works

NAME, PLACE, SPEAKER = "zorvanek", "quillmarsh", "Ysolde"
SECRET = f"{NAME} met us at {PLACE}"
FINISHED = "\n\n".join(f"{SECRET.capitalize()}. {turn}" for turn in interview()[:6])
RECORDING = bundled("resources") / "demo/interview.opus"
VIRGULE = (sys.executable, "-m", "virgule")
DAMAGED = {
    "time.srt": f"1\n00:00:01,000 --> 00:00:0x,000\n{SECRET}\n\n2\n{SECRET}\n",
    "time.vtt": f"WEBVTT\n\n{SECRET} --> {SECRET}\n{SECRET}\n",
    "cut.json": f'{{"segments": [{{"text": "{SECRET}',
    "kind.jsonl": f'{{"text": "{NAME}", "start": "{PLACE}"}}\n',
    "open.ttml": f'<tt xmlns="http://www.w3.org/ns/ttml"><body><p begin="{NAME}">{SECRET}</body>',
    "time.ttml": f'<tt xmlns="http://www.w3.org/ns/ttml"><body><p begin="{NAME}">a</p></body></tt>',
    "time.csv": f"start,end,text\n{SECRET},2,{SECRET}\n",
    "time.ctm": f"a 1 0.1 0.2 we\na 1 {NAME} 0.2 {PLACE}\n",
    "short.ass": f"[Script Info]\n[Events]\nDialogue: 0,{SECRET}\n",
    "line.scc": f"Scenarist_SCC V1.0\n\n00:00:01:00\t{SECRET}\n",
    "not.docx": SECRET,
}


def secrets_in(text):
    words = [NAME, PLACE, SPEAKER, *(" ".join(turn.split()[:3]) for turn in interview()[:6])]
    return [each for each in words if bare(each) in bare(text)]


@pytest.fixture
def privately(tmp_path, home, monkeypatch):
    """Runs a command that must stay off the network, and leave no text but where it was told."""
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    on_windows = ("USERPROFILE", "TEMP", "TMP")
    on_linux = ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME")
    for name in ("HOME", "TMPDIR", *on_windows, *on_linux):
        monkeypatch.setenv(name, str(elsewhere))
    monkeypatch.chdir(tmp_path)

    def run(*command, status=0):
        seen = watch(command, tmp_path)
        assert seen.status == status, seen
        assert seen.network == []
        assert not secrets_in(seen.errors), seen.errors
        for path in filter(Path.is_file, [*home.rglob("*.log"), *elsewhere.rglob("*")]):
            assert not secrets_in(path.read_bytes().decode(errors="replace")), path
        return seen

    return run


def test_restoring_and_exporting(privately):
    Path("raw.jsonl").write_text(timed(bare(FINISHED), SPEAKER))
    privately(*VIRGULE, "restore", "raw.jsonl", "-o", "restored.docx")
    printed = privately(*VIRGULE, "convert", "restored.docx").output
    assert {NAME, PLACE, SPEAKER} <= set(secrets_in(printed))
    assert "?" in printed


def test_learning_and_exporting_corrections(privately):
    Path("finished.txt").write_text(FINISHED)
    assert "on this computer" in privately(*VIRGULE, "learn", "finished.txt").errors
    privately(*VIRGULE, "corrections", "export", "shared.jsonl", "--yes")
    assert NAME in secrets_in(Path("shared.jsonl").read_text())


def test_aligning_words_that_the_recording_partly_lacks(privately):
    Path("said.txt").write_text("\n\n".join([*interview()[:3], f"{SECRET} " * 8, *interview()[3:]]))
    assert "not found" in privately(*VIRGULE, "align", "said.txt", RECORDING).errors


def test_the_window(privately, tmp_path, home):
    Path("raw.jsonl").write_text(timed(bare(FINISHED), SPEAKER))
    session = Path(__file__).with_name("private_session.py")
    seen = privately(sys.executable, session, tmp_path / "raw.jsonl", RECORDING)
    assert not secrets_in(seen.output)
    assert NAME in secrets_in(virgule.load("window.docx").text)
    assert "KeyError" in seen.errors
    assert "KeyError" in (home / "errors.log").read_text()


def test_messages_about_damaged_files(privately):
    for name, content in DAMAGED.items():
        Path(name).write_text(content)
    Path("out").mkdir()
    seen = privately(*VIRGULE, "convert", *DAMAGED, "-o", "out", "--to", "txt", status=1)
    assert "cut.json" in seen.errors


def test_an_unexpected_error_in_a_command(privately):
    Path("raw.txt").write_text(SECRET)
    faulty = (
        "from virgule.cli import batch, main;"
        "batch.read_file = lambda path, *_: {}[path.read_text()];"
        "main.main()"
    )
    seen = privately(sys.executable, "-c", faulty, "convert", "raw.txt", status=1)
    assert "KeyError" in seen.errors


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(10)
        yield server


def test_the_watch_sees_python_connect(listener, tmp_path):
    code = f"import socket; socket.create_connection({listener.getsockname()})"
    seen = watch([sys.executable, "-c", code], tmp_path, cut_off=False)
    listener.accept()[0].close()
    assert "socket.__new__" in seen.network


@pytest.mark.skipif(not (works(STRACE) and shutil.which("bash")), reason="strace cannot run")
def test_the_watch_sees_native_code_connect_in_a_child(listener, tmp_path):
    host, port = listener.getsockname()
    code = f"import subprocess; subprocess.run(['bash', '-c', ': > /dev/tcp/{host}/{port}'])"
    seen = watch([sys.executable, "-c", code], tmp_path, cut_off=False)
    listener.accept()[0].close()
    assert "socket.__new__" not in seen.network
    assert any(f"htons({port})" in call for call in seen.network)


@pytest.mark.parametrize(
    "leak",
    [
        "import socket; socket.socket()",
        f"import logging; logging.warning('{SECRET}')",
        f"import tempfile; tempfile.NamedTemporaryFile('w', delete=False).write('{SECRET}')",
    ],
)
def test_a_leak_fails_these_tests(privately, leak):
    with pytest.raises(AssertionError, match=f"socket.__new__|{NAME}"):
        privately(sys.executable, "-c", leak)
