"""Turns scores into suggestions that agree with each other and with the user's decisions."""

from collections.abc import Iterator

import numpy as np

from virgule.suggest.decode import bare, pauses
from virgule.suggest.decode.cases import CaseDecoder
from virgule.suggest.decode.marks import MarkDecoder
from virgule.suggest.decode.names import Names
from virgule.suggest.decode.quotes import quote_suggestions
from virgule.suggest.packs.pack import Pack
from virgule.suggest.stretch import Floats, Stretch
from virgule.suggest.trust.weights import Trust, fitted_weights
from virgule.transcript.authorship import Author, Commas
from virgule.transcript.suggestion import Placed

REACH = max(bare.REACH, pauses.REACH) + 20
"""How far, in words, a change can alter suggestions."""


def decode(
    stretch: Stretch,
    scores: Floats,
    pack: Pack,
    names: Names,
    use_timing: bool,
    trust: Trust | None = None,
    commas: Commas = Commas.FULL,
) -> Iterator[Placed]:
    """Yield the target's suggestions. `scores` has a row, or NaNs, for each word.

    Without `trust`, the text is taken for a person's.
    """
    trust = trust or fitted_weights().trust({}, pack, Author.PERSON)
    if not stretch.speech:
        return
    rows = scores[stretch.speech.positions].astype(np.float64)
    tagged = ~np.isnan(rows[:, 0])
    rows[~tagged] = 0
    marks = MarkDecoder(stretch, rows, tagged, pack, use_timing, trust, commas)
    cases = CaseDecoder(stretch, rows, marks, pack, names, trust)
    for index in cases.candidates():
        position = int(stretch.positions[index])
        if position in stretch.target and (case := cases.suggestion(index)):
            yield Placed(position, case)
        position += marks.past_sign(index)
        if position in stretch.target and (mark := marks.suggestion(index, cases.follower)):
            yield Placed(position, mark)
    pairs = quote_suggestions(stretch, rows, marks, pack.conventions)
    yield from (pair for pair in pairs if pair.position in stretch.target)
