"""Runs `virgule learn` as a process of its own, which can neither stall nor crash the window."""

import subprocess
import sys
from collections.abc import Sequence
from functools import partial

from virgule.session.events import Event
from virgule.storage import FROZEN
from virgule.tasks import Progress, Task

_PREFIX = "virgule: "


class Learner:
    """Starts, follows and stops the process that learns."""

    def __init__(self) -> None:
        self.message = ""
        """How the last run ended."""
        self.completed = True
        """Whether the last run, if any, went to its end."""
        self.trial_only = False
        self.ended: Event[[]] = Event()
        self._task: Task[list[str]] | None = None

    @property
    def running(self) -> bool:
        return bool(self._task and self._task.active)

    @property
    def progress(self) -> float:
        return self._task.share if self._task else 0

    def start(
        self,
        profile: str,
        deep: bool = False,
        finished: Sequence[str] = (),
        trial_only: bool = False,
    ) -> None:
        """With `trial_only`, the version in use is only scored on the latest corrections."""
        self.message, self._deep, self.trial_only = "", deep, trial_only
        module = [] if FROZEN else ["-P", "-m", "virgule"]
        options = ["--background", f"--profile={profile}", *["--deep"] * deep]
        options += ["--trial-only"] * trial_only
        try:
            self._process = subprocess.Popen(
                [sys.executable, *module, "learn", *options, "--", *finished],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            self._end([f"Learning could not start: {error.strerror}"])
        else:
            self._task = Task(partial(_output_of, self._process), self._finished)

    def advance(self) -> None:
        if self._task:
            self._task.deliver()

    def wait(self) -> None:
        if self._task:
            self._task.wait()
            self._task.deliver()

    def cancel(self) -> None:
        """A version appears whole or not at all, so the process can be ended at any time."""
        if self._task and self._task.active:
            self._task.cancel()
            self._process.kill()
            self._process.wait()
            self._end(["Stopped. Deep learning resumes from here" if self._deep else "Stopped"])

    def _finished(self, lines: list[str]) -> None:
        said = [line.removeprefix(_PREFIX) for line in lines if line.startswith(_PREFIX)]
        completed = self._process.returncode == 0
        if not (completed or said):
            said = [f"Learning failed: {lines[-1] if lines else 'its process ended'}"]
        self._end(said, completed)

    def _end(self, said: list[str], completed: bool = False) -> None:
        self.message, self.completed = "\n".join(f"{line}." for line in said), completed
        self.ended.emit()


def _output_of(process: subprocess.Popen[bytes], progress: Progress) -> list[str]:
    """A line that is a number is the progress. Return the others."""
    lines = []
    with process:
        for line in process.stdout or ():
            try:
                progress(float(line))
            except ValueError:
                lines.append(line.decode(errors="replace").rstrip())
    return lines
