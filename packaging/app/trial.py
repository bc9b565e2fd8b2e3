"""Uses a built app, so that a file or a module that was left out stops the build.

python packaging/app/trial.py EXECUTABLE
"""

import os
import pickle
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DEMO = ROOT / "resources/demo"
PATIENCE_S = 300
WINDOW_S = 15
CHINESE = "1\n00:00:01,000 --> 00:00:19,000\n{}\n".format("我们今天早上去了河边" * 6).encode()
POLISH = "Zażółć gęślą jaźń, powiedział ktoś, kto właśnie wrócił z Łodzi późną nocą."


class Trial:
    def __init__(self, executable: Path, folder: Path) -> None:
        self.executable, self.folder = executable, folder
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
        own = {"VIRGULE_HOME": str(folder / "home"), "QT_QPA_PLATFORM": "offscreen"}
        self.environment = inherited | own

    def start(self, *arguments: object) -> subprocess.Popen[bytes]:
        command = [self.executable, *map(str, arguments)]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, **pipes)

    def expect(self, wanted: str, *arguments: object, given: bytes = b"", status: int = 0) -> None:
        process = self.start(*arguments)
        said = b"".join(process.communicate(given, PATIENCE_S)).decode(errors="replace")
        if process.returncode != status or wanted not in said:
            sys.exit(f"virgule {' '.join(map(str, arguments))} did not give {wanted!r}:\n{said}")

    def commands(self) -> None:
        script, sound = DEMO / "script.txt", DEMO / "interview.opus"
        self.expect("restore", "--help")
        self.expect("Where did you", "restore", "-", given=b"where did you put the keys")
        self.expect("45", "restore", "-", "--figures", given=b"it took forty five days")
        self.expect("-->", "convert", "-", "--to", "srt", "--recut", "netflix", given=CHINESE)
        self.expect("嗎？", "restore", "-", given="你明天有時間來我們學校嗎".encode())
        self.expect("Łodzi", "convert", "-", given=POLISH.encode("cp1250"))
        for suffix in ("docx", "eaf", "pdf", "scc", "stl", "textgrid", "ttml", "virgule"):
            self.expect("", "convert", DEMO / "interview.jsonl", "-o", f"out.{suffix}")
        self.expect("-->", "convert", "out.eaf", "--to", "srt")
        self.expect("Host", "convert", "out.docx")
        self.expect("everyone", "check", DEMO / "interview.jsonl", status=1)
        self.expect("out.virgule", "search", "the", ".")
        self.expect('"start"', "align", script, sound, "--to", "jsonl")
        self.expect("2 speakers", "speakers", DEMO / "interview.jsonl", sound)
        self.expect("--yes downloads", "transcribe", sound, status=1)
        self.expect("Speaker 2", "transcribe", sound, "--size", "tiny", "--yes")
        self.expect("on this computer", "learn", script)
        self.expect("pip install", "learn", "--deep", status=1)

    def sound(self) -> None:
        """A building machine may have no device, but PortAudio has to load."""
        process = self.start("--sound-process")
        process.stdin.write(pickle.dumps(("list", None)))
        process.stdin.flush()
        kind, answer = pickle.load(process.stdout)
        process.communicate(timeout=PATIENCE_S)
        if kind != "done" and "library" in answer:
            sys.exit(answer)

    def window(self) -> None:
        process = self.start("--demo")
        time.sleep(WINDOW_S)
        ended = process.poll() is not None
        process.kill()
        said = process.communicate()[1].decode(errors="replace")
        if (log := self.folder / "home/errors.log").exists():
            sys.exit(f"The window met an error:\n{log.read_text('utf-8')}")
        if ended or "Traceback" in said:
            sys.exit(f"The window did not stay open:\n{said}")


def try_app(executable: Path) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        trial = Trial(executable.resolve(), Path(folder))
        trial.commands()
        trial.sound()
        trial.window()


if __name__ == "__main__":
    try_app(Path(sys.argv[1]))
