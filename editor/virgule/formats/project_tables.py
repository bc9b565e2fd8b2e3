"""Stores named tuples, such as words and cues, in columns that are matched to fields by name."""

import sqlite3
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import cache, partial
from itertools import repeat
from typing import Any, TypeVar, get_args

from virgule.tasks import give_way
from virgule.transcript.source import Span
from virgule.transcript.word import Cue, Word

_Record = TypeVar("_Record", Word, Cue, Span)
_BATCH = 2000
"""Turning all of a long table into columns at once would keep other threads waiting."""


def write_table(
    database: sqlite3.Connection, table: str, kind: type[_Record], records: Sequence[_Record]
) -> None:
    """A field may hold a number, a string, a boolean, an enum of numbers or strings, or None."""
    names = ", ".join(f'"{name}"' for name in kind._fields)
    database.execute(f"CREATE TABLE {table} ({names})")
    for first in range(0, len(records), _BATCH):
        give_way()
        ids, *columns = zip(*records[first : first + _BATCH], strict=True)
        values = list(map(_constant, columns))
        bound = (column for column, value in zip(columns, values, strict=True) if value == "?")
        query = f"INSERT INTO {table} VALUES (?, {', '.join(values)})"
        database.executemany(query, zip(ids, *bound, strict=True))


def _constant(column: Sequence[Any]) -> str:
    """Most columns are all None or False, which are slow to bind. Return `?` for any other."""
    first = column[0]
    if not (first is None or isinstance(first, int)) or column.count(first) < len(column):
        return "?"
    return "NULL" if first is None else str(int(first))


def read_table(
    database: sqlite3.Connection, table: str, kind: type[_Record], only: range | None = None
) -> list[_Record]:
    part = f"LIMIT {len(only)} OFFSET {only.start}" if only else ""
    rows = database.execute(f"SELECT * FROM {table} ORDER BY rowid {part}")
    names, batches = [name for name, *_ in rows.description], partial(rows.fetchmany, _BATCH)
    return [record for batch in iter(batches, []) for record in from_rows(kind, names, batch)]


def from_rows(
    kind: type[_Record], names: Sequence[str], rows: Iterable[Sequence[Any]]
) -> list[_Record]:
    """A field that the rows lack, as they are from an earlier version, takes its default."""
    stored = dict(zip(names, zip(*rows, strict=True), strict=False))
    columns = (
        _typed(stored[name], kind.__annotations__[name])
        if name in stored
        else repeat(kind._field_defaults[name])
        for name in kind._fields
    )
    return list(map(kind, *columns)) if stored else []


def _typed(values: Iterable[Any], annotation: Any) -> Iterable[Any]:
    """SQLite and JSON give booleans and enums back as plain numbers or strings."""
    kind = (get_args(annotation) or [annotation])[0]
    if annotation is bool:
        return map(bool, values)
    if kind is bool or (isinstance(kind, type) and issubclass(kind, Enum)):
        return map(cache(lambda value: None if value is None else kind(value)), values)
    return values
