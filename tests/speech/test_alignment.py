import json

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from recordings import (
    RATE,
    music,
    on_time,
    text_of,
    tiny_whisper,
    turn,
    write_drowned,
    write_recording,
)
from support import SHARED, interview, needs_shared, read, replace_text, write
from virgule.audio.recording import AudioError
from virgule.speech.align.aligner import align
from virgule.speech.align.by_recogniser import by_recogniser
from virgule.speech.align.listener import Listener
from virgule.speech.align.sphinx_model import sphinx_model
from virgule.speech.align.word_matches import matches
from virgule.speech.errors import HardToHearError, RecogniserNeededError, WrongRecordingError
from virgule.speech.sound import listening_to
from virgule.tasks import unwatched
from virgule.transcript.transcript import Transcript
from virgule.wording.pronunciations import pronunciations

ABSENT = "we drove to the coast on sunday and bought some fish for my uncle"


@pytest.fixture
def audio(tmp_path):
    return tmp_path / "talk.wav"


def test_plain_text_is_timed_across_music_and_speech_that_it_leaves_out(audio):
    words = write_recording(audio, music(4), 0, turn(5)[0], 1, music(3), 2)
    result = align(read(f"[music] {text_of(words)}"), audio)
    assert result.words[0].start is None
    assert not result.unheard
    assert on_time(result.words[1:], words) > 0.95
    assert not any(word.estimated for word in result.words)


@pytest.mark.parametrize("between", [[], [4]], ids=["inserted", "in place of other speech"])
def test_text_that_is_not_spoken_is_flagged_and_gets_no_time(audio, between):
    words = write_recording(audio, 1, *(turn(n)[0] for n in between), 3)
    cut = len(turn(1)[1])
    result = align(read(f"{text_of(words[:cut])} {ABSENT} {text_of(words[cut:])}"), audio)
    absent = range(cut, cut + len(ABSENT.split()))
    assert len(set(absent) ^ set(result.unheard)) <= 2
    assert all(result.words[at].start is None for at in result.unheard)
    assert on_time(result.words[:cut] + result.words[absent.stop :], words) > 0.9


def test_the_place_is_found_after_pages_that_are_not_in_the_recording(audio):
    words = write_recording(audio, 1, 2)
    pages = " ".join([ABSENT] * 150)
    result = align(read(f"{pages} {text_of(words)}"), audio)
    assert on_time(result.words[-len(words) :], words) > 0.9
    assert len(result.unheard) >= len(pages.split()) - 2


def test_the_wrong_recording_is_refused(audio):
    write_recording(audio, 0, 1)
    with pytest.raises(WrongRecordingError, match="right recording"):
        align(read(" ".join(interview()[5:8])), audio)


def test_whisper_tells_a_noisy_recording_from_a_wrong_one(audio):
    words = write_drowned(audio)
    with pytest.raises(HardToHearError):
        align(read(text_of(words)), audio)
    model = tiny_whisper()
    assert on_time(align(read(text_of(words)), audio, model=model).words, words) > 0.8
    with pytest.raises(WrongRecordingError, match=r"right recording\?$"):
        align(read(ABSENT), audio, model=model)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.write_bytes(b"RIFF and no more"), "not a recording"),
        (lambda path: soundfile.write(path, np.zeros(RATE), RATE), "silent"),
        (lambda path: soundfile.write(path, np.ones(9), RATE), "empty"),
    ],
)
def test_an_unusable_recording_is_named(audio, make, message):
    make(audio)
    with pytest.raises(AudioError, match=message):
        align(read("hello there"), audio)


