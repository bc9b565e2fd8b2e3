"""Which files are the same document: its original, its projects, and their earlier names.

A project holds its document's identity. Any other file is recognised by its text.
"""

import hashlib
import json
import os
import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from virgule.project.databases import delete_database, is_damage
from virgule.project.likeness import Likeness, sample
from virgule.storage import user_folder, user_home
from virgule.transcript.record import count_off_record
from virgule.transcript.transcript import Transcript

_FILE = "documents.sqlite"
_SCHEMA = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS files (
    identity TEXT, name TEXT, words INTEGER, secrets INTEGER, time REAL, sample TEXT,
    PRIMARY KEY (identity, name)
);
CREATE TABLE IF NOT EXISTS reviews (
    file TEXT PRIMARY KEY, identity TEXT, decided INTEGER, undecided INTEGER
);
"""


class Listing(NamedTuple):
    """One name of a document, and what was last known of the text under it."""

    identity: str
    name: str
    words: int
    secrets: int
    """How many words are off the record."""
    time: float
    sample: list[int]
    """Empty if the text is unknown, or too short to recognise."""


class Family(NamedTuple):
    """All that tells what is stored of one document from what is stored of others."""

    names: frozenset[str]
    identities: frozenset[str]
    likeness: Likeness | None
    """None if its text is not at hand."""


def stored_name(document: Path | str) -> str:
    """A file goes by its full path. Any other document goes by its title."""
    name = document.resolve() if isinstance(document, Path) else document
    return os.fsencode(name).decode(errors="replace")


def identify(transcript: Transcript, name: str) -> list[Listing]:
    """Give the transcript its document's identity, or a new one. Return that document's files."""
    listings = _listings()
    found = _matching(listings, {name}, transcript, Likeness(transcript.words))
    found.sort(key=lambda each: (each.name == name, each.time), reverse=True)
    transcript.identity = transcript.identity or (found[0].identity if found else uuid4().hex)
    identities = {transcript.identity, *(each.identity for each in found)}
    return [each for each in listings if each.identity in identities]


def family(known: Collection[str], transcript: Transcript | None) -> Family:
    """Find every name of the document that has these names and, if it is given, this text."""
    listings, likeness = _listings(), Likeness(transcript.words) if transcript else None
    if transcript and likeness:
        found = _matching(listings, known, transcript, likeness)
    else:
        found = [each for each in listings if each.name in known]
    identities = frozenset(each.identity for each in found)
    if transcript and transcript.identity:
        identities |= {transcript.identity}
    others = (each.name for each in listings if each.identity in identities)
    return Family(frozenset((*known, *others)), identities, likeness)


def secrets_elsewhere(
    transcript: Transcript, likeness: Likeness, names: Collection[str], since: float
) -> int:
    """Return the most words that the document has had off the record under any other name."""
    others = (each for each in _listings(since) if each.secrets and each.name not in names)
    return max((each.secrets for each in _matching(others, (), transcript, likeness)), default=0)


def _matching(
    listings: Iterable[Listing], names: Collection[str], transcript: Transcript, likeness: Likeness
) -> list[Listing]:
    """The text counts for more than the name, as the next download may take the same name."""
    return [
        each
        for each in listings
        if each.identity == transcript.identity
        or (each.name in names and not each.sample)
        or (likeness.has_length(each.words) and likeness.holds(each.sample))
    ]


def enter(transcript: Transcript, name: str) -> None:
    """Note what a file holds now. A failure is no loss of work, so it is not reported."""
    words = transcript.words
    row = len(words), count_off_record(words), time.time(), json.dumps(sample(words))
    with suppress(sqlite3.Error, OSError), _opened() as database:
        query = "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)"
        database.execute(query, (transcript.identity, name, *row))


def review_key(path: Path) -> str:
    """Name one state of a file, in a way that outlasts a move of its folder."""
    with suppress(OSError):
        status = path.stat()
        state = f"{status.st_size} {status.st_mtime_ns} ".encode() + os.fsencode(path.name)
        return hashlib.sha256(state).hexdigest()
    return ""


def note_review(identity: str | None, path: Path, decided: int, undecided: int) -> None:
    """Note how many suggestions are decided in a file as it is now, and how many are left."""
    with suppress(sqlite3.Error, OSError), _opened() as database:
        query = "INSERT OR REPLACE INTO reviews VALUES (?, ?, ?, ?)"
        database.execute(query, (review_key(path), identity, decided, undecided))


def reviews() -> dict[str, tuple[int, int]]:
    """Return the counts that were noted, by `review_key`."""
    with suppress(sqlite3.Error, OSError):
        if (user_home() / _FILE).is_file():
            with _opened() as database:
                rows = database.execute("SELECT file, decided, undecided FROM reviews")
                return {key: (decided, undecided) for key, decided, undecided in rows if key}
    return {}


def link(identity: str, names: Iterable[str]) -> None:
    """Note that these are names of one document."""
    with _opened() as database:
        query = "INSERT OR IGNORE INTO files VALUES (?, ?, 0, 0, 0, '[]')"
        database.executemany(query, ((identity, name) for name in names))


def remove(document: Family | None) -> None:
    """Erase a document's names, or with None all."""
    if document is None:
        _delete_file()
    elif _listings() or reviews():
        with _opened() as database:
            for table in ("files", "reviews"):
                query = f"DELETE FROM {table} WHERE identity = ?"
                database.executemany(query, ((each,) for each in document.identities))


def names() -> set[str]:
    return {each.name for each in _listings()}


def _listings(since: float = 0) -> list[Listing]:
    with suppress(sqlite3.Error, OSError, ValueError, TypeError):
        if (user_home() / _FILE).is_file():
            with _opened() as database:
                rows = database.execute("SELECT * FROM files WHERE time >= ?", (since,)).fetchall()
            return [Listing._make((*row[:-1], json.loads(row[-1]))) for row in rows]
    return []


@contextmanager
def _opened() -> Iterator[sqlite3.Connection]:
    """A damaged catalogue is deleted, as documents can be recognised again by their text."""
    try:
        with closing(sqlite3.connect(user_folder() / _FILE, timeout=5)) as database:
            database.executescript(_SCHEMA)
            with database:
                yield database
    except sqlite3.Error as error:
        if is_damage(error):
            _delete_file()
        raise


def _delete_file() -> None:
    delete_database(user_home() / _FILE)
