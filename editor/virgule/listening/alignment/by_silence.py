"""For languages with no acoustic model: lays the words over the stretches that hold speech."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from virgule.listening.sound import Integers, Progress, Sound
from virgule.transcript.marks import Mark, mark_after

_BAND_HZ = (200, 3600)
_SHORTEST_PAUSE, _SHORTEST_SPEECH = 20, 6
_LEAST_CONTRAST_DB, _RANGE_DB = 8, 28
_VARIANCE_A_FRAME, _REACH_IN_WORDS = 6, 150
_COST_OF_BARE_PAUSE, _COST_AT_COMMA = 3.0, 0.7


def speech_frames(sound: Sound, progress: Progress) -> np.ndarray:
    """Tell for each frame whether it is well above the recording's quietest."""
    band = (sound.frequencies > _BAND_HZ[0]) & (sound.frequencies < _BAND_HZ[1])
    powers = []
    for block in sound.blocks():
        progress(block.start / sound.frames)
        powers.append(sound.spectra(block)[:, band].sum(axis=1))
    levels = 10 * np.log10(np.concatenate(powers) + 1e-12)
    quiet, loud = np.percentile(levels, [3, 97])
    speech = levels > max(quiet + max(_LEAST_CONTRAST_DB, (loud - quiet) / 4), loud - _RANGE_DB)
    for start, stop in pairwise(_runs(speech).ravel()):
        speech[start:stop] |= stop - start < _SHORTEST_PAUSE
    for start, stop in _runs(speech):
        speech[start:stop] = stop - start >= _SHORTEST_SPEECH
    return np.asarray(speech)


def _runs(flags: np.ndarray) -> Integers:
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def spread(texts: Sequence[str], speech: np.ndarray, frames: range) -> list[tuple[int, int]]:
    """Return each word's first frame and the one after its last; nothing if nobody speaks."""
    runs = _runs(speech[frames.start : frames.stop]) + frames.start
    if not len(runs):
        return []
    letters = np.cumsum([0, *(1 + sum(map(str.isalnum, text)) for text in texts)])
    cuts = _cuts(texts, letters, runs[:, 1] - runs[:, 0])
    times: list[tuple[int, int]] = []
    for (start, stop), (first, after) in zip(runs, pairwise(cuts), strict=True):
        edges = np.interp(letters[first : after + 1], letters[[first, after]], [start, stop])
        times += pairwise(map(int, edges))
    return times


def _cuts(texts: Sequence[str], letters: Integers, lengths: Integers) -> list[int]:
    """Choose the word at which each pause falls: at an even pace, and by choice after a mark."""
    spoken = letters * lengths.sum() / letters[-1]
    marks = [mark_after(text) for text in texts]
    costs = [
        0 if m.ends_sentence else _COST_OF_BARE_PAUSE if m is Mark.NONE else _COST_AT_COMMA
        for m in marks
    ]
    at_pause = np.array([0, *costs])
    places, totals, trail = np.array([0]), np.zeros(1), []
    for run, (length, elapsed) in enumerate(zip(lengths, np.cumsum(lengths), strict=True)):
        middle = int(np.searchsorted(spoken, elapsed))
        ends = np.arange(
            max(middle - _REACH_IN_WORDS, 0), min(middle + _REACH_IN_WORDS, len(texts)) + 1
        )
        ends = ends[-1:] if run == len(lengths) - 1 else ends
        expected = spoken[ends, None] - spoken[places]
        paths = totals + (expected - length) ** 2 / (2 * _VARIANCE_A_FRAME * (length + 30))
        paths[expected < 0] = np.inf
        trail.append((int(ends[0]), places[paths.argmin(axis=1)]))
        places, totals = ends, paths.min(axis=1) + at_pause[ends]
    cuts = [len(texts)]
    for first, origins in reversed(trail):
        cuts.append(int(origins[cuts[-1] - first]))
    return cuts[::-1]
