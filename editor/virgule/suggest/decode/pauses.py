"""Pauses and word lengthening, as evidence for the mark after a word."""

import numpy as np

from virgule.suggest.stretch import Floats, Stretch, sums_around
from virgule.transcript.tokens import is_han

REACH = 100
"""Words on each side from which a recogniser's way of reporting pauses is judged."""
# Some recognisers give start times alone, so that a pause shows only as a long word.
_SHARE_OF_PAUSES = 0.03
_PAUSE_KNOTS_MS = (30, 150, 400, 1000)
_LENGTHENING_KNOTS_MS = (-100, 50, 250, 900)
_WORD_MS, _LETTER_MS, _LETTERS_A_CHARACTER = 70, 50, 3

FEATURES = 11
"""Seven with pauses, four without. Each block opens with a 1, or is zeros if it does not apply."""


def timing_features(stretch: Stretch) -> Floats:
    """Return a row for each spoken word. Estimated times and the ends of turns give zeros."""
    times = np.array(
        [(None, None) if word.estimated else (word.start, word.end) for word in stretch.spoken],
        dtype=np.float64,
    ).reshape(-1, 2)
    pause = np.append(times[1:, 0] - times[:-1, 1], np.nan)[: len(times)]
    letters = np.array(
        [len(key) * (_LETTERS_A_CHARACTER if is_han(key) else 1) for key in stretch.speech.keys]
    )
    lengthening = times[:, 1] - times[:, 0] - _WORD_MS - _LETTER_MS * letters
    # A word that takes no time is one that the aligner failed on, which is no evidence.
    known = (pause > -100) & (times[:, 1] > times[:, 0]) & ~stretch.turn_ends
    pauses = sums_around(known & (pause > _PAUSE_KNOTS_MS[0]), REACH)
    reported = pauses > _SHARE_OF_PAUSES * sums_around(known, REACH)
    one, slow = np.ones((len(times), 1)), _ramps(lengthening, _LENGTHENING_KNOTS_MS)
    return np.hstack(
        [
            np.where(
                (known & reported)[:, None], np.c_[one, _ramps(pause, _PAUSE_KNOTS_MS), slow], 0
            ),
            np.where((known & ~reported)[:, None], np.c_[one, slow], 0),
        ]
    )


def _ramps(values: Floats, knots: tuple[int, ...]) -> Floats:
    """Rise from 0 to 1 between each knot and the next, so that a very long pause is no surer."""
    ramps: Floats = (values[:, None] - np.array(knots[:-1])) / np.diff(knots)
    return ramps.clip(0, 1)
