"""The voice's pitch, frame by frame, by autocorrelation."""

import numpy as np

from virgule.speech.sound import Floats, Sound

_LOWEST_HZ, _HIGHEST_HZ, _WINDOW_S, _BAND_HZ = 65, 450, 0.046, 1500
_LEAST_PERIODIC, _COST_AN_OCTAVE_DOWN = 0.55, 0.04


def semitones(sound: Sound, frames: range) -> Floats:
    """Return each frame's pitch above 100 Hz, or NaN where it has none."""
    window = np.hanning(round(_WINDOW_S * sound.rate)).astype(np.float32)
    size = 1 << (3 * len(window) // 2).bit_length()
    rate = sound.rate * 1024 / size

    def correlation(samples: Floats) -> Floats:
        low = np.fft.rfft(samples, size)[..., : _BAND_HZ * size // sound.rate]
        values = np.fft.irfft(np.abs(low) ** 2, 1024)
        return np.asarray(values / (values[..., :1] + 1e-20))

    lags = np.arange(int(rate / _HIGHEST_HZ), int(rate / _LOWEST_HZ))
    samples = sound.windows(frames, len(window))
    samples -= samples.mean(axis=1, keepdims=True)
    periodic = correlation(samples * window)[:, lags] / correlation(window)[lags]
    best = (periodic - _COST_AN_OCTAVE_DOWN * np.log2(lags)).argmax(axis=1)
    voiced = (periodic.max(axis=1) > _LEAST_PERIODIC) & (best > 0) & (best < len(lags) - 1)
    return np.where(voiced, 12 * np.log2(rate / lags[best] / 100), np.nan).astype(np.float32)
