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


def _transcribed(job: TranscriptionJob, progress: Progress) -> Path:
    from virgule.speech.recognise.checkpoint import Checkpoint
    from virgule.speech.transcription import transcribe

    transcript = transcribe(job, checkpoint := Checkpoint(job), progress)
    if not transcript.words:
        raise VirguleError(f"{job.audio}: no speech was heard")
    stems = (job.audio.stem + f" {number}" * (number > 1) for number in count(1))
    paths = (job.audio.with_name(f"{stem}.virgule") for stem in stems)
    write_file(transcript, path := next(path for path in paths if not path.exists()))
    checkpoint.discard()
    return path
