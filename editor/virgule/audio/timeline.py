"""Tells which words are spoken when."""

import math
from collections.abc import Sequence

import numpy as np

from virgule.transcript.transcript import Change, Transcript
from virgule.transcript.word import Word

_LINGER_MS = 300
_RUN_WORDS = 256
_MOST_RUNS_SEARCHED = 12


class Timeline:
    """Finds the word that is spoken at a given time.

    Follows a transcript's edits. Times need not be in order, as speakers overlap.

    They are kept in short runs with known bounds, so an edit or a question touches few.
    """

    def __init__(self, transcript: Transcript) -> None:
        self._words = transcript.words
        self._runs: list[np.ndarray] = []
        self._bounds = np.empty((0, 2))
        self._offsets = np.zeros(1, np.int64)
        self._put(0, 0, _times(transcript.words))
        transcript.listeners.append(self._follow)

    def _follow(self, change: Change) -> None:
        if change.retexted is not None:
            return
        stop = change.start + len(change.old)
        first, last = np.searchsorted(self._offsets[:-1], [change.start, stop], "right") - 1
        times, offset = np.concatenate(self._runs[first : last + 1]), self._offsets[first]
        parts = [times[: change.start - offset], _times(change.new), times[stop - offset :]]
        self._put(first, last + 1, np.concatenate(parts))

    def _put(self, first: int, stop: int, times: np.ndarray) -> None:
        runs = np.array_split(times, max(len(times) // _RUN_WORDS, 1))
        self._runs[first:stop] = runs
        bounds = [
            (np.fmin.reduce(run[:, 0], initial=np.inf), np.fmax.reduce(run[:, 1], initial=-np.inf))
            for run in runs
        ]
        self._bounds = np.concatenate([self._bounds[:first], bounds, self._bounds[stop:]])
        sizes = np.diff(self._offsets)
        self._offsets = np.cumsum(
            np.concatenate([[0], sizes[:first], [len(run) for run in runs], sizes[stop:]])
        )

    @property
    def has_times(self) -> bool:
        return bool(np.isfinite(self._bounds).any())

    def between(self, start: float, end: float) -> list[int]:
        """Return the words that sound in a stretch."""
        return [
            at
            for run in _overlapping(self._bounds, start, end)
            for at in (_overlapping(self._runs[run], start, end) + self._offsets[run]).tolist()
        ]

    def sample(self, start: float, end: float, most: int) -> tuple[list[int], bool]:
        """Return at most so many of those words, evenly spread, and whether some are left out."""
        runs = _overlapping(self._bounds, start, end)
        found: Sequence[int]
        if len(runs) > _MOST_RUNS_SEARCHED:
            found = range(self._offsets[runs[0]], self._offsets[runs[-1] + 1])
        else:
            found = self.between(start, end)
        step = max(math.ceil(len(found) / most), 1)
        return [at for at in found[::step] if self._words[at].start is not None], step > 1

    def word_at(self, moment: int) -> int | None:
        """Return the word that began last among those still sounding."""
        sounding = self.between(moment - _LINGER_MS + 1, moment)
        return max(sounding, key=lambda at: self._words[at].start or 0, default=None)


def _overlapping(times: np.ndarray, start: float, end: float) -> np.ndarray:
    return np.flatnonzero((times[:, 0] <= end) & (times[:, 1] >= start))


def _times(words: Sequence[Word]) -> np.ndarray:
    starts = [word.start if word.text else None for word in words]
    ends = [word.end or word.start if word.text else None for word in words]
    return np.array([starts, ends], dtype=np.float64).T
