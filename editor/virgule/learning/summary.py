"""Figures about the queue, and the names that the user has corrected."""

import sqlite3
from collections import Counter
from typing import NamedTuple

from virgule.learning.profiles import LearningPreferences
from virgule.learning.store import Filter
from virgule.learning.versions import Shelf, Version
from virgule.suggest.packs.pack import Pack, installed_packs
from virgule.transcript.sentences import is_name
from virgule.transcript.tokens import split_word

READ = "read"
_MOST_POINTS, _FEWEST_DECISIONS = 30, 20
_DECISIONS = (
    "FROM corrections WHERE profile = ? AND contributor IS NULL "
    "AND outcome IN ('accepted', 'rejected', 'replaced')"
)


class Rate(NamedTuple):
    time: float
    accepted: float
    decisions: int


class Model(NamedTuple):
    pack: Pack
    version: Version | None
    """None for the pack itself."""
    in_use: bool


class Survey(NamedTuple):
    profile: str
    profiles: list[str]
    waiting: dict[Pack, int]
    models: list[Model]
    to_learn_again: dict[Pack, str]
    """The kind of learning that each pack lost when it was replaced."""
    can_resume: bool
    names: list[str]
    totals: Counter[str]
    rates: list[Rate]

    @property
    def in_use(self) -> list[str]:
        return [version.id for _, version, in_use in self.models if version and in_use]


def survey(database: sqlite3.Connection, profile: str, in_full: bool) -> Survey:
    """The totals and the rates are only for the panel, and come only `in_full`."""
    packs, words = installed_packs().values(), waiting(database, profile)
    shelves = {pack: Shelf.of(profile, pack.language) for pack in packs}
    found = [models(pack, profile) for pack in packs]
    used = [each for each in found if len(each) > 1 or each[0].pack in words] or found[:1]
    documents = counts(database, Filter(profile)) if in_full else {}
    return Survey(
        profile,
        LearningPreferences.load().profiles,
        words,
        [model for each in used for model in reversed(each)],
        {pack: kind for pack, shelf in shelves.items() if (kind := shelf.to_learn_again(pack))},
        any(shelf.has_unfinished for shelf in shelves.values()),
        corrected_names(database, profile),
        sum(map(Counter, documents.values()), Counter[str]()),
        acceptance(database, profile) if in_full else [],
    )


def models(pack: Pack, profile: str) -> list[Model]:
    shelf = Shelf.of(profile, pack.language)
    current = shelf.current()
    return [Model(pack, version, version == current) for version in (None, *shelf.versions())]


def counts(database: sqlite3.Connection, wanted: Filter) -> dict[str, dict[str, int]]:
    """Count each document's corrections by outcome, and the words that were read."""
    clause, values = wanted.clause()
    query = f"""
        SELECT document, outcome, count(*) FROM corrections WHERE {clause} GROUP BY 1, 2 UNION ALL
        SELECT document, '{READ}', sum(judged) FROM passages WHERE {clause} GROUP BY 1
    """
    found: dict[str, dict[str, int]] = {}
    for document, outcome, count in database.execute(query, values * 2):
        found.setdefault(document, {})[outcome] = count
    return found


def acceptance(database: sqlite3.Connection, profile: str) -> list[Rate]:
    """Part the suggestions that were decided one by one into equal groups, in order of time."""
    total = database.execute(f"SELECT count(*) {_DECISIONS}", (profile,)).fetchone()[0]
    query = f"""
        SELECT max(time), avg(outcome = 'accepted'), count(*)
        FROM (SELECT time, outcome, ntile(?) OVER (ORDER BY time, id) AS part {_DECISIONS})
        GROUP BY part ORDER BY part
    """
    groups = min(total // _FEWEST_DECISIONS, _MOST_POINTS)
    return [Rate(*row) for row in database.execute(query, (groups, profile))] if groups else []


def waiting(database: sqlite3.Connection, profile: str) -> dict[Pack, int]:
    """For each pack with anything to learn, count the words queued since learning last ran."""
    query = """
        SELECT count(*), total(judged * (queued > ?)) FROM passages
        WHERE profile = ? AND language = ?
    """
    found = {}
    for language, pack in installed_packs().items():
        shelf = Shelf.of(profile, language)
        values = shelf.last_tried(pack), profile, language
        passages, words = database.execute(query, values).fetchone()
        if passages or shelf.to_learn_again(pack):
            found[pack] = int(words)
    return found


def corrected_names(database: sqlite3.Connection, profile: str) -> list[str]:
    """List the words that the user last gave capitals by typing, inside a sentence."""
    query = """
        SELECT left_context, after FROM corrections WHERE profile = ? AND contributor IS NULL
        AND aspect = 'case' AND outcome NOT IN ('accepted', 'bulk') ORDER BY id
    """
    forms = {}
    for left, after in database.execute(query, (profile,)):
        core = split_word(after).core
        if core.islower() or is_name(left, after):
            forms[core.lower()] = core
    return [form for form in forms.values() if not form.islower()]
