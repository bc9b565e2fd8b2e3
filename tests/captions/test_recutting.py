import json
import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from support import SHARED, interview, needs_shared, read, texts, timed, write
from virgule.captions.checks import problems
from virgule.captions.presets import Preset, load_preset, preset_files, store_preset
from virgule.captions.recut import recut
from virgule.captions.track import Track
from virgule.cli.main import app
from virgule.errors import VirguleError
from virgule.formats.subtitles.cues.rules import CueRules, width
from virgule.transcript.history import History
from virgule.transcript.identification import language_of

NARROW = CueRules(line_length=22, lines=1)


def entries(transcript):
    track = Track(transcript)
    return [track.entry(row) for row in range(len(track))]


def cut(content, rules=NARROW, labels=False):
    transcript = read(content)
    History(transcript).apply(recut(transcript, rules, labels))
    return transcript


def lines(transcript):
    return [line for entry in entries(transcript) for line in entry.lines]


def convert(*arguments):
    return CliRunner().invoke(app, ["convert", *map(str, arguments)])


@pytest.mark.parametrize("name", ["netflix", "bbc", "dcmp"])
def test_an_interview_is_cut_within_the_limits_and_mostly_at_marks(name):
    rules, said = load_preset(name).rules(), " ".join(interview())
    saved = read(write(cut(timed(said), rules), "srt"))
    track = Track(saved)
    assert texts(saved) == said.split()
    assert {p.kind for row in range(len(track)) for p in problems(track, row, rules)} <= {"speed"}
    ends = [entry.lines[-1][-1] for entry in entries(saved)]
    assert sum(end in ",.?!" for end in ends) > 0.75 * len(ends)


@pytest.mark.parametrize(
    ("said", "together"),
    [
        ("we went over to the harbour and saw a boat in the bay", ["the harbour", "a boat"]),
        ("and then we met Mary Ann Evans at the old mill", ["Mary Ann Evans"]),
        ("so we went to see Dr. Okafor at the Bank of England", ["Dr. Okafor", "Bank of England"]),
        ("it was a book by J. R. Hartley that he wanted", ["J. R. Hartley"]),
        ("he quit as a G. I. S. man in the end", ["G. I. S."]),
        ("wir sind dann mit dem Zug in die Stadt und an den See gefahren", ["dem Zug", "den See"]),
        ("fuimos con ellos a la playa y luego por el camino a una casa", ["la playa", "el camino"]),
        ("nous sommes dans la maison avec les enfants et une amie", ["la maison", "les enfants"]),
        ("potem poszliśmy do domu i w końcu usiedli z nami przy stole", ["i w końcu", "z nami"]),
    ],
)
def test_no_break_follows_an_article_or_parts_a_name(said, together):
    for length in range(19, 31):
        for count in (1, 2):
            found = lines(cut(timed(said), CueRules(length, count)))
            assert all(any(phrase in line for line in found) for phrase in together), found


def test_the_breaks_are_the_best_overall_and_not_the_first_that_fit():
    said = "We waited. Nobody came to the door, so we left."
    assert lines(cut(timed(said), CueRules(30, 1))) == [
        "We waited.",
        "Nobody came to the door,",
        "so we left.",
    ]


def test_a_captioners_sign_for_a_new_speaker_begins_a_caption():
    said = "- Are you coming? - Not tonight, no. >> Well I am - and that is that."
    assert lines(cut(timed(said), CueRules())) == [
        "- Are you coming?",
        "- Not tonight, no.",
        ">> Well I am - and that is that.",
    ]


def test_a_pause_after_an_article_is_no_place_to_cut():
    assert lines(cut(timed("I chose the") + timed("green one.", start=4000)))[-1].endswith(
        "the green one."
    )


def test_chinese_is_cut_by_width_and_between_words():
    said = "我们今天下午在北京大学图书馆门口见到了从上海来的王小明先生和他的学生，大家都非常高兴。"
    content = f"1\n00:00:00,000 --> 00:00:11,000\n{said[:9]}\n{said[9:]}\n"
    assert language_of(read(content)) == "zh"
    assert load_preset("netflix", "zh").line_length == width("字" * 16)
    for length in range(14, 34, 2):
        found = lines(read(write(cut(content, CueRules(length)), "srt")))
        assert "".join(found) == said
        assert max(map(len, found)) <= length // 2
        for word in ("我们", "北京大学", "图书馆", "王小明", "学生，"):
            assert any(word in line for line in found), found


word = st.sampled_from(["the", "Ada", "sail,", "on.", "x" * 50, "茶", ">>", "-", "[wind]", "of"])
spoken = st.tuples(word, st.integers(-3000, 9000), st.integers(0, 9000), st.sampled_from("AAAB"))


