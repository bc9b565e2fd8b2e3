import pytest

from outlines import turns
from support import read, write
from virgule.formats.contract import FormatError
from virgule.transcript.word import Style

FILES = {
    "sami": "<sami><head><title>Talk</title><style><!-- p {color: red} --></style></head><body>"
    '<SYNC Start=1000><P Class=EN>we met<br>today<SYNC Start="4000"><P Class=EN>&nbsp;'
    "<SYNC Start=9000><P Class=EN>café</body></sami>",
    "microdvd": "{1}{1}25\n{25}{100}we met|today\n{225}{250}café\n",
    "mpl2": "[10][40]we met|today\n[90][100]café\n",
    "tmplayer": "00:00:01:we met|today\n00:00:04:\n00:00:09:café\n",
    "lrc": "[ti:Talk]\n[00:01.00]we met today\n[00:04.00]\n[00:09.00]café\n",
    "subviewer 2": "[INFORMATION]\n[TITLE]Talk\n[END INFORMATION]\n[SUBTITLE]\n"
    "00:00:01.00,00:00:04.00\nwe met[br]today\n\n00:00:09.00,00:00:10.00\ncafé\n",
    "subviewer 1": "[TITLE]\nTalk\n******** START SCRIPT ********\n"
    "[00:00:01]\nwe met|today\n[00:00:04]\n\n[00:00:09]\ncafé\n",
    "realtext": '<window>\n<time begin="1" end="4"/>we met<br/>today\n'
    '<time begin="9" end="10"/>café\n</window>',
    "jacosub": "#T30\n0:00:01.00 0:00:04.00 D we met\\ntoday\n0:00:09.00 0:00:10.00 D café\n",
    "phoenix": '10,40,"we met|today"\n90,100,"café"\n',
    "mplayer": "FORMAT=TIME\n\n1 3\nwe met\ntoday\n\n5 1\ncafé\n\n",
}


@pytest.mark.parametrize("content", FILES.values(), ids=FILES)
@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16")])
def test_words_and_times(content, newline, encoding):
    transcript = read(content.replace("\n", newline).encode(encoding))
    assert (transcript.text, transcript.warnings) == ("we met today café", [])
    assert [transcript.cues[0][:2], transcript.cues[1].start] == [(1000, 4000), 9000]
    assert write(transcript, "srt").startswith("1\n00:00:01,000 --> 00:00:04,000\nwe met")


def test_sami_speakers_styles_and_languages():
    transcript = read(
        "<SAMI><BODY><SYNC Start=0><P Class=EN ID=Source>Ana<P Class=EN>salt &amp; <i>tea</i>"
        "<P Class=FR>sel et thé<SYNC Start=900><P Class=FR>oui<P Class=EN>yes</BODY></SAMI>"
    )
    assert turns(transcript) == [("Ana", "salt & tea yes")]
    assert transcript.words[2].style == Style.ITALIC
    assert "first of the file's languages" in transcript.warnings[0]


def test_microdvd_with_styles_damage_and_no_frame_rate():
    transcript = read("{24}{48}{y:i}we met|here\n{4x}{60}keep me\n{72}{96}yes\n")
    assert transcript.text == "we met here {4x}{60}keep me yes"
    assert [word.style for word in transcript.words[1:3]] == [Style.ITALIC, Style.PLAIN]
    assert transcript.cues[0].start == 1001
    assert [each[-6:] for each in transcript.warnings] == ["before", "23.976"]


def test_lrc_word_times_and_repeated_lines():
    transcript = read("[00:01.00][00:50.00]<00:01.00>we <00:01.60>{met}\n[00:09.00]so\n", ".lrc")
    assert transcript.text == "we {met} so we {met}"
    assert [transcript.words[at].start for at in (1, 3)] == [1600, 50_000]


def test_text_with_times_in_brackets_stays_text():
    text = "[00:01.20] we met\n[00:09.00] so\n"
    assert write(read(text, ".txt"), "txt") == text


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("$FontName = Arial\n00:00:01:05 , 00:00:04:20 , we met\n", "Spruce STL"),
        ("File Format=MacCaption_MCC V1.0\n", "MacCaption"),
        ("<SAMI><BODY></BODY></SAMI>", "SAMI"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(content, name):
    with pytest.raises(FormatError, match=name):
        read(content)


@pytest.mark.parametrize("content", FILES.values(), ids=FILES)
def test_no_break_spaces_lose_no_time(content):
    transcript = read(content.replace(" ", "\xa0"))
    assert (transcript.text, transcript.warnings) == ("we met today café", [])
    assert [transcript.cues[0][:2], transcript.cues[1].start] == [(1000, 4000), 9000]


def test_sami_times_that_are_loose_damaged_or_in_another_language():
    transcript = read(
        "<SAMI><BODY><sync start = '1000ms'><P Class=EN>one<SYNC Start=2x><P Class=EN>two"
        "<SYNC Start=5000><P Class=EN>three<SYNC Start=7000>&nbsp;<SYNC Start=1500><P Class=FR>un"
    )
    assert (transcript.text, [cue[:2] for cue in transcript.cues]) == (
        "one two three",
        [(1000, 5000), (5000, 7000)],
    )
    assert transcript.warnings[0].startswith("damaged time")


def test_text_after_the_frame_rate_is_reported_as_left_out():
    transcript = read("{1}{1}25\nstray words\n{25}{75}We left.\n", ".sub")
    assert (transcript.text, transcript.words[0].start) == ("We left.", 1000)
    assert transcript.warnings == ["line 2: left out: text before the first time"]
