"""Time stamps as Premiere, Teams, f4 and MAXQDA write them."""

import pytest

from support import read, replace_text, texts, timed, write
from virgule.formats.clocks import ALL_ZERO, Clock
from virgule.formats.contract import FormatError


def rows(transcript):
    return [(p.speaker, p.start, p.end, p.text) for p in transcript.paragraphs()]


@pytest.mark.parametrize(
    ("stamps", "times", "remark"),
    [
        (["00;00;01;05", "00;59;59;29"], [1168, 3_599_963], None),
        (["00:00:01;45"], [1752], None),
        (["00:00:01:20"], [1800], "taken to be 25"),
        (["00:00:01:15", "00:00:02:27"], [1500, 2900], "taken to be 30"),
        (["10:00:01:05", "10:01:00:00"], [1200, 60_000], "counted from the timecode 10:00:00:00"),
        (["0:0:1.70", "0:0:12.340"], [1070, 12_340], None),
        (["0:00:01.70", "0:00:12.340"], [1700, 12_340], None),
        (["0.86", "7.380s"], [860, 7380], None),
    ],
)
def test_a_stamp_is_read_in_the_light_of_the_others(stamps, times, remark):
    clock = Clock(stamps)
    assert list(map(clock.read, stamps)) == times
    assert remark in clock.warnings[-1] if remark else not clock.warnings


@pytest.mark.parametrize(
    "content",
    [
        "00;00;01;15 - 00;00;04;00\nAna\nwe left\n",
        'Speaker Name,Start Time,End Time,Text\n"Ana","00;00;01;15","00;00;04;00","we left"',
    ],
)
def test_premiere(content):
    assert rows(read(content)) == [("Ana", 1502, 4004, "we left")]


@pytest.mark.parametrize("stamp", ["#00:00:{:02}-2#", "[0:00:{:02}.2]", "(00:00:{:02}.20)"])
def test_a_stamp_that_closes_a_paragraph_is_its_end_and_the_next_ones_start(stamp):
    first, second = stamp.format(4), stamp.format(11)
    text = f"I: how did\nit start {first}\n\nB: by chance {second}\n"
    transcript = read(text)
    assert rows(transcript) == [("I", 0, 4200, "how did it start"), ("B", 4200, 11200, "by chance")]
    assert not transcript.warnings
    for old, new in (("start", "start then?"), (" chance", "")):
        assert write(replace_text(read(text), old, new), "txt") == text.replace(old, new)


def test_f4s_own_rich_text():
    text = (
        r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Arial;}}\f0 {\b I:} Wie geht\'b4s? "
        r"#00:00:04-2#\par\par B: Sch\'f6n \u-10179?\u-8704? #00:00:06-0#\par}"
    )
    assert rows(read(text)) == [("I", 0, 4200, "Wie geht´s?"), ("B", 4200, 6000, "Schön 😀")]


def test_an_older_teams_document_as_text():
    text = "0:0:1.70 --> 0:0:4.200\nAna Ruiz\nwe met\n0:0:40.0 --> 0:0:43.5\nOde, Ben\nyes\n"
    assert rows(read(text)) == [
        ("Ana Ruiz", 1070, 4200, "we met"),
        ("Ode, Ben", 40000, 43005, "yes"),
    ]


def test_f4_is_written():
    transcript = read(timed("how so", "I", 1000) + timed("by chance", "B", 4250))
    assert write(transcript, "f4") == "I: how so #00:00:04-2#\n\nB: by chance #00:00:04-9#\n"
    with pytest.raises(FormatError, match="need times"):
        write(read("how so"), "f4")


@pytest.mark.parametrize(
    "event", ["Ana Ruiz {}ed transcription", "Ana Ruiz hat die Transkription ge{}et"]
)
def test_teams_header_and_notes_are_not_speech(event):
    text = (
        f"Sync\nJune 12, 2024, 9:00AM\n32m 10s\n\n{event.format('start')}\n\n"
        "Ana Ruiz   0:03\nwe left\n\n(Room 4) the big one   0:09\nwhy\n\n"
        "Ana Ruiz   1:02:03\nrain\n\n"
        f"{event.format('stopp')}\n"
    )
    transcript = read(text)
    assert [(who, start, said) for who, start, _, said in rows(transcript)] == [
        ("Ana Ruiz", 3000, "we left"),
        ("(Room 4) the big one", 9000, "why"),
        ("Ana Ruiz", 3_723_000, "rain"),
    ]
    assert [warning[:19] for warning in transcript.warnings] == ["line 1: the heading"]
    saved = write(replace_text(transcript, "we left\n", ""), "txt")
    assert saved == text.replace("Ana Ruiz   0:03\nwe left\n\n", "")


@pytest.mark.parametrize("text", ["3.5 - 4.5 percent is usual\n", "it went 0.5 -> 0.7 in May\n"])
def test_a_range_of_numbers_is_speech(text):
    assert texts(read(text)) == text.split()


@pytest.mark.parametrize(
    "content",
    [
        "[00:00] we left\n\n[00:00] then\n",
        "start,end,text\n0,0,we left\n0,0,then\n",
        '[{"text": "we left", "start": 0, "end": 0}, {"text": "then", "start": 0, "end": 0}]',
        "1\n00:00:00,000 --> 00:00:00,000\nwe left\n\n2\n00:00:00,000 --> 00:00:00,000\nthen\n",
    ],
)
def test_times_that_are_all_zero_are_reported(content):
    assert sum(ALL_ZERO in warning for warning in read(content).warnings) == 1


@pytest.mark.parametrize("point", ".,")
def test_audacitys_labels_are_seconds_between_tabs(point):
    text = "2_500000\t4_500000\tthe ferry left\n70_000000\t72_250000\t1.5 hours late\n"
    text = text.replace("_", point)
    words = (transcript := read(text, ".txt")).words
    assert [word.text for word in words] == ["the", "ferry", "left", "1.5", "hours", "late"]
    assert (words[0].start, words[3].start, words[-1].end) == (2500, 70_000, 72_250)
    assert write(transcript, "txt") == text


def test_a_segment_that_lacks_its_start_keeps_its_end():
    first = '{"start": null, "end": 4.5, "text": "we left"}'
    words = read(f'[{first}, {{"start": 70, "end": 72, "text": "so late"}}]', ".json").words
    assert (words[0].start, words[1].end, words[2].start) == (3800, 4500, 70_000)
