"""A transcript as the caption view shows it: a paragraph for each caption."""

from collections.abc import Sequence
from dataclasses import replace

from virgule.formats.subtitles.cues.layout import same_caption
from virgule.transcript.edit import Edit
from virgule.transcript.line_ends import ends_line
from virgule.transcript.text_edits import retype
from virgule.transcript.tokens import script_joins
from virgule.transcript.transcript import CUES_EDITED, Change, Cueing, Transcript
from virgule.transcript.word import Word

LINE_BREAK = "\u2028"
"""Ends a line without ending its paragraph."""


class CueRows:
    """`shown` has the transcript's own words in their own places. Only their spaces differ."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._typed: dict[int, str] = {}
        """The spaces of the last keystroke, by word id. One at a line's end has no other home."""
        self.shown = Transcript(list(map(self._shown, range(len(transcript.words)))))
        self._changes: list[Change] = []
        self.shown.listeners.append(self._changes.append)

    def _break_after(self, at: int) -> str:
        word, *following = self._transcript.words[at : at + 2]
        if not following:
            return LINE_BREAK * ends_line(word)
        if not same_caption(self._transcript.cues, word.cue, following[0].cue):
            return LINE_BREAK * ends_line(word) + "\n"
        return LINE_BREAK * (ends_line(word) or word.speaker != following[0].speaker)

    def _shown(self, at: int) -> Word:
        word, ending = self._transcript.words[at], self._break_after(at)
        typed = self._typed.get(word.id)
        if typed is not None and _breaks_in(typed) == ending:
            return word._replace(space=typed, flowed=False)
        is_last = at + 1 == len(self._transcript.words)
        space = ending or ("" if is_last else word.space.replace("\n", " "))
        return (
            word
            if space == word.space and not word.flowed
            else word._replace(space=space, flowed=False)
        )

    def follow(self, change: Change) -> Change:
        """Take in a change of the transcript, and return what it changed here."""
        start = max(change.start - 1, 0)
        if change.start:
            before = self.shown.words[start]
            self._typed.setdefault(before.id, before.space)
        new = list(map(self._shown, range(start, change.start + len(change.new))))
        if start < change.start and new[0] == self.shown.words[start]:
            start, new = change.start, new[1:]
        self.shown.splice(start, change.start - start + len(change.old), new)
        self._typed = {}
        return self._changes.pop()

    def retype(self, row: int, count: int, text: str, caret: int) -> Edit | None:
        """Return the edit of the transcript that makes some rows read `text`."""
        transcript = self._transcript
        self.shown.reserve_ids_of(transcript)
        if (edit := retype(self.shown, row, count, text, caret)) is None:
            return None
        stop, typed = edit.start + len(edit.old), list(edit.new)
        old = transcript.words[edit.start : stop]
        last = typed[-1:] or self.shown.words[max(edit.start - 1, 0) : edit.start]
        if old and stop == len(transcript.words) and all(w.space.endswith("\n") for w in last):
            # The last caption stays when it is emptied, as any other does.
            typed.append(old[-1]._replace(id=self.shown.new_id(), text="", space=""))
        transcript.reserve_ids_of(self.shown)
        self._typed = {word.id: word.space for word in typed}
        following = [*typed[1:], *transcript.words[stop : stop + 1], None]
        new = [_stored(*pair, edit.old, old) for pair in zip(typed, following, strict=False)]
        edit = replace(edit, old=old, new=new)
        if sum(map(ends_line, old)) == sum(map(ends_line, new)) or CUES_EDITED in transcript.facts:
            return edit
        was, now = (Cueing(facts={CUES_EDITED: value}) for value in (None, "yes"))
        return replace(edit, old_cueing=was, new_cueing=now)


def _breaks_in(space: str) -> str:
    return "".join(each for each in space if each in (LINE_BREAK, "\n"))


def _stored(word: Word, following: Word | None, shown: Sequence[Word], old: Sequence[Word]) -> Word:
    """Give a typed word the space that the transcript has for such a break."""
    breaks = _breaks_in(word.space)
    if not breaks:
        return word._replace(file_space=None, flowed=False)
    inner = following is not None and following.cue == word.cue
    donors = (
        stored
        for was, stored in zip(shown, old, strict=True)
        if was.cue == word.cue and _breaks_in(was.space)[-1:] == breaks[-1:]
    )
    donor = None if inner and breaks != LINE_BREAK else next(donors, None)
    if donor is None:
        joins = following is not None and script_joins(word.text, following.text)
        donor = word._replace(space="" if joins else " ", flowed=False)
    new_speaker = following is not None and following.speaker != word.speaker
    wraps = (inner or LINE_BREAK in breaks) and not (new_speaker and breaks == LINE_BREAK)
    return word._replace(space=donor.space, flowed=donor.flowed, file_space="\n" if wraps else None)