@settings(max_examples=50)
@given(st.lists(spoken, min_size=1, max_size=30), st.integers(1, 3), st.booleans())
def test_no_word_is_lost_and_no_cues_overlap_whatever_the_times(said, count, labels):
    rows, at = [], 0
    for text, step, lasts, who in said:
        at = max(at + step, 0)
        rows.append({"text": text, "start": at / 1000, "end": (at + lasts) / 1000, "speaker": who})
    transcript, rules = read("\n".join(map(json.dumps, rows))), Preset(lines=count).rules()
    before, history = list(transcript.words), History(transcript)
    history.apply(recut(transcript, rules, labels))
    found = entries(transcript)
    kept = [(w.id, w.text.lstrip("-"), *w[2:7]) for w in transcript.words if w.text.strip("-")]
    assert kept == [w[:7] for w in before if w.text != "-"]
    assert all(0 <= e.start < e.end <= e.start + rules.longest_ms for e in found)
    assert all(one.end + rules.gap_ms <= other.start for one, other in pairwise(found))
    assert all(len(entry.lines) <= count for entry in found)
    assert all(width(line) <= 42 or len(line.split()) <= 1 + labels for line in lines(transcript))
    assert [e[:2] for e in entries(read(write(transcript, "vtt")))] == [e[:2] for e in found]
    history.undo()
    assert (transcript.words, transcript.is_captioned) == (before, False)


def test_one_wild_time_moves_no_other_caption():
    said = [timed(f"Number {n} is here.", "AB"[n % 2], 5000 * n * (n != 20)) for n in range(40)]
    starts = [entry.start for entry in entries(cut("".join(said)))]
    assert [start for n, start in enumerate(starts) if start != 5000 * n] == [starts[20]]


@pytest.mark.parametrize("name", ["srt", "vtt", "ass", "ttml", "sbv"])
def test_convert_names_speakers_only_on_request(tmp_path, name):
    path = tmp_path / "talk.jsonl"
    long = "This sentence is forty-one letters long.."
    path.write_text(timed(long, "Mara") + timed("Is it really?", "Theo", 4000))
    plain = convert(path, "--recut", "netflix", "--to", name).stdout
    assert "Mara" not in plain
    assert lines(read(plain)) == [long, "Is it really?"]
    named = read(convert(path, "--recut", "netflix", "--to", name, "--speakers").stdout)
    assert named.speakers == ["Mara", "Theo"]
    assert lines(named)[0].startswith("Mara: This")
    assert max(map(len, lines(named))) <= 42


def test_convert_takes_the_users_own_preset_and_explains_a_bad_one(tmp_path):
    path, own = tmp_path / "talk.jsonl", tmp_path / "own.toml"
    path.write_text(timed(" ".join(interview()[:3])))
    store_preset("Tiny", Preset(line_length=20, lines=1))
    result = read(convert(path, "--recut", "tiny", "--to", "srt").stdout)
    assert max(map(len, lines(result))) <= 20
    with pytest.raises(VirguleError, match="choose from bbc, dcmp, netflix, tiny"):
        load_preset("hbo")
    for content, cause in [
        ("lines = 0", "from 1 to 4"),
        ("line = 2", "line is not"),
        ("=", "line 1"),
    ]:
        own.write_text(content)
        with pytest.raises(VirguleError, match=f"own.toml.*{cause}"):
            load_preset(str(own))
    with pytest.raises(VirguleError, match="built in"):
        store_preset("BBC", Preset())
    with pytest.raises(VirguleError, match="no times"):
        cut("no times here")


def test_storing_a_preset_again_keeps_its_limits_for_other_languages():
    store_preset("house", Preset(lines=1))
    with preset_files()["house"].open("a") as file:
        file.write("[zh]\nline_length = 28\n")
    store_preset("house", Preset(line_length=39), "en")
    assert load_preset("house", "zh") == Preset(line_length=28)
    store_preset("house", Preset(line_length=30), "zh")
    assert [load_preset("house", code).line_length for code in ("en", "zh")] == [39, 30]


@needs_shared
@pytest.mark.parametrize(
    "name", ["vtt/youtube-rolling-punctuated.vtt", "srt/podcast-plain.srt", "aws/speakers.json"]
)
def test_real_files(name):
    content = (SHARED / "samples" / name).read_bytes()
    saved = read(write(cut(content, Preset().rules()), "srt"))
    assert texts(saved) == texts(read(content))
    assert all(one.end < other.start for one, other in pairwise(saved.cues))
    assert [line for line in lines(saved) if re.search(r"\b(a|an|the)$", line)] == []
