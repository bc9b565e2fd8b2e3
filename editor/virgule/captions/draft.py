"""Collects changes to words and their cues into one edit."""

import math
from collections.abc import Collection, Container, Sequence
from itertools import pairwise, takewhile

from virgule.formats.subtitles.cues.layout import caption_spans
from virgule.formats.subtitles.cues.rules import CueRules
from virgule.transcript.edit import Edit, Origin
from virgule.transcript.line_ends import ends_line, has_wide_marks, only_wraps
from virgule.transcript.times import shares
from virgule.transcript.transcript import CUES_EDITED, RATE_FACT, Cueing, Transcript
from virgule.transcript.word import Cue, Word


class Draft:
    """An edit of some whole captions that is being put together.

    Positions count from the start of the span. `rules` say whether times go on frames.
    """

    def __init__(self, transcript: Transcript, span: range, rules: CueRules | None = None) -> None:
        self._transcript, self._start, self._rules = transcript, span.start, rules or CueRules()
        self._old = transcript.words[span.start : span.stop]
        self._cues: dict[int, Cue] = {}
        self._next_number = len(transcript.cues)
        self.words = list(self._old)
        self.facts: dict[str, str | None] = {CUES_EDITED: "yes"}

    def add_caption(self, span: range, cue: Cue) -> None:
        self._cues[self._next_number] = self._on_frames(cue)
        self.assign(span, self._next_number)
        self._next_number += 1

    def assign(self, span: range, number: int | None) -> None:
        for at in span:
            word = self.words[at]
            first = word.first_cue
            if first is None:
                first = -1 if word.cue is None else word.cue
            self.words[at] = word._replace(cue=number, first_cue=first)

    def _on_frames(self, cue: Cue) -> Cue:
        if self._rules.frames:
            self.facts[RATE_FACT] = self._rules.frames.name
        start, end = map(self._rules.on_frame, cue[:2])
        if end <= start and cue.end > cue.start:
            end = self._rules.on_frame(start + 2, math.ceil)
        return cue._replace(start=start, end=end)

    def set_times(self, span: range, cue: Cue) -> None:
        """Retime a caption, with the part of each speaker in it."""
        cues = self._transcript.cues
        numbers = {self.words[at].cue for at in span}
        for number in numbers:
            if number is None:
                self.add_caption(span, cue)
            else:
                was = self._cues.get(number) or cues[number]
                self._cues[number] = self._on_frames(was._replace(start=cue.start, end=cue.end))

    def share_estimates(self, span: range, cue: Cue) -> None:
        """Spread a caption's words over its time, if their times were never more than that."""
        if all(self.words[at].estimated for at in span):
            times = shares([self.words[at].text for at in span], cue.start, cue.end)
            for at, (start, end) in zip(span, times, strict=True):
                self.words[at] = self.words[at]._replace(start=start, end=end)

    def set_lines(self, span: range, ends: Collection[int]) -> None:
        """Break lines after the words at `ends` alone."""
        for at in span:
            word = self.words[at]
            if ends_line(word) != (at in ends):
                self.words[at] = word._replace(file_space="\n" if at in ends else None)

    def close_up(self) -> None:
        """Drop the spaces that stand in Chinese only for the file's ends of lines and cues."""
        punctuated = has_wide_marks(self._transcript.words)
        for at, (word, following) in enumerate(pairwise(self._old)):
            if only_wraps(word, following, punctuated):
                self.words[at] = self.words[at]._replace(space="")

    def drop(self, places: Container[int]) -> None:
        """Remove words. The ends of lines and paragraphs among them pass to the word before."""
        count, kept = len(self.words), list[Word]()
        self._widen(1, 0)
        for at, word in enumerate(self.words, count - len(self.words)):
            if at < 0 or at not in places:
                kept.append(word)
            elif kept and not kept[-1].has_hard_break:
                before, is_last = kept[-1], word is self._transcript.words[-1]
                space = word.space if word.has_hard_break or is_last else before.space or word.space
                wraps = ends_line(before) or (ends_line(word) and word.cue == before.cue)
                kept[-1] = before._replace(space=space, file_space="\n" if wraps else None)
        self.words = kept

    def _widen(self, before: int, after: int) -> None:
        words, stop = self._transcript.words, self._start + len(self._old)
        earlier, later = (
            words[max(self._start - before, 0) : self._start],
            words[stop : stop + after],
        )
        self._start -= len(earlier)
        self._old, self.words = [*earlier, *self._old, *later], [*earlier, *self.words, *later]

    def _keep_places_whole(self, cues: Sequence[Cue]) -> None:
        """Words that join a caption go to its place on screen."""
        for span in caption_spans(self.words, cues):
            place = self.words[span.start].place
            for at in span:
                if self.words[at].place != place:
                    self.words[at] = self.words[at]._replace(place=place)

    def _keep_in_order(self, cues: Sequence[Cue]) -> None:
        """Move a caption that now starts past its neighbours, as players need them in order."""
        words = self._transcript.words

        def start_of(word: Word) -> int:
            return (word.start or 0) if word.cue is None else cues[word.cue].start

        starts = list(map(start_of, self.words))
        earliest, latest = min(starts), max(starts)
        earlier = (words[at] for at in range(self._start - 1, -1, -1))
        later = (words[at] for at in range(self._start + len(self._old), len(words)))
        self._widen(
            len(list(takewhile(lambda word: start_of(word) > earliest, earlier))),
            len(list(takewhile(lambda word: start_of(word) < latest, later))),
        )
        if (ordered := sorted(self.words, key=start_of)) != self.words:
            self._widen(1, 0)
            self.words = _rejoined(self.words, [*self.words[: -len(ordered)], *ordered])

    def edit(self) -> Edit:
        if self._cues and self.words:
            after = list(self._transcript.cues)
            for number, cue in sorted(self._cues.items()):
                after[number : number + 1] = [cue]
            self._keep_places_whole(after)
            self._keep_in_order(after)
        cues, facts = self._transcript.cues, self._transcript.facts
        new_facts = {name: value for name, value in self.facts.items() if facts.get(name) != value}
        old = Cueing(
            {number: cues[number] for number in self._cues if number < len(cues)},
            {name: facts.get(name) for name in new_facts},
        )
        new = Cueing(self._cues, new_facts)
        return Edit(
            self._start, self._old, self.words, Origin.COMMAND, old_cueing=old, new_cueing=new
        )


def spaced(word: Word, following: Word) -> Word:
    """Give a word the space for a new neighbour. A paragraph ends where the speaker changes."""
    return word._replace(space=" " if word.speaker == following.speaker else "\n", flowed=False)


def _rejoined(old: Sequence[Word], new: Sequence[Word]) -> list[Word]:
    followers = {word.id: following.id for word, following in pairwise(old)}
    result = [
        word if followers.get(word.id) == following.id else spaced(word, following)
        for word, following in pairwise(new)
    ]
    last = new[-1]
    if last.id != old[-1].id:
        parted = old[-1].space and last.speaker != old[-1].speaker
        last = last._replace(space="\n" if parted else old[-1].space, flowed=False)
    return [*result, last]
