"""The head: from a word's vector to scores for its mark, its case and a paragraph break."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from virgule.suggest.decode.pauses import FEATURES
from virgule.suggest.stretch import Floats
from virgule.transcript.casing import Case
from virgule.transcript.marks import Mark

# The columns of a word's scores, which are logits.
MARKS = slice(0, len(Mark))
CASES = slice(MARKS.stop, MARKS.stop + len(Case))
PARAGRAPH = slice(CASES.stop, CASES.stop + 2)
INVERTED = slice(PARAGRAPH.stop, PARAGRAPH.stop + 2)
"""Whether `¿` or `¡` stands before the word."""
OPENS_QUOTE = slice(INVERTED.stop, INVERTED.stop + 2)
CLOSES_QUOTE = slice(OPENS_QUOTE.stop, OPENS_QUOTE.stop + 2)
MISHEARD = slice(CLOSES_QUOTE.stop, CLOSES_QUOTE.stop + 2)
"""Whether a recogniser wrote the word in place of another."""
HYPHEN = slice(MISHEARD.stop, MISHEARD.stop + 2)
"""Whether a hyphen joins the word to the next."""
WIDTH = HYPHEN.stop
COLUMNS = {
    "mark": MARKS,
    "case": CASES,
    "paragraph": PARAGRAPH,
    "inverted": INVERTED,
    "opens_quote": OPENS_QUOTE,
    "closes_quote": CLOSES_QUOTE,
    "misheard": MISHEARD,
    "hyphen": HYPHEN,
}
RULED_OUT = -15.0

FAMILIES = (Mark.NONE, Mark.COMMA, Mark.STOP, Mark.QUESTION)
IN_FAMILY = np.array([[mark.family is family for family in FAMILIES] for mark in Mark], np.float32)
FAMILY_OF = IN_FAMILY.argmax(axis=1)
ENDS_SENTENCE = np.array([mark.ends_sentence for mark in Mark])


@dataclass(frozen=True)
class Head:
    """The linear layer from a word's vector to its scores, with the weights of pauses."""

    weights: Floats
    bias: Floats
    timing: Floats
    """What each of `timing_features` adds to the score of each family of marks."""

    @classmethod
    def untimed(cls, weights: Floats, bias: Floats) -> "Head":
        return cls(weights, bias, np.zeros((FEATURES, len(FAMILIES)), np.float32))

    @classmethod
    def load(cls, path: Path) -> "Head":
        with np.load(path) as arrays:
            weights, bias, timing = arrays["weights"], arrays["bias"], arrays["timing"]
        if len(bias) < WIDTH:
            weights, bias = _widened(weights, 0), _widened(bias, RULED_OUT)
        return cls(weights, bias, timing)

    def save(self, path: Path) -> None:
        np.savez(path, weights=self.weights, bias=self.bias, timing=self.timing)

    def scores(self, vectors: Floats) -> Floats:
        return vectors @ self.weights + self.bias


def _widened(values: Floats, for_yes: float) -> Floats:
    """Answer no in the columns that a stored head lacks."""
    if values.shape[-1] < PARAGRAPH.stop:
        values = np.insert(values, Mark.LIST_COMMA, for_yes, axis=-1)
    missing = WIDTH - values.shape[-1]
    return np.insert(values, [values.shape[-1]] * missing, [0, for_yes] * (missing // 2), axis=-1)


def softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return shares
