"""Recordings that wait their turn to be transcribed, each into a project beside it."""

from collections import deque
from functools import partial
from itertools import count
from pathlib import Path

from virgule.errors import VirguleError
from virgule.formats.writer import write_file
from virgule.speech.recognise.job import TranscriptionJob
from virgule.tasks import Progress, Task


class RecordingQueue:
    """It outlasts the open document. A recording that is cut short goes on when queued again."""

    def __init__(self) -> None:
        self.waiting: deque[TranscriptionJob] = deque()
        """The first is the one in progress."""
        self.written: list[Path] = []
        self.problems: list[str] = []
        self._task: Task[Path] | None = None

    @property
    def share(self) -> float | None:
        return self._task.share if self._task else None

    def advance(self, may_start: bool = True) -> None:
        if self._task:
            self._task.deliver()
            if not self._task.active:
                self._task = None
                self.waiting.popleft()
        if may_start and self.waiting and not self._task:
            work = partial(_transcribed, self.waiting[0])
            self._task = Task(work, self.written.append, failed=self._failed)

    def _failed(self, error: VirguleError) -> None:
        self.problems.append(str(error))

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = None
        self.waiting.clear()


def project_beside(audio: Path) -> Path:
    """Name a project after its recording, with a number if that name is taken."""
    stems = (audio.stem + f" {number}" * (number > 1) for number in count(1))
    paths = (audio.with_name(f"{stem}.virgule") for stem in stems)
    return next(path for path in paths if not path.exists())


def _transcribed(job: TranscriptionJob, progress: Progress) -> Path:
    from virgule.speech.recognise.checkpoint import Checkpoint
    from virgule.speech.transcription import transcribe

    transcript = transcribe(job, checkpoint := Checkpoint(job), progress)
    if not transcript.words:
        raise VirguleError(f"{job.audio}: no speech was heard")
    write_file(transcript, path := project_beside(job.audio))
    checkpoint.discard()
    return path
