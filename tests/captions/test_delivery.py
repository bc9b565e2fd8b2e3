"""The formats, options and checks that captions are delivered with."""

import json
import random
from io import BytesIO
from xml.etree import ElementTree

import av
import pytest
from ttconv.filters.doc.imsc11text import IMSC11TextFilter, IMSC11TextFilterConfig
from ttconv.imsc.reader import to_model
from ttconv.stl.reader import to_model as stl_model
from typer.testing import CliRunner

from captions.test_recutting import entries
from formats.subtitles.test_caption_looks import LOOKS, SCRIPT, looks
from support import interview, read, subrip, texts, timed, write
from virgule.captions.presets import load_preset
from virgule.captions.recut import recut
from virgule.captions.report import report_on
from virgule.captions.timecode import read_rate
from virgule.cli.main import app
from virgule.errors import VirguleError
from virgule.formats.frame_rates import RATES
from virgule.session.export_choice import ExportPreferences
from virgule.transcript.history import History

BROADCAST = subrip(
    "{\\an8}♪ Où est l'été? ♪",
    'It was <i>not</i> so.\n<font color="#00ffff">Größe ½, ¿qué?</font>',
    "<i>" + "x" * 32 + "</i>",
)
FAULTY = (
    "1\n00:00:01,000 --> 00:00:01,900\nFar too many words to be read in time.\n\n"
    "2\n00:00:03,000 --> 00:00:05,000\nThat is fine.\n"
)


def run(*arguments, given):
    return CliRunner().invoke(app, [arguments[0], "-", *arguments[1:]], input=given)


@pytest.mark.parametrize("name", ["scc", "stl"])
def test_broadcast_formats_keep_letters_looks_and_times(name):
    before = read(BROADCAST.replace("01,000", "02,000"))
    after = read(write(before, name))
    assert (looks(after), after.warnings) == (looks(before), [])
    for was, now in zip(before.cues, after.cues, strict=True):
        assert abs(was.start - now.start) <= 70
        assert abs(was.end - now.end) <= 70


@pytest.mark.parametrize("name", ["scc", "stl"])
def test_no_word_is_lost_however_close_and_long_the_captions(name):
    dice, words = random.Random(1), " ".join(interview()).replace("—", "-").split()
    content, at, time = "", 0, 0
    while at < len(words):
        count, lasts = dice.choice([1, 3, 8, 30]), dice.choice([150, 900, 3000])
        times = (f"00:{t // 60_000:02}:{t / 1000 % 60:06.3f}" for t in (time, time + lasts))
        content += " --> ".join(times) + "\n" + " ".join(words[at : at + count]) + "\n\n"
        at, time = at + count, time + lasts + dice.choice([-100, 0, 80, 2000])
    saved = write(read(content), name)
    assert texts(read(saved)) == words
    if name == "scc":
        assert max(len(line) for entry in entries(read(saved)) for line in entry.lines) <= 32
        rate, free = RATES["29.97 drop-frame"], 0
        for timecode, codes in (line.split("\t") for line in saved.splitlines() if "\t" in line):
            frame = rate.frame_at(
                rate.read_timecode(*map(int, timecode.replace(";", ":").split(":")))
            )
            assert frame >= free
            free = frame + len(codes.split())


def test_ffmpeg_reads_our_scc():
    saved = write(read(subrip("Good evening.", "Here is\nthe news.")), "scc")
    with av.open(BytesIO(saved.encode()), format="scc") as file:
        shown = [each.dialogue.decode() for packet in file.demux() for each in packet.decode()]
    assert [" ".join(text.split()) for text in shown] == ["Good evening.", "Here is the news."]


@pytest.mark.parametrize(
    ("text", "language", "kind"),
    [
        ("Zażółć gęślą jaźń, proszę pana, bo już\nczas na nas.", "pl", b"0"),
        ("Мы уходим, потому что уже поздно.", "ru", b"1"),
    ],
)
def test_stl_states_its_language_and_is_teletext_if_it_fits(text, language, kind):
    saved = write(read(subrip(text)), "stl")
    assert (stl_model(BytesIO(saved)).get_lang(), saved[11:12]) == (language, kind)
    assert texts(read(saved)) == text.split()


@pytest.mark.parametrize("name", ["scc", "stl"])
def test_a_letter_that_the_format_lacks_is_named(name):
    assert texts(read(write(read(subrip("Wait… ﬂy")), name))) == ["Wait...", "fly"]
    with pytest.raises(VirguleError, match=r"no character.*茶.*00:04"):
        write(read(subrip("Tea.", "I said 茶 to you all")), name)


@pytest.mark.parametrize(
    "content", [LOOKS, SCRIPT, timed("Wir sind mit dem Zug in die Stadt gefahren.", "Ana")], ids=len
)
def test_ttml_is_valid_imsc(content, caplog):
    saved = write(read(content), "ttml")
    document = to_model(ElementTree.ElementTree(ElementTree.fromstring(saved)))
    IMSC11TextFilter(IMSC11TextFilterConfig()).process(document)
    assert [record.getMessage() for record in caplog.records if record.levelname == "ERROR"] == []
    assert document.get_lang() == ("de" if "Zug" in content else "en")
    assert all(p.get_region() is not None for division in document.get_body() for p in division)


