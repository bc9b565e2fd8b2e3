"""An open transcript: its file, its undo history and its autosave."""

import hashlib
import sqlite3
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from virgule.errors import VirguleError
from virgule.formats import project_file
from virgule.formats.contract import Format
from virgule.formats.losses import loses_cues
from virgule.formats.reader import read_file
from virgule.formats.registry import format_for
from virgule.formats.writer import save_file
from virgule.project import catalogue
from virgule.project.autosave import SAVED, Autosave
from virgule.project.catalogue import Family
from virgule.project.databases import is_damage
from virgule.project.journal import UNREADABLE, Journal, JournalInUseError, journal_path, set_aside
from virgule.project.projects import OtherProject, other_project
from virgule.project.recovery import Unsaved, delete_autosaves
from virgule.storage import delete_stale_drafts
from virgule.transcript.history import History
from virgule.transcript.record import count_off_record
from virgule.transcript.transcript import Transcript


class Document:
    """A transcript that is open, with its file, its undo history and its autosave."""

    def __init__(self, transcript: Transcript, name: str, path: Path | None = None) -> None:
        """Use `open`, `untitled` or `recover`."""
        self.name, self.path, self.folder = name, path, path and path.parent
        self.stored_name = catalogue.stored_name(path or _title(name))
        """What the correction queue and the catalogue call it."""
        self.other_project: OtherProject | None = None
        self.opened_at = time.time()
        self.format: Format | None = None
        self.notes: list[str] = []
        """What the user should be told on opening."""
        self.history = History(transcript)
        self._digest: str | None = None

    @classmethod
    def open(cls, path: Path, encoding: str | None = None) -> "Document":
        """Open a file, with any work on it that a crash left unsaved."""
        path = path.absolute()
        transcript, found = read_file(path, encoding)
        document = cls(transcript, path.name, path)
        document.format, document._digest = found, digest_of(path)
        document.notes += transcript.warnings
        listings = catalogue.identify(transcript, document.stored_name)
        document.other_project = other_project(transcript, path, listings)
        if found is project_file.FORMAT and (listings or count_off_record(transcript.words)):
            catalogue.enter(transcript, document.stored_name)
        delete_stale_drafts(path.parent)
        try:
            document._start(
                _journal(journal_path(path), document.notes),
                remember=not (encoding or found.binary),
            )
        except JournalInUseError:
            document.path, document.stored_name = None, _title(path.name)
            document.notes.append(f"{path.name} is open in another window, so this is a copy.")
            document._start(_journal(journal_path(None), document.notes))
        return document

    @classmethod
    def untitled(cls, transcript: Transcript, name: str) -> "Document":
        document = cls(transcript, name)
        document._start(_journal(journal_path(None), document.notes))
        return document

    @classmethod
    def recover(cls, unsaved: Unsaved) -> "Document":
        """Bring work back, even if its file has gone or no longer opens."""
        path = Path(unsaved.state.path) if unsaved.state.path else None
        with suppress(VirguleError):
            if path and journal_path(path) == unsaved.journal:
                return cls.open(path)
        document = cls(Transcript(), path.stem if path else unsaved.state.name)
        try:
            document._start(_journal(unsaved.journal, document.notes))
        except JournalInUseError as error:
            raise VirguleError(f"{document.name} is open in another window") from error
        return document

    def _start(self, journal: Journal, remember: bool = True) -> None:
        recovered, identity = False, self.transcript.identity
        try:
            if (state := journal.state()) and state.unsaved:
                self.history, recovered = History(journal.latest()), True
                self.history.mark_unsaved()
                # What the work was based on, so that Save notices a file changed since.
                digests = (each.file_digest for each in journal.versions())
                self._digest = next(filter(None, digests), None)
            elif remember and (number := saved_version(journal, self._digest)):
                self.history = History(journal.version(number))
        except UNREADABLE:
            with suppress(OSError):
                self.notes.append(_damage_note(journal.detach()))
        self.transcript.identity = identity or self.transcript.identity
        if not self.transcript.identity:
            catalogue.identify(self.transcript, self.stored_name)
        self.autosave = Autosave(journal, self.name, self.path, self.stored_name)
        self.autosave.watch(self.transcript, self._digest)
        if recovered:
            self.autosave.keep_version("Recovered", unsaved=True)
            self.notes.append("Your unsaved work on this document was recovered.")

    @property
    def transcript(self) -> Transcript:
        return self.history.transcript

    @property
    def stem(self) -> str:
        """The name without a file's extension. The dot in a title such as `Dr. Ames` stays."""
        return Path(self.name).stem if self.format else self.name

    @property
    def saves_in_place(self) -> bool:
        if not (self.path and self.format):
            return False
        return self.format.saves_in_place and not loses_cues(self.transcript, self.format)

    def set_fact(self, name: str, value: str | None) -> None:
        """Keep a choice about the document, or with None drop it. This is not an undoable edit."""
        if self.transcript.facts.get(name) != value:
            self.transcript.set_fact(name, value)
            self.history.mark_unsaved()
            self.autosave.keep_change()

    def changed_on_disk(self) -> bool:
        """Tell whether another program wrote the file since it was opened or saved."""
        return self.path is not None and digest_of(self.path) not in (None, self._digest)

    def save(self) -> None:
        """Write the file that was opened. Another program's changes to it become a version."""
        assert self.path and self.format and self.saves_in_place
        if self.changed_on_disk():
            with suppress(VirguleError):
                self.autosave.keep_other(read_file(self.path).transcript, "By another program")
        self._write(self.path, self.format)
        self._saved(self.path)

    def save_as(self, path: Path) -> None:
        """Write another file, in the format of its extension, and carry on with that one."""
        path, target = path.absolute(), format_for(path)
        if self.path and self.path.resolve() == path.resolve():
            if not (self.format and self.format.saves_in_place):
                raise VirguleError(f"{path}: holds more than Virgule writes; choose another name")
            self._write(path, target)
        else:
            try:
                journal = _journal(journal_path(path), [])
            except JournalInUseError as error:
                raise VirguleError(f"{path}: is open in another window") from error
            try:
                self._write(path, target)
            except VirguleError:
                journal.close()
                raise
            self.close(f"Saved as {path.name}")
            self.stored_name, self.other_project = catalogue.stored_name(path), None
            self.autosave = Autosave(journal, path.name, path, self.stored_name)
            self.autosave.watch(self.transcript, None)
        self.name, self.path, self.folder, self.format = path.name, path, path.parent, target
        self._saved(path)

    def _write(self, path: Path, target: Format) -> None:
        # First, so that a crash just after the save cannot offer back work older than the file.
        self.autosave.flush()
        save_file(self.transcript, path, target)
        delete_stale_drafts(path.parent)

    def _saved(self, path: Path) -> None:
        self._digest = digest_of(path)
        self.history.mark_saved()
        self.autosave.keep_version(SAVED, unsaved=False, file_digest=self._digest)

    def restore_version(self, number: int) -> None:
        """Go back to a version, keeping the present text as another. This starts a new history."""
        transcript = self.autosave.version(number)
        self.autosave.keep_version("Before restoring a version", unsaved=True)
        transcript.audio, transcript.identity = self.transcript.audio, self.transcript.identity
        self.history = History(transcript)
        self.history.mark_unsaved()
        self.autosave.watch(transcript, None)
        self.autosave.keep_version("Restored", unsaved=True)

    def forget_autosaves(self, family: Family) -> int:
        """Erase those of all the document's files. Return how many others are open or unsaved."""
        self.autosave.forget()
        return delete_autosaves(family, but=self.autosave.file)[1]

    def close(self, label: str = "Closed without saving") -> None:
        """Close on purpose. Unsaved edits stay among the versions, but are not offered back."""
        if self.autosave.edited:
            self.autosave.keep_version(label, unsaved=False)
        self.autosave.close()


def saved_version(journal: Journal, digest: str | None) -> int | None:
    """Find the version that has this file's text, with the decisions that a format may not hold."""
    same = (each for each in journal.versions() if digest and each.file_digest == digest)
    return next((each.id for each in same if each.label == SAVED), None)


def _title(name: str) -> str:
    return catalogue.stored_name(f"{name} ({datetime.now():%Y-%m-%d %H.%M.%S})")


def _journal(path: Path, notes: list[str]) -> Journal:
    """If the file cannot be had now, the autosave tries again with the first edit."""
    try:
        try:
            return Journal(path)
        except sqlite3.Error as error:
            if not is_damage(error):
                raise
            notes.append(_damage_note(set_aside(path)))
            return Journal(path)
    except (sqlite3.Error, OSError) as error:
        notes.append(f"The autosave cannot be written at present: {error}. Save often.")
        return Journal(path, attached=False)


def _damage_note(aside: Path) -> str:
    return f"This document's autosave was damaged, so a new one is begun. The old one is {aside}."


def digest_of(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None
