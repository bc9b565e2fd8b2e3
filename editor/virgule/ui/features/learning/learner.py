"""Runs `virgule learn` as a process of its own, which can neither stall nor crash the window."""

import json
import sys
from collections.abc import Sequence
from contextlib import suppress

from PySide6.QtCore import QObject, QProcess, Signal

from virgule.storage import FROZEN


class Learner(QObject):
    changed = Signal()
    ended = Signal(bool)
    """Whether it ran to its end. `message` then says with what result."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.progress, self.message, self.deep = 0.0, "", False
        self._cancelled = False
        self._process = QProcess(self)
        self._process.readyReadStandardOutput.connect(self._read_progress)
        self._process.finished.connect(self._finished)
        self._process.errorOccurred.connect(self._failed)

    @property
    def running(self) -> bool:
        return self._process.state() is not QProcess.ProcessState.NotRunning

    def start(self, profile: str, deep: bool = False, finished: Sequence[str] = ()) -> None:
        if self.running:
            return
        self.progress, self.message, self.deep, self._cancelled = 0.0, "", deep, False
        module = [] if FROZEN else ["-P", "-m", "virgule"]
        options = ["--background", f"--profile={profile}", *["--deep"] * deep]
        self._process.start(sys.executable, [*module, "learn", *options, "--", *finished])
        self.changed.emit()

    def cancel(self) -> None:
        """A version appears whole or not at all, so the process can be ended at any time."""
        if self.running:
            self._cancelled = True
            self._process.kill()
            self._process.waitForFinished()

    def _read_progress(self) -> None:
        while self._process.canReadLine():
            with suppress(ValueError):
                self.progress = json.loads(bytes(self._process.readLine().data()))
        self.changed.emit()

    def _finished(self, code: int, status: QProcess.ExitStatus) -> None:
        lines = bytes(self._process.readAllStandardError().data()).decode(errors="replace")
        said = [line[9:] for line in lines.splitlines() if line.startswith("virgule: ")]
        whole = code == 0 and status is QProcess.ExitStatus.NormalExit
        if self._cancelled:
            said = ["Stopped. Deep learning resumes from here" if self.deep else "Stopped"]
        elif not (whole or said):
            said = [f"Learning failed: {(lines.splitlines() or ['its process ended'])[-1]}"]
        self.message = "\n".join(f"{line}." for line in said)
        self.ended.emit(whole)
        self.changed.emit()

    def _failed(self, error: QProcess.ProcessError) -> None:
        if error is QProcess.ProcessError.FailedToStart:
            self.message = f"Learning could not start: {self._process.errorString()}."
            self.ended.emit(False)
            self.changed.emit()
