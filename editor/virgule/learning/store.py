"""Puts corrections and passages into the queue's tables, and takes them out."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from time import time as now
from typing import NamedTuple
from uuid import uuid4

from virgule.learning.corrections import Correction, as_it_stands
from virgule.learning.habits import place_of
from virgule.learning.passages import Passage
from virgule.learning.versions import fingerprint
from virgule.project import catalogue

AMONG = "IN (SELECT value FROM json_each(?))"
"""Takes a list of any length as one parameter, written as JSON."""


class Provenance(NamedTuple):
    """Where a row of the queue came from."""

    document: str
    profile: str
    language: str | None
    contributor: str | None = None
    """Who it was imported from. None for the user's own."""


class StoredPassage(NamedTuple):
    """A passage as a row of the queue."""

    id: int
    uid: str
    time: float
    source: Provenance
    passage: Passage

    @property
    def text(self) -> str:
        return self.passage.text


class StoredCorrection(NamedTuple):
    """A correction as a row of the queue."""

    id: int
    uid: str
    time: float
    source: Provenance
    correction: Correction

    @property
    def text(self) -> str:
        each = self.correction
        return " ".join(filter(None, (each.left_context, each.after, each.right_context)))


Row = StoredPassage | StoredCorrection


class Filter(NamedTuple):
    """Selects rows. A field that is None matches all; an outcome or aspect matches no passage."""

    profile: str | None = None
    language: str | None = None
    document: str | None = None
    outcome: str | None = None
    aspect: str | None = None

    def clause(self) -> tuple[str, list[str]]:
        given = {name: value for name, value in self._asdict().items() if value}
        return " AND ".join(["1", *(f"{name} = ?" for name in given)]), list(given.values())


_SOURCE = ", ".join(Provenance._fields)
_CORRECTION = f"uid, time, {_SOURCE}, {', '.join(Correction._fields)}"


def add_correction(
    database: sqlite3.Connection,
    source: Provenance,
    correction: Correction,
    time: float,
    edit: str = "",
    uid: str | None = None,
    as_shown: Correction | None = None,
) -> None:
    """`as_shown` is the correction with the suggested marks in its context."""
    values = (
        edit,
        place_of(as_shown or correction, source.language),
        uid or uuid4().hex,
        time,
        *source,
        *correction,
    )
    query = f"INSERT INTO corrections (edit, place, {_CORRECTION}) VALUES "
    database.execute(f"{query} ({', '.join('?' * len(values))})", values)


def add_passage(
    database: sqlite3.Connection,
    source: Provenance,
    passage: Passage,
    time: float,
    uid: str | None = None,
) -> None:
    judged = passage.judged
    number = database.execute(
        f"INSERT INTO passages (uid, time, queued, {_SOURCE}, judged, body) VALUES ({'?,' * 8}?)",
        (uid or uuid4().hex, time, now(), *source, len(judged), passage.dumps()),
    ).lastrowid
    pairs = {(number, passage.words[at].id) for at in judged}
    database.executemany("INSERT INTO passage_words VALUES (?, ?)", pairs)


def read_corrections(database: sqlite3.Connection, wanted: Filter) -> Iterator[StoredCorrection]:
    clause, values = wanted.clause()
    query = f"SELECT id, {_CORRECTION} FROM corrections WHERE {clause} ORDER BY id"
    for number, uid, time, *row in database.execute(query, values):
        yield StoredCorrection(number, uid, time, Provenance(*row[:4]), Correction(*row[4:]))


def read_passages(
    database: sqlite3.Connection, wanted: Filter, queued_after: float = 0
) -> Iterator[StoredPassage]:
    """The newest come first."""
    if not (wanted.outcome or wanted.aspect):
        clause, values = wanted.clause()
        yield from _passages(database, f"{clause} AND queued > ?", [*values, queued_after])


def read_rows(database: sqlite3.Connection, wanted: Filter) -> list[Row]:
    """Return passages, then corrections. One that was overruled has the answer that stands."""
    corrections = list(read_corrections(database, wanted))
    last: dict[tuple[str, int, str], Correction] = {}
    for at, row in reversed(list(enumerate(corrections))):
        if (each := row.correction).aspect in ("mark", "case"):
            later = last.setdefault((row.source.document, each.word_id, each.aspect), each)
            corrections[at] = row._replace(correction=as_it_stands(each, later))
    return [*reversed(list(read_passages(database, wanted))), *corrections]


def passages_judging(
    database: sqlite3.Connection, document: str, word_ids: Iterable[int]
) -> list[StoredPassage]:
    clause = f"document = ? AND id IN (SELECT passage FROM passage_words WHERE word_id {AMONG})"
    return list(_passages(database, clause, [document, json.dumps(list(word_ids))]))


def _passages(
    database: sqlite3.Connection, clause: str, values: Sequence[object]
) -> Iterator[StoredPassage]:
    query = f"SELECT id, uid, time, body, {_SOURCE} FROM passages WHERE {clause} ORDER BY id DESC"
    for number, uid, time, body, *source in database.execute(query, values):
        yield StoredPassage(number, uid, time, Provenance(*source), Passage.loads(body))


def delete(database: sqlite3.Connection, rows: Iterable[Row]) -> None:
    for row in list(rows):
        table = "passages" if isinstance(row, StoredPassage) else "corrections"
        database.execute(f"DELETE FROM {table} WHERE id = ? AND uid = ?", (row.id, row.uid))


def last_profile(database: sqlite3.Connection, document: str) -> str | None:
    query = "SELECT profile FROM corrections WHERE document = ? ORDER BY id DESC LIMIT 1"
    return next((profile for (profile,) in database.execute(query, (document,))), None)


def is_excluded(database: sqlite3.Connection, *names: str | None) -> bool:
    """Take a document's names, and its identity."""
    prints = json.dumps([fingerprint(name) for name in names if name])
    query = f"SELECT 1 FROM excluded WHERE fingerprint {AMONG}"
    return database.execute(query, (prints,)).fetchone() is not None


def set_excluded(database: sqlite3.Connection, names: Iterable[str], excluded: bool) -> None:
    add, remove = (
        "INSERT OR IGNORE INTO excluded VALUES (?)",
        "DELETE FROM excluded WHERE fingerprint = ?",
    )
    database.executemany(add if excluded else remove, ((fingerprint(name),) for name in names))


def rename(database: sqlite3.Connection, old: str, new: str, identity: str) -> None:
    """Follow a document to another file. Learned versions still know it by its old name."""
    moved = sum(
        database.execute(f"UPDATE {table} SET document = ? WHERE document = ?", (new, old)).rowcount
        for table in ("corrections", "passages")
    )
    if moved:
        catalogue.link(identity, [old, new])
    if is_excluded(database, old):
        set_excluded(database, [new], excluded=True)


def erasures(database: sqlite3.Connection) -> int:
    """Count the times that text was erased, so that learning which began earlier is dropped."""
    return int(database.execute("SELECT count FROM erasures").fetchone()[0])
