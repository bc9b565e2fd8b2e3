"""Whisper's input: the log-mel spectrogram of sound at 16 kHz."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from virgule.speech.segmentation import FRAME_SAMPLES
from virgule.speech.sound import Floats, mel_corners, triangles

_RATE, _LENGTH = 16_000, 400
_HANN = np.hanning(_LENGTH + 1)[:-1].astype(np.float32)
_DECADES = 8
"""What is further below the loudest value is raised to that level."""


def log_mel(samples: Floats, mels: int) -> Floats:
    """Return a row for each filter, and a column for each frame."""
    padded = np.pad(samples, _LENGTH // 2, "reflect")
    spectra = np.fft.rfft(sliding_window_view(padded, _LENGTH)[::FRAME_SAMPLES][:-1] * _HANN)
    filters = triangles(np.fft.rfftfreq(_LENGTH, 1 / _RATE).astype(np.float32), mel_corners(mels))
    logs = np.log10((filters.T @ np.abs(spectra.T).astype(np.float32) ** 2).clip(1e-10))
    scaled: Floats = logs.clip(logs.max() - _DECADES) / 4 + 1
    return scaled
