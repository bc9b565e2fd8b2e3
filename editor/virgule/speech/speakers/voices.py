"""Runs Resemblyzer's voice encoder: a vector for each piece of speech."""

from collections.abc import Sequence

import numpy as np

from virgule.speech.segmentation import shipped_model
from virgule.speech.sound import Floats, Sound, mel_corners, triangles

_MELS = 40
_TRAINING_POWER = 10 ** (-26 / 10)
_SPECTRUM_SCALE = 400 * 150 / 2
"""From our spectra to those it was trained on: the window's length times its energy, halved."""


def mel_spectra(sound: Sound, frames: range) -> Floats:
    """The last column is the frame's whole power."""
    corners = mel_corners(_MELS)
    speech_band = (sound.frequencies > 100) & (sound.frequencies < corners[-1])
    bands = _SPECTRUM_SCALE * triangles(sound.frequencies, corners)
    filters = np.c_[bands, speech_band].astype(np.float32)
    return np.asarray(sound.spectra(frames) @ filters)


def embed(pieces: Sequence[Floats]) -> Floats:
    """Take rows of `mel_spectra` for each piece, and return vectors of length one."""
    lengths = np.array(list(map(len, pieces)), np.int32)
    batch = np.zeros((lengths.max(), len(pieces), _MELS), np.float32)
    for place, piece in enumerate(pieces):
        batch[: len(piece), place] = piece[:, :-1] * _TRAINING_POWER / (piece[:, -1].mean() + 1e-12)
    return unit(shipped_model("voices").run(None, {"mels": batch, "lengths": lengths})[0])


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return scaled
