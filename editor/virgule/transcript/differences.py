"""Finds where two versions of a text differ, word by word."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from virgule.transcript.tokens import word_key
from virgule.transcript.word import Word


class Difference(NamedTuple):
    """A run of old words, and the new words in its place."""

    old: range
    new: range


def differences(old: Sequence[Word], new: Sequence[Word]) -> list[Difference]:
    """Return the runs of words that are written differently, in order."""
    runs: list[Difference] = []
    for each in _pieces(old, new):
        if runs and (runs[-1].old.stop, runs[-1].new.stop) == (each.old.start, each.new.start):
            last = runs.pop()
            each = Difference(
                range(last.old.start, each.old.stop), range(last.new.start, each.new.stop)
            )
        runs.append(each)
    return runs


def _pieces(old: Sequence[Word], new: Sequence[Word]) -> Iterator[Difference]:
    """Words are paired without their marks and case, which is quick as few differ beyond those."""
    keys = [[word_key(word.text) for word in words] for words in (old, new)]
    for step in Levenshtein.opcodes(keys[0], keys[1], score_hint=64):
        these, those = range(step.src_start, step.src_end), range(step.dest_start, step.dest_end)
        if step.tag != "equal":
            yield Difference(these, those)
            continue
        for here, there in zip(these, those, strict=True):
            if old[here].text != new[there].text:
                yield Difference(range(here, here + 1), range(there, there + 1))
