"""Erases text from the queue, and with it every version that was learned from it."""

import json
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from virgule.errors import VirguleError, counted
from virgule.formats import project_file
from virgule.formats.reader import read_file
from virgule.learning import store
from virgule.learning.database import opened, queue_path
from virgule.learning.store import AMONG, Filter, Row, StoredCorrection, StoredPassage
from virgule.learning.versions import erase_versions
from virgule.project import catalogue
from virgule.project.catalogue import Family
from virgule.project.databases import delete_database, is_damage
from virgule.project.likeness import Likeness, shingles
from virgule.transcript.record import count_off_record, runs
from virgule.transcript.tokens import tokenize, word_key
from virgule.transcript.transcript import Transcript

_SAMPLED_ROWS = 30
_Triple = tuple[str, ...]


class Erased(NamedTuple):
    """How much was erased."""

    corrections: int
    passages: int
    versions: int

    def __str__(self) -> str:
        counts = zip(self, ("correction", "passage", "learned version"), strict=True)
        return "{}, {} and {}".format(*(counted(*each) for each in counts))


def family_of(
    database: sqlite3.Connection,
    names: Collection[str],
    transcript: Transcript | None,
    imported: bool = False,
) -> Family:
    """Find a document's names: in the catalogue, and wherever the queue holds its text."""
    alike = _names_with_text(database, Likeness(transcript.words), imported) if transcript else []
    return catalogue.family({*names, *alike}, transcript)


def _names_with_text(database: sqlite3.Connection, text: Likeness, imported: bool) -> list[str]:
    query = """
        SELECT document FROM corrections WHERE ?1 OR contributor IS NULL
        UNION SELECT document FROM passages WHERE ?1 OR contributor IS NULL
    """
    found = []
    for (name,) in database.execute(query, (imported,)).fetchall():
        rows = islice(_rows_of(database, name), _SAMPLED_ROWS)
        if text.holds({each for row in rows for each in shingles(_texts(row.text))}):
            found.append(name)
    return found


def _rows_of(database: sqlite3.Connection, name: str) -> Iterable[Row]:
    wanted = Filter(document=name)
    return chain(store.read_passages(database, wanted), store.read_corrections(database, wanted))


def forget(
    database: sqlite3.Connection, names: Collection[str] | None, profile: str | None = None
) -> Erased:
    """Erase the documents of these names, from this profile. None stands for all."""
    finish_upgrade(database)  # This empties its table, which holds file names too.
    clause, values = Filter(profile).clause()
    if names is None:
        database.execute(f"DELETE FROM switched_off WHERE {clause}", values)
    else:
        clause, values = f"{clause} AND document {AMONG}", [*values, json.dumps(list(names))]
    corrections, passages = (
        database.execute(f"DELETE FROM {table} WHERE {clause}", values).rowcount
        for table in ("corrections", "passages")
    )
    return Erased(corrections, passages, _unlearn(database, names, bool(passages), profile))


def forget_everything() -> Erased:
    """A queue that is damaged, even where no row is read, is deleted whole."""
    try:
        with opened() as database:
            if database.execute("PRAGMA quick_check").fetchone() == ("ok",):
                return forget(database, None)
    except VirguleError as error:
        if not is_damage(error.__cause__):
            raise
    delete_database(queue_path())
    return Erased(0, 0, erase_versions(None, unfinished=True, profile=None))


def _unlearn(
    database: sqlite3.Connection,
    names: Collection[str] | None,
    unfinished: bool,
    profile: str | None = None,
) -> int:
    """With `unfinished`, learning that is under way may hold the text too."""
    database.execute("UPDATE erasures SET count = count + ?", (unfinished,))
    if erased := erase_versions(names, unfinished, profile):
        database.execute("DELETE FROM vectors WHERE encoder LIKE '%+%'")
    return erased


def forget_off_record(database: sqlite3.Connection, name: str, transcript: Transcript) -> Erased:
    """Erase whatever holds one of the words that are off the record, even as context."""
    secrets, names = (
        _Secrets(transcript),
        family_of(database, [name], transcript, imported=True).names,
    )
    found = [
        row
        for each in names
        for row in _rows_of(database, each)
        if secrets.are_in(row) or (each == name and not secrets.ids.isdisjoint(_word_ids(row)))
    ]
    store.delete(database, found)
    passages = sum(isinstance(row, StoredPassage) for row in found)
    versions = _unlearn(database, names, unfinished=True) if passages else 0
    return Erased(len(found) - passages, passages, versions)


def finish_upgrade(database: sqlite3.Connection) -> None:
    """Erase the secrets that release 0.1.0 left in what a project's original had queued.

    This runs once, for the projects in the folders of the documents that were queued then.
    """
    files = [Path(name) for (name,) in database.execute("SELECT document FROM unchecked")]
    for folder in {file.parent for file in files if file.is_absolute()}:
        for path in folder.glob(f"*{project_file.FORMAT.suffixes[0]}"):
            with suppress(VirguleError):
                if count_off_record((transcript := read_file(path).transcript).words):
                    forget_off_record(database, catalogue.stored_name(path), transcript)
    if files:
        database.execute("DELETE FROM unchecked")


class _Secrets:
    """Finds off-the-record words by their text, as another file numbers its words differently.

    They may have been spelled differently too, so the words on either side count as well.
    """

    def __init__(self, transcript: Transcript) -> None:
        self.ids = {word.id for word in transcript.words if word.off_record}
        spoken = [word for word in transcript.words if word_key(word.text)]
        keys = [word_key(word.text) for word in spoken]
        self._phrases, self._leads, self._tails = set[_Triple](), set[_Triple](), set[_Triple]()
        for run in runs(spoken, lambda word: word.off_record):
            self._phrases.update(_triples(keys[max(run.start - 2, 0) : run.stop + 2]))
            self._leads.update(_triples(keys[max(run.start - 3, 0) : run.start]))
            self._tails.update(_triples(keys[run.stop : run.stop + 3]))
        sides = self._leads | self._tails
        uses = Counter(each for each in _triples(keys) if each in sides)
        recurring = {each for each, count in uses.items() if count > 1}
        self._leads, self._tails = self._leads - recurring, self._tails - recurring

    def are_in(self, row: Row) -> bool:
        texts = [row.text]
        if isinstance(row, StoredCorrection):
            each = row.correction
            texts.append(f"{each.left_context} {each.before} {each.right_context}")
        for text in texts:
            triples = _triples([key for each in _texts(text) if (key := word_key(each))])
            near = (self._phrases, triples), (self._leads, triples[:-1]), (self._tails, triples[1:])
            if not all(wanted.isdisjoint(found) for wanted, found in near):
                return True
        return False


def _word_ids(row: Row) -> list[int]:
    if isinstance(row, StoredPassage):
        return [word.id for word in row.passage.words]
    return [row.correction.word_id, *json.loads(row.correction.word_ids)]


def _texts(line: str) -> list[str]:
    return [text for text, _ in tokenize(line)]


def _triples(keys: Sequence[str]) -> list[_Triple]:
    return list(zip(keys, keys[1:], keys[2:], strict=False))


def discard(database: sqlite3.Connection, rows: Sequence[Row]) -> None:
    """Delete rows, and the passages through which these corrections would still be learned."""
    for row in rows:
        if isinstance(row, StoredCorrection):
            word_ids = [row.correction.word_id]
            store.delete(database, store.passages_judging(database, row.source.document, word_ids))
    store.delete(database, rows)
