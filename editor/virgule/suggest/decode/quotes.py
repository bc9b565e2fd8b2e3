"""Pairs the places where a quotation may open with those where it may close."""

from collections.abc import Iterator

import numpy as np

from virgule.suggest.decode.marks import MarkDecoder
from virgule.suggest.packs.head import CLOSES_QUOTE, OPENS_QUOTE, softmax
from virgule.suggest.stretch import Floats, Stretch
from virgule.transcript.conventions import Conventions
from virgule.transcript.marks import Mark, Quotation
from virgule.transcript.suggestion import Aspect, Placed, Suggestion
from virgule.transcript.tokens import QUOTES

_LONGEST = 40
"""In words. The tagger seldom sees both ends of a longer quotation."""
_LEAST_CONFIDENCE = 0.5


def quote_suggestions(
    stretch: Stretch, rows: Floats, marks: MarkDecoder, conventions: Conventions
) -> Iterator[Placed]:
    """Yield each pair that is more likely right than wrong at both ends, on its last word."""
    if not conventions.quotes:
        return
    opens, closes = (
        softmax(rows[:, at])[:, 1] * marks.tagged for at in (OPENS_QUOTE, CLOSES_QUOTE)
    )
    for first in np.flatnonzero(opens > _LEAST_CONFIDENCE).tolist():
        ends = closes[first : _reach(stretch, opens, first)]
        last = first + int(ends.argmax())
        # The quotation closes exactly once if it opens, so the ends share that probability.
        confidence = float(opens[first] * closes[last] / max(ends.sum(), opens[first]))
        if confidence <= _LEAST_CONFIDENCE:
            continue
        if marks.unpunctuated[[first, last]].all() and _is_open_question(stretch, first, last):
            introduced = first > 0 and marks.wanted[first - 1] in (Mark.COMMA, Mark.COLON)
            start, stop = stretch.positions[[first, last]].tolist()
            kind = Quotation.SPEECH if introduced else Quotation.PHRASE
            yield Placed(
                stop,
                Suggestion(
                    Aspect.QUOTE,
                    kind,
                    confidence,
                    Mark.NONE,
                    1 - confidence,
                    conventions=conventions,
                    opener=stop - start,
                ),
            )


def _reach(stretch: Stretch, opens: Floats, first: int) -> int:
    """A quotation closes within its turn, and before the next one opens."""
    inside = slice(first, first + _LONGEST)
    stops = stretch.turn_ends[inside].copy()
    later = opens[first + 1 : inside.stop] > _LEAST_CONFIDENCE
    stops[: len(later)] |= later
    return first + (int(stops.argmax()) + 1 if stops.any() else len(stops))


def _is_open_question(stretch: Stretch, first: int, last: int) -> bool:
    """The user has decided nothing here, and the text has no quotation marks of its own near."""
    start, stop = stretch.speech.positions[first], stretch.speech.positions[last] + 1
    near = stretch.words[max(start - _LONGEST, 0) : stop + _LONGEST]
    return not any(word.quote_settled for word in stretch.words[start:stop]) and all(
        word.quote_settled or QUOTES.isdisjoint(word.text) for word in near
    )
