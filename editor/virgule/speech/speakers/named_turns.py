"""Checks the speakers that a transcript names, and overrules them only on clear evidence."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np

from virgule.speech.sound import Floats
from virgule.speech.speakers.turns import best_labels
from virgule.speech.speakers.voices import unit

VOICE_LEAD, CHANNEL_LEAD = 0.05, 0.5
"""How much more like another speaker a passage must sound than like its own, as a cosine."""
_LEAST_SECONDS, _ROUNDS = 1.5, 3


def are_trusted(present: Sequence[str | None], count: int | None) -> bool:
    """One name tells nobody apart, and a count that the names do not fit asks for a fresh start."""
    named = len(set(filter(None, present)))
    count = count or named
    return named > 1 and (count >= named if None in present else count == named)


def checked(
    present: Sequence[str | None], heard: Floats, reluctance: Floats, lead: float
) -> list[str | None]:
    """`heard` has a vector for each word, as long as the word's seconds. Unnamed words stay so."""
    names = list(dict.fromkeys(filter(None, present)))
    given = np.array([names.index(name) if name else -1 for name in present])
    seconds, columns = np.linalg.norm(heard, axis=1), np.arange(len(names))
    bonus = lead * seconds[:, None] * (given[:, None] == columns)
    labels = given
    for _ in range(_ROUNDS):  # A wrong turn blurs its speaker's voice until it has been moved.
        voices = unit((labels == columns[:, None]) @ heard)
        best, labels = best_labels(heard @ voices.T + bonus, reluctance), given.copy()
        for (own, other), group in groupby(enumerate(zip(given, best, strict=True)), itemgetter(1)):
            run = [number for number, _ in group]
            if own >= 0 and seconds[run].sum() >= _LEAST_SECONDS:
                labels[run] = other
    return [names[label] if label >= 0 else None for label in labels]
