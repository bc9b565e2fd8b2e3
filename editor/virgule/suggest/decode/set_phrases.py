"""Phrases of everyday talk whose commas a language's conventions settle."""

from collections.abc import Iterable, Iterator

import numpy as np

from virgule.suggest.packs.head import ENDS_SENTENCE, FAMILY_OF, RULED_OUT, softmax
from virgule.suggest.stretch import Floats, Stretch
from virgule.transcript.conventions import Conventions
from virgule.transcript.marks import Mark

_BEFORE_A_TAG = 2.0
"""The least log odds of a comma against no mark."""


def with_set_phrases(stretch: Stretch, scores: Floats, conventions: Conventions) -> Floats:
    """`scores` has each spoken word's scores for marks. Marks that are there are not judged."""
    if not (conventions.no_comma_in or conventions.tags):
        return scores
    scores, bare = scores.copy(), np.array(stretch.speech.marks) == Mark.NONE
    ends = (softmax(scores) @ ENDS_SENTENCE > 0.5) | ENDS_SENTENCE[stretch.speech.marks]
    ends |= stretch.turn_ends
    joined = np.zeros(len(scores), dtype=bool)
    for first, last in _places(stretch, conventions.no_comma_in, conventions.spaced):
        joined[first:last] = True
    for first, last in _places(stretch, conventions.tags, conventions.spaced):
        if ends[last] and first and not ends[first - 1 : last].any():
            joined[first:last] = True
            if bare[first - 1]:
                row = scores[first - 1]
                row[Mark.NONE] = min(row[Mark.NONE], row[Mark.COMMA] - _BEFORE_A_TAG)
    # What spoke for a comma now speaks for no mark, and not for a full stop.
    rows = joined & bare
    scores[rows, Mark.NONE] = np.logaddexp.reduce(scores[np.ix_(rows, FAMILY_OF < 2)], axis=1)
    scores[np.ix_(rows, FAMILY_OF == 1)] += RULED_OUT
    return scores


def _places(stretch: Stretch, phrases: Iterable[str], spaced: bool) -> Iterator[tuple[int, int]]:
    """Yield the first and last word of each use of a phrase."""
    keys = stretch.speech.keys
    for words in (phrase.split() if spaced else list(phrase) for phrase in phrases):
        for at in (at for at, key in enumerate(keys) if key == words[0]):
            if keys[at : at + len(words)] == words:
                yield at, at + len(words) - 1
