"""Weighs the marks and capitals that a text already has.

Where a text lacks about as many marks of a kind as the tagger expects, their absence says
nothing. Elsewhere it is evidence, as a mark that is present always is. What the user settled
is no evidence either way, or accepting suggestions would silence the remaining ones.
"""

from typing import NamedTuple

import numpy as np

from virgule.suggest.packs.head import (
    CASES,
    ENDS_SENTENCE,
    FAMILIES,
    FAMILY_OF,
    IN_FAMILY,
    MARKS,
    softmax,
)
from virgule.suggest.stretch import Flags, Floats, Integers, Stretch, sums_around
from virgule.transcript.casing import Case, case_of, has_case, upper
from virgule.transcript.conventions import Conventions
from virgule.transcript.marks import Mark

REACH = 100
"""Words on each side that count as a word's surroundings."""
# How much likelier the text is to be as it is, if right, than if another choice were. Writers and
# recognisers leave a mark out, or take the wrong one, far more often than they invent one.
_AGAINST_ADDING, _AGAINST_CHANGING, _AGAINST_REMOVING = np.log([30, 50, 150])
_CASE_WEIGHT = np.log(60)
# A run is bare once it lacks this many of the marks or capitals expected in it.
_MISSING_MARKS, _MISSING_COMMAS, _MISSING_NAMES, _MISSING_OPENINGS = 3.5, 5.0, 4.0, 2.5
_SPARSE_SHARE, _PUNCTUATED_SHARE = 0.35, 0.5
_SHOUTED_RUN = 6


class MarkEvidence(NamedTuple):
    probabilities: Floats
    contested: Flags
    """Which families of marks the text speaks against, after each word."""
    unmarked: Flags
    """The words of stretches that came without punctuation."""


def mark_evidence(stretch: Stretch, scores: Floats, tagged: Flags) -> MarkEvidence:
    present = FAMILY_OF[np.array(stretch.speech.marks, dtype=np.int64)]
    given = np.where([word.mark_settled for word in stretch.spoken], 0, present)
    expected = softmax(scores) @ IN_FAMILY * tagged[:, None]
    commas, ends = expected[:, 1], expected[:, 2:].sum(axis=1)
    unmarked = _bare(given > 0, commas + ends, _MISSING_MARKS)
    unmarked |= _runs_out(given > 0, stretch.turn_ends)
    no_commas = unmarked | _bare(given == 1, commas, _MISSING_COMMAS)
    no_ends = unmarked | _bare(given > 1, ends, _MISSING_MARKS)
    against = _AGAINST_ADDING * ~np.c_[np.ones_like(no_ends), no_commas, no_ends, no_ends]
    against[present > 0] = [_AGAINST_REMOVING, *[_AGAINST_CHANGING] * (len(FAMILIES) - 1)]
    against[np.arange(len(present)), present] = 0
    return MarkEvidence(softmax(scores - against[:, FAMILY_OF]), against > 0, unmarked)


class CaseEvidence(NamedTuple):
    probabilities: Floats
    """Of each case that a word would have inside a sentence."""
    present: list[Case]
    telling: Flags
    """The present case is evidence."""
    shouted: Flags
    """In a run of capitals, which counts as uncased."""
    opens_in_capitals: Flags
    """Sentences around here begin with a capital already."""


