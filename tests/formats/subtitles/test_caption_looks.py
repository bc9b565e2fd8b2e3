"""Colour, position and what a cue holds, as each format spells them."""

import pytest
from typer.testing import CliRunner

from support import read, subrip, write
from virgule.cli.main import app
from virgule.transcript.word import Role

LOOKS = subrip(
    "{\\an8}up here",
    '<font color="#ffff00">one <i>voice</i></font>\n<font color="#12ab34">another</font>',
    "{\\an4}left middle",
    "plain",
)
SCRIPT = """[Script Info]
PlayResX: 640
PlayResY: 360
[V4+ Styles]
Format: Name, PrimaryColour, Italic, Alignment
Style: Main,&H00FFFFFF,0,2
Style: Board,&H0000FFFF,0,8
Style: OP,&H00FFFFFF,0,8
[Events]
Dialogue: 0,0:00:01.00,0:00:04.00,Main,Ann,0,0,0,,we meet at
Dialogue: 1,0:00:02.00,0:00:09.00,Board,,0,0,0,,{\\pos(320,40)}Gate Four
Dialogue: 0,0:00:04.10,0:00:06.00,Main,Ann,0,0,0,,the {\\c&HFF&}gate{\\c} then
Dialogue: 0,0:00:10.00,0:00:12.00,Main,,0,0,0,,{\\k20}so{\\k30}ra
Dialogue: 0,0:00:12.00,0:00:14.00,OP,,0,0,0,,sky
"""


def looks(transcript):
    return [(word.text, word.style, word.colour, word.place) for word in transcript.words]


def having(role, transcript):
    return [word.text for word in transcript.words if word.role is role]


@pytest.mark.parametrize("name", ["vtt", "ass", "ttml"])
def test_position_and_colour_carry_over(name):
    there = read(write(read(LOOKS), name))
    assert looks(there) == looks(read(LOOKS))
    assert write(there, "srt") == LOOKS


@pytest.mark.parametrize(
    ("settings", "place"),
    [("line:10%", 8), ("line:1 align:end", 9), ("line:-1", None), ("line:45% position:5%", 4)],
)
def test_webvtt_settings_and_classes(settings, place):
    content = (
        "WEBVTT\n\nSTYLE\n::cue(.ann) { background-color: red; color: rgb(0, 128, 255) }\n\n"
        f"00:01.000 --> 00:02.000 {settings}\n<c.ann>a <c.cyan.bg_black>b</c> c</c> d\n"
    )
    assert [each[2:] for each in looks(read(content))] == [
        (colour, place) for colour in ("#0080ff", "#00ffff", "#0080ff", None)
    ]


def test_a_script_holds_signs_and_songs_beside_its_dialogue():
    transcript = read(SCRIPT)
    assert having(Role.SIGN, transcript) == ["Gate", "Four"]
    assert having(Role.LYRIC, transcript) == ["sora", "sky"]
    assert looks(transcript)[3][2:] == ("#ffff00", 8)
    assert [word.colour for word in transcript.words[5:8]] == [None, "#ff0000", None]
    assert transcript.words[2].end == 4000  # The sign does not cut the speech short.
    for name in ("ass", "ttml"):
        again = read(write(read(write(transcript, "ttml")), name))
        assert [word.role for word in again.words] == [word.role for word in transcript.words]


@pytest.mark.parametrize(
    ("cues", "signs"),
    [
        (["We left.", "LISBON, 1974", "It rained.", "NO!"], ["LISBON,", "1974"]),
        (["We left.", "TEN YEARS LATER", "It rained."], ["TEN", "YEARS", "LATER"]),
        (["we wrote to", "NASA", "last year"], []),
        (["ALL OF THIS", "IS IN CAPITALS", "Ask McKay"], []),
    ],
)
def test_capitals_among_mixed_case_are_on_screen_text(cues, signs):
    assert having(Role.SIGN, read(subrip(*cues))) == signs


def test_a_second_language_in_the_same_script_is_found_and_two_lines_of_one_are_not():
    english = ["when we got to the station", "the last train had already left", "so we walked home"]
    spanish = [
        "cuando llegamos a la estación",
        "el último tren ya se había ido",
        "y volvimos a pie",
    ]
    both = read(subrip(*map("\n".join, zip(english, spanish, strict=True))))
    assert having(Role.TRANSLATION, both) == " ".join(spanish).split()
    one = read(subrip(*map("\n".join, zip(english, reversed(english), strict=True))))
    assert having(Role.TRANSLATION, one) == []


@pytest.mark.parametrize(
    ("content", "name", "said"),
    [
        (LOOKS, "sbv", "without italics and other styling, colours or positions on screen"),
        (SCRIPT, "srt", "without exact positions or karaoke and other effects"),
        (LOOKS, "vtt", ""),
    ],
)
def test_what_does_not_carry_over_is_said(content, name, said):
    result = CliRunner().invoke(app, ["convert", "-", "--to", name], input=content)
    assert said in result.stderr
    assert bool(said) == bool(result.stderr)
