"""A snapshot of some words with their surroundings, safe to hand to another thread."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from virgule.suggest.spoken_words import SpokenWords, read_speech
from virgule.transcript.roles import Contents, contents_of
from virgule.transcript.word import Role, Word

Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]
Integers = NDArray[np.integer]
_Value = TypeVar("_Value")


class _unlocked_property(cached_property[_Value]):
    """In Python 3.11 all instances share a lock, so a task on a whole document would stall the
    window's work on one paragraph."""

    def __init__(self, work: Callable[[Any], _Value]) -> None:
        super().__init__(work)
        self.lock = nullcontext()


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
    captioned: bool = False
    """See `Transcript.is_captioned`."""

    @classmethod
    def around(
        cls,
        words: Sequence[Word],
        target: range,
        context: int,
        within: range | None = None,
        captioned: bool = False,
    ) -> "Stretch":
        """Take the words `within`, if given, for the whole document."""
        whole = range(len(words)) if within is None else within
        start, stop = (
            max(target.start - context, whole.start),
            min(target.stop + context, whole.stop),
        )
        opens, closes = start == whole.start, stop == whole.stop
        return cls(words[start:stop], start, target, opens, closes, captioned)

    @_unlocked_property
    def contents(self) -> Contents:
        return contents_of(self.words, self.captioned)

    @_unlocked_property
    def speech(self) -> SpokenWords:
        return read_speech([word.text for word in self.words], self.contents.roles)

    @_unlocked_property
    def translated(self) -> "Stretch":
        """The same bilingual captions, with their second language for the speech."""
        words = [
            word._replace(role=Role.SPEECH if word.role is Role.TRANSLATION else Role.TRANSLATION)
            for word in self.words
        ]
        return replace(self, words=words)

    @_unlocked_property
    def spoken(self) -> list[Word]:
        return [self.words[position] for position in self.speech.positions]

    @_unlocked_property
    def positions(self) -> Integers:
        """Where each spoken word stands in the transcript."""
        return np.array(self.speech.positions, dtype=np.int64) + self.offset

    @_unlocked_property
    def asked(self) -> range:
        """Which of the spoken words lie in the target."""
        return range(*np.searchsorted(self.positions, [self.target.start, self.target.stop]))

    @_unlocked_property
    def signs(self) -> list[str]:
        return self.speech.signs([word.text for word in self.words])

    @_unlocked_property
    def turn_ends(self) -> Flags:
        """Whether the speaker, the paragraph or the document ends after each spoken word."""
        words, positions = self.words, self.speech.positions
        # A sign has no speaker, and so a paragraph of its own, but a sentence runs on past it.
        aside = np.array([*(word.role is not Role.SPEECH for word in words), False])
        breaks = np.array([word.has_hard_break for word in words], bool) & ~(aside[:-1] | aside[1:])
        for at in self.contents.turns - {0}:
            # The first of a caption's two speakers may be finishing a sentence.
            breaks[at - 1] |= words[at].text == ">>" or not words[at - 1].text.endswith(",")
        ends = np.diff(np.cumsum([0, *breaks])[[*positions, len(words)]]) > 0
        speakers = np.array([word.speaker for word in self.spoken], dtype=object)
        ends[:-1] |= speakers[:-1] != speakers[1:]
        ends[-1:] |= self.closes_document
        return ends

    @_unlocked_property
    def speaker_changes(self) -> Flags:
        """Whether another speaker follows each spoken word. Captions may show that by a dash."""
        named = [word.speaker != following.speaker for word, following in pairwise(self.spoken)]
        return np.append((self.turn_ends[:-1] & self.captioned) | np.array(named, bool), False)


def sums_around(values: Floats | Flags, reach: int) -> Floats:
    """Sum each value with those up to `reach` places on either side."""
    totals = np.concatenate([[0.0], np.cumsum(values, dtype=np.float64)])
    index = np.arange(len(values))
    after, before = np.minimum(index + reach + 1, len(values)), np.maximum(index - reach, 0)
    return np.asarray(totals[after] - totals[before])
