"""A document's autosave file: its versions, and the edits made since the last of them."""

import hashlib
import json
import os
import sqlite3
import time
import zlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from operator import ne
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4

from virgule.errors import VirguleError
from virgule.formats import project_file
from virgule.formats.contract import Input
from virgule.formats.project_tables import from_rows
from virgule.formats.reader import read_input
from virgule.project.databases import delete_database, is_damage
from virgule.storage import user_folder, user_home
from virgule.tasks import give_way
from virgule.transcript.pieces import Splice
from virgule.transcript.transcript import NO_CUEING, Cueing, Transcript
from virgule.transcript.word import Cue, Word

SET_ASIDE = ".damaged"
UNREADABLE = (sqlite3.Error, VirguleError, zlib.error, ValueError, TypeError, LookupError)
"""What reading a damaged autosave may raise."""
_FOLDER = "autosaves"
_VERSIONS_KEPT = 30
# Exclusive locking holds the file for as long as its document is open, and ends with the process.
_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA auto_vacuum = FULL;
PRAGMA secure_delete = ON;
PRAGMA journal_mode = TRUNCATE;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS state (
    id INTEGER PRIMARY KEY CHECK (id = 1), name TEXT, path TEXT, unsaved INTEGER, time REAL
);
CREATE TABLE IF NOT EXISTS versions (
    id INTEGER PRIMARY KEY, time REAL, label TEXT, words INTEGER, file_digest TEXT, project BLOB
);
CREATE TABLE IF NOT EXISTS splices (
    id INTEGER PRIMARY KEY, start INTEGER, count INTEGER, words TEXT
);
CREATE TABLE IF NOT EXISTS cueings (splice INTEGER PRIMARY KEY, cues TEXT, facts TEXT);
CREATE TABLE IF NOT EXISTS opinion (id INTEGER PRIMARY KEY CHECK (id = 1), findings TEXT);
COMMIT;
"""
_FIELDS_IN_FORMAT_1 = {
    Word: "id text space start end estimated speaker confidence cue style file_space flowed "
    "mark_settled case_settled mark_confidence case_confidence wording_settled language "
    "highlighted note off_record unheard quote_settled",
    Cue: "start end joined",
}
"""Format 1 stored a word or a cue as a list, in this order."""
_DEFAULTS = {kind: [*map(kind._field_defaults.get, kind._fields)] for kind in (Word, Cue)}
_Record = TypeVar("_Record", Word, Cue)


class State(NamedTuple):
    """Whose autosave it is, and whether it holds work that the file lacks."""

    name: str
    path: str | None
    unsaved: bool
    time: float


class EarlierVersion(NamedTuple):
    """An earlier text of the document."""

    id: int
    time: float
    label: str
    words: int
    file_digest: str | None
    """Of the document's file, if this version is what the file held."""


class JournalInUseError(Exception):
    """Another window has the document open."""


def journal_folder() -> Path:
    return user_folder(_FOLDER)


def journal_path(document: Path | None) -> Path:
    key = hashlib.sha256(os.fsencode(document.resolve())).hexdigest() if document else uuid4().hex
    return user_home() / _FOLDER / f"{key[:32]}.sqlite"


def set_aside(path: Path) -> Path:
    """Move a damaged autosave out of the way. It keeps its key, by which it is erased."""
    aside = path.rename(path.with_suffix(f".{uuid4().hex[:8]}{SET_ASIDE}"))
    delete_database(path)
    return aside


