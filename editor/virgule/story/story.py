"""A story as it was last read: its parts, each a transcript or a recording that has none."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

from virgule.errors import counted
from virgule.formats.labels import is_placeholder
from virgule.story.progress import ReviewProgress
from virgule.story.reading import Flags, Reading
from virgule.transcript.times import clock


@dataclass(frozen=True, eq=False)
class Part:
    """One row of a story's list."""

    path: Path
    name: str
    """The path from the story's folder."""
    reading: Reading | None = None
    off_record: Flags | None = None
    """For each word of the reading, whether it is off the record here or in another file."""
    recording: Path | None = None
    milliseconds: int = 0
    progress: ReviewProgress | None = None
    copies: Sequence[Path] = ()
    """The files that this one stands for, such as a project's original."""
    problem: str = ""
    """Why it cannot be read, or why all of it counts as off the record."""

    def person(self, speaker: str) -> str:
        """Name a speaker among all of the story's."""
        file = Path(self.name).with_suffix("")
        return f"{speaker} ({file})" if is_placeholder(speaker) else speaker

    @property
    def length(self) -> str:
        if self.milliseconds or not self.reading:
            return clock(self.milliseconds) if self.milliseconds else ""
        return counted(self.reading.count, "word")

    @property
    def state(self) -> str:
        if self.problem or self.progress:
            return self.problem or str(self.progress)
        return "No transcript yet" if self.path == self.recording else "Reading…"


@dataclass(frozen=True, eq=False)
class Story:
    """A folder's parts, in the order of their names."""

    folder: Path
    parts: Sequence[Part] = ()
    is_complete: bool = False
    """Whether every file has been read."""

    @property
    def name(self) -> str:
        return self.folder.name or str(self.folder)

    def holds(self, path: Path) -> bool:
        inside = path.absolute().is_relative_to(self.folder)
        return inside or path.resolve().is_relative_to(self.folder) or bool(self.part_at(path))

    def part_at(self, path: Path) -> Part | None:
        return next((part for part in self.parts if part.path == path), None)

    @property
    def untranscribed(self) -> list[Path]:
        return [part.path for part in self.parts if part.path == part.recording]

    @property
    def facts(self) -> str:
        """The totals, which name nobody."""
        read = {part: part.reading for part in self.parts if part.reading}
        length = sum(part.milliseconds for part in self.parts)
        speakers = len({part.person(name) for part in read for name in read[part].speakers})
        facts = [counted(len(read), "transcript"), clock(length), counted(speakers, "speaker")]
        return " · ".join(compress(facts, [True, length, speakers]))

    @property
    def state(self) -> str:
        progress = [part.progress for part in self.parts if part.progress]
        done = sum(each.left == 0 for each in progress)
        return f"{done:,} of {len(progress):,} reviewed" if progress else ""

    @property
    def share_reviewed(self) -> float:
        shares = [part.progress.share or 0 for part in self.parts if part.progress]
        return sum(shares) / max(len(shares), 1)
