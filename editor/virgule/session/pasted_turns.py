"""Reads the speakers and times of a transcript that is pasted."""

from collections.abc import Sequence

from virgule.errors import VirguleError
from virgule.formats.contract import Input
from virgule.formats.reader import read_input
from virgule.transcript.edit import Edit, Origin
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word

_PASTED_FORMATS = ("txt", "vtt", "srt", "sbv")


def turns_in(text: str) -> list[Word]:
    """Return the words of a text that has turns or times in headings, and else none."""
    if "\n" not in text.strip():
        return []
    try:
        pasted, found = read_input(Input(text.encode(errors="replace"), encoding="utf-8"))
    except VirguleError:
        return []
    timed = any(word.start is not None for word in pasted.words)
    has_headings = timed or len(pasted.speakers) > 1
    return pasted.words if has_headings and found.name in _PASTED_FORMATS else []


def inserting(transcript: Transcript, at: int, turns: Sequence[Word]) -> Edit:
    """Put the turns before a word, as paragraphs of their own."""
    words = transcript.words
    before, after = words[max(at - 1, 0) : at], words[at : at + 1]
    secret = any(word.off_record or word.secret_after for word in before) or any(
        word.off_record or word.secret_before for word in after
    )
    new = [
        word._replace(id=transcript.new_id(), cue=None, file_space=None, off_record=secret)
        for word in turns
    ]
    if not _times_fit(words[:at], new, words[at:]):  # They are those of another recording.
        new = [word._replace(start=None, end=None, estimated=False) for word in new]
    new[-1] = new[-1]._replace(space="\n" if after else "", flowed=False)
    closed = [w if w.has_hard_break else w._replace(space="\n", flowed=False) for w in before]
    return Edit(at - len(before), before, [*closed, *new], Origin.COMMAND)


def _times_fit(before: Sequence[Word], new: Sequence[Word], after: Sequence[Word]) -> bool:
    earlier, own, later = (
        [word.start for word in words if word.start is not None] for words in (before, new, after)
    )
    edges = [*earlier[-1:], *own[:1], *own[-1:], *later[:1]]
    return edges == sorted(edges)
