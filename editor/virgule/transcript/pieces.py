"""Cuts a long splice into short ones, between which the window can paint."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from virgule.transcript.transcript import NO_CUEING, Cueing
from virgule.transcript.word import Word

PIECE_WORDS = 1000


class Splice(NamedTuple):
    """The arguments of `Transcript.splice`."""

    start: int
    removed: int
    new: Sequence[Word]
    cueing: Cueing = NO_CUEING


def is_long(old: Sequence[Word], new: Sequence[Word]) -> bool:
    return max(len(old), len(new)) > 2 * PIECE_WORDS


def pieces(start: int, old: Sequence[Word], new: Sequence[Word], cueing: Cueing) -> list[Splice]:
    """Return splices that, made in order, put `new` for `old`. There is at least one."""
    splices = [
        Splice(start + first, stop - old_first, new[first:new_stop])
        for (old_first, first), (stop, new_stop) in pairwise(_cuts(old, new))
        # The listeners learn of a changed cue by its words.
        if cueing.cues or old[old_first:stop] != new[first:new_stop]
    ] or [Splice(start, 0, [])]
    # Cues must exist before their words do. A fact, such as that the cues are captions, holds
    # only once every word is there.
    dropped = {name: value for name, value in cueing.facts.items() if value is None}
    splices[0] = splices[0]._replace(cueing=Cueing(cueing.cues, dropped))
    splices[-1] = splices[-1]._replace(cueing=splices[-1].cueing._replace(facts=cueing.facts))
    return splices


def _cuts(old: Sequence[Word], new: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """Yield a place in each. Cutting at words that stay keeps their scores and suggestions."""
    places = {word.id: at for at, word in enumerate(new)}
    anchors = [(0, 0)]
    for first in range(PIECE_WORDS, len(old), PIECE_WORDS):
        for at, word in enumerate(old[first : first + PIECE_WORDS], first):
            if places.get(word.id, -1) >= anchors[-1][1]:
                anchors.append((at, places[word.id]))
                break
    yield 0, 0
    for (at, new_at), (stop, new_stop) in pairwise([*anchors, (len(old), len(new))]):
        count = math.ceil(max(stop - at, new_stop - new_at) / (1.5 * PIECE_WORDS))
        for part in range(1, count + 1):
            yield at + (stop - at) * part // count, new_at + (new_stop - new_at) * part // count
