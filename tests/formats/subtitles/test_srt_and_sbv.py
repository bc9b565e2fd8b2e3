import pytest

from support import read, texts, write
from virgule.formats.contract import Input
from virgule.formats.reader import read_input
from virgule.transcript.word import Cue, Style

T1 = "00:00:01,000 --> 00:00:02,000"
T2 = "00:00:03,000 --> 00:00:04,500"
CLEAN = f"1\n{T1}\nthe café by the pier\nopens at noon\n\n2\n{T2}\nwe’ll be there\n"


def cue_texts(transcript):
    return [
        " ".join(word.text for word in transcript.words if word.cue == number)
        for number in range(len(transcript.cues))
    ]


def test_cues_give_their_words_estimated_times():
    transcript = read(CLEAN)
    assert transcript.cues == [Cue(1000, 2000), Cue(3000, 4500)]
    assert transcript.text == "the café by the pier opens at noon we’ll be there"
    assert (transcript.words[0].start, transcript.words[-1].end) == (1000, 4500)
    assert all(word.estimated for word in transcript.words)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("1\n0", "0").replace("2\n0", "0"),
        CLEAN.replace("\n\n", "\n"),
        CLEAN.replace("\n\n", "\n\n\n\n"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace("\n", " \t\n"),
        CLEAN.replace("\n\n2", "\n\n\ufeff1"),
        "\n\n" + CLEAN.rstrip(),
        CLEAN.replace(",", "."),
        CLEAN.replace(" --> ", "->"),
        CLEAN.replace(" --> ", " –> "),
        CLEAN.replace("00:00:0", "0:0:"),
        CLEAN.replace("00:00:0", "00: 00: 0"),
        CLEAN.replace(",000", "").replace(",500", ",5"),
        CLEAN.replace(T1, T1 + "  X1:10 X2:90 Y1:5 Y2:20"),
        CLEAN.replace(T2 + "\n", T2 + " "),
        CLEAN.replace("1\n0", "1 0").replace("2\n0", "2 0"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
    ],
)
def test_untidy_files_read_like_a_clean_one(content):
    transcript, clean = read(content), read(CLEAN)
    assert (cue_texts(transcript), transcript.cues) == (cue_texts(clean), clean.cues)
    assert not transcript.warnings


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"1\n{T1}\nalone", ["alone"]),
        (f"1\n{T1}\n\n2\n{T2}\nkettle on", ["", "kettle on"]),
        (f"1\n{T1}\n2\n{T2}\nkettle on", ["", "kettle on"]),
        (f"1\n{T1}\nwe left\n\nat dawn\n\n2\n{T2}\nyes", ["we left at dawn", "yes"]),
        (f"1\n00: 00: 01,000 --> 00: 00: 02,000\nred\n2\n{T2}\nblue", ["red", "blue"]),
        (f"1\n{T1}\n2\n\n2\n{T2}\n3\n", ["2", "3"]),
        (f"{T1}\n2\n\n{T2}\n3\n", ["2", "3"]),
        (f"{T1}\n\n2\n\n{T2}\n\n3\n", ["2", "3"]),
        (f"{T1}\nroom\n12\n{T2}\nyes\n", ["room 12", "yes"]),
        (f"1\n{T1}\nit was\n\n1984\n", ["it was 1984"]),
        (f"1\n{T1}\ncut off\n\n2\n", ["cut off"]),
        (f"1\n{T1}\n10:30 -> lunch\nso --> on\n", ["10:30 -> lunch so --> on"]),
        (f"1\n{T1}\n<unk> &amp; {{a b}} 1<2\n", ["<unk> &amp; {a b} 1<2"]),
    ],
)
def test_cue_text_is_told_from_structure(content, expected):
    transcript = read(content)
    assert cue_texts(transcript) == expected
    assert write(transcript, "srt") == content


@pytest.mark.parametrize(
    "line", ["00:00:01,000 --> 00:00:0x,000", "00:00:01,000 -->", "00:00:01,000 00:00:02,000"]
)
def test_a_damaged_time_line_is_reported_and_its_text_kept(line):
    transcript = read(f"1\n{line}\nkeep me\n\n2\n{T2}\nfine")
    assert cue_texts(transcript) == ["keep me", "fine"]
    assert transcript.cues[0] == Cue(1000, 3000)
    [warning] = transcript.warnings
    assert warning.startswith(f"line 2: damaged time line “{line}”")


def test_a_title_and_a_backward_cue_are_reported():
    transcript = read("Harbour film\n\n1\n00:00:05,000 --> 00:00:02,000\nahoy\n")
    assert texts(transcript) == ["Harbour", "film", "ahoy"]
    assert [warning[:7] for warning in transcript.warnings] == ["line 1:", "line 4:"]


def test_tags_style_words_within_their_cue():
    transcript = read(
        f'1\n{T1}\n{{\\an8}}<font color="red">a</font> <I>b<br>c</I> <b><u>d\n\n2\n{T2}\ne\n'
    )
    assert texts(transcript) == list("abcde")
    plain, italic = Style.PLAIN, Style.ITALIC
    styles = [plain, italic, italic, Style.BOLD | Style.UNDERLINE, plain]
    assert [word.style for word in transcript.words] == styles


def test_labels_name_speakers_until_the_next():
    transcript = read(f"1\n{T1}\n- Ana: ready\n- <i>Bo: not</i>\n\n2\n{T2}\nyet\nThus: wait\n")
    assert [(p.speaker, p.text) for p in transcript.paragraphs()] == [
        ("Ana", "ready"),
        ("Bo", "not yet Thus: wait"),
    ]
    assert transcript.cues[1] == Cue(1000, 2000, joined=True)


def test_a_name_in_capitals_above_the_words_is_a_speaker():
    transcript = read(f"1\n{T1}\n(wind)\n\n2\n{T2}\nPILOT:\nHold on.\n")
    assert [word.speaker for word in transcript.words] == [None, "PILOT", "PILOT"]


def test_prose_with_times_is_not_taken_for_captions():
    content = b"The plan:\n10:30 -> 11:00 is for coffee\n"
    assert read_input(Input(content)).format.name == "txt"


def test_sbv_words_follow_each_other_though_its_cues_overlap():
    transcript = read("0:00:01.000,0:00:05.000\nup <i> we\n\n0:00:03.000,0:00:06.000\n7\n")
    assert cue_texts(transcript) == ["up <i> we", "7"]
    assert transcript.cues == [Cue(1000, 5000), Cue(3000, 6000)]
    assert transcript.words[2].end == transcript.words[3].start == 3000


def test_sbv_reports_a_damaged_time_line():
    transcript = read("0:00:01.000,0:0x:02.000\nkeep me\n\n0:00:03.000,0:00:04.000\nfine\n")
    assert cue_texts(transcript) == ["keep me", "fine"]
    assert transcript.warnings[0].startswith("line 1: damaged time line")
