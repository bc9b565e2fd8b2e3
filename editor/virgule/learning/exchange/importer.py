"""Merges colleagues' exports into the queue, and finds where people disagree."""

import sqlite3
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from virgule.learning import store
from virgule.learning.database import opened
from virgule.learning.exchange.records import read_export
from virgule.learning.passages import JUDGED
from virgule.learning.store import Filter, Provenance, Row, StoredCorrection, StoredPassage
from virgule.transcript.marks import mark_after
from virgule.transcript.tokens import split_word, tokenize, word_key

_BEFORE, _AFTER = 4, 3
"""Words that must match on each side for two people to have judged the same place."""


class Conflict(NamedTuple):
    """A place that two people settled differently."""

    context: str
    first: tuple[str, str]
    """Who, and how they wrote the word."""
    second: tuple[str, str]

    def __str__(self) -> str:
        sides = (f"{who}: “{word}”" for who, word in (self.first, self.second))
        return f"after “{self.context}”, {'; '.join(sides)}"


class Imported(NamedTuple):
    """What an import added and found."""

    added: int
    duplicates: int
    disagreements: list[Conflict]

    def __str__(self) -> str:
        return (
            f"{self.added:,} rows added, {self.duplicates:,} duplicates skipped, "
            f"{len(self.disagreements):,} disagreements"
        )


def import_exports(paths: Sequence[Path], profile: str) -> Imported:
    """If one of them cannot be read, none is imported."""
    rows = [row for path in paths for row in read_export(path, profile)]
    with opened() as database:
        return _merge(database, rows, profile)


def _merge(database: sqlite3.Connection, rows: Sequence[Row], profile: str) -> Imported:
    present = store.read_rows(database, Filter(profile))
    known = {row.uid for row in present}
    uids = set(known)
    # One person may make the same correction twice; from two people it is a duplicate.
    contents = {_content(row): row.source for row in present}
    added: list[Row] = []
    for row in rows:
        if row.uid in uids or contents.setdefault(_content(row), row.source) != row.source:
            continue
        uids.add(row.uid)
        if isinstance(row, StoredCorrection):
            store.add_correction(database, row.source, row.correction, row.time, uid=row.uid)
            added.append(row)
        elif _supersede(database, row, known):
            store.add_passage(database, row.source, row.passage, row.time, row.uid)
            added.append(row)
    return Imported(len(added), len(rows) - len(added), _disagreements(present, added))


def _content(row: Row) -> Hashable:
    if isinstance(row, StoredPassage):
        return row.text, row.passage.marks, row.passage.cases
    return row.text, row.correction.before, row.correction.aspect, row.correction.outcome


def _supersede(database: sqlite3.Connection, row: StoredPassage, known: set[str]) -> bool:
    """Drop what an earlier export said of these words. Return False if this one is the earlier."""
    ids = (row.passage.words[at].id for at in row.passage.judged)
    overlapping = store.passages_judging(database, row.source.document, ids)
    former = [each for each in overlapping if each.source == row.source and each.uid in known]
    if any(each.time > row.time for each in former):
        return False
    store.delete(database, former)
    return True


def _disagreements(present: Sequence[Row], added: Sequence[Row]) -> list[Conflict]:
    answers: dict[Hashable, tuple[Provenance, Hashable, str]] = {}
    found: dict[Hashable, Conflict] = {}
    for number, row in enumerate((*present, *added)):
        for place, aspect, answer, text in _answers(row):
            source, given, was = answers.setdefault((place, aspect), (row.source, answer, text))
            if number >= len(present) and source != row.source and given != answer:
                first, second = (each.contributor or "you" for each in (source, row.source))
                found[place] = Conflict(" ".join(place[0]), (first, was), (second, text))
    return list(found.values())


def _answers(row: Row) -> Iterator[tuple[tuple[tuple[str, ...], ...], str, Hashable, str]]:
    """Yield the place, the aspect, the answer and the word, for all that a person judged."""
    if isinstance(row, StoredPassage):
        words, marks, cases, *_ = row.passage
        texts, reviews = [word.text for word in words], {"mark": marks, "case": cases}
        judged = [
            (at, a) for a, seen in reviews.items() for at, s in enumerate(seen) if s in JUDGED
        ]
    else:
        each, texts = row.correction, [text for text, _ in tokenize(row.text)]
        explicit = each.outcome != "bulk" and each.aspect in ("mark", "case") and each.after.strip()
        judged = [(len(list(tokenize(each.left_context))), each.aspect)] if explicit else []
    keys = tuple(map(word_key, texts))
    for at, aspect in judged:
        place = keys[max(at - _BEFORE, 0) : at], keys[at : at + 1 + _AFTER]
        if aspect == "mark":
            yield place, aspect, mark_after(texts[at]), texts[at]
        elif at and not mark_after(texts[at - 1]).ends_sentence:
            yield place, aspect, split_word(texts[at]).core, texts[at]
