"""Reads a trigram model in CMU Sphinx's binary trie format.

After a header come three tables of quantised values, the unigrams, the bigrams, the trigrams and
the words. An n-gram is filed under its last word, and then under each earlier one, in sorted order.
"""

import math
import struct
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

_HEADER = struct.Struct("<20x3I4x")
_LEVEL_BITS = 16
_TO_NATURAL = math.log(1.0001)
"""The file's logarithms are to this base."""


class Trigrams:
    """A back-off model. Its columns are memory views, which index faster than arrays do."""

    def __init__(self, file: BinaryIO) -> None:
        words, pairs, triples = _HEADER.unpack(file.read(_HEADER.size))
        levels = np.frombuffer(file.read(3 * 4 << _LEVEL_BITS), "<f4").reshape(3, -1)
        self._pair_levels, self._backoff_levels, self._triple_levels = (
            each.data for each in levels
        )
        unigrams = np.frombuffer(file.read(12 * (words + 1)), "<f4,<f4,<u4")
        self._scores, self._backoffs, self._first_pairs = (
            unigrams[name].copy().data for name in ("f0", "f1", "f2")
        )
        self._pair_words, self._pair_backoffs, self._pair_scores, self._first_triples = _columns(
            file, pairs, [words.bit_length(), _LEVEL_BITS, _LEVEL_BITS, triples.bit_length()]
        )
        self._triple_words, self._triple_scores = _columns(
            file, triples, [words.bit_length(), _LEVEL_BITS]
        )
        names = file.read()[4:-1].decode().split("\0")
        self._numbers = {name: number for number, name in enumerate(names)}

    def log_probability(self, words: Sequence[str]) -> float:
        """Take a word and up to two before it, the nearest first. The logarithm is natural."""
        word, last, earlier = [*map(self._numbers.get, words), None, None][:3]
        if word is None:
            return -math.inf
        score: float = self._scores[word]
        if last is None:
            return score * _TO_NATURAL
        pair = _find(self._pair_words, self._first_pairs, word, last)
        if pair is None:
            score += self._backoffs[last]
        else:
            score = self._pair_levels[self._pair_scores[pair]]
        if earlier is None:
            return score * _TO_NATURAL
        if (triple := _find(self._triple_words, self._first_triples, pair, earlier)) is not None:
            score = self._triple_levels[self._triple_scores[triple]]
        elif (context := _find(self._pair_words, self._first_pairs, last, earlier)) is not None:
            score += self._backoff_levels[self._pair_backoffs[context]]
        return score * _TO_NATURAL


def _find(words: memoryview, firsts: memoryview, parent: int | None, word: int) -> int | None:
    """Return the row of `word` among those that are filed under a shorter n-gram."""
    if parent is None:
        return None
    stop = firsts[parent + 1]
    row = bisect_left(words, word, firsts[parent], stop)
    return row if row < stop and words[row] == word else None


def _columns(file: BinaryIO, count: int, widths: list[int]) -> list[memoryview]:
    """Unpack rows of bit fields. One more row, and eight bytes of padding, end the table."""
    rows, row_bits = count + 1, sum(widths)
    data = file.read((rows * row_bits + 7) // 8 + 8)
    columns = []
    for number, width in enumerate(widths):
        mask = (1 << width) - 1
        column = np.empty(rows, np.min_scalar_type(mask))
        for row in range(8):  # Every eighth row starts at the same bit of a byte.
            byte, bit = divmod(row * row_bits + sum(widths[:number]), 8)
            packed: NDArray[Any] = np.ndarray(column[row::8].shape, "<u4", data, byte, (row_bits,))
            column[row::8] = packed >> bit & mask
        columns.append(column.data)
    return columns
