"""Scores written out by hand, for tests of quotations that no model's opinion can upset."""

import numpy as np

from virgule.suggest.packs.head import CASES, CLOSES_QUOTE, OPENS_QUOTE, RULED_OUT, WIDTH
from virgule.transcript.marks import mark_after
from virgule.transcript.tokens import split_word

SAID = 'she said, "we sail at dawn." nobody argued.'


def bare_words(text):
    return " ".join(split_word(word).core for word in text.split())


def expect(review, text, opens=0.9, closes=None):
    """Have the review expect the text's marks and quotes. `closes` gives words' probabilities."""
    scores = np.full((len(text.split()), WIDTH), RULED_OUT)
    scores[:, [CASES.start, OPENS_QUOTE.start, CLOSES_QUOTE.start]] = 0
    for row, word in zip(scores, text.split(), strict=True):
        before, core, after = split_word(word)
        row[mark_after(word)] = 0
        closing = closes.get(core) if closes else '"' in after and opens
        for columns, share in ((OPENS_QUOTE, '"' in before and opens), (CLOSES_QUOTE, closing)):
            if share:
                row[columns] = np.log([1 - share, share])
    review.scores[: len(scores)] = scores
    review.set_advisers([])  # Has everything decoded again.
    return review