@pytest.mark.parametrize("rate", [8000, 44_100])
def test_any_rate_will_do(audio, rate):
    samples, words = turn(1)
    soundfile.write(
        audio, np.fft.irfft(np.fft.rfft(samples), len(samples) * rate // RATE) / 2, rate
    )
    assert on_time(align(read(text_of(words)), audio).words, words) > 0.9


def captions(words, lag=0):
    moved = [word._replace(start=word.start + lag, end=word.end + lag) for word in words]
    return write(Transcript([word._replace(speaker=None) for word in moved]), "srt")


def test_words_are_timed_inside_cues_and_the_file_stays_as_it_was(audio):
    words = write_recording(audio, 0, 1)
    transcript = read(captions(words))
    result = align(transcript, audio)
    assert on_time(result.words, words) > 0.95
    assert not result.remarks
    transcript.splice(0, len(words), result.words)
    assert write(transcript, "srt") == captions(words)


def test_captions_that_are_out_of_step_are_reported(audio):
    words = write_recording(audio, 0, 1)
    result = align(read(captions(words, lag=4000)), audio)
    assert on_time(result.words, words) > 0.95
    assert "s after the speech" in result.remarks[0]


def test_only_a_retyped_stretch_is_timed_again(audio):
    words = write_recording(audio, 1)
    transcript, passage = read(write(Transcript(words), "jsonl")), text_of(words[8:14])
    replace_text(replace_text(transcript, passage, "xx"), "xx", passage)
    result = align(transcript, audio)
    assert result.timed == 6
    assert result.words[:8] + result.words[14:] == transcript.words[:8] + transcript.words[14:]
    assert on_time(result.words[8:14], words[8:14]) == 1


@pytest.mark.parametrize("with_whisper", [False, True])
def test_a_speaker_may_cut_in(audio, with_whisper):
    (first, own), (second, other) = turn(2), turn(4)
    start = len(first) - 3 * RATE // 2
    mixed = np.pad(first, (0, start + len(second) - len(first))) + np.pad(second, (start, 0))
    soundfile.write(audio, mixed / 2, RATE)
    words = own + [word._replace(start=word.start + 1000 * start // RATE) for word in other]
    transcript = read(f"Ana: {text_of(own)}\nBen: {text_of(other)}\n")
    found = align(transcript, audio, model=tiny_whisper() if with_whisper else None).words
    assert found[len(own)].start < found[len(own) - 1].start
    assert on_time(found, words) > 0.8


def test_another_language_needs_whisper(audio):
    words = write_recording(audio, 2)
    with pytest.raises(RecogniserNeededError):
        align(read(text_of(words)), audio, language="de")


def test_whisper_alone_times_words_and_passes_over_what_only_one_side_has(audio):
    words = write_recording(audio, 0, turn(4)[0], 2)
    cut, absent = len(turn(0)[1]), ABSENT.split()
    texts = text_of(words).split() + absent
    with listening_to(audio, unwatched) as sound:
        listener = Listener(tiny_whisper(), sound, "en")
        spans = by_recogniser(texts, range(sound.frames), listener, unwatched).spans
    assert sorted(spans) == list(range(len(words)))
    near = [abs(10 * spans[n][0] - word.start) <= 250 for n, word in enumerate(words)]
    assert np.mean(near[:cut]) > 0.8 and np.mean(near[cut:]) > 0.8


@given(st.lists(st.sampled_from(["a", "of", "harbour", "船", ""]), max_size=30), st.randoms())
def test_matches_keep_the_order_of_both_sides(given, random):
    heard = [word for word in given if random.random() < 0.8]
    others = list(matches(given, heard).values())
    assert others == sorted(set(others))


def test_two_short_turns_get_two_times(audio):
    samples, words = turn(2)
    write_recording(audio, samples)
    first = text_of(words[:1])
    found = align(read(f"Ana: {first}\nBen: {text_of(words)}\nAna: {text_of(words[-1:])}\n"), audio)
    starts = [word.start for word in found.words if not word.unheard]
    assert len(set(starts)) == len(starts) >= len(words)


def test_marks_are_heard(audio):
    words = write_recording(audio, 0, 2)
    found = align(Transcript(words), audio, model=tiny_whisper(), marks=True).words
    assert [word._replace(heard_marks=None) for word in found] == words
    chances = [sum(map(float, (word.heard_marks or "0").split())) for word in found]
    assert chances[len(turn(0)[1]) - 1] > 0.8 and np.median(chances) < 0.1


@needs_shared
def test_words_are_found_after_the_recording_conditions_change(audio):
    clips = [SHARED / "corpus/audio" / name for name in ("pyannote-sample.wav", "jfk.wav")]
    write_recording(audio, 1, *(soundfile.read(clip)[0] for clip in clips))
    texts = [text_of(turn(1)[1]), *(read(c.with_suffix(".txt").read_text()).text for c in clips)]
    assert not align(read(" ".join(" ".join(texts).split())), audio).unheard


@needs_shared
def test_spanish_sentences_start_on_time():
    clip = SHARED / "corpus/speech/es/sppas.opus"
    segments = json.loads(clip.with_suffix(".segments.json").read_text())
    text = read(" ".join(segment["text"] for segment in segments))
    found = iter(align(text, clip, model=tiny_whisper()).words)
    for segment in segments:
        own = [next(found) for _ in segment["text"].split()]
        assert (
            segment["start"] - 0.3 < own[0].start / 1000 < own[-1].end / 1000 < segment["end"] + 0.3
        )


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("1455,", "fourteen fifty five"),
        ("$1,200", "one thousand two hundred dollars"),
        ("3.9%", "three point nine percent"),
        ("21st", "twenty first"),
        ("1990s", "nineteen nineties"),
        ("“Café”", "cafe"),
    ],
)
def test_numbers_and_accents_are_said_as_words(written, said):
    assert pronunciations(said)[0] in pronunciations(written)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text() | st.text("0123456789,.$%:-'sthqx", max_size=30))
def test_anything_can_be_pronounced(text):
    for way in pronunciations(text):
        assert len(sphinx_model().word_senones(way, "SIL", "SIL")) == 3 * len(way) > 0


@needs_shared
def test_a_real_meeting():
    clip = SHARED / "corpus/audio/ami-ES2003a-0s"
    reference = json.loads(clip.with_suffix(".words.json").read_text())["words"]
    found = align(read(clip.with_suffix(".txt").read_text()), clip.with_suffix(".wav")).words
    assert on_time(found, [found[0]._replace(start=1000 * row[1]) for row in reference]) > 0.75
