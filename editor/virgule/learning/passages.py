"""A passage: a run of words, and how far a person stands behind each one's mark and case."""

import json
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from virgule.transcript.word import Word

CONTEXT = 24
"""Words kept on each side of what was judged."""


class Seen(StrEnum):
    """How a person dealt with a word's mark or case."""

    DECIDED = "d"
    READ = "r"
    """And left alone."""
    BULK = "b"
    """The model's own answer, accepted unread."""
    UNSEEN = "u"


JUDGED = frozenset((Seen.DECIDED, Seen.READ))


class Passage(NamedTuple):
    """A run of words, with how each mark and case was reviewed."""

    words: Sequence[Word]
    marks: str
    """A letter of `Seen` for each word."""
    cases: str
    opens: bool = True
    """The document begins with the first word."""
    closes: bool = True

    @classmethod
    def of(
        cls, words: Sequence[Word], marks: str, cases: str, opens: bool = True, closes: bool = True
    ) -> "Passage":
        """Keep only what learning needs. Speakers' names and notes stay behind."""
        followers = [*words[1:], *words[-1:]]
        return cls(list(map(_plain, words, followers)), marks, cases, opens, closes)

    @property
    def judged(self) -> list[int]:
        pairs = enumerate(zip(self.marks, self.cases, strict=True))
        return [at for at, seen in pairs if not JUDGED.isdisjoint(seen)]

    @property
    def span(self) -> range:
        """The words that are more than context."""
        judged = self.judged
        return range(judged[0], judged[-1] + 1) if judged else range(0)

    @property
    def text(self) -> str:
        return "".join(word.text + word.space for word in self.words).strip()

    def cut(self, span: range, longest: int) -> Iterator["Passage"]:
        """Yield what was judged within `span`, in parts that each have their context."""
        judged = [at for at in self.judged if at in span]
        starts = [0]
        for index, (before, at) in enumerate(pairwise(judged), 1):
            if at - judged[starts[-1]] >= longest or at - before > 2 * CONTEXT:
                starts.append(index)
        for first, after in pairwise([*starts, len(judged)] if judged else []):
            yield self._part(judged[first], judged[after - 1] + 1)

    def _part(self, first: int, after: int) -> "Passage":
        start, stop = max(first - CONTEXT, 0), min(after + CONTEXT, len(self.words))
        marks, cases = (
            Seen.UNSEEN * (first - start) + seen[first:after] + Seen.UNSEEN * (stop - after)
            for seen in (self.marks, self.cases)
        )
        opens, closes = self.opens and start == 0, self.closes and stop == len(self.words)
        return Passage(self.words[start:stop], marks, cases, opens, closes)

    def dumps(self) -> str:
        words = [(word.id, word.text, word.space, word.start, word.end) for word in self.words]
        return json.dumps([words, *self[1:]], ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def loads(cls, stored: str) -> "Passage":
        words, *rest = json.loads(stored)
        return cls([Word(*word) for word in words], *rest)


def _plain(word: Word, following: Word) -> Word:
    ends_turn = word.has_hard_break or word.speaker != following.speaker
    times = (None, None) if word.estimated else (word.start, word.end)
    return Word(word.id, word.text, "\n" if ends_turn else word.space and " ", *times)
