"""Finds the project that the user made of a file, so that its marks are not overlooked."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from virgule.errors import VirguleError
from virgule.formats import project_file
from virgule.formats.losses import only_a_project_holds
from virgule.formats.reader import read_file
from virgule.formats.writer import save_file
from virgule.project.catalogue import Listing, identify, stored_name
from virgule.project.likeness import Likeness
from virgule.transcript.first_wording import without_first_wording
from virgule.transcript.record import count_off_record
from virgule.transcript.transcript import Transcript
from virgule.transcript.verbatim import count_changes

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
    is_original, marked = not is_project(path), count_off_record(transcript.words)
    ranked = sorted(listings, key=lambda each: (each.secrets > marked, each.time), reverse=True)
    known = {Path(each.name): each for each in ranked if each.secrets > marked or is_original}
    likeness = Likeness(transcript.words)
    for other in dict.fromkeys([*known, path.with_suffix(_SUFFIX)]):
        with suppress(VirguleError, OSError):
            if not is_project(other) or other.samefile(path):
                continue
            if not is_original and other.stat().st_mtime < path.stat().st_mtime:
                continue
            if other in known and other.stat().st_mtime <= known[other].time:  # It is unchanged.
                return OtherProject(other, known[other].secrets > marked)
            theirs = read_file(other).transcript
            if theirs.identity == transcript.identity or likeness.is_same(theirs.words):
                return OtherProject(other, count_off_record(theirs.words) > marked)
    return None


def project_with_secrets(transcript: Transcript, path: Path) -> OtherProject | None:
    """Find a project that has words of this file off the record."""
    transcript = transcript.copy()  # `identify` changes it.
    project = other_project(transcript, path, identify(transcript, stored_name(path)))
    return project if project and project.has_secrets else None


def is_project(path: Path) -> bool:
    return path.suffix.lower() == _SUFFIX


def holds_users_work(path: Path, source: Path) -> bool:
    """Tell a project that was saved in the window from what a command made of `source`."""
    with suppress(VirguleError):
        if path.is_file() and path.resolve() != source.resolve():
            theirs = read_file(path).transcript
            if is_project(source) and read_file(source).transcript.identity == theirs.identity:
                # An export has its source's identity and highlights, but neither of these.
                reworded = theirs.identity and count_changes(theirs.words)
                return bool(reworded or count_off_record(theirs.words))
            # Those of 0.1.0 have no identity, but only the window moves the caret.
            return bool(theirs.identity or theirs.caret or only_a_project_holds(theirs))
    return False


def erase_first_wording(path: Path) -> bool:
    """Take the first wording out of a file, if it is a project. Return whether it had any."""
    if not (is_project(path) and path.is_file()):
        return False
    transcript, status = read_file(path).transcript, path.stat()
    if (words := without_first_wording(transcript.words)) == transcript.words:
        return False
    save_file(replace(transcript, words=words), path, project_file.FORMAT)
    # Its date tells which of a document's projects has the latest marks.
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    return True
