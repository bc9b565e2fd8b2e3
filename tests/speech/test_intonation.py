import numpy as np
import pytest
import soundfile

from virgule.speech.intonation import FEATURES, intonation_features
from virgule.speech.pitch import semitones
from virgule.speech.sound import listening_to
from virgule.tasks import unwatched
from virgule.transcript.word import Word


def write_glides(path, glides, rate=16_000):
    """Each takes half a second, from one pitch to another."""
    pitch = np.concatenate([np.geomspace(*glide, rate // 2) for glide in glides])
    phase = 2 * np.pi * np.cumsum(pitch) / rate
    soundfile.write(path, sum(0.2 * np.sin(n * phase) / n for n in range(1, 8)), rate)
    return path


@pytest.mark.parametrize(("hertz", "rate"), [(80, 8000), (200, 16_000), (330, 48_000)])
def test_pitch_is_measured(tmp_path, hertz, rate):
    path = write_glides(tmp_path / "tone.wav", [(hertz, hertz)], rate)
    with listening_to(path, unwatched) as sound:
        assert semitones(sound, range(5, 45)) == pytest.approx(12 * np.log2(hertz / 100), abs=0.4)


def test_a_rise_looks_the_same_in_a_low_voice_and_a_high_one(tmp_path):
    tune = np.array([(1, 1), (1, 1), (1, 0.75), (1, 1.5)])
    path = write_glides(tmp_path / "tunes.wav", [*(100 * tune), *(220 * tune)])
    words = [Word(n, "la", " ", 500 * n, 500 * n + 480, speaker="AB"[n // 4]) for n in range(8)]
    with listening_to(path, unwatched) as sound:
        features = intonation_features([*words, Word(8, "untimed")], sound)
    assert features[:4, :3] == pytest.approx(features[4:8, :3], abs=0.15)
    rise = features[:, FEATURES.index("rise")]
    assert rise[2] < -0.25 < rise[0] < 0.25 < rise[3]
    assert not features[8].any()
