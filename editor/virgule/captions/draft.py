"""Collects changes to words and their cues into one edit."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from virgule.transcript.edit import Edit, Origin
from virgule.transcript.line_ends import ends_line, only_wraps
from virgule.transcript.times import shares
from virgule.transcript.transcript import CUES_EDITED, Cueing, Transcript
from virgule.transcript.word import Cue


class Draft:
    """Positions count from the start of the span, which holds whole captions."""

    def __init__(self, transcript: Transcript, span: range) -> None:
        self._transcript, self._start = transcript, span.start
        self._old = transcript.words[span.start : span.stop]
        self._cues: dict[int, Cue] = {}
        self._next_number = len(transcript.cues)
        self.words = list(self._old)
        self.facts: dict[str, str | None] = {CUES_EDITED: "yes"}

    def add_caption(self, span: range, cue: Cue) -> None:
        self._cues[self._next_number] = cue
        self.assign(span, self._next_number)
        self._next_number += 1

    def assign(self, span: range, number: int | None) -> None:
        for at in span:
            self.words[at] = self.words[at]._replace(cue=number)

    def set_times(self, span: range, cue: Cue) -> None:
        """Retime a caption, with the part of each speaker in it."""
        cues = self._transcript.cues
        numbers = {self.words[at].cue for at in span}
        for number in numbers:
            if number is None:
                self.add_caption(span, cue)
            else:
                was = self._cues.get(number) or cues[number]
                self._cues[number] = was._replace(start=cue.start, end=cue.end)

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
        for at, (word, following) in enumerate(pairwise(self._old)):
            if only_wraps(word, following):
                self.words[at] = self.words[at]._replace(space="")

    def spoken(self) -> Sequence[int]:
        return [at for at, word in enumerate(self.words) if word.text]

    def edit(self) -> Edit:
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
