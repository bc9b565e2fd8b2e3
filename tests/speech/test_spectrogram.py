import numpy as np
import pytest

from virgule.speech.recognise.spectrogram import log_mel


# The values are those of faster-whisper 1.2.1.
@pytest.mark.parametrize(
    ("mels", "mean", "most", "peaks"),
    [(80, -0.42102, 1.43105, [13, 56, 72]), (128, -0.39011, 1.48012, [21, 90, 115])],
)
def test_a_rising_tone_looks_as_whisper_expects(mels, mean, most, peaks):
    time = np.arange(16_000) / 16_000
    found = log_mel((np.sin(2 * np.pi * (200 + 3000 * time) * time) / 2).astype(np.float32), mels)
    assert (found.shape, found.dtype) == ((mels, 100), np.float32)
    assert (found.mean(), found.max()) == pytest.approx((mean, most), abs=1e-4)
    assert list(found.argmax(axis=0)[[5, 50, 95]]) == peaks
