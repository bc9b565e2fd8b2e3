from itertools import groupby

import numpy as np
import pytest
import soundfile

from recordings import RATE, text_of, turn, write_recording
from support import read, texts, timed, write
from virgule.errors import VirguleError
from virgule.speech.merge import merged
from virgule.speech.speakers.diarization import (
    find_speakers,
    speakers_from_rttm,
)
from virgule.transcript.transcript import Transcript

TURNS = (
    "SPEAKER talk 1 0.00 0.70 <NA> <NA> Ana <NA> <NA>\n"
    "SPEAKER talk 1 0.70 2.00 <NA> <NA> Ben <NA> <NA>\n"
)


@pytest.fixture
def audio(tmp_path):
    return tmp_path / "talk.wav"


def agreement(found, words):
    names = {"Host": "Speaker 1", "Guest": "Speaker 2"}
    return np.mean([a.speaker == names[b.speaker] for a, b in zip(found, words, strict=True)])


def three_turns_in_stereo():
    gains = [(1, 0.2), (0.2, 1), (1, 0.2)]
    return np.concatenate([np.outer(turn(n)[0], gain) for n, gain in enumerate(gains)])


def test_voices_are_counted_and_each_turn_starts_a_paragraph(audio):
    words = write_recording(audio, 0, 1, 2, 3)
    found = find_speakers(read(text_of(words)), audio)
    assert found.summary == "2 speakers by voice"
    assert agreement(found.words, words) > 0.95
    assert len(Transcript(found.words).paragraph_starts) == 4
    assert text_of(found.words) == text_of(words)


def test_one_voice_is_one_speaker_and_keeps_its_name(audio):
    words = write_recording(audio, 1, 3)
    found = find_speakers(Transcript(words), audio)
    assert {word.speaker for word in found.words} == {"Guest"}


@pytest.mark.parametrize("name", ["talk.wav", "talk.ogg"])
def test_a_channel_for_each_speaker_tells_them_apart(tmp_path, audio, name):
    words = write_recording(audio, 0, 1, 2)
    soundfile.write(tmp_path / name, three_turns_in_stereo(), RATE)
    found = find_speakers(read(text_of(words)), tmp_path / name)
    assert found.summary == "2 speakers by channel"
    assert agreement(found.words, words) == 1


def test_a_named_turn_is_moved_only_if_its_voice_is_plainly_anothers(audio):
    words = write_recording(audio, *range(6))
    first = len(turn(0)[1])
    given = [word._replace(speaker="Guest") for word in words[:first]] + words[first:]
    found = find_speakers(Transcript(given), audio)
    assert [word.speaker for word in found.words] == [word.speaker for word in words]


def test_named_turns_stay_where_the_sound_cannot_tell_unless_another_count_is_given(audio):
    words = write_recording(audio, 0, 1, 2)
    soundfile.write(audio, three_turns_in_stereo(), RATE)
    first, last = len(turn(0)[1]), len(words) - len(turn(2)[1])
    words[last:] = [word._replace(speaker="Producer") for word in words[last:]]
    words[first + 9] = words[first + 9]._replace(speaker="Host")
    words[first + 20] = words[first + 20]._replace(text="[laughs]", speaker="Host")
    named = [word.speaker for word in words]
    words[0] = words[0]._replace(speaker=None)
    assert [word.speaker for word in find_speakers(Transcript(words), audio).words] == named
    assert find_speakers(Transcript(words), audio, count=2).summary == "2 speakers by channel"


@pytest.mark.parametrize("gains", [(1, 1), (1, 0.2), (1, 0)])
def test_the_same_voices_in_both_channels_are_told_by_voice(audio, gains):
    words = write_recording(audio, 0, 2)
    soundfile.write(audio, np.outer(soundfile.read(audio)[0], gains), RATE)
    assert find_speakers(Transcript(words), audio).summary == "1 speaker by voice"


@pytest.mark.parametrize(
    "saved",
    [
        TURNS.encode(),
        TURNS.replace("\n", " a remark of mine\n").encode(),
        TURNS.replace("\n", "\r\n").replace(" ", "\t").encode("utf-16"),
        f";; by hand\n\n{TURNS.replace('.', ',')}".encode("utf-8-sig"),
        (TURNS + "SPEAKER other 1 0 9 <NA> <NA> Cy <NA> <NA>\n").encode(),
        ("SPKR-INFO talk 1 <NA> <NA> <NA> unknown Ana <NA>\n" + TURNS).encode(),
    ],
)
def test_turns_are_taken_from_rttm(tmp_path, saved):
    (path := tmp_path / "turns.rttm").write_bytes(saved)
    found = speakers_from_rttm(read(timed("you there >> yes indeed")), path, "talk")
    turns = [(name, text_of(run)) for name, run in groupby(found.words, lambda w: w.speaker)]
    assert turns == [("Ana", "you there"), ("Ben", ">> yes indeed")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TURNS + "SPEAKER talk 1 3.0", "line 3: the record is cut off"),
        (TURNS.replace("2.00", "soon"), "line 2: “soon” is not a time"),
        (TURNS.replace("2.00", "-2"), "line 2: .* not a start and a duration"),
        ("", "no SPEAKER record"),
        (TURNS.replace(" 1 0.", " 1 90."), "none of its turns"),
    ],
)
def test_unusable_rttm_is_explained(tmp_path, content, message):
    (path := tmp_path / "turns.rttm").write_text(content)
    with pytest.raises(VirguleError, match=message):
        speakers_from_rttm(read(timed("you there")), path)


def test_rttm_is_written_a_turn_a_line():
    content = timed("a b", "Ana María") + timed("c", "Ben", 1000) + timed("d", "Ben", 9000)
    assert write(read(content), "rttm").splitlines() == [
        "SPEAKER recording 1 0.000 0.650 <NA> <NA> Ana_María <NA> <NA>",
        "SPEAKER recording 1 1.000 0.300 <NA> <NA> Ben <NA> <NA>",
        "SPEAKER recording 1 9.000 0.300 <NA> <NA> Ben <NA> <NA>",
    ]


def test_rttm_opens_only_if_it_has_words():
    with pytest.raises(VirguleError, match="holds no words"):
        read(TURNS)
    transcript = read(TURNS + "LEXEME talk 1 0.1 0.4 hello lex Ana <NA> <NA>\n")
    assert (texts(transcript), transcript.speakers) == (["hello"], ["Ana"])


def test_a_speaker_chosen_meanwhile_is_kept():
    snapshot = read(timed("a b c")).words
    present = [snapshot[0], snapshot[1]._replace(speaker="Mara"), snapshot[2]]
    edit = merged(present, snapshot, [word._replace(speaker="Speaker 1") for word in snapshot])
    assert [word.speaker for word in edit.new] == ["Speaker 1", "Mara", "Speaker 1"]
