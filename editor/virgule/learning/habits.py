"""Settles the user's habits about commas from their decisions."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from virgule.learning.corrections import Correction
from virgule.suggest.decode.habits import FILLERS, REPEATS, SERIAL, is_ambiguous, place_after
from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.tokens import tokenize, word_key

SETTLED_AFTER = 5
_FEWEST_OVERRULED, _UNSETTLED_AFTER = 3, 2
_WORDS_BEFORE = 6
_PLACES = {
    SERIAL: "before the last item of a list",
    FILLERS: "round fillers such as “um”",
    REPEATS: "between repeated words",
}


class Answer(NamedTuple):
    """What the user made of one place."""

    comma: bool
    overruled: bool
    """The model had suggested otherwise, or nothing."""


def place_of(correction: Correction, language: str | None) -> str | None:
    """Name the kind of place, if the correction is about a comma that could be a habit."""
    marks = {mark_after(correction.before), mark_after(correction.after)}
    if not (language and correction.aspect == "mark" and correction.outcome != "bulk"):
        return None
    if not (
        marks <= {Mark.NONE, Mark.COMMA} and (Mark.COMMA in marks or correction.suggested == ",")
    ):
        return None
    left = [text for text, _ in tokenize(correction.left_context)][-_WORDS_BEFORE:]
    texts = [*left, correction.after, *(text for text, _ in tokenize(correction.right_context))]
    before = [Mark.NONE, *(mark_after(text).family for text in texts)]
    # The full stop before a capital may still be pending.
    if not left or correction.left_context.endswith("\n") or correction.after[:1].isupper():
        before[len(left)] = before[len(left)] or Mark.STOP
    return place_after(len(left), list(map(word_key, texts)), before, language)


def settled_habits(database: sqlite3.Connection, profile: str) -> dict[tuple[str, str], bool]:
    """By language and place, whether the user puts a comma there."""
    query = """
        SELECT language, place, document, word_id, outcome, after FROM corrections
        WHERE profile = ? AND place IS NOT NULL AND contributor IS NULL ORDER BY id
    """
    answers: dict[tuple[str, str], dict[object, Answer]] = defaultdict(dict)
    for language, place, *word, outcome, after in database.execute(query, (profile,)):
        own = answers[language, place]
        own.pop(tuple(word), None)  # Only the last answer for a word counts.
        own[tuple(word)] = Answer(mark_after(after) is Mark.COMMA, outcome != "accepted")
    found = {key: settled(key[1], own.values()) for key, own in answers.items()}
    return {key: comma for key, comma in found.items() if comma is not None}


def settled(place: str, answers: Iterable[Answer]) -> bool | None:
    """Five like answers in a row settle a habit, and two against it among five unsettle it.

    Agreeing with the model shows little, as it suggests a comma only where one is likely.
    """
    needed = 0 if place == SERIAL else SETTLED_AFTER if is_ambiguous(place) else _FEWEST_OVERRULED
    habit, latest, overruled = None, list[bool](), 0
    for answer in answers:
        overruled = overruled * (latest[-1:] == [answer.comma]) + answer.overruled
        latest = [*latest, answer.comma][-SETTLED_AFTER:]
        if latest.count(answer.comma) == SETTLED_AFTER and overruled >= needed:
            habit = answer.comma
        elif habit is not None and latest.count(not habit) >= _UNSETTLED_AFTER:
            habit = None
    return habit


def described(place: str, comma: bool) -> str:
    relation, _, words = place.partition(" ")
    if relation == "after":
        where = f"after an opening “{words.capitalize()}”"
    else:
        where = _PLACES.get(place) or f"{relation} “{words.replace('i ', 'I ')}”"
    plural = where.startswith("round")
    return f"{('Commas' if plural else 'A comma') if comma else 'No comma' + 's' * plural} {where}"
