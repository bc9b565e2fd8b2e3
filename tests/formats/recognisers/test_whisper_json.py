import json

import pytest

from support import read, texts
from virgule.formats.contract import FormatError


def load(value):
    return read(json.dumps(value, indent=1))


def timed(transcript):
    return [(word.text, word.start, word.end) for word in transcript.words]


def word(text, start, end, **more):
    return {"word": text, "start": start, "end": end, **more}


def segment(text, start, end, *words, **more):
    return {"text": text, "start": start, "end": end, "words": list(words) or None, **more}


def test_segments_become_cues_and_share_their_time():
    transcript = load({"segments": [segment(" Tea now", 1, 3)], "language": "en"})
    assert timed(transcript) == [("Tea", 1000, 2000), ("now", 2000, 3000)]
    assert all(each.estimated and each.cue == 0 for each in transcript.words)
    assert (transcript.cues[0].end, transcript.language) == (3000, "en")


@pytest.mark.parametrize(
    "item",
    [
        word(" Tea.", 0.5, 0.9, probability=1),
        word("Tea.", 0.5, 0.9, score=1),
        {"text": "Tea.", "start": 0.5, "end": 0.9, "confidence": "1"},
        [0.5, 0.9, " Tea.", 1],
    ],
)
@pytest.mark.parametrize("bare_list", [False, True])
def test_each_relative_spells_a_word_its_own_way(item, bare_list):
    segments = [segment(" Tea.", 0.0, 1.0, item)]
    (only,) = load(segments if bare_list else {"segments": segments}).words
    assert (only.text, only.start, only.end, only.estimated) == ("Tea.", 500, 900, False)
    assert repr(only.confidence) == "1.0"


def test_segments_one_a_line():
    lines = [segment(" Tea", 0, 1, tokens=[7]), segment(" now", 1, 2, tokens=[8])]
    assert timed(read("\n".join(map(json.dumps, lines)))) == [("Tea", 0, 1000), ("now", 1000, 2000)]


def test_parts_of_a_word_are_joined():
    words = word(" e", 0, 1, probability=0.9), word("-mail", 1, 2, probability=0.4)
    numbers = word(" 3", 2, 3), word(".9", 3, 4)
    transcript = load({"segments": [segment(" e-mail 3.9", 0, 4, *words, *numbers)]})
    assert timed(transcript) == [("e-mail", 0, 2000), ("3.9", 2000, 4000)]
    assert transcript.words[0].confidence == 0.4


def test_words_either_side_of_a_dash_keep_their_times():
    words = word(" well", 0, 1), word("—so", 5, 6)
    transcript = load({"segments": [segment(" well—so", 0, 6, *words)]})
    assert timed(transcript) == [("well—", 0, 1000), ("so", 5000, 6000)]
    assert transcript.text == "well—so"


def test_chinese_keeps_its_words_without_gaining_spaces():
    words = word("今天", 0, 1), word("下雨，", 1, 2), word("对", 3, 4)
    transcript = load({"segments": [segment("今天下雨，对", 0, 4, *words)]})
    assert timed(transcript) == [("今天", 0, 1000), ("下雨，", 1000, 2000), ("对", 3000, 4000)]
    assert transcript.text == "今天下雨，对"


def test_an_untimed_word_lies_between_its_neighbours():
    words = word("in", 1, 2), {"word": "1987"}, word("only", 3, 4)
    transcript = load({"segments": [segment("in 1987 only", 1, 4, *words, speaker="S1")]})
    assert timed(transcript)[1] == ("1987", 2000, 3000)
    assert [each.estimated for each in transcript.words] == [False, True, False]
    assert {each.speaker for each in transcript.words} == {"S1"}


def test_a_segment_whose_words_are_all_untimed_keeps_its_time():
    transcript = load({"segments": [segment("1987", 7, 8, {"word": "1987", "speaker": 0})]})
    assert timed(transcript) == [("1987", 7000, 8000)]
    assert transcript.speakers == ["Speaker 0"]


def test_a_word_may_have_another_speaker_than_its_segment():
    words = word("tea", 0, 1), word("yes", 1, 2, speaker="B")
    transcript = load({"segments": [segment("tea yes", 0, 2, *words, speaker="A")]})
    assert [(p.speaker, p.text) for p in transcript.paragraphs()] == [("A", "tea"), ("B", "yes")]


