"""Gives words that were cut and pasted back their times, speakers, cues and marks."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple
from uuid import uuid4

from virgule.transcript.edit import Edit
from virgule.transcript.omissions import with_omissions
from virgule.transcript.record import on_record
from virgule.transcript.times import clock
from virgule.transcript.transcript import Paragraph, Transcript
from virgule.transcript.word import Word


class Cutting(NamedTuple):
    """Words that were cut or copied."""

    words: Sequence[Word]
    keeps_speakers: bool
    """A few words moved to another turn are that speaker's; a whole turn stays its own."""
    touched: Sequence[Word]
    """With the words that were taken only in part."""
    text: str
    key: str

    @property
    def public_text(self) -> str:
        """What the clipboard holds. Several turns have their times and speakers."""
        if len({word.speaker for word in self.touched if word.text}) > 1:
            turns = on_record(Transcript(list(self.touched))).paragraphs()
            return "\n\n".join(map(_with_heading, turns))
        if not any(word.off_record for word in self.touched):
            return self.text
        return "".join(word.shown for word in with_omissions(self.touched)).strip()


def _with_heading(turn: Paragraph) -> str:
    time = "" if turn.start is None else f"[{clock(turn.start)}] "
    return time + (f"{turn.speaker}: " if turn.speaker else "") + turn.text


class Cuttings:
    """The clipboard's cutting, and the latest: on X11, merely selecting takes one too."""

    def __init__(self) -> None:
        self._held: Cutting | None = None
        self._latest: Cutting | None = None

    def take(self, words: Sequence[Word], span: range, touched: range, text: str) -> Cutting:
        cut = words[span.start : span.stop]
        opens = span.start == 0 or words[span.start - 1].ends_paragraph
        closes = span.stop == len(words) or (bool(cut) and cut[-1].ends_paragraph)
        whole = (opens and closes) or len({word.speaker for word in cut}) > 1
        around = list(words[touched.start : touched.stop])
        if around and text[:1].isspace():
            del around[0]  # Only the space after it is taken.
        taken = Cutting([word for word in cut if word.text], whole, around, text, uuid4().hex)
        self._latest = taken
        return taken

    def hold(self, key: bytes) -> None:
        """Keep the cutting that has just gone to the clipboard."""
        if self._latest and self._latest.key.encode() == key:
            self._held = self._latest

    def find(self, key: bytes, text: str) -> Cutting | None:
        """A clipboard manager may have kept the text alone."""
        kept = filter(None, (self._held, self._latest))
        fits = (
            cut for cut in kept if (cut.key.encode() == key if key else cut.public_text == text)
        )
        return next(fits, None)


def with_cutting(edit: Edit, words: Sequence[Word], cut: Cutting) -> Edit:
    """Return the edit that pastes `cut` itself where `edit`, about to change `words`, types it."""
    return _with_words(_with_marks(edit, cut), words, cut)


def _with_marks(edit: Edit, cut: Cutting) -> Edit:
    """Marks go with copies and parts of words too. When in doubt, a word is off the record."""
    sources = [word for word in cut.touched if word.text]
    if not any(word.off_record or word.highlighted or word.note for word in sources):
        return edit
    new = list(edit.new)
    places = [index for index, word in enumerate(new) if word.text]
    texts, wanted = [new[index].text for index in places], [word.text for word in sources]
    starts = [at for at in range(3) if texts[at : at + len(wanted)] == wanted]
    # The first and the last may have been cut short, or have joined their new neighbours.
    if not starts and (len(wanted) > 2 or len(texts) == len(wanted)):
        fits = range(min(len(texts) - len(wanted) + 1, 3))
        starts = [at for at in fits if texts[at + 1 : at + len(wanted) - 1] == wanted[1:-1]]
    if len(starts) == 1:
        for index, source in zip(places[starts[0] :], sources, strict=False):
            word = new[index]
            new[index] = word._replace(
                off_record=word.off_record or source.off_record,
                highlighted=word.highlighted or source.highlighted,
                note=source.note or word.note,
                tags=source.tags or word.tags,
            )
    elif any(word.off_record for word in sources):
        new = [word._replace(off_record=True) for word in new]
    return replace(edit, new=new)


def _cues_in_order(words: Sequence[Word]) -> bool:
    """A file's cues are in order by number; once some have been split, only by time."""
    cued = (word for word in words if word.text and word.cue is not None)
    firsts = [next(group) for _, group in groupby(cued, lambda word: word.cue)]
    numbers, starts = [word.cue or 0 for word in firsts], [word.start or 0 for word in firsts]
    whole = len(set(numbers)) == len(numbers)
    return whole and (numbers == sorted(numbers) or starts == sorted(starts))


def _with_words(edit: Edit, words: Sequence[Word], cut: Cutting) -> Edit:
    places = [index for index, word in enumerate(edit.new) if word.text]
    texts, wanted = [edit.new[index].text for index in places], [word.text for word in cut.words]
    # At most a word or two of the surroundings are part of the edit.
    first = next((at for at in range(3) if texts[at : at + len(wanted)] == wanted), None)
    present = {word.id for word in words if word.text}
    if first is None or not wanted or any(word.id in present for word in cut.words[1:]):
        return edit
    places = places[first : first + len(wanted)]
    before = [*words[: edit.start], *edit.new[: places[0]]]
    after = [*edit.new[places[-1] + 1 :], *words[edit.start + len(edit.old) :]]
    if not _cues_in_order([*before, *cut.words, *after]):
        return edit  # In captions, moved words are shown with their new neighbours.
    taken, new = {word.id for word in (*before, *after)}, list(edit.new)
    for index, word in zip(places, cut.words, strict=True):
        typed = new[index]
        new[index] = word._replace(
            id=typed.id if word.id in taken else word.id,
            space=typed.space,
            flowed=typed.flowed,
            file_space=word.file_space if word.space == typed.space else None,
            speaker=word.speaker if cut.keeps_speakers else typed.speaker,
            off_record=word.off_record or typed.off_record,
        )
    return replace(edit, new=new)
