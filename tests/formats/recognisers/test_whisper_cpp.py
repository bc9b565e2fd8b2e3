import json

import pytest

from support import read, texts
from virgule.formats.contract import FormatError


def item(text, start, end, **more):
    return {"offsets": {"from": start, "to": end}, "text": text, **more}


def output(*segments, **more):
    root = {"systeminfo": "", "result": {"language": "fr"}, **more, "transcription": segments}
    return json.dumps(root, ensure_ascii=False, indent=1)


def load(*segments, **more):
    return read(output(*segments, **more).encode("utf-8", "surrogateescape"))


def timed(transcript):
    return [(word.text, word.start, word.end) for word in transcript.words]


def test_a_character_split_over_two_tokens():
    tokens = [
        item("[_BEG_]", 0, 0, p=0.1),
        item(" caf", 100, 300, p=0.9),
        item("\udcc3", 300, 350, p=0.7),
        item("\udca9", 350, 400, p=0.8),
        item(",", 600, 700, p=0.2),
        item(" \udcc3", 800, 850, p=0.6),
        item("\udca7a", 850, 900, p=0.6),
        item("[_TT_50]", 1000, 1000),
    ]
    transcript = load(item(" café, ça", 0, 1000, tokens=tokens))
    assert timed(transcript) == [("café,", 100, 400), ("ça", 800, 900)]
    assert [word.confidence for word in transcript.words] == [0.7, 0.6]
    assert (transcript.language, transcript.warnings) == ("fr", [])


def test_segments_cut_inside_a_word_or_a_character():
    parts = ["", " caf", "\udcc3", "\udca9", " noir", "."]
    transcript = load(*(item(text, i * 100, i * 100 + 100) for i, text in enumerate(parts)))
    assert timed(transcript) == [("café", 100, 400), ("noir.", 400, 500)]


def test_segments_without_leading_spaces_stay_apart():
    assert texts(load(item("un", 0, 100), item("deux", 100, 200))) == ["un", "deux"]
    assert texts(load(item(" un", 0, 100), item("deux", 900, 950))) == ["un", "deux"]


def test_untimed_tokens_give_only_their_confidence():
    tokens = [{"text": " une", "p": 0.5}, {"text": " rue", "p": 0.25}]
    transcript = load(item(" une rue", 0, 1000, tokens=tokens))
    assert timed(transcript) == [("une", 0, 500), ("rue", 500, 1000)]
    assert [word.confidence for word in transcript.words] == [0.5, 0.25]


def test_half_a_character_that_is_never_completed_is_reported():
    transcript = load(item(" caf\udcc3", 0, 100))
    assert texts(transcript) == ["caf\ufffd"]
    assert "not UTF-8" in transcript.warnings[0]


def test_speakers_and_turns():
    transcript = load(
        item(" un", 0, 1, speaker="0", speaker_turn_next=True),
        item(" deux", 1, 2, speaker="0"),
        item(" trois", 2, 3, speaker="?"),
    )
    assert [p.speaker for p in transcript.paragraphs()] == ["Speaker 0", "Speaker 0", None]


def test_a_translation_is_english():
    assert load(item(" one", 0, 1), params={"translate": True}).language == "en"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_other_unicode_encodings(encoding):
    assert texts(read(output(item(" café", 0, 1)).encode(encoding))) == ["café"]


def test_a_cut_off_file():
    with pytest.raises(FormatError, match="damaged JSON"):
        read(output(item(" un", 0, 1))[:-12])


def test_a_segment_without_text_is_read_from_its_tokens():
    tokens = [item("[_BEG_]", 0, 0), item(" rue", 100, 200)]
    assert timed(load(item("", 0, 1000, tokens=tokens))) == [("rue", 100, 200)]


@pytest.mark.parametrize(("end", "last"), [(33_000, (30_400, 30_700)), (30_350, (30_200, 30_350))])
def test_token_times_that_leave_out_the_silence_move_into_their_segment(end, last):
    tokens = [item(" une", 70, 370), item(" rue", 470, 770)]
    transcript = load(item(" une rue", 30_000, end, tokens=tokens))
    assert (transcript.words[0].start, timed(transcript)[1][1:]) == (30_000, last)
    assert "moved" in transcript.warnings[0]
