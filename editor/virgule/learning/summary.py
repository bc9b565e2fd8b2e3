"""What is queued and what was learned, for the Learning tab and the commands."""

import sqlite3
from contextlib import suppress
from typing import NamedTuple

from virgule.errors import counted
from virgule.learning.lessons import Lesson, Taught, lessons
from virgule.learning.profiles import LearningPreferences
from virgule.learning.store import Filter
from virgule.learning.versions import Shelf, Trial, Version
from virgule.suggest.packs.pack import Lessons, Pack, installed_packs

READ = "read"


class Totals(NamedTuple):
    """How much a profile has queued."""

    corrections: int = 0
    words_read: int = 0
    documents: int = 0

    def __str__(self) -> str:
        counts = zip(self, ("correction", "word", "document"), strict=True)
        return "{}, and {} read, in {}".format(*(counted(*each) for each in counts))


class ListedModel(NamedTuple):
    """A pack, or one of its learned versions."""

    pack: Pack
    version: Version | None
    """None for the pack itself."""
    in_use: bool
    trial: Trial | None = None

    @property
    def record(self) -> str:
        """Say how it has done: on later corrections if it has met any, else in its test."""
        version, trial = self.version, self.trial
        if version is None:
            return "As it was installed"
        if version.base != self.pack.id:
            return "Learned on an earlier pack, so only its terms apply"
        if not (trial and trial.words):
            return version.result.capitalize()
        return (
            f"{'Withdrawn: in' if trial.lost else 'In'} the {trial.words:,} words corrected since, "
            f"it got {trial.wrong:,} wrong, and the model before it {trial.rival_wrong:,}"
        )


class Survey(NamedTuple):
    """The state of a profile's queue and learning."""

    profile: str
    profiles: list[str]
    waiting: dict[Pack, int]
    untried: int
    """Words that a version on trial has yet to be scored on."""
    models: list[ListedModel]
    to_learn_again: dict[Pack, str]
    """The kind of learning that each pack lost when it was replaced."""
    can_resume: bool
    applied: dict[str, Lessons]
    """By language."""
    totals: Totals
    lessons: list[Lesson]

    @property
    def in_use(self) -> list[str]:
        return [each.version.id for each in self.models if each.version and each.in_use]


def survey(database: sqlite3.Connection, profile: str, in_full: bool) -> Survey:
    """The list of lessons is only for the panel, and comes only `in_full`."""
    packs, words = installed_packs().values(), waiting(database, profile)
    shelves = {pack: Shelf.of(profile, pack.language) for pack in packs}
    found = [models(pack, profile) for pack in packs]
    used = [each for each in found if len(each) > 1 or each[0].pack in words] or found[:1]
    in_use, taught = packs_in_use(profile), Taught(database, profile)
    trials = {m.pack: m.trial for each in found for m in each if m.in_use and m.trial}
    return Survey(
        profile,
        LearningPreferences.load().profiles,
        words,
        sum(_queued(database, profile, p, t.checked) for p, t in trials.items()),
        [model for each in used for model in reversed(each)],
        {pack: kind for pack, shelf in shelves.items() if (kind := shelf.to_learn_again(pack))},
        any(shelf.has_unfinished for shelf in shelves.values()),
        {pack.language: taught.for_pack(pack) for pack in in_use},
        totals(database, profile),
        lessons(database, profile, in_use) if in_full else [],
    )


def packs_in_use(profile: str) -> list[Pack]:
    """Give each pack its current version, where the terms of that can be read."""
    found = []
    for pack in installed_packs().values():
        shelf = Shelf.of(profile, pack.language)
        with suppress(OSError, ValueError):
            _ = (learned := shelf.pack(pack, shelf.current())).terms
            pack = learned
        found.append(pack)
    return found


def models(pack: Pack, profile: str) -> list[ListedModel]:
    shelf = Shelf.of(profile, pack.language)
    current, trial = shelf.current(), shelf.trial()
    return [
        ListedModel(
            pack,
            each,
            each == current,
            trial if each and trial and trial.version == each.id else None,
        )
        for each in (None, *shelf.versions())
    ]


def profiles_with_rows(database: sqlite3.Connection) -> list[str]:
    """The active profile comes first, even if it has none."""
    query = "SELECT profile FROM corrections UNION SELECT profile FROM passages"
    names = (name for (name,) in database.execute(query))
    return list(dict.fromkeys([LearningPreferences.load().profile, *names]))


def totals(database: sqlite3.Connection, profile: str) -> Totals:
    query = """
        SELECT (SELECT count(*) FROM corrections WHERE profile = ?1),
        (SELECT coalesce(sum(judged), 0) FROM passages WHERE profile = ?1),
        (SELECT count(*) FROM (SELECT document FROM corrections WHERE profile = ?1
            UNION SELECT document FROM passages WHERE profile = ?1))
    """
    return Totals(*database.execute(query, (profile,)).fetchone())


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


def waiting(database: sqlite3.Connection, profile: str) -> dict[Pack, int]:
    """For each pack with anything to learn, count the words queued since learning last ran."""
    found = {}
    for pack in installed_packs().values():
        shelf = Shelf.of(profile, pack.language)
        if _queued(database, profile, pack, 0) or shelf.to_learn_again(pack):
            found[pack] = _queued(database, profile, pack, shelf.last_tried(pack))
    return found


def _queued(database: sqlite3.Connection, profile: str, pack: Pack, since: float) -> int:
    query = "SELECT total(judged) FROM passages WHERE profile = ? AND language = ? AND queued > ?"
    return int(database.execute(query, (profile, pack.language, since)).fetchone()[0])
