"""Finds the work that a crash left unsaved, and erases autosaves."""

import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from virgule.project import catalogue
from virgule.project.catalogue import Family
from virgule.project.checkpoints import delete_checkpoints, delete_old_checkpoints
from virgule.project.databases import delete_database, is_damage
from virgule.project.journal import (
    SET_ASIDE,
    UNREADABLE,
    Journal,
    JournalInUseError,
    State,
    journal_folder,
    journal_path,
)
from virgule.storage import delete_stale_drafts

KEPT_DAYS = 30


class Unsaved(NamedTuple):
    """An autosave with work that its file lacks."""

    journal: Path
    state: State


def unsaved_work() -> list[Unsaved]:
    """List it, newest first. Other autosaves are deleted `KEPT_DAYS` after their last edit."""
    delete_stale_drafts()
    delete_old_checkpoints()
    found, oldest = [], time.time() - KEPT_DAYS * 86_400
    for path in _autosaves():
        with suppress(JournalInUseError, OSError):
            try:
                state = _state(path)
                expired = not state or state.time < oldest
            except UNREADABLE as error:
                damaged = is_damage(error) or not isinstance(error, sqlite3.Error)
                state, expired = None, damaged and path.stat().st_mtime < oldest
            if state and state.unsaved:
                found.append(Unsaved(path, state))
            elif expired:
                delete_database(path)
    return sorted(found, key=lambda unsaved: -unsaved.state.time)


def discard(unsaved: Unsaved) -> None:
    """Stop offering the work. It stays among its document's versions."""
    with suppress(JournalInUseError, sqlite3.Error), closing(Journal(unsaved.journal)) as journal:
        try:
            latest = journal.latest()
        except UNREADABLE:
            journal.detach()
        else:
            journal.add_version(latest, "Discarded", None, unsaved.state._replace(unsaved=False))


def delete_autosaves(document: Family | None, but: Path | None = None) -> tuple[int, int]:
    """Erase a document's autosaves, or with None all, unless open or holding unsaved work.

    Its stale drafts, its interrupted transcriptions and its names in the catalogue go too. Return
    how many files were erased, and how many autosaves kept.
    """
    files = list(map(Path, document.names if document else catalogue.names()))
    delete_stale_drafts(*{file.parent for file in files if file.is_absolute()})
    keys, erased, kept = (
        {journal_path(file).stem for file in files},
        delete_checkpoints(document),
        0,
    )
    for path in _autosaves():
        named = document is None or path.name.partition(".")[0] in keys
        if path == but or not (named or (document and _holds(path, document))):
            continue
        try:
            with suppress(*UNREADABLE):  # No work can be recovered from a damaged one.
                if _has_unsaved_work(path):
                    kept += 1
                    continue
            delete_database(path)
            erased += 1
        except (JournalInUseError, OSError):
            kept += 1
    if not kept:  # A second try needs the catalogue to find the autosaves that were kept.
        catalogue.remove(document)
    return erased, kept


def _autosaves() -> list[Path]:
    with suppress(OSError):
        return [
            path for path in journal_folder().iterdir() if path.suffix in (".sqlite", SET_ASIDE)
        ]
    return []


def _state(path: Path) -> State | None:
    if path.suffix == SET_ASIDE:
        raise ValueError("it was set aside")
    with closing(Journal(path)) as journal:
        return journal.state()


def _has_unsaved_work(path: Path) -> bool:
    if not ((state := _state(path)) and state.unsaved):
        return False
    with closing(Journal(path)) as journal:
        journal.latest()
    return True


def _holds(path: Path, document: Family) -> bool:
    """Recognise an autosave that has no file, or whose name the catalogue does not know."""
    likeness = document.likeness
    with suppress(JournalInUseError, OSError, *UNREADABLE), closing(Journal(path)) as journal:
        state, (newest, *_) = journal.state(), journal.versions()
        if (state and state.path is None) or (likeness and likeness.has_length(newest.words)):
            theirs = journal.version(newest.id)
            same_text = likeness is not None and likeness.is_same(theirs.words)
            return same_text or theirs.identity in document.identities
    return False
