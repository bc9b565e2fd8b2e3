"""Places where a comma is a matter of habit, and what a settled habit does to its score."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from virgule.storage import bundled
from virgule.suggest.packs.head import IN_FAMILY, MARKS, softmax
from virgule.suggest.stretch import Floats, Stretch
from virgule.transcript.marks import Mark

Habits = Mapping[str, bool]
"""For each place that is settled, whether the user puts a comma there."""

SERIAL, FILLERS, REPEATS = "serial", "fillers", "repeats"
_LONGEST_ITEM = 4
# Added to the log odds of a comma.
_FOR, _FOR_IF_AMBIGUOUS, _AGAINST, _MOST_IF_AGAINST = 4.0, 1.5, -3.0, -7.0


class _Words(NamedTuple):
    fillers: Sequence[str] = ()
    asides: Sequence[str] = ()
    openers: Sequence[str] = ()
    conjunctions: Sequence[str] = ()
    list_ends: Sequence[str] = ()
    clause_starts: Sequence[str] = ()


@cache
def _words_of(language: str) -> _Words:
    found = (path for path in (bundled("resources") / "habits").iterdir() if path.stem == language)
    return next((_Words(**tomllib.loads(path.read_text("utf-8"))) for path in found), _Words())


def place_after(at: int, keys: Sequence[str], marks: Sequence[Mark], language: str) -> str | None:
    """Name the kind of place that follows a word. `marks` has the one before each word."""
    words, key, following = _words_of(language), keys[at], keys[at + 1 : at + 3]
    if not following:
        return None
    if key in words.fillers or following[0] in words.fillers:
        return FILLERS
    if key == following[0] and words.fillers:
        return REPEATS
    if marks[at].ends_sentence and key in words.openers:
        return f"after {key}"
    for phrase in (" ".join(keys[max(at - 1, 0) : at + 1]), " ".join(following), key, following[0]):
        if phrase in words.asides:
            return f"round {phrase}"
    if following[0] in words.list_ends and _ends_list(at, keys, marks, words):
        return SERIAL
    return f"before {following[0]}" if following[0] in words.conjunctions else None


def _ends_list(at: int, keys: Sequence[str], marks: Sequence[Mark], words: _Words) -> bool:
    """Tell a short item that follows a comma, unless that comma follows an opening word."""
    if any(key in words.clause_starts for key in keys[at + 2 : at + 3]):
        return False
    for first in range(at, max(at - _LONGEST_ITEM, 0), -1):
        if marks[first] is not Mark.NONE:
            before = keys[first - 1]
            is_aside = before in words.fillers or before in words.openers
            return marks[first] is Mark.COMMA and not is_aside
    return False


def places(stretch: Stretch, scores: Floats, language: str) -> list[str | None]:
    """Name the place after each spoken word, going by the marks that are there or likely."""
    shares, speech = softmax(np.nan_to_num(scores)) @ IN_FAMILY, stretch.speech
    likely = np.where(shares[:, 0] > 0.6, 0, np.where(shares[:, 1] > shares[:, 2:].sum(1), 1, 2))
    marks = [Mark.STOP if stretch.opens_document else Mark.NONE]
    for word, mark, guess, ends_turn in zip(
        stretch.spoken, speech.marks, likely.tolist(), stretch.turn_ends.tolist(), strict=True
    ):
        guessed = (Mark.NONE, Mark.COMMA, Mark.STOP)[0 if word.mark_settled else guess]
        marks.append(Mark.STOP if ends_turn else mark.family if mark else guessed)
    return [
        None if ends_turn else place_after(at, speech.keys, marks, language)
        for at, ends_turn in enumerate(stretch.turn_ends.tolist())
    ]


def with_habits(stretch: Stretch, scores: Floats, habits: Habits, language: str) -> Floats:
    """Shift probability between a comma and no mark. `scores` has a row for each word."""
    if not (habits and stretch.speech):
        return scores
    scores, rows = scores.astype(np.float32), stretch.speech.positions
    for at, place in zip(rows, places(stretch, scores[rows, MARKS], language), strict=True):
        none, comma = scores[at, Mark.NONE], scores[at, Mark.COMMA]
        if place is None or place not in habits or np.isnan(none):
            continue
        if habits[place]:
            odds = comma - none + (_FOR_IF_AMBIGUOUS if is_ambiguous(place) else _FOR)
        else:
            odds = min(comma - none + _AGAINST, _MOST_IF_AGAINST)
        scores[at, Mark.NONE] = np.logaddexp(none, comma) - np.logaddexp(0, odds)
        scores[at, Mark.COMMA] = scores[at, Mark.NONE] + odds
    return scores


def is_ambiguous(place: str) -> bool:
    """A conjunction, or a word such as `like`, has many uses that never take a comma."""
    return place.startswith(("before", "round"))
