from contextlib import closing, contextmanager

import numpy as np
import pytest
import soundfile

from support import wait_for
from virgule.audio.peaks import Peaks
from virgule.audio.recording import open_recording


@contextmanager
def peaks_of(path):
    with closing(open_recording(path)) as recording, closing(Peaks(recording)) as peaks:
        wait_for(lambda: not peaks.busy)
        yield peaks


@pytest.mark.parametrize("name, rate", [("a.wav", 44_100), ("a.flac", 8000), ("a.ogg", 16_000)])
def test_a_short_sound_shows_in_its_place_at_every_scale(tmp_path, name, rate):
    samples = np.zeros((40 * rate, 2))
    burst = np.arange(rate // 50)
    samples[35 * rate + burst, 1] = 0.5 * np.sin(burst / 3)
    soundfile.write(tmp_path / name, samples, rate)
    with peaks_of(tmp_path / name) as peaks:
        assert peaks.known == pytest.approx(40_000, abs=50)
        for step in (1, 3, 10, 47, 900, 36_000):
            start = max(35_000 - 100.5 * step, 0)
            heights = peaks.columns(start, step, 300)
            loud = start + step * np.flatnonzero(heights > 0.8)
            assert len(loud)
            assert np.abs(loud - 35_000).max() <= 2 * step + 30
        assert not peaks.columns(41_000, 10, 50).any()


def test_silence_and_broken_samples_are_drawn_flat(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.r_[np.zeros(800), np.nan], 8000, "FLOAT")
    with peaks_of(tmp_path / "a.wav") as peaks:
        assert peaks.columns(0, 10, 20).tolist() == [0] * 20
