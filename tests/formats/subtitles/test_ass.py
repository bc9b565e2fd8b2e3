from support import read, replace_text, texts, write
from virgule.transcript.word import Cue, Style

HEAD = """[Script Info]
Title: Tide: a film

[V4+ Styles]
Format: Name, Fontname, Italic
Style: Default,Arial,0
Style: Thought,Arial,-1

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
"""


def event(text, name="", start="0:00:01.00", style="Default"):
    return f"Dialogue: 0,{start},0:00:02.50,{style},{name},0,0,0,,{text}\n"


def styles(transcript):
    return [word.style for word in transcript.words]


def test_italics_stay_on_their_word_when_the_case_changes():
    transcript = read(HEAD + event(r"IS {\i1}THAT{\i0} MINE?"))
    assert styles(transcript) == [Style.PLAIN, Style.ITALIC, Style.PLAIN]
    replace_text(transcript, "IS THAT MINE?", "Is that mine?")
    assert write(transcript, "ass") == HEAD + event(r"Is {\i1}that{\i0} mine?")
    assert "Is <i>that</i> mine?" in write(transcript, "srt")


def test_breaks_overrides_comments_and_drawings():
    text = r"{\pos(1,2)\blur3\bord1}well,\Nyes\hand\nno{check this} {\p1}m 0 0 l 9 9{\p0}\{x\}"
    transcript = read(HEAD + event("hidden").replace("Dialogue", "Comment") + event(text))
    assert texts(transcript) == ["well,", "yes", "and", "no", "{x}"]
    assert not any(styles(transcript))
    assert (transcript.cues, transcript.warnings) == ([Cue(1000, 2500)], [])


def test_a_named_style_gives_italics():
    transcript = read(HEAD + event(r"a {\i0\b1}b {\r}c", style="Thought"))
    assert styles(transcript) == [Style.ITALIC, Style.BOLD, Style.ITALIC]


def test_events_are_read_in_the_order_of_their_times():
    content = HEAD + event("second", "Bo", "0:00:02.00") + event("first", "Ana")
    transcript = read(content)
    assert [(w.text, w.speaker) for w in transcript.words] == [("first", "Ana"), ("second", "Bo")]
    assert write(replace_text(transcript, "first", "First"), "ass") == content.replace(
        ",first", ",First"
    )


def test_ssa_with_its_own_fields():
    transcript = read(
        "[Script Info]\nScriptType: v4.00\n[Events]\nFormat: Marked, Start, End, Actor, Text\n"
        "Dialogue: Marked=0,1:00:00.05,1:00:01.00,Ana,one, two\n[Fonts]\nfontname: a.ttf\nM3)0\n"
    )
    assert (transcript.text, transcript.speakers) == ("one, two", ["Ana"])
    assert transcript.cues == [Cue(3_600_050, 3_601_000)]


def test_damaged_events_are_kept_and_reported():
    transcript = read(HEAD + event("keep", start="0:0x:01") + "run over\nDialogue: 0,0:00\n")
    assert transcript.text == "keep run over Dialogue: 0,0:00"
    assert [warning[:7] for warning in transcript.warnings] == ["line 11", "line 12", "line 13"]


def test_a_new_file_has_an_event_for_each_speaker():
    vtt = "WEBVTT\n\n00:00.996 --> 00:02.504\n<v Ng, Ana>the set {a b}\nin C:\\new\n<v Bo><i>oh</i>"
    assert write(read(vtt), "ass").endswith(
        event("the set \\{a b\\}\\Nin C:\\\u2060new", "Ng\ufe50 Ana") + event(r"{\i1}oh{\i0}", "Bo")
    )


def test_a_comma_in_a_name_comes_back():
    vtt = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ng, Ana>we left"
    transcript = read(write(read(vtt), "ass"))
    assert (transcript.speakers, transcript.text) == (["Ng, Ana"], "we left")
    transcript.words = [word._replace(speaker="Li,Bo; Jr") for word in transcript.words]
    assert read(write(transcript, "ass")).speakers == ["Li,Bo; Jr"]
