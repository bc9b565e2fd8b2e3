from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from support import read, replace_text, write
from virgule.formats.headings import in_brackets
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Style, Word

thorough = settings(max_examples=150)
AWKWARD = [*"\\`*_[]()<>&#+-=~|!.:\"'a1", "&amp;", "<script>", "1.", "---", "[a](b)"]
TEXT = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=4).map("".join)
WORDS = st.lists(
    st.tuples(TEXT, st.sampled_from([" ", " ", ""]), st.integers(0, 7)), min_size=1, max_size=4
)


def styled():
    transcript = read("[00:03] Ana: is that mine\n\n[00:09] spk_0: yes\n")
    transcript.words[1] = transcript.words[1]._replace(style=Style.ITALIC)
    return transcript


def test_markdown():
    assert write(styled(), "md") == "**Ana:** is *that* mine\n\n**spk_0:** yes\n"
    assert write(styled(), "md", speakers=False, times=True).startswith("\\[00:03\\] is *that*")


def test_html_stands_alone():
    transcript = styled()
    transcript.language = "en"
    page = write(transcript, "html", times=True)
    assert '<span class="time">[00:03]</span> <span class="speaker">Ana:</span> is <i>that' in page
    assert '<html lang="en">' in page
    assert not any(link in page for link in ("http", "src=", "href=", "url("))


def test_control_characters_get_a_stand_in_html():
    page = ElementTree.fromstring(write(Transcript([Word(0, "a\x07b")]), "html"))
    assert page.findtext("body/p") == "a\ufffdb"


@pytest.mark.parametrize("name", ["md", "html"])
@thorough
@given(WORDS, st.none() | TEXT)
def test_text_stays_text(name, parts, speaker):
    words = [
        Word(number, text, space, speaker=speaker, style=Style(style))
        for number, (text, space, style) in enumerate(parts)
    ]
    transcript = Transcript(words)
    written = write(transcript, name)
    if name == "md":
        html = MarkdownIt().enable(["strikethrough", "table"]).render(written)
        written = f"<html><body>{html}</body></html>"
    (paragraph,) = ElementTree.fromstring(written).find("body")
    assert {each.tag for each in paragraph.iter()} <= {"p", "span", "em", "strong", "i", "b", "u"}
    labels = [f"{speaker}: ", f"[{in_brackets(speaker)}]: "] if speaker else [""]
    assert "".join(paragraph.itertext()) in [label + transcript.text for label in labels]


@pytest.mark.parametrize("name", ["md", "html"])
def test_our_export_reads_back_with_times_and_styles(name):
    back = read(write(styled(), name, times=True))
    assert [(p.speaker, p.start, p.text) for p in back.paragraphs()] == [
        ("Ana", 3000, "is that mine"),
        ("spk_0", 9000, "yes"),
    ]
    assert [word.style for word in back.words] == [0, Style.ITALIC, 0, 0]
    assert not back.warnings


NOTES = """\
---
title: a walk
---
# the first day

we left **at dawn** by [the old gate](https://example.org/a_b) [laughs]
and ran `git log` twice ![a map](map.png) today

## later

> it rained

- bring boots
- bring *tea*

| a | b |
|---|---|
| 1 | 2 |

```
not speech
```
"""


def test_only_the_paragraphs_of_markdown_are_speech():
    transcript = read(NOTES, ".md")
    assert [paragraph.text for paragraph in transcript.paragraphs()] == [
        "we left at dawn by the old gate [laughs] and ran git log twice today",
        "it rained",
        "bring boots",
        "bring tea",
    ]
    assert [word.text for word in transcript.words if word.style] == ["at", "dawn", "tea"]
    assert [word.text for word in transcript.words if word.case_settled] == ["git", "log"]
    assert "not speech" in transcript.warnings[0]
    assert write(read(write(transcript, "virgule")), "md") == NOTES


@pytest.mark.parametrize(
    ("old", "new", "saved_old", "saved_new"),
    [
        ("we left at dawn", "We left At dawn,", "we left **at dawn**", "We left **At dawn**,"),
        ("gate [laughs]", "gate. [Laughs]", ") [laughs]", "). [Laughs]"),
        ("dawn", "dusk", "dawn", "dusk"),
        (" dawn", "", " dawn", ""),
        ("at dawn ", "", "**at dawn** ", ""),
        ("the old ", "", "the old ", ""),
        ("at dawn", "at\ndawn", "at dawn", "at**\n\n**dawn"),
        (" twice", "", " twice", ""),
        ("it rained\n", "", "> it rained\n\n", ""),
        ("boots", "2*3 <boots>", "boots", "2\\*3 \\<boots\\>"),
        ("bring tea", "Bring tea.", "bring *tea*", "Bring *tea*."),
    ],
)
def test_saved_markdown_differs_only_in_the_corrections(old, new, saved_old, saved_new):
    saved = write(replace_text(read(NOTES, ".md"), old, new), "md")
    assert saved == NOTES.replace(saved_old, saved_new, 1)


def test_a_title_that_only_names_a_speaker_and_a_time_is_a_heading():
    text = "# a talk\n\n### Ana (00:03)\n\nwe left\n\n### Ben (00:09)\n\nwhy\n"
    transcript = read(text, ".md")
    assert [(p.speaker, p.start) for p in transcript.paragraphs()] == [("Ana", 3000), ("Ben", 9000)]
    assert write(transcript, "md") == text


MARKUP = [*AWKWARD, *("\n", "\n\n", " ", " ", "so", "**", "Ana:", "0:05", "![a](b)", "\t", "<b>")]


@thorough
@given(st.lists(st.sampled_from(MARKUP), max_size=25).map("".join))
def test_any_markdown_is_saved_as_it_was(text):
    assert write(read(f"so\n\n{text}", ".md"), "md") == f"so\n\n{text}"


def test_a_podcasts_page():
    page = """<!doctype html><html lang=de-AT><title>Show</title><script>if (a<b) c()</script>
    <nav><a href="/">Home</a></nav><h1>Episode 1</h1><!-- <p>draft</p> -->
    <cite>Ana:</cite> <time>0:01</time> <p>salt &amp; pepper</p>
    <cite>Ben:</cite> <time>1:05</time> <p>yes<br>please</p>"""
    transcript = read(page)
    assert [(p.speaker, p.start, p.text) for p in transcript.paragraphs()] == [
        ("Ana", 1000, "salt & pepper"),
        ("Ben", 65_000, "yes please"),
    ]
    assert (transcript.language, len(transcript.warnings)) == ("de", 1)


def test_noscribe():
    page = """<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.0//EN"><html><head><meta charset="UTF-8">
    <meta name="audio_source" content="C:\\talks\\a.wav"></head><body><p>A talk</p>
    <p><a name="ts_1200_3000_S00" >Ana <span>[00:00:01]</span>: we left</a>
    <a name="ts_3000_4000_//S01" > //S01: why</a><a name="ts_4000_5000_S00" >// at ten: late</a></p>
    <p><a name="ts_6000_7000_S01"></a>S01: <span>[00:00:06]</span> I see</p></body></html>"""
    transcript = read(page)
    assert [(p.speaker, p.start, p.end, p.text) for p in transcript.paragraphs()] == [
        ("Ana", 1200, 3000, "we left"),
        ("S01", 3000, 4000, "why"),
        ("Ana", 4000, 5000, "at ten: late"),
        ("S01", 6000, 7000, "I see"),
    ]
    assert transcript.audio.name == "a.wav"
