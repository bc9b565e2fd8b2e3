"""Caption files as particular tools write them."""

import pytest

from captions.test_cue_editing import Work
from support import read, replace_text, subrip, texts, write
from virgule.transcript.history import History
from virgule.transcript.speakers import rename_speaker

TT = '<tt xmlns="http://www.w3.org/ns/ttml" xmlns:tts="urn:s#styling" xmlns:p="urn:p" {}>{}</tt>'


def times(transcript):
    return [(word.text, word.start, word.end) for word in transcript.words]


@pytest.mark.parametrize("unit", [' p:unit="word"', ""])
def test_apples_words_have_no_spaces_and_absolute_times(unit):
    spans = "".join(
        f'<span begin="1:1{n}.000" end="1:1{n}.500"{unit}>{word}</span>'
        for n, word in enumerate(["Rain", "came", "at", "noon."])
    )
    content = TT.format("", f'<body><p begin="1:10.000" end="1:13.500">{spans}</p></body>')
    work = Work(transcript := read(content))
    assert times(transcript)[1:3] == [("came", 71_000, 71_500), ("at", 72_000, 72_500)]
    assert write(replace_text(transcript, "came", "fell"), "ttml") == content.replace(
        "came", "fell"
    )
    saved = write(work.do("shift", range(1), 1000).transcript, "ttml")
    assert times(read(saved)) == times(transcript)


@pytest.mark.parametrize(
    "head",
    ["<head><p:documentStartOfProgramme>10:00:00:00</p:documentStartOfProgramme></head>", ""],
)
def test_ebu_tt_counts_from_the_start_of_the_programme(head):
    body = '<body><p begin="10:00:02:05" end="10:00:04:00">good evening</p></body>'
    content = TT.format('p:timeBase="smpte" p:frameRate="25"', head + body)
    work = Work(read(content))
    assert (work.entries[0][:2], bool(work.transcript.warnings)) == ((2200, 4000), not head)
    saved = write(work.do("shift", range(1), 1000).transcript, "ttml")
    assert saved == content.replace(":02:05", ":03:05").replace(":04:00", ":05:00")


@pytest.mark.parametrize(
    "content",
    [
        "WEBVTT\n\n00:01.000 --> 00:04.000\n"
        "<ruby>山<rp>(</rp><rt>やま</rt><rp>)</rp></ruby>を見た\n",
        "WEBVTT\n\n00:01.000 --> 00:04.000\n<ruby>山<rt>やま</ruby>を見た\n",
        TT.format(
            "",
            '<head><style xml:id="r" tts:ruby="text"/></head><body><p end="2s"><span>'
            '<span>山</span><span style="r">やま</span></span>を見た</p></body>',
        ),
    ],
)
def test_a_ruby_reading_is_not_speech_and_stays_in_the_file(content):
    transcript = read(content)
    assert transcript.text == "山を見た"
    saved = write(replace_text(transcript, "見た", "見る"), transcript.source.format)
    assert saved == content.replace("見た", "見る")


@pytest.mark.parametrize(
    ("line", "cue"),
    [
        ("0:0:2.40 --> 0:0:3.950", (2040, 3950)),
        ("0:0:2.5 --> 0:0:3.25", (2500, 3250)),
        ("0.500 --> 7.25", (500, 7250)),
        ("58 --> 1:03.020 line:0", (58_000, 63_020)),
    ],
)
def test_unpadded_times_and_bare_seconds(line, cue):
    work = Work(read(f"WEBVTT\n\n{line}\n<v Ana>good day</v>\n"))
    assert (work.entries, work.transcript.warnings) == ([(*cue, ["good day"])], [])
    saved = write(work.do("shift", range(1), 1000).transcript, "vtt")
    assert read(saved).cues[0].start == cue[0] + 1000


@pytest.mark.parametrize("tags", ["<u>{}</u>", '<font color="#00ff00">{}</font>'])
def test_a_sentence_that_is_repeated_for_each_highlighted_word_is_read_once(tags):
    def lit(sentence, at):
        return " ".join(tags.format(w) if n == at else w for n, w in enumerate(sentence.split()))

    # Whisper shows the sentence plain during a pause, and this one is really said twice.
    places = [0, None, 1, 2, 0, 1, 2]
    content = subrip(*(lit("row the boat", at) for at in places), lit("Now.", 0))
    transcript = read(content)
    assert texts(transcript) == "row the boat row the boat Now.".split()
    assert times(transcript)[:2] == [("row", 1000, 3900), ("the", 7000, 9900)]
    assert not any(word.style or word.colour or word.estimated for word in transcript.words)
    saved = write(replace_text(transcript, "boat", "raft"), "srt")
    assert saved == content.replace("boat", "raft", 4)


def test_a_line_that_is_said_again_and_again_is_kept():
    for cues in (["no way"] * 3, ["a\nb", "b\nc", "c\nd"]):
        sbv = "".join(f"0:00:0{n}.000,0:00:0{n}.900\n{text}\n\n" for n, text in enumerate(cues))
        assert texts(read(write(read(sbv), "srt"))) == " ".join(cues).split()


def test_whisper_cpp_numbers_its_speakers_in_brackets():
    content = subrip("(speaker 0) who came", "(speaker ?) hm", "(speaker 1) nobody")
    transcript = read(content)
    assert [word.speaker for word in transcript.words] == [*["Speaker 0"] * 2, None, "Speaker 1"]
    History(transcript).apply(rename_speaker(transcript, "Speaker 1", "Ana"))
    assert [word.speaker for word in read(write(transcript, "srt")).words][2:] == [None, "Ana"]


@pytest.mark.parametrize("line_end", ["\n", "\r", " \r\n"])
def test_whisper_cpp_tokens_are_joined_into_words(line_end):
    content = subrip("", " We", "'ll", " see", " Mal", "m", "ö", ".")
    transcript = read(content.replace("\n", line_end))
    assert times(transcript) == [
        ("We'll", 4000, 9900),
        ("see", 10_000, 12_900),
        ("Malmö.", 13_000, 24_900),
    ]
    assert texts(read(subrip("Yes", "No", "Maybe"))) == ["Yes", "No", "Maybe"]
