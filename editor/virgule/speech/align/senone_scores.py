"""Scores each frame of a stretch of sound against each senone."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from virgule.speech.align.sphinx_model import SILENCE, sphinx_model
from virgule.speech.sound import Floats, Sound, triangles

# The front end that the model was trained with.
_LOWEST_HZ, _HIGHEST_HZ, _FILTERS, _CEPSTRA, _LIFTER = 130, 6800, 25, 13, 22
_EMPHASIS, _MODEL_RATE = 0.97, 16_000

_LEAST_FRAMES = 1500
"""A voice's average spectrum is judged over at least this much sound."""
_STEP, _NEAR = 50, 250
_RANGE = 3e-6
_BONUS = 5.0
_WORST, _UNLIKE_SILENCE = -8.0, -2.0

_Judge = Callable[[Floats, Callable[[Floats], Floats]], Floats]


class FrameScores(NamedTuple):
    """A stretch of sound, scored."""

    frames: range
    scores: Floats
    """Senones × frames. Above zero, the senone fits better than speech in general does."""
    silence: Floats

    @property
    def speech(self) -> np.ndarray:
        return self.silence < _UNLIKE_SILENCE

    def of(self, pairs: list[tuple[int, int]]) -> Floats:
        """Return the better score of each pair of senones, as pairs × frames."""
        first, second = np.array(pairs).T
        better: Floats = np.maximum(self.scores[first], self.scores[second])
        return better


def hear(sound: Sound, frames: range, locally: bool = False) -> FrameScores:
    """`locally` follows a change of microphone or room, but is less steady in noise."""
    margin = max((_LEAST_FRAMES - len(frames)) // 2, 4)
    wider = range(max(frames.start - margin, 0), min(frames.stop + margin, sound.frames))
    features = _with_slopes(_cepstra(sound, wider, _locally if locally else _overall))
    model = sphinx_model()
    scores = model.log_likelihoods(features[frames.start - wider.start :][: len(frames)])
    quiet = model.best_of_states(SILENCE, scores).max(axis=0)
    other = np.maximum(scores.max(axis=0) - _BONUS, quiet)
    scores -= other
    # The floor keeps a cough, or a second voice, from outweighing the rest of a word.
    return FrameScores(
        frames, np.maximum(scores, _WORST, out=scores), np.maximum(quiet - other, _WORST)
    )


def _cepstra(sound: Sound, frames: range, judged: _Judge) -> Floats:
    mels = np.linspace(np.log1p(_LOWEST_HZ / 700), np.log1p(_HIGHEST_HZ / 700), _FILTERS + 2)
    turn = np.cos(2 * np.pi * sound.frequencies / _MODEL_RATE)
    emphasis = 1 + _EMPHASIS**2 - 2 * _EMPHASIS * turn
    filters = emphasis[:, None] * triangles(sound.frequencies, 700 * np.expm1(mels))
    energies = _without_noise(sound.spectra(frames) @ filters, judged)
    # Digital silence, and the empty top of a telephone's band, are like nothing in the training.
    floor = _RANGE * judged(energies, lambda near: np.percentile(near.max(axis=1), [95])) + 1e-20
    logs = np.log(energies + floor)
    order = np.arange(_CEPSTRA)
    cosines = np.cos(np.pi / _FILTERS * np.outer(np.arange(_FILTERS) + 0.5, order))
    scale = np.sqrt(np.where(order, 2, 1) / _FILTERS)
    values = logs @ (cosines * scale * (1 + _LIFTER / 2 * np.sin(np.pi * order / _LIFTER)))
    return np.asarray(values - judged(values, _mean_of_sounding), np.float32)


def _mean_of_sounding(cepstra: Floats) -> Floats:
    loudness = cepstra[:, 0]
    sounding = loudness >= 0.8 * loudness.min() + 0.2 * np.percentile(loudness, 98) - 1e-3
    return np.asarray(cepstra[sounding].mean(axis=0))


def _overall(rows: Floats, measure: Callable[[Floats], Floats]) -> Floats:
    return measure(rows)


def _locally(rows: Floats, measure: Callable[[Floats], Floats]) -> Floats:
    """Give each row the measure of the rows near it."""
    middles = range(_STEP // 2, len(rows) + _STEP // 2, _STEP)
    values = [measure(rows[max(at - _NEAR, 0) : at + _NEAR]) for at in middles]
    return np.repeat(values, _STEP, axis=0)[: len(rows)]


def _with_slopes(values: Floats) -> Floats:
    padded = np.pad(values, ((3, 3), (0, 0)), "edge")
    slopes = padded[4:] - padded[:-4]
    return np.stack([values, slopes[1:-1], slopes[2:] - slopes[:-2]], axis=1)


def _without_noise(energies: Floats, judged: _Judge) -> Floats:
    """Turn down each band where it is little above the room's own level."""
    padded = np.pad(energies, ((2, 2), (0, 0)), "edge")
    power = np.lib.stride_tricks.sliding_window_view(padded, 5, axis=0).mean(axis=2) + 1e-20
    gains = (1 - 2 * judged(power, lambda near: np.percentile(near, 10, axis=0)) / power).clip(0.05)
    near = abs(np.subtract.outer(*[np.arange(_FILTERS)] * 2)) <= 4
    return np.asarray(energies * (gains @ (near / near.sum(axis=0))), np.float32)
