"""Matches two runs of words. On a long text, `difflib` alone takes quadratic time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from virgule.transcript.ordered_run import longest_ordered_run

_PART_WORDS = 100


class Step(NamedTuple):
    """A run of the old words, and the new words in its place."""

    same: bool
    old: slice
    new: slice


def matched(old: Sequence[str], new: Sequence[str]) -> Iterator[Step]:
    cuts = [(0, 0), *_cuts(old, new), (len(old), len(new))]
    for (at, new_at), (stop, new_stop) in pairwise(cuts):
        matcher = SequenceMatcher(None, old[at:stop], new[new_at:new_stop])
        for tag, i, i_stop, j, j_stop in matcher.get_opcodes():
            was, now = slice(at + i, at + i_stop), slice(new_at + j, new_at + j_stop)
            yield Step(tag == "equal", was, now)


def _cuts(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield places in the middle of three words that stand together once in each, in order."""
    if min(len(old), len(new)) < 2 * _PART_WORDS:
        return
    places = _unique_triples(new)
    pairs = [(at, places[key]) for key, at in _unique_triples(old).items() if key in places]
    last = 0
    for number in longest_ordered_run([new_at for _, new_at in pairs]):
        if pairs[number][0] >= last + _PART_WORDS:
            last = pairs[number][0]
            yield pairs[number]


def _unique_triples(keys: Sequence[str]) -> dict[str, int]:
    triples = [" ".join(keys[at - 1 : at + 2]) for at in range(1, len(keys) - 1)]
    counts = Counter(triples)
    return {triple: at for at, triple in enumerate(triples, 1) if counts[triple] == 1}
