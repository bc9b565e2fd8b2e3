"""Layouts that have no code of their own, read by their fields."""

import json
import re

import pytest

from support import read
from virgule.formats.contract import Input
from virgule.formats.reader import read_input
from virgule.formats.timestamps import write_stamp

SAID = [("Ana", 1.2, ["we", "left", "early"]), ("Ben", 40.0, ["who", "drove"])]
EXPECTED = [("Ana", 1200, "we left early"), ("Ben", 40_000, "who drove")]
TIMES = {
    "seconds": lambda a, b: {"start": a, "end": b},
    "milliseconds": lambda a, b: {"start": round(a * 1000), "end": round(b * 1000)},
    "ticks": lambda a, b: {"begin": round(a * 1e7), "end": round(b * 1e7)},
    "named unit": lambda a, b: {"BeginOffsetMillis": a * 1000, "EndOffsetMillis": b * 1000},
    "hundredths": lambda a, b: {"t0": round(a * 100), "t1": round(b * 100)},
    "text": lambda a, b: {"startTime": str(a), "endTime": str(b)},
    "duration": lambda a, b: {"offset": a, "duration": b - a},
    "start alone": lambda a, b: {"time": a},
    "from and to": lambda a, b: {"from": a, "to": b},
    "pair": lambda a, b: {"timestamp": [a, b]},
    "suffix": lambda a, b: {"start_offset": f"{a:.1f}s", "end_offset": f"{b:.1f}s"},
    "ISO 8601": lambda a, b: {"offset": f"PT{a:.1f}S", "duration": f"PT{b - a:.1f}S"},
    "nested": lambda a, b: {"start_timestamp": {"relative": a}, "end_timestamp": {"relative": b}},
    "object": lambda a, b: {"timing": {"start": a, "end": b}},
    "range": lambda a, b: {"timestamp": f"00:{a:04.1f}-00:{b:04.1f}"},
    "clock": lambda a, b: {
        "timestamp": write_stamp(round(a * 1000), ","),
        "end_timestamp": write_stamp(round(b * 1000), ","),
    },
}


def words(start, texts, times=TIMES["seconds"], key="word", **more):
    starts = [round(start + 0.4 * at, 1) for at in range(len(texts))]
    return [{key: t, **times(s, s + 0.3), **more} for t, s in zip(texts, starts, strict=True)]


def segments(times=TIMES["seconds"], text="text", speaker="speaker"):
    return [{text: " ".join(t), speaker: who, **times(at, at + 1.2)} for who, at, t in SAID]


def load(value):
    return read(json.dumps(value))


def rows(transcript):
    return [(p.speaker, p.start, p.text) for p in transcript.paragraphs()]


@pytest.mark.parametrize("times", TIMES.values(), ids=TIMES)
def test_every_spelling_of_time_in_every_shape(times):
    flat = [w for who, at, texts in SAID for w in words(at, texts, times, "text", speaker=who)]
    nested = [
        each | {"words": words(at, texts, times)}
        for each, (_, at, texts) in zip(segments(times), SAID, strict=True)
    ]
    for items, word_timed in ((segments(times), False), (flat, True), (nested, True)):
        for content in (
            json.dumps(items),
            json.dumps({"data": {"result": {"anything": items}}}),
            json.dumps(dict(enumerate(items))),
            "\n".join(map(json.dumps, items)),
        ):
            transcript = read(content, ".jsonl")
            assert (rows(transcript), transcript.warnings) == (EXPECTED, []), content
            assert not word_timed or transcript.words[1].start == 1600


@pytest.mark.parametrize("text", ["body", "Content", "transcript", "message", "pred_text", "words"])
@pytest.mark.parametrize("speaker", ["speakerName", "speaker_id", "spk", "ParticipantRole", "name"])
def test_names_of_fields(text, speaker):
    assert rows(load({"lines": segments(text=text, speaker=speaker)})) == EXPECTED


@pytest.mark.parametrize(
    "table",
    [
        {"speakers": [{"id": "Ana", "name": "Mara"}]},
        {"speaker_names": {"Ana": "Mara", "Ben": None}},
    ],
)
def test_speakers_ids_are_looked_up(table):
    assert load({"segments": segments(), **table}).speakers == ["Mara", "Ben"]


def test_tables_by_row_and_by_column():
    table = [[at, at + 1, who, " ".join(texts)] for who, at, texts in SAID]
    columns = dict(zip(("start", "end", "speaker", "text"), zip(*table, strict=True), strict=True))
    indexed = {name: dict(enumerate(column)) for name, column in columns.items()}
    assert [rows(load(each)) for each in (table, columns, indexed)] == [EXPECTED] * 3


def test_hundredths_of_a_second():
    transcript = load([{"start": 120, "stop": 420, "text": "we left early on that cold monday"}])
    assert (transcript.words[0].start, "hundredths" in transcript.warnings[0]) == (1200, True)


def test_a_speaker_may_be_an_object():
    items = [each | {"speaker": {"id": 7, "name": each["speaker"]}} for each in segments()]
    assert rows(load(items)) == EXPECTED


