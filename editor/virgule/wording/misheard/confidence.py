"""Adds the recogniser's own confidence in each word to the evidence of the text."""

import math
from collections.abc import Iterable, Sequence
from statistics import median

from virgule.transcript.word import Word
from virgule.wording.misheard.text_evidence import LOWEST, Verdicts

_USEFUL_MEDIAN, _FEWEST_TO_JUDGE = 0.9, 100
_NEUTRAL, _SLOPE = 0.85, 0.8
_LOW, _LOGIT_OF_LOW = 0.35, -1.3
"""Whatever the text says, about one in five of the words under this confidence is wrong."""


def is_useful(words: Sequence[Word]) -> bool:
    """Most words are right, so confidences that are mostly middling do not tell which are."""
    given = [word.confidence for word in words if word.confidence is not None]
    return len(given) < _FEWEST_TO_JUDGE or median(given) >= _USEFUL_MEDIAN


def with_confidence(text: Verdicts, words: Sequence[Word], indexes: Iterable[int]) -> Verdicts:
    logits, shifts = dict(text.words), dict[int, float]()
    respelled = {at for each in text.spellings for at in range(each.start, each.stop)}
    for at in indexes:
        if (confidence := words[at].confidence) is not None and at not in respelled:
            shifts[at] = _SLOPE * math.log((1.02 - min(confidence, 1)) / (1.02 - _NEUTRAL))
            least = _LOGIT_OF_LOW if confidence < _LOW else LOWEST
            logits[at] = max(logits.get(at, LOWEST) + shifts[at], least)
    replacements = {
        each: logit + max(shifts.get(at, 0) for at in range(each.start, each.stop))
        for each, logit in text.replacements.items()
    }
    return Verdicts(logits, replacements, text.spellings)
