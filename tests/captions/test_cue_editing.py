import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import read, replace_text, texts, timed, write
from virgule.captions import cue_times
from virgule.captions.checks import problems
from virgule.captions.edits import CueEditor
from virgule.captions.presets import Preset
from virgule.captions.recut import recut
from virgule.captions.timecode import read_time
from virgule.captions.track import Track
from virgule.errors import VirguleError
from virgule.formats.frame_rates import RATES, FrameRate
from virgule.project.document import Document
from virgule.project.journal import journal_path
from virgule.transcript.history import History
from virgule.transcript.speakers import rename_speaker
from virgule.transcript.word import Cue

RULES = Preset().rules(RATES["25"])
FILES = {
    "srt": "1\n00:00:01,000 --> 00:00:03,000 X1:4\n{\\an8}Ana: we <i>sail\nat</i> dawn\n\n"
    "2\n00:00:04,000 --> 00:00:06,000\n<font color=red>so we do</font>\nBo: but why\n\n"
    "3\n00:00:07,000 --> 00:00:09,000\nAna: the tide turns\n",
    "vtt": "WEBVTT\n\nSTYLE\n::cue { color: red }\n\nc1\n00:01.000 --> 00:03.000 line:0\n"
    "<v Ana>we <i>sail\nat</i> dawn</v>\n\nNOTE keep\n\n00:04.000 --> 00:06.000\n"
    "<v Ana><c.red>so we do</c>\n<v Bo>but why\n\n"
    "c3\n00:07.000 --> 00:09.000 align:end\n<v Ana>the<00:07.500><c> tide turns</c>\n",
    "sbv": "0:00:01.000,0:00:03.000\nAna: we sail\nat dawn\n\n"
    "0:00:04.000,0:00:06.000\nso we do\nBo: but why\n\n"
    "0:00:07.000,0:00:09.000\nAna: the tide turns\n",
    "ass": "[Script Info]\n; keep\n[Events]\n"
    "Dialogue: 0,0:00:01.00,0:00:03.00,Top,Ana,0,0,0,,{\\an8}we {\\i1}sail\\Nat{\\i0} dawn\n"
    "Comment: 0,0:00:03.00,0:00:04.00,A,,0,0,0,,keep\n"
    "Dialogue: 1,0:00:04.00,0:00:06.00,A,Bo,0,0,0,,{\\c&HFF&}so we do\\Nbut why\n"
    "Dialogue: 0,0:00:07.00,0:00:09.00,A,Ana,0,0,0,,the tide{note} turns\n",
    "ttml": '<tt xmlns="http://www.w3.org/ns/ttml" xmlns:m="http://www.w3.org/ns/ttml#metadata">\n'
    '<head><m:agent xml:id="a"><m:name>Ana</m:name></m:agent></head><body><!-- keep -->\n'
    ' <p xml:id="c1" begin="1s" dur="2s" region="top" m:agent="a">we sail<br/>at dawn</p>\n'
    ' <p begin="4s" end="6s" m:agent="a">so we do<br/><span m:agent="Bo">but why</span></p>\n'
    ' <p begin="7s" end="9s" m:agent="a">the tide turns</p>\n</body></tt>\n',
}
each_format = pytest.mark.parametrize("name", FILES)


class Work:
    def __init__(self, transcript, history=None):
        self.transcript, self.track = transcript, Track(transcript)
        self.history, self.cues = history or History(transcript), CueEditor(self.track, RULES, "en")

    def do(self, name, *arguments):
        self.history.apply(getattr(self.cues, name)(*arguments))
        return self

    @property
    def entries(self):
        return [tuple(self.track.entry(row)) for row in range(len(self.track))]


def test_a_split_srt_keeps_its_other_cues_and_is_numbered_anew():
    work = Work(read(FILES["srt"].replace("\n", "\r\n"))).do("split", 2)
    assert write(work.transcript, "srt").replace("\r\n", "\n") == (
        "1\n00:00:01,000 --> 00:00:01,920 X1:4\n{\\an8}Ana: we <i>sail</i>\n\n"
        "2\n00:00:02,000 --> 00:00:03,000 X1:4\n{\\an8}<i>at</i> dawn\n\n"
        "3\n00:00:04,000 --> 00:00:06,000\n<font color=red>so we do</font>\nBo: but why\n\n"
        "4\n00:00:07,000 --> 00:00:09,000\nAna: the tide turns\n"
    )
    assert "\n" not in write(work.transcript, "srt").replace("\r\n", "")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("srt", "07,000 --> 00:00:09,000", "07,500 --> 00:00:09,500"),
        ("sbv", "07.000,0:00:09.000", "07.500,0:00:09.500"),
        ("ass", "07.00,0:00:09.00", "07.50,0:00:09.50"),
        ("ttml", '"7s" end="9s"', '"00:00:07.500" end="00:00:09.500"'),
        (
            "vtt",
            "00:07.000 --> 00:09.000 align:end\n<v Ana>the<00:07.500>",
            "00:00:07.500 --> 00:00:09.500 align:end\n<v Ana>the<00:00:08.000>",
        ),
    ],
)
def test_a_shift_changes_the_times_alone(name, old, new):
    work = Work(read(FILES[name])).do("shift", range(2, 3), 500)
    assert write(work.transcript, name) == FILES[name].replace(old, new)
    assert work.transcript.words[-3].start == 7500