def case_evidence(
    stretch: Stretch, scores: Floats, tagged: Flags, conventions: Conventions
) -> CaseEvidence:
    speech = stretch.speech
    cores = [parts.core for parts in speech.parts]
    present = list(map(case_of, cores))
    cased = np.array(list(map(has_case, cores)), dtype=bool)
    settled = np.array([word.case_settled for word in stretch.spoken], dtype=bool)
    in_capitals = np.array([core == upper(core) for core in cores], dtype=bool)
    shouted = _shouted(in_capitals | settled, cased, stretch.turn_ends)
    capital = (np.array(present) != Case.LOWER) & ~shouted
    opens, pronoun = _opens_sentence(stretch), _always_capitalised(stretch, conventions)
    given = capital & ~settled & ~pronoun

    names = (1 - softmax(scores)[:, Case.LOWER]) * (tagged & cased & ~opens & ~pronoun)
    uncased = (sums_around(given, REACH) == 0) | _bare(given & ~opens, names, _MISSING_NAMES)
    # A sentence's opening capital says nothing of the word's own case.
    telling = np.where(capital, ~opens, ~uncased & ~shouted)
    weights = _CASE_WEIGHT * telling[:, None] * np.eye(len(Case))[present]
    openings = (sums_around(given & opens, REACH) > 0) & ~shouted
    openings &= ~_bare(given & opens, (opens & cased).astype(float), _MISSING_OPENINGS)
    return CaseEvidence(softmax(scores + weights), present, telling, shouted, openings)


def lacks_only_case(stretch: Stretch, scores: Floats, conventions: Conventions) -> bool:
    """Tell a target that has most of the marks that its scores expect, but few of the names."""
    speech, asked = stretch.speech, stretch.asked
    marks = sum(speech.marks[at] is not Mark.NONE for at in asked)
    if marks <= _PUNCTUATED_SHARE * (1 - softmax(scores[:, MARKS])[:, Mark.NONE]).sum():
        return False
    inside = ~(_opens_sentence(stretch) | _always_capitalised(stretch, conventions))[asked]
    # A word in capitals may be shouted, so only `Paris` and `iPhone` count.
    named = [case_of(speech.parts[at].core) in (Case.INITIAL, Case.MIXED) for at in asked]
    expected = 1 - softmax(scores[:, CASES])[:, Case.LOWER]
    return bool(inside @ np.array(named, float) < _SPARSE_SHARE * (inside @ expected))


def _opens_sentence(stretch: Stretch) -> Flags:
    ends = ENDS_SENTENCE[np.array(stretch.speech.marks, dtype=np.int64)]
    return np.concatenate([[stretch.opens_document], (ends | stretch.turn_ends)[:-1]])


def _always_capitalised(stretch: Stretch, conventions: Conventions) -> Flags:
    """Recognisers that know no other capital still write `I`."""
    return np.array([key in conventions.capitalised for key in stretch.speech.keys], dtype=bool)


def _bare(found: Flags, expected: Floats, most_missing: float) -> Flags:
    """Tell where the run between two finds lacks too many, or finds are sparse all around."""
    index = np.arange(len(found))
    start = np.maximum(np.maximum.accumulate(np.where(found, index, -1)) + 1, index - REACH)
    stop = np.maximum(np.minimum(_next(found), index + REACH), start)
    totals = np.concatenate([[0.0], np.cumsum(expected, dtype=np.float64)])
    around = sums_around(expected, REACH)
    sparse = (around > most_missing) & (sums_around(found, REACH) < _SPARSE_SHARE * around)
    bare: Flags = (totals[stop] - totals[start] > most_missing) | sparse
    return bare


def _next(flags: Flags) -> Integers:
    """Return the index of the nearest flag at or after each place, or the length if none."""
    index = np.where(flags, np.arange(len(flags)), len(flags))
    return np.minimum.accumulate(index[::-1])[::-1]


def _runs_out(marked: Flags, turn_ends: Flags) -> Flags:
    """Tell the words from which a turn ends before any mark comes."""
    end = _next(turn_ends)
    runs_out: Flags = (end < _next(marked)) & (end - np.arange(len(end)) < REACH)
    return runs_out


def _shouted(in_capitals: Flags, cased: Flags, turn_ends: Flags) -> Flags:
    """Tell long runs in capitals, and whole turns of more than a word, from acronyms."""
    run = np.cumsum(~in_capitals)
    long_run = np.bincount(run, in_capitals & cased)[run] >= _SHOUTED_RUN
    turn: Integers = np.cumsum(turn_ends) - turn_ends
    whole_turn = (np.bincount(turn, ~in_capitals) == 0) & (np.bincount(turn, cased) > 1)
    shouted: Flags = in_capitals & (long_run | whole_turn[turn])
    return shouted
