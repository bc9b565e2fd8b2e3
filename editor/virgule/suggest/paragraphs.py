"""Moves our own paragraph breaks to the ends of sentences, once those are known."""

import numpy as np

from virgule.suggest.packs.head import PARAGRAPH, softmax
from virgule.suggest.review import Review
from virgule.transcript.flow import LEEWAY
from virgule.transcript.marks import Mark, mark_after

_SHORTEST_PARAGRAPH = 15


def settle_breaks(review: Review, span: range) -> None:
    """Move each break near these words that stands in mid-sentence. This is layout, not an edit."""
    transcript = review.transcript
    words = transcript.words
    first = transcript.paragraph_of(max(span.start - LEEWAY, 0))
    for number in range(first, transcript.paragraph_of(span.stop + LEEWAY) + 1):
        both = transcript.word_range(number, 2)
        at = transcript.word_range(number).stop - 1
        if at < 0 or not words[at].flowed:
            continue
        near = range(
            max(at - LEEWAY, both.start + _SHORTEST_PARAGRAPH),
            min(at + LEEWAY, both.stop - _SHORTEST_PARAGRAPH),
        )
        if np.isnan(review.scores[near.start : near.stop, 0]).any():
            continue
        ends = _sentence_ends(review, near)
        if ends and at not in ends:
            best = max(ends, key=ends.__getitem__)
            transcript.splice(best, 1, [words[best]._replace(flowed=True)])
            transcript.splice(at, 1, [words[at]._replace(flowed=False)])


def _sentence_ends(review: Review, span: range) -> dict[int, float]:
    """Rate each end of a sentence, real or suggested, as the end of a paragraph."""
    words = review.transcript.words
    certainty = {index: 1.0 for index in span if mark_after(words[index].text).ends_sentence}
    for position, suggestion in review.suggestions(span):
        if isinstance(suggestion.value, Mark) and suggestion.value.ends_sentence:
            certainty[position] = suggestion.confidence
    return {
        index: sure**2 * float(softmax(review.scores[index, PARAGRAPH].astype(float))[1])
        for index, sure in certainty.items()
        if words[index].space
    }
