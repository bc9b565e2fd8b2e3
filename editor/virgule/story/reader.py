"""Reads a folder as a story, and after that only what has changed."""

import time
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from virgule.audio.companions import find_recording
from virgule.audio.decoder import stated_length
from virgule.errors import VirguleError, without_excerpts
from virgule.formats.reader import read_file
from virgule.project import catalogue
from virgule.project.projects import is_project
from virgule.story.copies import SecretPassages, are_namesakes, stand_ins
from virgule.story.folder import Files, files_in, in_natural_order
from virgule.story.progress import ReviewProgress
from virgule.story.reading import Reading
from virgule.story.story import Part, Story
from virgule.tasks import Progress, unwatched
from virgule.transcript.transcript import Transcript


class OpenCopy(NamedTuple):
    """What is known of a document that is open."""

    transcript: Transcript | None
    """A snapshot, which counts for more than the file. None if the file will do."""
    left: int | None
    """How many suggestions are undecided, if that is known."""


class StoryReader:
    """Keeps what it has read of a folder. It is for one thread at a time."""

    def __init__(self, folder: Path, encoding: str | None = None) -> None:
        self.folder, self._encoding = folder.resolve(), encoding
        self._files = Files([], [])
        self._read: dict[Path, tuple[object, Reading | str]] = {}
        """By file: what it was read from, and the reading or why there is none."""
        self._recordings: dict[tuple[Path, Path | None], Path | None] = {}
        self._lengths: dict[tuple[Path, object], int] = {}

    def read(
        self,
        progress: Progress = unwatched,
        open_copies: Mapping[Path, OpenCopy] | None = None,
        seconds: float = float("inf"),
        files: Files | None = None,
    ) -> Story:
        """Read the folder, or these files alone. After `seconds`, the rest is left for next time.

        The keys of `open_copies` are resolved paths.
        """
        files, opened = files or files_in(self.folder), open_copies or {}
        if files != self._files:
            self._files, self._recordings = files, {}
        # Projects come first, so that an original is never shown for want of its project.
        paths = sorted(files.transcripts, key=lambda path: not is_project(path))
        results: dict[Path, Reading | str] = {}
        copies: dict[Path, OpenCopy] = {}
        deadline = time.monotonic() + seconds
        for number, path in enumerate(paths):
            progress(number / len(paths))
            if path in self._read or time.monotonic() < deadline:
                results[path] = result = self._reading(path, opened, copies)
                for other in _projects_of(result) if isinstance(result, Reading) else ():
                    if other not in results and other not in paths and other.is_file():
                        results[other] = self._reading(other, opened, copies)
        self._read = {path: self._read[path] for path in results}
        parts = self._transcripts(results, set(paths), copies)
        parts += [self._part(path) for path in paths if path not in results]
        if is_complete := all(path in results for path in paths):
            used = {self._recording(each) for each in results.values() if isinstance(each, Reading)}
            taken = {path.resolve() for path in used if path}
            alone = (path for path in files.recordings if path.resolve() not in taken)
            parts += [self._part(path, path) for path in alone]
        parts.sort(key=lambda part: in_natural_order(part.name))
        return Story(self.folder, parts, is_complete)

    def _reading(
        self, path: Path, opened: Mapping[Path, OpenCopy], copies: dict[Path, OpenCopy]
    ) -> Reading | str:
        copies[path] = opened.get(path.resolve(), OpenCopy(None, None))
        snapshot = copies[path].transcript
        origin = (snapshot.words, snapshot.audio) if snapshot else _stamp(path)
        if path not in self._read or self._read[path][0] != origin:
            try:
                transcript = snapshot or read_file(path, self._encoding).transcript
                self._read[path] = origin, Reading(transcript, path)
            except VirguleError as error:
                # What a damaged original says may be off the record in its project.
                self._read[path] = origin, without_excerpts(str(error).removeprefix(f"{path}: "))
        return self._read[path][1]

    def _transcripts(
        self,
        results: Mapping[Path, Reading | str],
        own: Collection[Path],
        copies: Mapping[Path, OpenCopy],
    ) -> list[Part]:
        readings = [each for each in results.values() if isinstance(each, Reading)]
        readings.sort(key=lambda each: (each.path not in own, -_stamp(each.path)[1]))
        failed = {path: each for path, each in results.items() if isinstance(each, str)}
        shown = {path for path, copy in copies.items() if copy.transcript}
        hidden, secrets = stand_ins(readings, shown), SecretPassages(readings)
        parts = [replace(self._part(p), problem=why) for p, why in failed.items() if p in own]
        reviews = catalogue.reviews()
        for reading in readings:
            path, others = reading.path, [each for each in hidden if hidden[each] is reading]
            if reading in hidden or not (path in own or others or path in shown):
                continue
            recording = next(filter(None, map(self._recording, [reading, *others])), None)
            part, marked = self._part(path, recording), secrets.marked_in(reading)
            progress = ReviewProgress(reading.decisions, copies[path].left)
            noted = reviews.get(catalogue.review_key(path))
            if noted and not (path in shown and progress.left is not None):
                progress = ReviewProgress(*noted)
            problem = _unknown_secrets(reading, failed, results)
            parts.append(
                replace(
                    part,
                    reading=reading,
                    off_record=np.ones_like(marked) if problem else marked,
                    milliseconds=part.milliseconds or reading.end,
                    progress=progress,
                    copies=[each.path for each in others],
                    problem=problem,
                )
            )
        return parts

    def _part(self, path: Path, recording: Path | None = None) -> Part:
        name = path.relative_to(self.folder) if path.is_relative_to(self.folder) else path
        if recording is None:
            return Part(path, str(name))
        if (key := (recording, _stamp(recording))) not in self._lengths:
            self._lengths[key] = stated_length(recording)
        return Part(path, str(name), recording=recording, milliseconds=self._lengths[key])

    def _recording(self, reading: Reading) -> Path | None:
        if (key := (reading.path, reading.linked_recording)) not in self._recordings:
            self._recordings[key] = find_recording(*key)
        return self._recordings[key]


def _stamp(path: Path) -> tuple[int, int]:
    with suppress(OSError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns
    return 0, 0


def _projects_of(reading: Reading, only_with_secrets: bool = False) -> Iterable[Path]:
    """Yield the projects that the user has made of this file, wherever they were saved."""
    for known in reading.known_files:
        hides_more = known.secrets > reading.secrets
        if reading.is_project:
            counts = hides_more and known.time > _stamp(reading.path)[1] / 1e9
        else:
            counts = hides_more or not only_with_secrets
        if counts and is_project(other := Path(known.name)) and other != reading.path:
            yield other


def _unknown_secrets(
    reading: Reading, failed: Collection[Path], results: Mapping[Path, Reading | str]
) -> str:
    """Name the project that may have words of this file off the record, but cannot be read."""
    beside = (p for p in failed if is_project(p) and are_namesakes(p, reading.path))
    known = (p for p in _projects_of(reading, True) if p in failed or p not in results)
    if project := next(beside, None) or next(known, None):
        return f"counts as off the record, as its project {project} cannot be read"
    return ""