@pytest.mark.parametrize("with_segments", [False, True])
def test_the_api_lists_words_apart_and_without_marks(with_segments):
    root = {
        "language": "english",
        "text": "Well, e-mail me. Soon!",
        "words": [word(text, i, i + 0.5) for i, text in enumerate("Well e mail me Soon".split())],
    }
    if with_segments:
        root["segments"] = [segment(" Well, e-mail me.", 0, 4), segment(" Soon!", 4, 5)]
    transcript = load(root)
    assert timed(transcript) == [
        ("Well,", 0, 500),
        ("e-mail", 1000, 2500),
        ("me.", 3000, 3500),
        ("Soon!", 4000, 4500),
    ]
    assert transcript.words[-1].cue == (1 if with_segments else None)
    assert (transcript.language, transcript.warnings) == ("en", [])


def test_diarized_json():
    turns = [
        {"type": "transcript.text.segment", "text": text, "start": i, "end": i + 1, "speaker": who}
        for i, (who, text) in enumerate([("A", "yes"), ("B", "right"), ("A", "yes so")])
    ]
    paragraphs = load({"text": "A: yes", "segments": turns}).paragraphs()
    assert [(p.speaker, p.text, p.start) for p in paragraphs] == [
        ("A", "yes", 0),
        ("B", "right", 1000),
        ("A", "yes so", 2000),
    ]


@pytest.mark.parametrize("indent", [None, 2])
def test_text_alone(indent):
    text = json.dumps({"text": "Tea is up.", "usage": {"seconds": 2}}, indent=indent)
    assert timed(read(text)) == [(t, None, None) for t in ("Tea", "is", "up.")]


def test_chunks_of_words():
    parts = [(" Send", [0, 1]), (" e", [1, 2]), ("-mail", [2, 3]), (" now", [3, None])]
    chunks = [{"text": text, "timestamp": times} for text, times in parts]
    transcript = load({"text": " Send e-mail now", "chunks": chunks})
    assert timed(transcript) == [("Send", 0, 1000), ("e-mail", 1000, 3000), ("now", 3000, 3350)]
    assert transcript.cues == []


def test_chunks_of_segments_with_speakers_for_only_the_first():
    chunks = [{"text": " Tea now", "timestamp": [0, 2]}, {"text": " Yes", "timestamp": [2, 3]}]
    root = {"text": " Tea now Yes", "chunks": chunks, "speakers": [chunks[0] | {"speaker": "S"}]}
    assert [(each.text, each.speaker, each.cue) for each in load(root).words] == [
        ("Tea", "S", 0),
        ("now", "S", 0),
        ("Yes", None, 1),
    ]


@pytest.mark.parametrize(
    ("text", "result", "warning"),
    [
        ("tea", "tea now", "kept the words"),
        ("sea now", "sea now", "kept the text"),
        ("tea 4 now", "tea 4 now", None),
        (None, "tea now", None),
    ],
)
def test_text_and_words_that_disagree(text, result, warning):
    transcript = load({"segments": [segment(text, 0, 3, word("tea", 0, 1), word("now", 2, 3))]})
    assert transcript.text == result
    assert transcript.words[-1].start == 2000
    assert [each.rpartition("; ")[2] for each in transcript.warnings] == [warning] * bool(warning)


def test_a_damaged_time_is_reported_and_its_word_kept():
    words = word("tea", 0, 1), word("is", "soon", 2), word("up", 2, 3)
    transcript = load({"segments": [segment("tea is up", 0, 3, *words)]})
    assert timed(transcript)[1] == ("is", 1000, 2000)
    assert transcript.warnings == ["the time “soon” of “is” was not understood"]


def test_a_word_without_text_is_reported():
    transcript = load({"segments": [segment("tea", 0, 1, word("tea", 0, 1), {"start": 1})]})
    assert (transcript.text, transcript.warnings) == ("tea", ["an item at 00:01 has no text"])


def test_silence_is_an_empty_transcript():
    assert texts(load({"text": "", "segments": []})) == []


@pytest.mark.parametrize(
    "root", [{"segments": [[1, 2]]}, [{"name": "a", "value": "b"}], [{"a": 1}]]
)
def test_other_json_is_not_claimed(root):
    with pytest.raises(FormatError, match="no transcript layout"):
        load(root)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_tsv(newline):
    lines = ["start\tend\ttext", '0\t900\t"Tea', "", "900\tx\tis", "2000\t2500\tup"]
    transcript = read(newline.join(lines))
    assert texts(transcript) == ['"Tea', "900", "x", "is", "up"]
    assert [cue[:2] for cue in transcript.cues] == [(0, 900), (2000, 2500)]
    assert transcript.warnings == ["line 4: no start and end in milliseconds; kept as text"]


def test_tsv_whose_first_row_is_damaged():
    transcript = read("start\tend\ttext\nn/a\t900\ttea\n1000\t2000\tnow\n")
    assert timed(transcript)[-1] == ("now", 1000, 2000)
    assert transcript.warnings[0].startswith("line 2")
