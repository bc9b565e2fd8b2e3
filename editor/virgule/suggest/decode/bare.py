"""Finds the stretches of a text that came without marks or capitals.

Where a text lacks about as many marks of a kind as the tagger expects, their absence says
nothing. What the user settled counts as absent, or accepting suggestions would silence the rest.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from virgule.suggest.packs.head import ENDS_SENTENCE, FAMILY_OF, IN_FAMILY, softmax
from virgule.suggest.stretch import Flags, Floats, Integers, Stretch, sums_around
from virgule.transcript.line_ends import ends_line

REACH = 100
"""Words on each side that count as a word's surroundings."""
# A run is bare once it lacks this many of the marks expected in it.
_MISSING_MARKS, _MISSING_COMMAS = 3.5, 5.0
SPARSE_SHARE = 0.35
# A person may write long runs without marks, and no commas at all, and mean it.
_MISSING_BY_HAND, _SPARSE_BY_HAND = 8.0, 0.15


class BareMarks(NamedTuple):
    """For each spoken word, what the text around it lacks."""

    unmarked: Flags
    no_commas: Flags
    no_ends: Flags


def bare_marks(
    stretch: Stretch, mark_scores: Floats, tagged: Flags, by_person: bool = False
) -> BareMarks:
    present = FAMILY_OF[np.array(stretch.speech.marks, dtype=np.int64)]
    given = np.where([word.mark_settled for word in stretch.spoken], 0, present)
    expected = softmax(mark_scores) @ IN_FAMILY * tagged[:, None]
    commas, ends = expected[:, 1], expected[:, 2:].sum(axis=1)
    if by_person:
        closed = (given > 0) | _closed_by_layout(stretch)
        unmarked = _runs_out(closed, stretch.turn_ends)
        unmarked |= lacking(closed, commas + ends, _MISSING_BY_HAND, _SPARSE_BY_HAND)
        return BareMarks(unmarked, unmarked, unmarked)
    unmarked = _runs_out(given > 0, stretch.turn_ends)
    unmarked |= lacking(given > 0, commas + ends, _MISSING_MARKS)
    return BareMarks(
        unmarked,
        unmarked | lacking(given == 1, commas, _MISSING_COMMAS),
        unmarked | lacking(given > 1, ends, _MISSING_MARKS),
    )


def _closed_by_layout(stretch: Stretch) -> Flags:
    """Tell where a person lets a line's end stand for a mark.

    That is where another speaker cuts in and, in captions, before a line that has a capital, as
    in a song.
    """
    words, ends = stretch.spoken, stretch.turn_ends
    cores = (parts.core for parts in stretch.speech.parts)
    capital = np.array([c[:1].isupper() for c in cores]) & [not w.case_settled for w in words]
    closed: Flags = (
        stretch.speaker_changes & capital[np.r_[True, ends[:-1]]][np.cumsum(ends) - ends]
    )
    if stretch.captioned:
        lines = np.array([ends_line(a) or a.cue != b.cue for a, b in pairwise(words)], dtype=bool)
        closed[:-1] |= lines & capital[1:]
    return closed


def opens_sentence(stretch: Stretch) -> Flags:
    ends = ENDS_SENTENCE[np.array(stretch.speech.marks, dtype=np.int64)]
    return np.concatenate([[stretch.opens_document], (ends | stretch.turn_ends)[:-1]])


def could_be_names(stretch: Stretch) -> Flags:
    """Leave out letters, symbols and compounds such as `x-axis`, whose case the writer chooses."""
    return np.array([len(key) > 2 and key.isalpha() for key in stretch.speech.keys], dtype=bool)


def lacking(
    found: Flags, expected: Floats, most_missing: float, share: float = SPARSE_SHARE
) -> Flags:
    """Tell where the run between two finds lacks too many, or finds are sparse all around."""
    index = np.arange(len(found))
    start = np.maximum(np.maximum.accumulate(np.where(found, index, -1)) + 1, index - REACH)
    stop = np.maximum(np.minimum(_next(found), index + REACH), start)
    totals = np.concatenate([[0.0], np.cumsum(expected, dtype=np.float64)])
    around, present = sums_around(expected, REACH), sums_around(found, REACH)
    sparse = (around - present > most_missing) & (present < share * around)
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