def test_ibm():
    heard = [words(at, texts) for _, at, texts in SAID]
    results = [
        {
            "transcript": " ".join(w["word"] for w in each),
            "timestamps": [list(w.values()) for w in each],
            "word_confidence": [[w["word"], 0.25] for w in each],
        }
        for each in heard
    ]
    labels = [
        {"from": w["start"], "to": w["end"], "speaker": number, "final": False}
        for number, each in enumerate(heard)
        for w in each
    ]
    results = [{"final": True, "alternatives": [each]} for each in results]
    transcript = load({"results": results, "speaker_labels": labels})
    assert rows(transcript) == [(f"Speaker {n}", *each[1:]) for n, each in enumerate(EXPECTED)]
    assert ({word.confidence for word in transcript.words}, transcript.warnings) == ({0.25}, [])


def test_elevenlabs_spaces_are_items():
    items = words(1, ["Tea,", " ", "(laughs)", " ", "now"], key="text", logprob=0.0, speaker_id="s")
    transcript = load({"language_code": "eng", "text": "Tea, (laughs) now", "words": items})
    assert [(w.text, w.start, w.confidence) for w in transcript.words] == [
        ("Tea,", 1000, 1),
        ("(laughs)", 1800, 1),
        ("now", 2600, 1),
    ]
    assert transcript.language == "en"


@pytest.mark.parametrize("text", [{}, {"text": "the harbour, now"}])
def test_tokens_are_joined_into_words(text):
    tokens = [" the", " har", "bour", ",", " now"]
    listed = {"tokens": words(0, tokens, key="text")}
    in_columns = {"tokens": tokens, "timestamps": [0, 0.4, 0.8, 1.2, 1.6]}
    for root in ({"sentences": [text | listed]}, text | in_columns):
        found = [(word.text, word.start) for word in load(root).words]
        assert found == [("the", 0), ("harbour,", 400), ("now", 1600)]


def test_a_confidence_of_zero_throughout_is_none():
    transcript = load({"phrases": [{"confidence": 0, "words": words(1, "ab", confidence=0)}]})
    assert [word.confidence for word in transcript.words] == [None, None]


def test_analyses_and_translations_are_not_the_transcript():
    other = [{"text": "ganz andere und viel längere Worte " * 3, "start": 0, "end": 50}]
    transcript = load({"translation": {"x": other}, "chapters": other, "utterances": segments()})
    assert (rows(transcript), transcript.warnings) == (EXPECTED, [])


def test_a_stream_keeps_its_final_results():
    def result(final, *texts):
        best = {"transcript": " ".join(texts), "words": words(1, texts)}
        return json.dumps({"is_final": final, "channel": {"alternatives": [best]}})

    assert read("\n".join([result(False, "tee"), result(True, "tea", "now")])).text == "tea now"


def test_dates_are_counted_from_the_first():
    items = [{"text": "tea now", "time": f"2024-06-12T10:00:{s}Z"} for s in ("05", "09")]
    transcript = load(items)
    assert [word.start for word in transcript.words[::2]] == [0, 4000]
    assert "dates" in transcript.warnings[0]


def test_the_date_of_the_file_is_no_time():
    transcript = load({"timestamp": "2024-06-12T10:00:00Z", "duration": "PT9S", "x": segments()})
    assert (rows(transcript), transcript.warnings) == (EXPECTED, [])


def test_labels_in_the_whole_text_are_not_speech():
    heard = [w for who, at, texts in SAID for w in words(at, texts, speaker=who)]
    assert rows(load({"text": "Ana: we left early Ben: who drove", "words": heard})) == EXPECTED


def test_a_manifest_gives_a_paragraph_for_each_recording():
    lines = [{"audio_filepath": f"{t}.wav", "text": "", "pred_text": t} for t in ("tea", "no")]
    assert read("\n".join(map(json.dumps, lines))).text == "tea\n\nno"


@pytest.mark.parametrize(
    ("root", "warning"),
    [
        ([{"text": "a b", "debut": s} for s in (1.5, 3.5)], "no times.*debut"),
        ([{"text": "a b", "start": 1, "wer": who} for who in "ABA"], "no speakers.*wer"),
        ({"text": "a b", "mots": [{"m": "a", "x": 1}, {"m": "b", "x": 2}]}, "no times.*mots"),
        ({"left": segments()[:1], "right": segments()[1:]}, "right.*left out"),
        ({"text": "we left early " * 9, "segments": segments()}, "says more"),
    ],
)
def test_nothing_is_left_out_in_silence(root, warning):
    (only,) = load(root).warnings
    assert re.search(warning, only)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ({"text": "tea", "start": 1, "end": 2, "duration": 1}, "jsonl"),
        ({"text": "tea now", "start": 1, "end": 2}, "json"),
        ({"text": "今天我们去海边玩", "start": 1, "end": 2}, "json"),
        ({"text": "tea", "start": 1000, "end": 1300}, "json"),
        ({"text": "tea", "start": 1, "speaker_id": "A"}, "json"),
    ],
)
def test_only_a_word_a_line_in_our_fields_is_saved_in_place(line, name):
    assert read_input(Input(f"{json.dumps(line)}\n".encode() * 2, ".jsonl")).format.name == name
