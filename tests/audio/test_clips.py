from io import BytesIO

import numpy as np
import pytest
import soundfile

from sounds import pitch_at, write_scale
from virgule.audio.clips import clip, encoded, off_record_times
from virgule.audio.recording import open_recording
from virgule.transcript.word import Word


def second(number, **fields):
    return Word(number, "word", " ", 1000 * number + 200, 1000 * number + 800)._replace(**fields)


@pytest.mark.parametrize("name", ["scale.wav", "scale.ogg"])
def test_a_clip_is_its_stretch_with_silence_for_what_is_off_the_record(tmp_path, name):
    recording = open_recording(write_scale(tmp_path / name, 6))
    silenced = off_record_times([second(n, off_record=n == 3) for n in range(6)])
    data = encoded(clip(recording, (2000, 5000), silenced), recording.rate)
    assert len(clip(recording, (-500, 9000), [])) == pytest.approx(6 * recording.rate, abs=500)
    recording.close()
    samples, rate = soundfile.read(BytesIO(data))
    before, during, after = samples.reshape(3, rate)
    assert not during.any()
    assert [np.abs(np.fft.rfft(s)).argmax() for s in (before, after)] == [pitch_at(2), pitch_at(4)]


def test_estimated_times_are_not_trusted_within_their_cue():
    words = [second(n, estimated=True, cue=n // 3, off_record=n == 4) for n in range(9)]
    assert off_record_times(words) == [(1800, 7200)]


def test_secrets_among_the_same_estimated_times_are_one_stretch():
    words = [second(n, estimated=1 < n < 8, off_record=n in (3, 5, 7, 10)) for n in range(12)]
    first, other = off_record_times(words)
    assert first == (800, 9200)
    assert other[0] <= 9800 and other[1] >= 11_200


def test_a_cue_of_one_word_may_be_shown_late():
    words = [second(n, cue=n, off_record=n == 4) for n in range(9)]
    ((start, end),) = off_record_times(words)
    assert start <= 3200 and end >= 5800


def test_without_cues_or_measured_times_no_sound_is_safe():
    ((start, end),) = off_record_times(
        [second(n, estimated=True, off_record=n == 4) for n in range(9)]
    )
    assert start <= 0 and end > 10**9


def test_a_word_without_times_silences_the_gap_that_it_stands_in():
    words = [second(0), Word(1, "name", off_record=True), second(5)]
    ((start, end),) = off_record_times(words)
    assert start < 800 and 5200 < end < 7000


def test_a_word_too_short_to_say_may_sound_in_its_neighbours_time():
    words = [second(n) for n in range(9)]
    words[4] = second(4, text="Kowalski", end=4210, off_record=True)
    ((start, end),) = off_record_times(words)
    assert start <= 3200 and end >= 5800
