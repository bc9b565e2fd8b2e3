"""Finds where Whisper has begun to repeat itself."""

from collections.abc import Sequence
from itertools import groupby

from virgule.transcript.tokens import word_key

_LONGEST_PHRASE, _LEAST_COPIES, _LEAST_WORDS = 40, 3, 9
_LONGEST_WORD, _FEWEST_LETTERS = 40, 8


def loop_start(words: Sequence[str]) -> int:
    """Return how many words come before the first repeat of a loop, or all if there is none.

    A phrase that really was said again is not lost, as speech left without words is heard anew.
    """
    keys = [word_key(word) for word in words]
    starts = [
        at
        for at, word in enumerate(words)
        if len(word) > _LONGEST_WORD and len(set(word)) < _FEWEST_LETTERS
    ]
    for period in range(1, min(_LONGEST_PHRASE, len(keys) // _LEAST_COPIES) + 1):
        at = period
        for repeats, run in groupby(a == b for a, b in zip(keys, keys[period:], strict=False)):
            length = len(list(run))
            if repeats and period + length >= max(_LEAST_COPIES * period, _LEAST_WORDS):
                starts.append(at)
            at += length
    return min(starts, default=len(words))
