"""A second opinion for the hard passages: how well a word's letters fit what wav2vec2 hears."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import numpy as np

from virgule.speech.align.lattice import STEP
from virgule.speech.align.wav2vec2 import ALPHABET, RATE, Wav2Vec2
from virgule.speech.sound import Floats, Sound

_BLOCK, _CONTEXT = 1000, 50
_WORST, _OTHER_LETTER, _NEVER = -7.0, -4.0, -1e9
_ALLOWANCE = 3.0
"""For each letter, as a word under another voice has none that fit."""


class Letters:
    """Loads the model at the first hard passage, and listens only to the blocks asked for."""

    def __init__(self, model: Path, sound: Sound) -> None:
        self._path, self._sound = model, sound
        self._blocks: dict[int, Floats] = {}

    @cached_property
    def _model(self) -> Wav2Vec2:
        return Wav2Vec2(self._path)

    def scores(self, frames: range, now_and_then: Callable[[], None]) -> Floats:
        """Return letters × steps, each against the letter being some other word's, or none."""
        numbers = range(frames.start // _BLOCK, (frames.stop - 1) // _BLOCK + 1)
        self._blocks = {
            n: self._blocks[n] if n in self._blocks else self._block(n, now_and_then)
            for n in numbers
        }
        steps = np.concatenate(list(self._blocks.values()))
        return steps[frames.start % _BLOCK // STEP :][: len(frames) // STEP].T

    def _block(self, number: int, now_and_then: Callable[[], None]) -> Floats:
        start, stop = number * _BLOCK, min((number + 1) * _BLOCK, self._sound.frames)
        samples = self._sound.resampled(range(start - _CONTEXT, stop + _CONTEXT), RATE)
        rows = self._model.log_probabilities(samples, now_and_then)
        rows = rows[_CONTEXT // STEP :][: _BLOCK // STEP]
        rows[:, 0] = np.logaddexp(rows[:, 0], rows[:, ALPHABET.index(" ")])
        rows = np.maximum(rows - rows.max(axis=1, keepdims=True), _WORST)
        scores: Floats = rows - np.maximum(rows[:, :1], _OTHER_LETTER)
        return scores


def letter_gains(spelling: str, scores: Floats, shape: tuple[int, ...]) -> Floats:
    """Score the spelling at every length, from every start."""
    lengths, starts = shape
    labels = [0]
    for letter in spelling.upper():
        labels += [ALPHABET.index(letter), 0]
    emissions = np.pad(scores[labels], ((0, 0), (0, lengths + starts - scores.shape[1])))
    over_blank = np.where(np.arange(len(labels)) % 2, 0, _NEVER).astype(np.float32)[:, None]
    paths = np.full((len(labels) + 2, starts), _NEVER, np.float32)
    paths[1] = 0
    # A word may be said faster than it can be spelled, at a letter a step.
    table = np.full(shape, _WORST * len(spelling), np.float32)
    for length in range(1, lengths):
        before = np.maximum(np.maximum(paths[2:], paths[1:-1]), paths[:-2] + over_blank)
        paths[2:], paths[1] = before + emissions[:, length - 1 :][:, :starts], _NEVER
        np.maximum(table[length], paths[-2:].max(axis=0), out=table[length])
    return table + _ALLOWANCE * len(spelling)
