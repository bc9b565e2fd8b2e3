"""The recording and clips of it, as they are handed over."""

import numpy as np
import pytest
import soundfile

from support import read, replace_text, timed
from virgule.errors import VirguleError
from virgule.interviews.recordings import write_recording

RATE = 16_000


@pytest.fixture
def audio(tmp_path):
    tone = 0.5 * np.sin(np.arange(35 * RATE) / 5)
    soundfile.write(path := tmp_path / "talk.wav", tone, RATE)
    return path


def marked(speech):
    transcript = read(speech)
    transcript.words[:] = [w._replace(off_record=w.text == "zebra") for w in transcript.words]
    return transcript


def loudness(path, *moments):
    samples, rate = soundfile.read(path)
    return [round(float(abs(samples[int(at * rate) :][:400]).max()), 1) for at in moments]


@pytest.mark.parametrize("suffix", [".wav", ".flac", ".mp3"])
def test_the_whole_recording_keeps_its_length_and_loses_only_secrets(audio, suffix):
    transcript = replace_text(marked(timed("so um we met zebra at noon", start=29_000)), "um ", "")
    path = write_recording(audio, transcript.words, None, audio.with_name(f"out{suffix}"), float)
    assert soundfile.info(path).duration == pytest.approx(35, abs=0.1)
    assert loudness(path, 1, 29.5, 30.4, 30.65, 31, 34) == [0.5, 0.5, 0, 0, 0.5, 0.5]


def test_a_clip_is_the_passage_with_a_little_to_spare(audio):
    words = marked(timed("so we met zebra at noon today", start=1000)).words
    path = write_recording(audio, words, range(1, 6), audio.with_name("clip.wav"), float)
    assert soundfile.info(path).duration == pytest.approx(2.3)
    assert loudness(path, 0.3, 1.1, 1.8) == [0.5, 0, 0.5]


@pytest.mark.parametrize(
    ("speech", "name", "message"),
    [
        (timed("we met"), "talk.wav", "is the recording itself"),
        ("we met zebra", "out.wav", "silent throughout"),
        (timed("we met"), "out.txt", "is written as"),
    ],
)
def test_what_cannot_be_done_safely_is_refused(audio, speech, name, message):
    before = audio.read_bytes()
    with pytest.raises(VirguleError, match=message):
        write_recording(audio, marked(speech).words, None, audio.with_name(name), float)
    assert list(audio.parent.glob("out*")) == [] and audio.read_bytes() == before
