"""Cuts labelled words into the windows that the encoder is tuned on."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from virgule.suggest.decode.pauses import timing_features
from virgule.suggest.packs.head import FAMILY_OF
from virgule.suggest.packs.pack import Pack
from virgule.suggest.stretch import Floats, Integers, Stretch
from virgule.suggest.taggers.encoder import pieces_of
from virgule.suggest.taggers.pieces import MOST_PIECES, PieceCutter
from virgule.training.labels import UNKNOWN

# torch compiles, and keeps, a routine for each length that it meets.
_LENGTH_STEP = 16


class LabelledStretch(NamedTuple):
    """The labels are those of the spoken words of the stretch's target."""

    stretch: Stretch
    marks: Integers
    cases: Integers


class TuningWindow(NamedTuple):
    """One input to the encoder, with its words' labels."""

    ids: Integers
    first: Integers
    last: Integers
    marks: Integers
    cases: Integers
    timing: Floats
    """What the pauses add to each mark's score."""


def windows_of(lesson: LabelledStretch, pack: Pack, cutter: PieceCutter) -> Iterator[TuningWindow]:
    stretch = lesson.stretch
    asked = slice(stretch.asked.start, stretch.asked.stop)
    pieces = pieces_of(stretch, pack, cutter)
    first, last = pieces.first[asked], pieces.last[asked]
    if not len(first):
        return
    marks = np.where(pieces.inside[asked], UNKNOWN, lesson.marks)
    timing = (timing_features(stretch)[asked] @ pack.head.timing)[:, FAMILY_OF]
    # Half the context that tagging has is enough to learn from, and saves a sixth of the time.
    margin = pack.margin // 2
    count = math.ceil((last[-1] + 1 - first[0]) / (pack.window - 2 - 2 * margin - MOST_PIECES))
    edges = np.searchsorted(first, np.linspace(first[0], first[-1] + 1, count + 1))
    for words in (slice(*each) for each in pairwise(np.unique(edges))):
        start, stop = first[words][0] - margin, last[words][-1] + 1 + margin
        spare = -(stop - start + 2) % _LENGTH_STEP
        length = stop - start + spare
        start = max(min(start - spare // 2, len(pieces.ids) - length), 0)
        yield TuningWindow(
            cutter.framed(pieces.ids[start : start + length]),
            first[words] - start + 1,
            last[words] - start + 1,
            marks[words],
            lesson.cases[words],
            timing[words].astype(np.float32),
        )
