import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from recordings import RATE, music, tiny_whisper, write_recording
from virgule.speech.recognise.loops import loop_start
from virgule.speech.recognise.recogniser import Encoded, Recogniser
from virgule.speech.recognise.stream import recognise
from virgule.speech.recognise.windows import WINDOW_FRAMES, speech_windows
from virgule.speech.sound import streamed
from virgule.tasks import unwatched
from virgule.transcript.tokens import word_key


@pytest.fixture(scope="module")
def recogniser():
    return Recogniser(tiny_whisper())


@pytest.fixture
def audio(tmp_path):
    return tmp_path / "talk.wav"


def heard_in(audio, recogniser, **options):
    with streamed(audio, unwatched) as sound:
        return [word for part in recognise(sound, recogniser, **options) for word in part.words]


def error_rate(heard, said):
    return Levenshtein.normalized_distance(*([word_key(w.text) for w in s] for s in (heard, said)))


def test_words_are_heard_at_their_times_across_silence_and_music(audio, recogniser):
    said = write_recording(audio, music(8), 0, np.zeros(40 * RATE), 2)
    heard = heard_in(audio, recogniser)
    assert error_rate(heard, said) < 0.2
    for word in heard:
        assert any(abs(word.start - other.start) < 500 for other in said), word
        assert word.start < word.end and 0 < word.confidence <= 1


@pytest.mark.parametrize("kind", ["silence", "noise", "music"])
def test_sound_without_speech_gives_no_text(audio, recogniser, kind):
    noise = np.random.default_rng(0).normal(0, 0.05, 10 * RATE)
    soundfile.write(audio, {"silence": 0 * noise, "noise": noise, "music": music(10)}[kind], RATE)
    assert heard_in(audio, recogniser) == []


def test_windows_hold_every_word_once_even_a_very_soft_one(audio):
    said = write_recording(audio, 0, 1, 2, 3, 4)
    samples = soundfile.read(audio)[0]
    samples[10 * RATE : 25 * RATE] /= 60
    soundfile.write(audio, samples, RATE)
    with streamed(audio, unwatched) as sound:
        windows = list(speech_windows(sound))
    frames = np.concatenate([window.frames for window in windows])
    assert len(windows) > 1 and all(window.length <= WINDOW_FRAMES for window in windows)
    assert (np.diff(frames) > 0).all()
    assert np.isin([(word.start + word.end) // 20 for word in said], frames).all()


def test_speech_that_the_model_passes_over_is_heard_again(audio, recogniser, monkeypatch):
    said, decode, calls = write_recording(audio, 1), Encoded._written, []

    def stopping_early(self, *arguments):
        calls.append(decode(self, *arguments))
        return (" ".join(calls[0][0].split()[:8]), {}) if len(calls) == 1 else calls[-1]

    monkeypatch.setattr(Encoded, "_written", stopping_early)
    assert error_rate(heard_in(audio, recogniser, language="en"), said) < 0.25


def test_the_words_that_were_said_score_above_others(audio, recogniser):
    texts = [word.text for word in write_recording(audio, 2)]
    with streamed(audio, unwatched) as sound:
        encoded = recogniser.encode(next(speech_windows(sound)))
    right = encoded.score(texts, "en")
    wrong = encoded.score([*texts[:3], "<|fr|>", *texts[4:]], "en")
    assert [word.text for word in right] == texts
    assert wrong[3].log_probability < right[3].log_probability - 5


@given(st.integers(0, 20), st.integers(1, 12), st.integers(9, 20))
def test_a_loop_is_cut_after_its_first_copy(before, period, copies):
    words = [f"a{n}" for n in range(before)] + [f"b{n}," for n in range(period)] * copies
    assert loop_start(words) == before + period


def test_a_speakers_own_repeats_are_no_loop():
    words = "no, no, no, no, I said I said I said that".split()
    assert loop_start(words) == len(words)