@pytest.mark.parametrize("name", ["ass-words", "srt-words"])
def test_word_highlight_captions_light_each_word_in_its_time_and_read_back(name):
    transcript = read(timed(interview()[1], "Ana"))
    saved = write(transcript, name)
    again = read(saved)
    assert [(w.text, w.start) for w in again.words] == [(w.text, w.start) for w in transcript.words]
    assert max(len(line) for entry in entries(again) for line in entry.lines) <= 20
    assert "Ana" not in saved


def test_check_lists_the_captions_that_fail_a_preset():
    result = run("check", "--preset", "netflix", "--json", given=FAULTY)
    (finding,) = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, finding["kind"], finding["first"], finding["last"]) == (
        1,
        "caption",
        0,
        8,
    )
    assert "42.2 characters a second (limit 20)" in finding["reason"]
    assert "1 of 2 captions fails netflix: 1 too fast" in result.stderr
    assert run("check", "--preset", "bbc", given=subrip("That is fine.")).exit_code == 0
    assert run("check", "--preset", "bbc", "--fps", "23.976", given=subrip("Fine.")).exit_code == 1
    assert run("check", "--preset", "bbc", given="No captions.").exit_code == 2


def test_signs_and_a_second_language_are_no_faults():
    pairs = subrip("we walked home through the rain\n我们冒着大雨一路走回家去了", "so be it\n好吧")
    for content in (
        SCRIPT.replace("12.00,0:00:14", "12.20,0:00:14"),
        pairs.replace("03,900", "03,000"),
    ):
        assert report_on(read(content), load_preset("netflix").rules(), "netflix").failures == []


def test_restore_cuts_on_frames_and_says_what_still_fails():
    result = run(
        "restore", "--recut", "netflix", "--fps", "25", "--to", "srt", given=FAULTY.lower()
    )
    saved = read(result.stdout)
    assert texts(saved)[0] == "Far"
    assert {time % 40 for cue in saved.cues for time in cue[:2]} == {0}
    hurried = FAULTY.replace("03,0", "02,0").replace("That is fine", "[wind]")
    assert "fails dcmp" in run("convert", "--recut", "dcmp", "--to", "srt", given=hurried).stderr
    assert "is not a frame rate" in str(run("convert", "--fps", "fast", given=FAULTY).exception)


def test_a_recut_keeps_a_captioners_labels_and_options_remove_them():
    content = subrip("ANN: Is it far?", "[wind]", "BOB: Not very.")
    assert (
        "ANN: Is it far?" in run("convert", "--recut", "bbc", "--to", "srt", given=content).stdout
    )
    plain = run("convert", "--no-sounds", "--no-labels", "--to", "srt", given=content).stdout
    assert [entry.lines for entry in entries(read(plain))] == [["Is it far?"], ["Not very."]]


def test_frame_rates_as_people_type_them():
    typed = ["25", "23.98", "24000/1001", "24 fps", "29,97", "29.97 NDF"]
    expected = ["25", "23.976", "23.976", "24", "29.97 drop-frame", "29.97"]
    assert [read_rate(text).name for text in typed] == expected


@pytest.mark.parametrize(
    ("language", "length", "speed"), [("en", 42, 20), ("de", 42, 17), ("pl", 42, 17), ("ja", 26, 8)]
)
def test_netflixs_limits_by_language(language, length, speed):
    preset = load_preset("netflix", language)
    assert (preset.line_length, preset.reading_speed) == (length, speed)


def test_a_dash_that_gains_a_space_still_opens_its_line():
    given = subrip("-Where is it?\n-Under the mat.")
    result = run("convert", "--recut", "bbc", "--to", "srt", given=given)
    assert "- Where is it?\n- Under the mat." in result.stdout


UNNAMED = (
    "WEBVTT\n\n00:02.000 --> 00:04.000\n<v ANA>Hello there.\n\n"
    "00:05.000 --> 00:09.000\nThis line has exactly 32 letters\n\n"
    "00:10.000 --> 00:13.000\n<v ANA>Good night.\n"
)


@pytest.mark.parametrize("name", ["scc", "stl", "ttml"])
def test_no_invisible_character_is_broadcast_or_counted(name):
    result = run("convert", "--recut", "dcmp", "--speakers", "--to", name, given=UNNAMED)
    assert (result.stderr, "\u2060".encode() in result.stdout_bytes) == ("", False)
    again = read(result.stdout_bytes)
    assert entries(again)[1][2] == ["This line has exactly 32 letters"]
    if name == "ttml":
        assert [again.words[at].speaker for at in (0, 2, -1)] == ["ANA", None, "ANA"]


def test_captions_cut_from_other_text_are_exported_as_captions_at_first():
    transcript = read("[00:00:01] Good evening.\n\n[00:00:04] Here is the news.\n")
    History(transcript).apply(recut(transcript, load_preset("netflix").rules(RATES["25"])))
    assert ExportPreferences().format_for(transcript).name == "srt"


def test_an_scc_export_says_what_it_had_to_change():
    wide = "This line is too wide for a decoder."
    given = f"1\n00:00:00,200 --> 00:00:03,000\n{wide}\n\n2\n00:00:09,000 --> 00:00:11,000\nNo.\n"
    result = run("convert", "--to", "scc", given=given)
    delay = (read(result.stdout).cues[0].start - 200) / 1000
    assert "1 caption will start late" in result.stderr and f"by {delay:.1f} s" in result.stderr
    assert "1 line had to be broken anew for SCC's 32 columns" in result.stderr


def test_the_letter_that_a_format_lacks_is_named_even_in_a_log():
    result = run("convert", "--to", "scc", given=subrip("Az erdő szép."))
    assert "SCC has no character 'ő'" in result.stderr
