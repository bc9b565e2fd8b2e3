"""Whatever is saved or exported reads back with the same words and speakers."""

import random

import pytest

from outlines import turns
from support import read, replace_text, shown, subrip, timed, write
from virgule.formats.reader import read_file
from virgule.formats.registry import format_named
from virgule.formats.writer import save_file
from virgule.transcript.history import History
from virgule.transcript.speakers import (
    assign_speaker,
    join_paragraphs,
    rename_speaker,
    split_paragraph,
)
from virgule.transcript.text_edits import retype
from virgule.transcript.tokens import tokenize

SAID = [("Ana", "we left at dawn"), ("Bob", "who drove the van"), ("Ana", "i did"), ("Bob", "good")]
LAYOUTS = [
    "{name}: {text}\n\n",
    "{name}: {text}\n  and so on\n",
    "{name}  0:{s:02}\n{text}\n\n",
    "{name} (00:{s:02}):\n{text}\n\n",
    "[00:00:{s:02}] {name}: {text} [00:00:{s:02}.5] more\n\n",
    "00;00;{s:02};05 - 00;00;{s:02};25\n{name}\n{text}\n\n",
    "[{name}] 14:00:{s:02}\n{text}\n\n",
    "{name}\n{text}\n\n",
    "{name}: {text} #00:00:{s:02}-5#\n",
    "0:{s:02}\n{text}\n",
    "{text}\n\n",
]
MARKDOWN = """\
---
title: notes
---
# the plan

**Ana:** we *really left* at [the **old** gate](https://example.org/a_b), \\[sighs\\]
and ran `ls -l` twice ![a map](map.png) today[^1]

## later

> **Bob:** who drove &amp; why

- first item
- second ~~odd~~ item

```
not speech
```
"""
NAMES = [
    *("Ana", "Source", "man in hat", "Witness [redacted]", "?", "So", "1", "10:30", "no speaker"),
    *("a]b", "[", "A: B", "CORP\\ana", "end\\", "*", "<b>", "=1", "राम", "words", "Dr. Wu, Jr."),
]
TYPED = [
    *("so", "Bob:", "Note:", "[x]:", "0:07", "Carl", "\n", "\n\n", "\a", "\x1b", "\ue000", "#"),
    *("-", "1.", "*", "**a", "_b_", "<i>", "[", "](x)", "`", "&amp;", '{"a":', "茶", "\\", ">"),
]


def said(transcript):
    """Writers put a stand-in for control characters where their format forbids them."""
    plain = str.maketrans("\a\x1b", "\ufffd\ufffd")
    return [
        (paragraph.speaker, word)
        for paragraph in transcript.paragraphs()
        for word, _ in tokenize(paragraph.text.translate(plain))
    ]


def edit_at_random(transcript, rng):
    text, paragraphs = shown(transcript), len(transcript.paragraph_starts)
    at, word = rng.randrange(len(text) + 1), rng.randrange(len(transcript.words) or 1)
    stop = min(word + rng.randint(1, 5), len(transcript.words))
    typed = rng.choice(["", " "]) + rng.choice(TYPED) + rng.choice(["", " ", " "])
    first, old = rng.randrange(paragraphs), rng.choice(transcript.speakers or ["Ana"])
    edit = rng.choice(
        [
            lambda: retype(transcript, 0, paragraphs, text[:at] + typed + text[at:]),
            lambda: retype(transcript, 0, paragraphs, text.replace("\n", f"\n{typed} ", 1)),
            lambda: retype(transcript, 0, paragraphs, f"{typed} {text}"),
            lambda: retype(transcript, 0, paragraphs, text[:at] + text[at + rng.randint(1, 20) :]),
            lambda: rename_speaker(transcript, old, rng.choice(NAMES)),
            lambda: assign_speaker(transcript, range(word, stop), rng.choice(NAMES)),
            lambda: split_paragraph(transcript, word),
            lambda: join_paragraphs(transcript, first, min(2, paragraphs - first)),
        ]
    )()
    if edit:
        History(transcript).apply(edit)


def laid_out(layout):
    return "".join(layout.format(name=n, text=t, s=5 * i + 1) for i, (n, t) in enumerate(SAID))


WORDS = "".join(timed(text, name, 5000 * i) for i, (name, text) in enumerate(SAID))
FILES = [*((laid_out(each), "txt") for each in LAYOUTS), (MARKDOWN, "md"), (WORDS, "jsonl")]
SEEDS = 40