class Journal:
    """For one thread at a time. Every method that writes is one transaction."""

    def __init__(self, path: Path, attached: bool = True) -> None:
        """One that is not `attached` is empty, and has no file until `attach`."""
        self.path, self.attached = path, attached
        self._database = _connect(path if attached else None)

    def detach(self) -> Path:
        """Set the file aside, and return where it now is."""
        self._database.close()
        self._database, self.attached = _connect(None), False
        return set_aside(self.path)

    def attach(self) -> None:
        """Take the file into use. If it is damaged or holds unsaved work, set it aside first."""
        try:
            self._database, self.attached = _connect(self.path), True
            if not ((state := self.state()) and state.unsaved):
                return
        except sqlite3.Error as error:
            if not is_damage(error):
                raise
        self.detach()
        self._database, self.attached = _connect(self.path), True

    def close(self) -> None:
        self._database.close()

    def state(self) -> State | None:
        row = self._database.execute("SELECT name, path, unsaved, time FROM state").fetchone()
        return row and State(json.loads(row[0]), json.loads(row[1]), bool(row[2]), row[3])

    def versions(self) -> list[EarlierVersion]:
        """List the versions, newest first."""
        query = "SELECT id, time, label, words, file_digest FROM versions ORDER BY id DESC"
        return [EarlierVersion(*row) for row in self._database.execute(query)]

    def version(self, number: int) -> Transcript:
        return read_input(Input(self.project(number))).transcript

    def project(self, number: int) -> bytes:
        """Return a version as a project file."""
        query = "SELECT project FROM versions WHERE id = ?"
        (project,) = self._database.execute(query, (number,)).fetchone()
        return zlib.decompress(project)

    def latest(self) -> Transcript:
        """Return the newest version with every later edit."""
        transcript = self.version(self.versions()[0].id)
        splices = self._database.execute(
            "SELECT start, count, words, coalesce(cues, '[]'), coalesce(facts, '{}')"
            " FROM splices LEFT JOIN cueings ON splice = id ORDER BY id"
        )
        for start, count, *columns in splices:
            words, cues, facts = map(json.loads, columns)
            cueing = Cueing({number: _records(Cue, [cue])[0] for number, cue in cues}, facts)
            transcript.splice(start, count, _records(Word, words), cueing)
            transcript.caret = start
        # `replace` counts the word ids again, so that new ones do not clash with the edits'.
        return replace(transcript)

    def add_version(
        self, transcript: Transcript, label: str, file_digest: str | None, state: State
    ) -> None:
        project = zlib.compress(project_file.project_bytes(transcript), 1)
        with self._database as database:
            row = (time.time(), label, len(transcript.words), file_digest, project)
            number = database.execute(
                "INSERT INTO versions VALUES (NULL, ?, ?, ?, ?, ?)", row
            ).lastrowid
            database.execute("DELETE FROM versions WHERE id <= ? - ?", (number, _VERSIONS_KEPT))
            database.execute("DELETE FROM splices")
            database.execute("DELETE FROM cueings")
            self._set_state(state)

    def add_splices(self, splices: Sequence[Splice], state: State) -> None:
        with self._database as database:
            for start, count, words, cueing in splices:
                give_way()
                row = (start, count, json.dumps(list(map(_fields, words))))
                added = database.execute("INSERT INTO splices VALUES (NULL, ?, ?, ?)", row)
                if cueing != NO_CUEING:
                    cues = json.dumps([(at, _fields(cue)) for at, cue in cueing.cues.items()])
                    cued = (added.lastrowid, cues, json.dumps(cueing.facts))
                    database.execute("INSERT INTO cueings VALUES (?, ?, ?)", cued)
            self._set_state(state)

    def second_opinion(self) -> str | None:
        row = self._database.execute("SELECT findings FROM opinion").fetchone()
        return row[0] if row else None

    def set_second_opinion(self, findings: str, state: State) -> None:
        """This leaves the work as saved or unsaved as it was."""
        with self._database as database:
            database.execute("INSERT OR REPLACE INTO opinion VALUES (1, ?)", (findings,))
            self._set_state((self.state() or state)._replace(time=state.time))

    def clear(self) -> None:
        with self._database as database:
            for table in ("state", "versions", "splices", "cueings", "opinion"):
                database.execute(f"DELETE FROM {table}")

    def _set_state(self, state: State) -> None:
        # As JSON, because a file's name need not be valid Unicode.
        row = (json.dumps(state.name), json.dumps(state.path), state.unsaved, state.time)
        self._database.execute("INSERT OR REPLACE INTO state VALUES (1, ?, ?, ?, ?)", row)


def _connect(path: Path | None) -> sqlite3.Connection:
    if path:
        journal_folder()
    database = sqlite3.connect(path or ":memory:", timeout=0, check_same_thread=False)
    try:
        database.executescript(_SCHEMA)
    except sqlite3.Error as error:
        database.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise JournalInUseError("the document is open in another window") from error
        raise
    return database


def _fields(record: Word | Cue) -> dict[str, Any]:
    """Return the fields that differ from their defaults."""
    differs = map(ne, record, _DEFAULTS[type(record)])
    return dict(compress(zip(record._fields, record, strict=True), differs))


def _records(kind: type[_Record], stored: Sequence[Any]) -> list[_Record]:
    if stored and isinstance(stored[0], list):
        return from_rows(kind, _FIELDS_IN_FORMAT_1[kind].split(), stored)
    rows = ([each.get(n, kind._field_defaults.get(n)) for n in kind._fields] for each in stored)
    return from_rows(kind, kind._fields, rows)
