"""Finds the project that the user made of a file, so that its marks are not overlooked."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from virgule.errors import VirguleError
from virgule.formats import project_file
from virgule.formats.reader import read_file
from virgule.formats.writer import save_file
from virgule.project.catalogue import Listing
from virgule.project.likeness import Likeness
from virgule.transcript.first_wording import without_first_wording
from virgule.transcript.record import count_off_record
from virgule.transcript.transcript import Transcript

_SUFFIX = project_file.FORMAT.suffixes[0]


class OtherProject(NamedTuple):
    """A project of the same document as the file that is open."""

    path: Path
    has_secrets: bool
    """It has words off the record that the open file may hold unmarked."""

    def __str__(self) -> str:
        secrets = ", with words off the record that this file may hold unmarked" * self.has_secrets
        return f"{self.path.name} is a project of this document{secrets}"


def other_project(
    transcript: Transcript, path: Path, listings: Iterable[Listing]
) -> OtherProject | None:
    """Look among the document's known files, then beside the file.

    A project is pointed only to a later one that has more words off the record.
    """
    is_project, marked = path.suffix.lower() == _SUFFIX, count_off_record(transcript.words)
    ranked = sorted(listings, key=lambda each: (each.secrets > marked, each.time), reverse=True)
    known = {Path(each.name): each for each in ranked if each.secrets > marked or not is_project}
    likeness = Likeness(transcript.words)
    for other in dict.fromkeys([*known, path.with_suffix(_SUFFIX)]):
        with suppress(VirguleError, OSError):
            if other.suffix.lower() != _SUFFIX or other.samefile(path):
                continue
            if is_project and other.stat().st_mtime < path.stat().st_mtime:
                continue
            if other in known and other.stat().st_mtime <= known[other].time:  # It is as listed.
                return OtherProject(other, known[other].secrets > marked)
            theirs = read_file(other).transcript
            if theirs.identity == transcript.identity or likeness.is_same(theirs.words):
                return OtherProject(other, count_off_record(theirs.words) > marked)
    return None


def erase_first_wording(names: Iterable[str]) -> list[Path]:
    """Take the first wording out of the projects among these files. Return those that had any."""
    erased = []
    for path in sorted(map(Path, names)):
        if path.suffix.lower() == _SUFFIX and path.is_file():
            transcript, status = read_file(path).transcript, path.stat()
            if (words := without_first_wording(transcript.words)) != transcript.words:
                save_file(replace(transcript, words=words), path, project_file.FORMAT)
                # Its date tells which of a document's projects has the latest marks.
                os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
                erased.append(path)
    return erased
