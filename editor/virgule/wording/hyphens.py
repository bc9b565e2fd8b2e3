"""Joins the words of a compound with hyphens, where the tagger expects them."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from virgule.suggest.packs.head import HYPHEN, softmax
from virgule.suggest.review import Review
from virgule.transcript.authorship import Author
from virgule.wording.spoken import Finding, Spoken

LEAST_CONFIDENCE = 0.8


def find_hyphens(review: Review, spoken: Spoken) -> Iterator[Finding]:
    """Where a person wrote the words apart, that was their choice."""
    if not spoken.keys or review.assessment.author is Author.PERSON:
        return
    # Words that are not tagged yet have NaN.
    chances = np.nan_to_num(softmax(review.scores[spoken.stretch.positions, HYPHEN].astype(float)))
    likely = np.flatnonzero(chances[:, 1] > 0.5).tolist()
    for _, run in groupby(enumerate(likely), lambda each: each[1] - each[0]):
        joints = [index for _, index in run]
        start, stop = joints[0], joints[-1] + 2
        # The compound is right if each joint has a hyphen, and neither of its ends has.
        ends = chances[[*range(max(start - 1, 0), start), min(stop, len(chances)) - 1], 0]
        confidence = float(chances[joints, 1].prod() * ends.prod())
        in_one_cue = len({word.cue for word in spoken.stretch.spoken[start:stop]}) == 1
        if confidence >= LEAST_CONFIDENCE and in_one_cue and spoken.is_phrase(start, stop):
            text = "-".join(parts.core for parts in spoken.parts[start:stop])
            yield Finding(start, stop, text, "", "Compound", confidence=confidence)
