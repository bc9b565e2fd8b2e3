"""What a profile has learned that can be put into words: names, mishearings and habits."""

import sqlite3
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from virgule.learning.habits import described, settled_habits
from virgule.learning.versions import fingerprint
from virgule.suggest.packs.pack import Lessons, Pack
from virgule.transcript.casing import Case, case_of
from virgule.transcript.sentences import is_name
from virgule.transcript.suggestion import Rewording
from virgule.transcript.tokens import split_word, tokenize, word_key

_LONGEST_MISHEARING = 5
_OF_STYLE = tuple(kind for kind in Rewording if not kind.is_finding)


class Topic(StrEnum):
    """The kinds of lesson, by their headings."""

    HABIT = "Habits"
    MISHEARING = "Mishearings"
    NAME = "Names and terms"
    SMALL = "Written without a capital"


class Lesson(NamedTuple):
    """One thing that was learned, which the user can switch off."""

    topic: Topic
    text: str
    key: str
    """A fingerprint, so that switching it off stores no text."""
    on: bool


class Taught:
    """What a profile's corrections teach at once, with no training."""

    def __init__(self, database: sqlite3.Connection, profile: str) -> None:
        self._off = _switched_off(database, profile)
        self._forms = _corrected_forms(database, profile)
        self._habits = settled_habits(database, profile)

    def for_pack(self, pack: Pack) -> Lessons:
        """Join them with the terms of the pack's learned version."""
        terms = [t for t in self._terms([pack]) if _key_of(Topic.NAME, t) not in self._off]
        habits = {
            place: comma
            for (language, place), comma in self._habits.items()
            if language == pack.language
            and _key_of(Topic.HABIT, f"{language} {place} {comma}") not in self._off
        }
        return Lessons(terms, habits)

    def listed(self, packs: Iterable[Pack], heard: Iterable[tuple[str, str]]) -> list[Lesson]:
        packs = list(packs)
        names = {pack.language: pack.name for pack in packs}
        several = len({language for language, _ in self._habits}) > 1
        found = [
            (
                Topic.HABIT,
                described(place, comma) + f" ({names.get(language, language)})" * several,
                f"{language} {place} {comma}",
            )
            for (language, place), comma in self._habits.items()
        ]
        found += [(Topic.MISHEARING, f"{was} → {meant}", _key(was)) for was, meant in heard]
        found += [
            (Topic.SMALL if term.islower() else Topic.NAME, term, term)
            for term in sorted(self._terms(packs), key=str.islower)
        ]
        keyed = ((topic, text, _key_of(topic, subject)) for topic, text, subject in found)
        return [Lesson(topic, text, key, key not in self._off) for topic, text, key in keyed]

    def _terms(self, packs: Iterable[Pack]) -> list[str]:
        """A correction overrules a version's term, and one to small letters takes it away."""
        terms = {term.lower(): term for pack in packs for term in pack.terms}
        for key, form in self._forms.items():
            if not form.islower():
                terms[key] = form
            elif not terms.get(key, form).islower():
                del terms[key]
        return sorted(terms.values(), key=str.casefold)


def lessons(database: sqlite3.Connection, profile: str, packs: Iterable[Pack]) -> list[Lesson]:
    """List them all, with those that are switched off. The packs have their versions applied."""
    from virgule.wording.misheard.respellings import may_recur  # It loads a language model.

    heard = (pair for pair in _mishearings(database, profile).values() if may_recur(*pair))
    return Taught(database, profile).listed(packs, heard)


def switch(database: sqlite3.Connection, profile: str, key: str, on: bool) -> None:
    database.execute("DELETE FROM switched_off WHERE profile = ? AND lesson = ?", (profile, key))
    if not on:
        database.execute("INSERT INTO switched_off VALUES (?, ?)", (profile, key))


def mishearings(database: sqlite3.Connection, profile: str) -> list[tuple[str, str]]:
    """List what a recogniser wrote and what the user made of it, unless they later refused that."""
    off, found = _switched_off(database, profile), _mishearings(database, profile)
    return [pair for key, pair in found.items() if _key_of(Topic.MISHEARING, key) not in off]


def _key_of(topic: Topic, subject: str) -> str:
    return fingerprint(f"{(Topic.NAME if topic is Topic.SMALL else topic).name} {subject}")


def _corrected_forms(database: sqlite3.Connection, profile: str) -> dict[str, str]:
    """Give the case that the user last chose for a word against the model, inside a sentence.

    A mended word counts if it has an inner capital, as in `AirPod`, which no ordinary word has.
    """
    query = """
        SELECT aspect, left_context, after FROM corrections WHERE profile = ?
        AND contributor IS NULL AND (aspect = 'case' AND outcome NOT IN ('accepted', 'bulk')
        OR aspect = 'words' AND outcome NOT IN ('rejected', 'bulk')) ORDER BY id
    """
    forms = {}
    for aspect, left, after in database.execute(query, (profile,)):
        core = split_word(after).core
        if aspect == "words":
            is_taught = core.isalpha() and case_of(core) is Case.MIXED
        else:
            is_taught = core.islower() or is_name(left, after)
        if is_taught:
            forms[core.lower()] = core
    return forms


def _mishearings(database: sqlite3.Connection, profile: str) -> dict[str, tuple[str, str]]:
    query = """
        SELECT aspect, outcome, left_context, before, after, suggested, reason FROM corrections
        WHERE profile = ? AND aspect IN ('words', 'case') AND outcome != 'bulk' ORDER BY id
    """
    found: dict[str, tuple[str, str]] = {}
    rows, latest = database.execute(query, (profile,)), ""
    for aspect, outcome, left, before, after, suggested, reason in rows:
        if aspect == "case":
            # In bare text, a name is mended first and gets its capital after.
            if latest in found and is_name(left, after):
                found[latest] = found[latest][0], _recased(found[latest][1], after)
            continue
        heard, meant = _key(before), _key(after)
        if outcome == "rejected":
            if heard in found and _key(found[heard][1]) == _key(suggested or ""):
                del found[heard]
        elif reason not in _OF_STYLE and heard and meant and heard != meant:
            if meant in found and _key(found[meant][1]) == heard:
                del found[meant]  # The user changed it back.
            elif max(heard.count(" "), meant.count(" ")) < _LONGEST_MISHEARING:
                found[latest := heard] = _bare(before), _bare(after)
    return found


def _recased(text: str, name: str) -> str:
    core = split_word(name).core
    return " ".join(core if word.lower() == core.lower() else word for word in text.split(" "))


def _key(text: str) -> str:
    return " ".join(filter(None, (word_key(word) for word, _ in tokenize(text))))


def _bare(text: str) -> str:
    return "".join(split_word(word).core + space for word, space in tokenize(text)).strip()


def _switched_off(database: sqlite3.Connection, profile: str) -> set[str]:
    rows = database.execute("SELECT lesson FROM switched_off WHERE profile = ?", (profile,))
    return {lesson for (lesson,) in rows}