@pytest.mark.parametrize(("content", "name"), FILES, ids=range(len(FILES)))
def test_a_save_reads_back_after_random_edits(content, name):
    assert write(read(content, f".{name}"), name) == content
    for seed in range(SEEDS):
        transcript, rng = read(content, f".{name}"), random.Random(seed)
        for _ in range(rng.randint(1, 5)):
            edit_at_random(transcript, rng)
        saved = write(transcript, name)
        assert said(read(saved, f".{name}")) == said(transcript), (seed, saved)


@pytest.mark.parametrize(
    "name", ["txt", "md", "html", "docx", "f4", "csv", "virgule", "eaf", "textgrid"]
)
def test_an_export_reads_back_after_random_edits(name):
    target = format_named(name)
    for seed in range(SEEDS // (8 if target.binary else 1)):
        transcript, rng = read(WORDS), random.Random(seed)
        for _ in range(rng.randint(1, 5)):
            edit_at_random(transcript, rng)
        written = write(transcript, name, times=bool(seed % 2))
        assert said(read(written, target.suffixes[0])) == said(transcript), (seed, written)


@pytest.mark.parametrize("name", ["Source", "man in hat", "Witness [redacted]", "?"])
@pytest.mark.parametrize("layout", LAYOUTS[:9])
def test_a_renamed_speaker_keeps_their_words_and_times(name, layout):
    transcript = read(laid_out(layout))
    History(transcript).apply(rename_speaker(transcript, "Bob", name))
    back = read(write(transcript, "txt"))
    assert turns(back) == turns(transcript)
    assert [p.start for p in back.paragraphs()] == [p.start for p in transcript.paragraphs()]


@pytest.mark.parametrize("name", ["Source", "man in hat", "Witness [redacted]", "?", "Note"])
@pytest.mark.parametrize("count", [3, 4])
def test_any_label_that_takes_turns_is_a_speaker(name, count):
    expected = [("Reporter", "who"), (name, "he did"), ("Reporter", "why"), (name, "money")][:count]
    assert turns(read("".join(f"{who}: {text}\n\n" for who, text in expected))) == expected


def test_a_source_is_a_speaker_only_among_others():
    assert read("Reporter: who\n\nSource: he did\n").speakers == ["Reporter", "Source"]
    assert not read("Source: the wire\n\nit rained all day\n").speakers


def test_labels_with_a_wide_colon_must_take_turns():
    assert turns(read("甲：你好\n乙：再见\n甲：好\n")) == [
        ("甲", "你好"),
        ("乙", "再见"),
        ("甲", "好"),
    ]
    assert not read("他说：你好\n\n我们走了\n").speakers


@pytest.mark.parametrize("pasted", ["\a", "\x1b", "\x01\x02\x03", "\ue000\ue001\ue002\ue003", "\0"])
def test_a_short_text_with_control_characters_reopens(tmp_path, pasted):
    transcript = replace_text(read("one two three four five six\n"), "two", f"t{pasted}wo")
    save_file(transcript, tmp_path / "a.txt", format_named("txt"))
    back = read_file(tmp_path / "a.txt").transcript
    assert (back.text, back.warnings) == (transcript.text.replace("\0", "\ufffd"), [])


def test_restoring_alone_adds_no_label():
    transcript = replace_text(read("paris: we left\n"), "paris", "Paris")
    assert write(transcript, "txt") == "Paris: we left\n"


@pytest.mark.parametrize("name", ["srt", "sbv"])
def test_captions_keep_a_name_with_brackets_and_take_no_aside_for_a_label(name):
    transcript = read(write(read(WORDS), name), f".{name}")
    History(transcript).apply(rename_speaker(transcript, "Bob", "Witness [redacted]"))
    transcript = replace_text(transcript, "left at", "left (speaker 2) at")
    assert said(read(write(transcript, name), f".{name}")) == said(transcript)


@pytest.mark.parametrize("name", ["srt", "sbv", "vtt", "ass", "ttml"])
@pytest.mark.parametrize("typed", ["(speaker 1)", "(speaker ?)"])
@pytest.mark.parametrize("word", ["we", "at"])
def test_whisper_cpps_label_stays_speech_where_it_is_typed(name, typed, word):
    for own in {name, "srt"}:
        transcript = read(write(read(subrip("we left\nat dawn")), own))
        replace_text(transcript, word, f"{typed} {word}")
        again = read(write(transcript, name))
        assert (again.text, again.speakers) == (transcript.text, [])
