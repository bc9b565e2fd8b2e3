"""A snapshot of some words with their surroundings, safe to hand to another thread."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from virgule.suggest.spoken_words import Speech, read_speech
from virgule.transcript.line_ends import ends_line
from virgule.transcript.word import Word

Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]
Integers = NDArray[np.integer]


@dataclass(frozen=True)
class Stretch:
    """A run of words that are asked about, with the words around them."""

    words: Sequence[Word]
    offset: int
    """The position in the transcript of `words[0]`."""
    target: range
    """The positions in the transcript that are asked about; the rest is context."""
    opens_document: bool = True
    closes_document: bool = True

    @classmethod
    def around(
        cls, words: Sequence[Word], target: range, context: int, within: range | None = None
    ) -> "Stretch":
        """Take the words `within`, if given, for the whole document."""
        whole = range(len(words)) if within is None else within
        start, stop = (
            max(target.start - context, whole.start),
            min(target.stop + context, whole.stop),
        )
        return cls(words[start:stop], start, target, start == whole.start, stop == whole.stop)

    @cached_property
    def speech(self) -> Speech:
        words = self.words
        line_starts = {
            at
            for at, word in enumerate(words)
            if word.cue is not None
            and (not at or words[at - 1].cue != word.cue or ends_line(words[at - 1]))
        }
        return read_speech([word.text for word in words], line_starts)

    @cached_property
    def spoken(self) -> list[Word]:
        return [self.words[position] for position in self.speech.positions]

    @cached_property
    def positions(self) -> Integers:
        """Where each spoken word stands in the transcript."""
        return np.array(self.speech.positions, dtype=np.int64) + self.offset

    @cached_property
    def asked(self) -> range:
        """Which of the spoken words lie in the target."""
        return range(*np.searchsorted(self.positions, [self.target.start, self.target.stop]))

    @cached_property
    def signs(self) -> list[str]:
        return self.speech.signs([word.text for word in self.words])

    @cached_property
    def turn_ends(self) -> Flags:
        """Whether the speaker, the paragraph or the document ends after each spoken word."""
        # Captioners write `>>` where the speaker changes.
        breaks = np.cumsum([0, *(word.has_hard_break or word.text == ">>" for word in self.words)])
        ends = np.diff(breaks[[*self.speech.positions, len(self.words)]]) > 0
        speakers = np.array([word.speaker for word in self.spoken], dtype=object)
        ends[:-1] |= speakers[:-1] != speakers[1:]
        ends[-1:] |= self.closes_document
        return ends


def sums_around(values: Floats | Flags, reach: int) -> Floats:
    """Sum each value with those up to `reach` places on either side."""
    totals = np.concatenate([[0.0], np.cumsum(values, dtype=np.float64)])
    index = np.arange(len(values))
    after, before = np.minimum(index + reach + 1, len(values)), np.maximum(index - reach, 0)
    return np.asarray(totals[after] - totals[before])
