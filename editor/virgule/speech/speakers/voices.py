"""Runs Resemblyzer's voice encoder in numpy: a vector for each piece of speech."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from virgule.speech.downloads import VOICES
from virgule.speech.sound import Floats, Sound

_MELS, _UNITS, _GATES = 40, 256, 4
# Where each array lies in the checked file, which is thus read without torch and never unpickled.
_LSTM_OFFSETS = (
    (269_883, 433_723, 5_676_603, 5_680_699),
    (1_482_299, 2_530_875, 5_684_795, 5_688_891),
    (3_579_451, 4_628_027, 5_692_987, 5_697_083),
)
_OUTPUT_OFFSETS = (7731, 6699)
_TRAINING_POWER = 10 ** (-26 / 10)
_SPECTRUM_SCALE = 400 * 150 / 2
"""From our spectra to those it was trained on: the window's length times its energy, halved."""


def mel_spectra(sound: Sound, frames: range) -> Floats:
    """The last column is the frame's whole power. Slaney's mel scale is straight up to 1 kHz."""
    mels = np.linspace(0, 15 + 27 * np.log(8) / np.log(6.4), _MELS + 2)
    corners = np.where(mels < 15, mels * 200 / 3, 1000 * 6.4 ** ((mels - 15) / 27))
    speech_band = (sound.frequencies > 100) & (sound.frequencies < corners[-1])
    filters = np.c_[_SPECTRUM_SCALE * sound.triangles(corners), speech_band].astype(np.float32)
    return np.asarray(sound.spectra(frames) @ filters)


class VoiceEncoder:
    def __init__(self, path: Path) -> None:
        VOICES.check(path)
        data = path.read_bytes()

        def array(offset: int, rows: int, columns: int = 1) -> Floats:
            values = np.frombuffer(data, "<f4", rows * columns, offset).reshape(rows, columns)
            return np.array(values.T, order="C")

        rows = _GATES * _UNITS
        self._layers = [
            (
                np.vstack([array(inputs, rows, _UNITS if n else _MELS), array(own, rows, _UNITS)]),
                array(first_bias, rows) + array(second_bias, rows),
            )
            for n, (inputs, own, first_bias, second_bias) in enumerate(_LSTM_OFFSETS)
        ]
        self._output = array(_OUTPUT_OFFSETS[0], _UNITS, _UNITS), array(_OUTPUT_OFFSETS[1], _UNITS)

    def embed(self, pieces: Sequence[Floats]) -> Floats:
        """Take rows of `mel_spectra` for each piece, and return vectors of length one."""
        order = np.argsort([-len(piece) for piece in pieces])
        lengths = np.array([len(pieces[number]) for number in order])
        batch = np.zeros((lengths[0], len(pieces), _MELS), np.float32)
        for place, number in enumerate(order):
            piece = pieces[number]
            gain = _TRAINING_POWER / (piece[:, -1].mean() + 1e-12)
            batch[: len(piece), place] = gain * piece[:, :-1]
        hidden, cells = np.zeros((2, len(self._layers), len(pieces), _UNITS), np.float32)
        for frame, x in enumerate(batch):
            live = int((lengths > frame).sum())
            for (weights, bias), h, c in zip(
                self._layers, hidden[:, :live], cells[:, :live], strict=True
            ):
                enter, forget, new, leave = np.split(
                    np.hstack([x[:live], h]) @ weights + bias, _GATES, 1
                )
                c[:] = _sigmoid(forget) * c + _sigmoid(enter) * np.tanh(new)
                x = h[:] = _sigmoid(leave) * np.tanh(c)
        vectors = np.maximum(hidden[-1] @ self._output[0] + self._output[1], 0)
        return unit(vectors[np.argsort(order)])


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return scaled


def _sigmoid(x: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * x))
