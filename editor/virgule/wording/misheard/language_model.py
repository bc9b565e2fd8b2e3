"""How likely English words are in a row, by the trigram model that pocketsphinx carries."""

import math
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from virgule.wording.pronunciations import model_folder
from virgule.wording.rules import rules_of

UNKNOWN = -19.0
"""The log probability given to a word that the model lacks, just under that of its rarest."""
_RARE_BELOW = -11.5
_NATURAL = math.log(1.0001)
"""The model's logarithms are to this base."""


@cache
def _model() -> Any:
    from pocketsphinx import NGramModel

    return NGramModel.readfile(str(model_folder() / "en-us.lm.bin"))


@lru_cache(maxsize=1 << 16)
def american(word: str) -> str:
    """Respell a British word as the model knows it, or `colour` would look misheard."""
    for pattern, replacement in rules_of("en").other_spellings if len(word) > 4 else ():
        other = re.sub(pattern, replacement, word)
        # A common word that happens to fit a pattern, such as `filled`, stays itself.
        if other != word and _model().prob([word]) * _NATURAL < _RARE_BELOW:
            word = max(word, other, key=lambda each: _model().prob([each]))
    return word


@lru_cache(maxsize=1 << 17)
def frequency(key: str) -> float:
    """Return the word's log probability with no context. That of `a-b` is its rarest part's."""
    parts = [part for part in key.split("-") if part] or [key]
    return max(min(float(_model().prob([american(part)])) for part in parts) * _NATURAL, UNKNOWN)


def is_rare(key: str) -> bool:
    """Tell a word outside the commonest five thousand, such as most names."""
    return frequency(key) < _RARE_BELOW


def likelihood(before: Sequence[str], keys: Sequence[str]) -> float:
    """Return the log probability of `keys`, given the words before them."""
    probability, history, total = _model().prob, list(map(american, before[:-3:-1])), 0.0
    for key in keys:
        for word in key.split("-"):
            history = [american(word), *history[:2]]
            total += max(probability(history) * _NATURAL, UNKNOWN)
    return total
