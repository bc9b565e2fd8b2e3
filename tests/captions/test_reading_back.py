"""Whatever is saved reads back with the same words, speakers and order of cues."""

import random
from contextlib import suppress
from itertools import pairwise

import pytest

from captions.test_cue_editing import FILES, RULES, Work
from support import read, shown, subrip, write
from virgule.captions.contents import delete_captions, insert_caption, set_place, toggle_style
from virgule.captions.label_removal import remove_sounds
from virgule.captions.recut import recut
from virgule.errors import VirguleError
from virgule.transcript.speakers import assign_speaker, rename_speaker
from virgule.transcript.text_edits import retype
from virgule.transcript.word import Style

PLAIN = subrip("we sail\nat dawn", "- so we do\n- but why", "[wind] the tide", "at dawn\nit turns")
ROLLING = "WEBVTT\n\n" + "".join(
    f"00:0{n}.000 --> 00:0{n}.990\n{above}\n{first}<00:0{n}.500><c> {second}</c>\n\n"
    f"00:0{n}.990 --> 00:0{n + 1}.000\n{first} {second}\n \n\n"
    for n, (above, first, second) in enumerate(
        [(" ", "we", "sail"), ("we sail", "at", "dawn"), ("at dawn", "so", "be")], 1
    )
)
HIGHLIGHTED = subrip("<u>we</u> sail", "we <u>sail</u>", "<u>at</u> dawn", "at <u>dawn</u>")
SOURCES = {
    **{f"named {name}": (name, content) for name, content in FILES.items()},
    **{f"plain {name}": (name, write(read(PLAIN), name)) for name in FILES},
    "rolling vtt": ("vtt", ROLLING),
    "rolling srt": ("srt", subrip("a b", "a b\nc d", "c d\ne f", "e f\ng h")),
    "highlighted srt": ("srt", HIGHLIGHTED),
}
NAMES = ["Ana", "Cy", "man in hat", "Source", "?"]
TYPED = ["", "", "new ", "at dawn", "we sail ", ", ", "2 "]


def typed(work, dice):
    before = shown(work.transcript)
    at = dice.randrange(len(before) + 1)
    after = before[:at] + dice.choice(TYPED) + before[at + dice.choice([0, 3, 8]) :]
    return retype(work.transcript, 0, len(work.transcript.paragraph_starts), after)


def random_edit(work, dice):
    transcript, track, cues = work.transcript, work.track, work.cues
    at = dice.randrange(len(transcript.words))
    row = track.row_of(at)
    one, some = range(row, row + 1), range(at, min(at + dice.randint(1, 4), len(transcript.words)))
    change, name = dice.choice([-3500, -130, 130, 3500, 7000]), dice.choice(NAMES)
    return dice.choice(
        [
            lambda: typed(work, dice),
            lambda: typed(work, dice),
            lambda: assign_speaker(transcript, some, name),
            lambda: rename_speaker(transcript, transcript.words[at].speaker or "Bo", name),
            lambda: cues.split(at),
            lambda: cues.merge(row),
            lambda: cues.toggle_line_break(at),
            lambda: cues.move_cut(row - dice.randint(0, 1), at),
            lambda: cues.shift(one, change),
            lambda: cues.retime(row, track.cue(row).start + change, track.cue(row).end + change),
            lambda: cues.fit(one),
            lambda: recut(transcript, RULES, True),
            lambda: insert_caption(track, RULES, track.cue(row).end + 10, "a new one"),
            lambda: delete_captions(track, one),
            lambda: toggle_style(transcript, some, Style.ITALIC),
            lambda: set_place(track, one, dice.choice([2, 8])),
            lambda: remove_sounds(transcript),
            lambda: work.history.undo() and None,
        ]
    )()


def said(transcript, name):
    """List each letter with its speaker and its caption's start, and the looks that are kept."""
    unit = 10 if name == "ass" else 1
    return [
        (letter, word.speaker, (transcript.cues[word.cue].start + unit // 2) // unit)
        + ((word.place or 2) > 6,) * (name != "sbv")
        for word in transcript.words
        for letter in word.text
    ]


@pytest.mark.parametrize("source", SOURCES)
def test_random_edits_read_back_and_can_be_undone(source, seeds=(*range(25), 63, 306)):
    name, content = SOURCES[source]
    for seed in seeds:
        dice, work = random.Random(seed), Work(transcript := read(content))
        for _ in range(dice.randint(1, 6)):
            with suppress(VirguleError):
                if any(w.text for w in transcript.words) and (edit := random_edit(work, dice)):
                    work.history.apply(edit)
        assert work.entries == Work(transcript.copy()).entries, seed
        again = read(saved := write(transcript, name), f".{name}")
        assert said(again, name) == said(transcript, name), (seed, saved)
        assert all(one.start <= other.start for one, other in pairwise(again.cues)), (seed, saved)
        assert not again.warnings, seed
        assert saved.count("keep") == content.count("keep") or name == "ttml", (seed, saved)
        while work.history.undo():
            pass
        assert write(transcript, name) == content, seed


@pytest.mark.parametrize("name", FILES)
def test_naming_one_paragraph_leaves_the_others_unnamed(name):
    work = Work(transcript := read(write(read(subrip("one", "two", "three")), name)))
    work.history.apply(assign_speaker(transcript, range(1, 2), "Ana"))
    again = Work(read(write(transcript, name)))
    assert [word.speaker for word in again.transcript.words] == [None, "Ana", None]
    again.history.apply(assign_speaker(again.transcript, range(2, 3), "Bo"))
    assert read(write(again.transcript, name)).speakers == ["Ana", "Bo"]


def test_a_caption_that_is_shifted_past_its_neighbour_takes_its_settings_along():
    work = Work(read(subrip("{\\an8}one", "two", "three"))).do("shift", range(1), 3500)
    assert write(work.transcript, "srt").startswith(
        "1\n00:00:04,000 --> 00:00:06,900\ntwo\n\n2\n00:00:04,500 --> 00:00:07,400\n{\\an8}one\n\n3"
    )