@pytest.mark.parametrize(
    ("name", "setting"), [("vtt", "line:0"), ("ass", "Top,Ana,0,0,0,,{\\an8}"), ("ttml", '"top"')]
)
def test_both_halves_of_a_split_keep_the_cues_settings(name, setting):
    saved = write(Work(read(FILES[name])).do("split", 1).transcript, name)
    assert (saved.count(setting), saved.count("c1")) == (2, name != "ass")
    assert saved.endswith(FILES[name][FILES[name].index("dawn") + 8 :])


def test_a_merged_cue_leaves_the_file():
    saved = write(Work(read(FILES["srt"])).do("merge", 1).transcript, "srt")
    assert saved.rstrip().endswith(
        '\n\n2\n00:00:04,000 --> 00:00:09,000\n<font color="#ff0000">so we do</font>\n'
        "Bo: but why\nAna: the tide turns"
    )


@each_format
def test_a_renamed_speaker_is_renamed_in_old_and_new_cues(name):
    work = Work(read(FILES[name])).do("split", 2)
    work.history.apply(rename_speaker(work.transcript, "Ana", "Mara"))
    saved = write(work.transcript, name)
    assert ("Ana" in saved, read(saved).speakers) == (False, ["Mara", "Bo"])


def test_rolling_captions_are_saved_as_plain_ones_once_their_cues_change():
    content = (
        "WEBVTT\n\n00:00.000 --> 00:00.990\n \na<00:00.500><c> b</c>\n\n"
        "00:00.990 --> 00:01.000\na b\n \n\n00:01.000 --> 00:01.990\na b\nc<00:01.500><c> d</c>\n"
    )
    saved = write(Work(read(content)).do("merge", 0).transcript, "vtt")
    assert saved == "WEBVTT\n\n00:00:00.000 --> 00:00:01.990\na b c d\n\n"


@each_format
def test_a_chinese_line_break_that_is_left_where_it_was_is_saved(name):
    content = write(read("00:00:01,000 --> 00:00:05,000\n明天一早出发，\n谁也不要告诉。\n"), name)
    work = Work(read(content)).do("toggle_line_break", 6).do("toggle_line_break", 6)
    assert Work(read(write(work.transcript, name))).entries == work.entries
    assert work.entries[0][2] == ["明天一早出发，", "谁也不要告诉。"]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("srt", "1\n0", "0\n00:00:00,000 --> 00:00:00,500\nAna:\n\n1\n0"),
        ("vtt", "::cue {", "::cue(v[voice=Ana]) {"),
        ("ass", "A,,0,0,0,,keep", "A,Ana,0,0,0,,keep"),
    ],
)
def test_withheld_speakers_are_named_nowhere_among_edited_cues(name, old, new):
    work = Work(read(FILES[name].replace(old, new, 1))).do("split", 2)
    saved = write(work.transcript, name, speakers=False)
    assert ("Ana" in saved, texts(read(saved))) == (False, texts(work.transcript))


def test_withholding_speakers_keeps_a_file_that_names_them_only_in_speech():
    work = Work(read(FILES["vtt"].replace("but why", "but Ana"))).do("split", 2)
    saved = write(work.transcript, "vtt", speakers=False)
    assert (saved.count("Ana"), saved.count("line:0")) == (1, 2)


def test_times_that_ttml_inherits_still_come_out_right():
    content = '<tt><body><div begin="10s"><p begin="1s" end="2s">a b</p></div></body></tt>'
    work = Work(read(content)).do("shift", range(1), 500)
    assert read(write(work.transcript, "ttml")).cues[0][:2] == (11_500, 12_500)


def test_each_limit_is_checked():
    cues = [
        ("00,000", "03,000", "x" * 42 + "\nfine"),
        ("03,080", "06,000", "x" * 43),
        ("06,040", "09,000", "a\nb\nc"),
        ("10,000", "10,800", "brief"),
        ("11,000", "18,100", "long"),
        ("19,000", "20,000", "茶" * 11),
        ("19,900", "21,000", "e\u0301" * 20),
    ]
    track = Track(read("".join(f"00:00:{a} --> 00:00:{b}\n{text}\n\n" for a, b, text in cues)))
    assert [[p.kind for p in problems(track, row, RULES)] for row in range(len(track))] == [
        [],
        ["length", "gap"],
        ["lines"],
        ["duration"],
        ["duration"],
        ["speed", "gap"],
        [],
    ]


def test_a_neighbour_gives_way_and_impossible_times_are_refused():
    work = Work(read(FILES["sbv"])).do("retime", 1, 2500, 7500)
    assert [entry[:2] for entry in work.entries] == [(1000, 2420), (2500, 7500), (7580, 9000)]
    for name, *arguments in [("retime", 0, 5000), ("shift", range(3), -1001), ("split", 0)]:
        with pytest.raises(VirguleError):
            work.do(name, *arguments)


