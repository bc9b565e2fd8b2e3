from xml.etree import ElementTree

import pytest

from support import read, replace_text, texts, write
from virgule.formats.contract import FormatError, Options
from virgule.formats.writer import write_file
from virgule.transcript.history import History
from virgule.transcript.speakers import rename_speaker
from virgule.transcript.word import Cue, Style

NS = "http://www.w3.org/ns/ttml"
TIMES = 'begin="1s" end="2s"'


def document(body, head="", root=""):
    return (
        f'<tt xmlns="{NS}" xmlns:tt="{NS}" xmlns:ttp="{NS}#parameter" xmlns:tts="{NS}#styling"'
        f' xmlns:ttm="{NS}#metadata" {root}>\n<head>{head}</head>\n<body>{body}</body></tt>'
    )


def test_a_prefixed_break_parts_words():
    content = f"<tt:p {TIMES}><tt:span>good</tt:span><tt:br/><tt:span>night</tt:span></tt:p>"
    transcript = read(document(content, root='xml:lang="en-GB"'))
    assert (texts(transcript), transcript.language) == (["good", "night"], "en")


@pytest.mark.parametrize(
    ("root", "begin", "expected"),
    [
        ("", "01:02:03.25", 3_723_250),
        ("", "1.5h", 5_400_000),
        ("", "2m", 120_000),
        ("", "250ms", 250),
        ("", "00:00:01:15", 1500),
        ("", "3t", 3000),
        ('ttp:frameRate="25"', "50f", 2000),
        ('ttp:frameRate="25"', "50t", 2000),
        ('ttp:frameRate="25" ttp:subFrameRate="2"', "00:00:01:05.1", 1220),
        ('ttp:frameRate="30" ttp:frameRateMultiplier="1000 1001"', "300f", 10_010),
        ('ttp:tickRate="10000000"', "15000000t", 1500),
        ('ttp:timeBase="smpte" ttp:frameRateMultiplier="1000 1001"', "00:10:00:00", 600_600),
        (
            'ttp:timeBase="smpte" ttp:frameRateMultiplier="1000 1001" ttp:dropMode="dropNTSC"',
            "00:10:00:00",
            599_999,
        ),
    ],
)
def test_time_expressions(root, begin, expected):
    transcript = read(document(f'<p begin="{begin}" dur="1s">a</p>', root=root))
    assert transcript.cues == [Cue(expected, expected + 1000)]


def test_times_nest():
    transcript = read(
        document(
            '<div begin="10s" end="14s"><p begin="1s" end="9s">a <span begin="2s">b</span></p>'
            '</div><div begin="20s" timeContainer="seq">'
            '<p dur="2s">c</p><p begin="1s" dur="1s">d</p></div>'
            '<div><p><span begin="30s" end="31s">e</span></p><p begin="40s">f</p>'
            '<p begin="41s">g</p></div>'
        )
    )
    seconds = [(cue.start / 1000, cue.end / 1000) for cue in transcript.cues]
    assert seconds == [(11, 14), (20, 22), (23, 24), (30, 31), (40, 41), (41, 44)]
    assert (transcript.words[1].start, transcript.words[1].estimated) == (13_000, False)


def test_styles_are_inherited_and_referred_to():
    head = (
        '<styling><style xml:id="a" tts:fontStyle="italic"/><style xml:id="b" style="a"/></styling>'
    )
    body = (
        f'<div style="b"><p {TIMES}>x <span tts:fontStyle="normal" tts:fontWeight="bold">y</span>'
        f" z</p></div><p {TIMES}>w</p>"
    )
    styles = [word.style for word in read(document(body, head)).words]
    assert styles == [Style.ITALIC, Style.BOLD, Style.ITALIC, Style.PLAIN]


def test_only_shown_text_is_read():
    body = (
        f'<p {TIMES} title="a > b"><metadata><ttm:desc>no</ttm:desc></metadata>\n  one<!-- <p> -->'
        "\n  &lt;2&#62; <![CDATA[<3 &]]></p>"
    )
    transcript = read(document(body, "<ttm:title>nor this</ttm:title>"))
    assert texts(transcript) == ["one", "<2>", "<3", "&"]
    assert "\none &lt;2&gt; &lt;3 &amp;\n" in write(transcript, "vtt")


@pytest.mark.parametrize(
    ("agent", "name", "renamed"),
    [
        ('<ttm:agent xml:id="a"><ttm:name>Ana</ttm:name></ttm:agent>', "Ana", ("Ana", "M&amp;M")),
        (
            '<ttm:agent xml:id="a"/>',
            "a",
            ('"a"/>', '"a"><ttm:name type="full">M&amp;M</ttm:name></ttm:agent>'),
        ),
        ("", "a", ('"a"', '"M&amp;M"')),
    ],
)
def test_agents_are_speakers_and_can_be_renamed(agent, name, renamed):
    body = f'<p {TIMES} ttm:agent="a">x <span ttm:agent="b">y</span> z</p><p {TIMES}>w</p>'
    content = document(body, f"<metadata>{agent}</metadata>")
    transcript = read(content)
    assert [word.speaker for word in transcript.words] == [name, "b", name, None]
    assert write(transcript, "ttml") == content
    History(transcript).apply(rename_speaker(transcript, name, "M&M"))
    assert write(transcript, "ttml") == content.replace(*renamed)


def test_damaged_times_and_stray_text_are_kept_and_reported():
    transcript = read(document(f'<p {TIMES}>a</p>\n<p begin="soon" end="5s">b</p>\n<div>c</div>'))
    assert texts(transcript) == ["a", "b", "c"]
    assert transcript.cues[1] == Cue(2000, 5000)
    assert [warning[:7] for warning in transcript.warnings] == ["line 4:", "line 5:"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(document("<p>a")[:-5], "damaged XML"), (document("", root='ttp:tickRate="0"'), "tickRate")],
)
def test_an_unreadable_document_is_refused(content, cause):
    with pytest.raises(FormatError, match=cause):
        read(content)


def test_typed_text_suits_the_declared_encoding():
    content = '<?xml version="1.0" encoding="ISO-8859-1"?>' + document(f"<p {TIMES}>tea</p>")
    saved = write(replace_text(read(content), "tea", "茶\x01"), "ttml")
    assert saved == content.replace("tea", "&#33590;&#65533;")


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16"])
def test_a_file_written_afresh_is_in_the_encoding_that_it_declares(tmp_path, encoding):
    body = f'<p {TIMES} ttm:agent="a">le café est fermé</p>'
    content = f'<?xml version="1.0" encoding="{encoding}"?>' + document(body)
    write_file(read(content.encode(encoding)), tmp_path / "a.ttml", options=Options(speakers=False))
    assert ElementTree.parse(tmp_path / "a.ttml").findtext(".//{*}p") == "le café est fermé"
