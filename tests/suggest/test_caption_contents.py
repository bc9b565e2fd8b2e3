import pytest

import virgule
from support import read, subrip, write
from virgule.transcript.roles import contents_of
from virgule.transcript.tokens import word_key
from virgule.transcript.word import Role


def holding(role, *cues):
    words = read(subrip(*cues)).words
    roles = contents_of(words, captioned=True).roles
    return " ".join(word.text for word, own in zip(words, roles, strict=True) if own is role)


def restored(*cues, **options):
    return write(virgule.restore(read(subrip(*cues)), **options), "srt")


@pytest.mark.parametrize(
    ("cues", "sung"),
    [
        (["hush", "♪ one line ♪", "who sang"], "♪ one line ♪"),
        (["♪ over two", "cues ♪", "who sang"], "♪ over two cues ♪"),
        (["♪ each line\n♪ has one", "who sang"], "♪ each line ♪ has one"),
        (["♫tied on♫", "who sang"], "♫tied on♫"),
        (["♪♪\nwho is that"], "♪♪"),
        (["- ♪ la la ♪\n- stop it"], "♪ la la ♪"),
        (["- ♪ la la\n- stop it"], "♪ la la"),
        (["# as teletext\nhas it", "we are # 1"], "# as teletext has it"),
    ],
)
def test_notes_mark_what_is_sung(cues, sung):
    assert holding(Role.LYRIC, *cues) == sung


def test_sounds_and_names_are_told_from_asides_and_minus_signs():
    cues = "-[dog barks]\n-Hush.", "It was (as you know by now) cold,", "-5 at noon."
    assert holding(Role.SOUND, *cues, "(a door slams upstairs)") == (
        "-[dog barks] (a door slams upstairs)"
    )
    assert contents_of(read(subrip(*cues)).words, captioned=True).turns == {0, 2}
    assert holding(Role.TURN, "Well.", "No.", "Yes.", "MAN 2: Go - now.\n- No.") == "MAN 2: -"


@pytest.mark.parametrize("dash", ["- ", "-", "– "])
def test_a_dash_changes_the_speaker(dash):
    result = restored(
        f"{dash}where are you going\n{dash}i am going home", f"{dash}why\n{dash}it rains"
    )
    assert f"{dash}Where are you going?\n{dash}I am going home." in result
    assert f"{dash}Why?\n{dash}It rains." in result


def test_lyrics_are_neither_punctuated_nor_cleaned():
    song = "♪ row row row me um home tonight ♪", "♪ the lamps are burning\nand the bay is bright ♪"
    result = restored("turn it up", *song, "who sang that", clean_read=True)
    assert all(line in result for line in song)
    assert "Who sang that?" in result


@pytest.mark.parametrize(
    "cue",
    [
        "– I saw the\n– The what?",
        '<font color="#ff0000">But I</font>\n<font color="#ffff00">I know.</font>',
        "- Are you coming?\n- Um.",
        "-Um.\n-Are you coming?",
    ],
)
def test_clean_read_neither_joins_two_speakers_nor_leaves_a_dash_alone(cue):
    def words(**options):
        return [word_key(word.text) for word in read(restored(cue, **options)).words]

    assert words(clean_read=True) == words()