def test_captions_stay_sane_when_their_words_get_new_times():
    work = Work(transcript := read(FILES["sbv"]))
    aligned = [
        word._replace(start=word.start + 2500, end=word.end + 2500, estimated=False)
        for word in transcript.words
    ]
    transcript.splice(0, len(aligned), aligned)
    assert write(transcript, "sbv") == FILES["sbv"]
    assert [entry[:2] for entry in work.do("split", 2).entries[:2]] == [(1000, 1920), (2000, 3000)]
    assert [entry[0] for entry in work.do("fit", range(4)).entries] == [3500, 4500, 6500, 9500]


@pytest.mark.parametrize("content", [FILES["srt"], timed("We sail at dawn. So we do, but why?")])
def test_work_on_cues_survives_a_crash_and_a_project(tmp_path, content):
    (path := tmp_path / "film").write_text(content)
    document = Document.open(path)
    work = Work(document.transcript, document.history)
    work.history.apply(recut(work.transcript, RULES))
    work.do("split", 2).do("shift", range(2), 70).do("merge", 0).history.undo()
    document.autosave.close()
    recovered = Document.open(path)
    assert Work(recovered.transcript).entries == work.entries
    assert write(read(write(recovered.transcript, "virgule")), "srt") == write(
        work.transcript, "srt"
    )
    recovered.close()


def test_save_does_not_drop_captions_into_a_file_that_cannot_hold_them(tmp_path):
    (path := tmp_path / "talk.jsonl").write_text(timed("We sail at dawn."))
    document = Document.open(path)
    document.history.apply(recut(document.transcript, RULES))
    assert not document.saves_in_place
    document.history.undo()
    assert document.saves_in_place
    document.close()


def test_an_autosave_from_before_cue_edits_still_opens(tmp_path):
    (path := tmp_path / "film.srt").write_text(FILES["srt"])
    document = Document.open(path)
    replace_text(document.transcript, "dawn", "dusk", document.history)
    document.autosave.close()
    with closing(sqlite3.connect(journal_path(path))) as database:
        database.execute("DROP TABLE cueings")
    recovered = Document.open(path)
    assert "dusk" in texts(recovered.transcript)
    recovered.close()


@pytest.mark.parametrize(
    ("rate", "frame", "timecode"),
    [
        ("25", 90_012, "01:00:00:12"),
        ("23.976", 86_400, "01:00:00:00"),
        ("29.97", 1800, "00:01:00:00"),
        ("29.97 drop-frame", 1799, "00:00:59;29"),
        ("29.97 drop-frame", 1800, "00:01:00;02"),
        ("29.97 drop-frame", 17_982, "00:10:00;00"),
        ("29.97 drop-frame", 107_892, "01:00:00;00"),
        ("59.94 drop-frame", 3600, "00:01:00;04"),
    ],
)
def test_timecode(rate, frame, timecode):
    moment = RATES[rate].time_of(frame)
    assert (RATES[rate].timecode(moment), read_time(timecode, RATES[rate])) == (timecode, moment)


@given(st.sampled_from(list(RATES.values())), st.integers(0, 2_000_000))
def test_every_frame_reads_back(rate, frame):
    assert rate.frame_at(read_time(rate.timecode(rate.time_of(frame)), rate)) == frame


def test_times_as_people_type_them():
    typed = ["1500", "+1500ms", "1.5", "1,5 s", "0:01.5", "00:00:01,500", "36f", "00:00:01:12"]
    assert {read_time(text, RATES["24"]) for text in typed} == {1500}
    assert read_time("- 2s", RATES["24"]) == -2000
    for text in ("", "soon", "00:01:00;00", "00:00:00:30"):
        with pytest.raises(VirguleError):
            read_time(text, RATES["29.97 drop-frame"])
    assert FrameRate.of_video(RATES["29.97"].per_second).drops


def test_timing_by_ear_keeps_the_order_of_a_file_that_runs_early():
    work = Work(read(FILES["srt"]))
    said = [lines for _, _, lines in work.entries]
    work.do("start_in_turn", 0, 4400)
    assert [each[:2] for each in work.entries] == [(4400, 6400), (6480, 8480), (8560, 10560)]
    assert [lines for _, _, lines in work.entries] == said
    work.do("start_in_turn", 1, 6800)
    assert [each[:2] for each in work.entries] == [(4400, 6400), (6800, 8480), (8560, 10560)]


def test_a_caption_that_borrows_from_a_silence_is_not_left_a_frame_short():
    spoken = [Cue(44_140, 45_300), Cue(45_440, 48_640), Cue(49_560, 51_560)]
    first, *_ = cue_times.timed(spoken, [29, 64, 30], Preset().rules(RATES["25"], on_frames=True))
    assert 1000 * 29 / (first.end - first.start) <= RULES.reading_speed
