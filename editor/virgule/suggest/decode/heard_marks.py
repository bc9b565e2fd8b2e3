"""What a recogniser heard after each word, as evidence for its mark."""

from collections.abc import Sequence

import numpy as np

from virgule.suggest.stretch import Floats, Stretch

_FLOOR = 0.02
_WEIGHTS = np.array([0.8, 0.8, 0.5])
"""Below 1, as Whisper also judges by the text, which the tagger has weighed already."""


def encoded(chances: Sequence[float]) -> str:
    """Make `Word.heard_marks` of the probabilities of a comma, a full stop and a question mark."""
    return " ".join(f"{chance:.3f}" for chance in chances)


def heard_evidence(stretch: Stretch) -> Floats:
    """Return words × families of marks to add to the scores: zeros where nothing was heard."""
    evidence = np.zeros((len(stretch.spoken), 1 + len(_WEIGHTS)))
    heard = [at for at, word in enumerate(stretch.spoken) if word.heard_marks]
    if heard:
        chances = np.array([(stretch.spoken[at].heard_marks or "").split() for at in heard], float)
        odds = (chances + _FLOOR) / ((1 - chances.sum(axis=1, keepdims=True)).clip(0) + _FLOOR)
        evidence[heard, 1:] = _WEIGHTS * np.log(odds)
    return evidence
