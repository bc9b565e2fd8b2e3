"""Recognises a text by its runs of words, in any format and after a fair amount of editing."""

import zlib
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import takewhile

from virgule.transcript.tokens import word_key
from virgule.transcript.word import Word

RUN_WORDS, _SAMPLE_SIZE = 5, 48


def shingles(texts: Iterable[str]) -> list[int]:
    """Return a checksum of every five words in a row, whatever their marks and case.

    The catalogue stores these, so the method cannot change.
    """
    import numpy as np  # A command that only looks in the catalogue starts faster without it.

    codes = np.fromiter(filter(None, map(_code, texts)), np.uint32)
    sums = np.zeros(max(len(codes) - RUN_WORDS + 1, 0), np.uint32)
    for at in range(RUN_WORDS):
        sums = sums * np.uint32(1_000_003) + codes[at : at + len(sums)]
    found: list[int] = sums.tolist()
    return found


@lru_cache(maxsize=1 << 16)
def _code(text: str) -> int:
    return zlib.crc32(word_key(text).encode(errors="replace"))


def sample(words: Sequence[Word], with_secrets: bool = False) -> list[int]:
    """Take a few shingles from all over the text."""
    starts = [at for at, word in enumerate(words) if with_secrets or not word.off_record]
    found = []
    for at in starts[:: max(len(starts) // _SAMPLE_SIZE, 1)]:
        run = takewhile(lambda w: with_secrets or not w.off_record, words[at : at + 2 * RUN_WORDS])
        found += shingles(word.text for word in run)[:1]
    return found


class Likeness:
    """Tests other texts against one."""

    def __init__(self, words: Sequence[Word]) -> None:
        self._words = words

    @cached_property
    def _own(self) -> set[int]:
        return set(shingles(word.text for word in self._words))

    def holds(self, others: Collection[int], share: float = 0.5) -> bool:
        """Tell whether more than this share of these shingles are the text's own."""
        return sum(each in self._own for each in others) > share * len(others)

    def has_length(self, words: int) -> bool:
        """An excerpt, or a collection that holds the text among others, is another document."""
        return words <= 2 * len(self._words) and len(self._words) <= 2 * words

    def is_same(self, words: Sequence[Word]) -> bool:
        return self.has_length(len(words)) and self.holds(sample(words, with_secrets=True))
