"""Erases text from the queue, and with it every version that was learned from it."""

import json
import os
import sqlite3
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple

from virgule.learning import store
from virgule.learning.store import AMONG, Filter, Row, StoredCorrection, StoredPassage
from virgule.learning.versions import erase_versions
from virgule.transcript.record import runs
from virgule.transcript.tokens import tokenize, word_key
from virgule.transcript.word import Word

_SAMPLED_ROWS = 30


class Erased(NamedTuple):
    corrections: int
    passages: int
    versions: int

    def __str__(self) -> str:
        return (
            f"{self.corrections:,} corrections, {self.passages:,} passages "
            f"and {self.versions:,} learned versions"
        )


def names_of(database: sqlite3.Connection, document: str) -> list[str]:
    """Return a document's name, and any that it had before or after being saved as another."""
    query = """
        SELECT name, document FROM former_names WHERE document = ?1
        OR document IN (SELECT document FROM former_names WHERE name = ?1)
    """
    return sorted({document}.union(*database.execute(query, (document,))))


def adopt_strays(database: sqlite3.Connection, document: str, words: Sequence[Word]) -> None:
    """Take for this document what was queued from its text under a name that no file has now."""
    query = """
        SELECT document FROM corrections WHERE contributor IS NULL
        UNION SELECT document FROM passages WHERE contributor IS NULL
    """
    names = [name for (name,) in database.execute(query) if name != document]
    strays = [name for name in names if not os.path.exists(name)]  # noqa: PTH110
    own = _triples(word.text for word in words) if strays else set()
    for name in strays:
        wanted = Filter(document=name)
        rows = chain[Row](
            store.read_passages(database, wanted), store.read_corrections(database, wanted)
        )
        theirs = set().union(*(_triples(_texts(row)) for row in islice(rows, _SAMPLED_ROWS)))
        if 2 * len(theirs & own) > len(theirs):
            store.rename(database, name, document)


def forget(database: sqlite3.Connection, names: Sequence[str] | None) -> Erased:
    """Erase the documents of these names, or with None all."""
    clause, values = ("1", []) if names is None else (f"document {AMONG}", [json.dumps(names)])
    corrections, passages, _ = (
        database.execute(f"DELETE FROM {table} WHERE {clause}", values).rowcount
        for table in ("corrections", "passages", "former_names")
    )
    return Erased(corrections, passages, _unlearn(database, names, unfinished=bool(passages)))


def _unlearn(database: sqlite3.Connection, names: Sequence[str] | None, unfinished: bool) -> int:
    """With `unfinished`, learning that is under way may hold the text too."""
    database.execute("UPDATE erasures SET count = count + ?", (unfinished,))
    if erased := erase_versions(names, unfinished):
        database.execute("DELETE FROM vectors WHERE encoder LIKE '%+%'")
    return erased


def forget_off_record(database: sqlite3.Connection, document: str, words: Sequence[Word]) -> Erased:
    """Erase whatever holds one of the words that are off the record, even as context."""
    ids = {word.id for word in words if word.off_record}
    spoken = [word for word in words if word_key(word.text)]
    phrases = set[tuple[str, ...]]()
    # By their text too, as ids do not outlast a change of the file by another program.
    for run in runs(spoken, lambda word: word.off_record):
        phrases |= _triples(word.text for word in spoken[max(run.start - 2, 0) : run.stop + 2])

    def holds(row: Row) -> bool:
        return not (ids.isdisjoint(_word_ids(row)) and phrases.isdisjoint(_triples(_texts(row))))

    names = names_of(database, document)
    filters = [Filter(document=name) for name in names]
    corrections = [r for f in filters for r in store.read_corrections(database, f) if holds(r)]
    passages = [r for f in filters for r in store.read_passages(database, f) if holds(r)]
    store.delete(database, [*corrections, *passages])
    versions = _unlearn(database, names, unfinished=True) if passages else 0
    return Erased(len(corrections), len(passages), versions)


def _word_ids(row: Row) -> list[int]:
    if isinstance(row, StoredPassage):
        return [word.id for word in row.passage.words]
    return [row.correction.word_id, *json.loads(row.correction.word_ids)]


def _texts(row: Row) -> list[str]:
    return [text for text, _ in tokenize(row.text)]


def _triples(texts: Iterable[str]) -> set[tuple[str, ...]]:
    keys = list(filter(None, map(word_key, texts)))
    return set(zip(keys, keys[1:], keys[2:], strict=False))


def discard(database: sqlite3.Connection, rows: Sequence[Row]) -> None:
    """Delete rows, and the passages through which these corrections would still be learned."""
    for row in rows:
        if isinstance(row, StoredCorrection):
            word_ids = [row.correction.word_id]
            store.delete(database, store.passages_judging(database, row.source.document, word_ids))
    store.delete(database, rows)
