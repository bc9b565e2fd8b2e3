"""Pairs the words of a transcript with those that the recogniser heard."""

import unicodedata
from collections.abc import Sequence
from itertools import accumulate, pairwise

from rapidfuzz.distance import Indel

from virgule.suggest.taggers.pieces import simplifier

_KEY_BYTES = 7
"""A word is matched by this much text from its start, so that `of` alone matches nothing."""
_NEAR = 8


def plain_letters(texts: Sequence[str], language: str) -> list[str]:
    """Drop what writers and Whisper differ in: marks, case, accents and the script of Chinese."""
    if language in ("zh", "yue"):
        texts = [simplifier().convert(text) for text in texts]
    decomposed = (unicodedata.normalize("NFKD", text).casefold() for text in texts)
    return ["".join(filter(str.isalnum, text)) for text in decomposed]


def matches(given: Sequence[str], heard: Sequence[str]) -> dict[int, int]:
    """Take `plain_letters` of both, and return the heard word's number by the given word's."""
    numbers: dict[bytes, int] = {}
    keys = [
        [numbers.setdefault(key, len(numbers)) for key in _keys(side)] for side in (given, heard)
    ]
    pairs = [
        (block.a + n, block.b + n)
        for block in Indel.opcodes(*keys).as_matching_blocks()
        for n in range(block.size)
    ]
    near = [max(later[0] - pair[0], later[1] - pair[1]) <= _NEAR for pair, later in pairwise(pairs)]
    alone_counts = min(len(given), len(heard)) <= _NEAR
    found = dict(
        pair for n, pair in enumerate(pairs) if alone_counts or any(near[max(n - 1, 0) : n + 1])
    )
    taken = set(found.values())
    for step in (1, -1):
        for own, other in list(found.items()):
            own, other = own + step, other + step
            while (
                0 <= own < len(given)
                and 0 <= other < len(heard)
                and own not in found
                and other not in taken
                and given[own] == heard[other]
            ):
                found[own] = other
                taken.add(other)
                own, other = own + step, other + step
    return dict(sorted(found.items()))


def _keys(words: Sequence[str]) -> list[bytes]:
    encoded = [word.encode() for word in words]
    text, starts = b"".join(encoded), accumulate(map(len, encoded[:-1]), initial=0)
    return [text[start : start + _KEY_BYTES] for start in starts][: len(words)]
