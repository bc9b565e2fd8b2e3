"""How likely English words are in a row, by the trigram model that pocketsphinx carries."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from virgule.wording.pronunciations import model_folder

UNKNOWN = -19.0
"""The log probability given to a word that the model lacks, just under that of its rarest."""
_NATURAL = math.log(1.0001)
"""The model's logarithms are to this base."""


@cache
def _model() -> Any:
    from pocketsphinx import NGramModel

    return NGramModel.readfile(str(model_folder() / "en-us.lm.bin"))


@lru_cache(maxsize=1 << 17)
def frequency(key: str) -> float:
    """Return the word's log probability with no context. That of `a-b` is its rarest part's."""
    parts = [part for part in key.split("-") if part] or [key]
    return max(min(float(_model().prob([part])) for part in parts) * _NATURAL, UNKNOWN)


def likelihood(before: Sequence[str], keys: Sequence[str]) -> float:
    """Return the log probability of `keys`, given the words before them."""
    probability, history, total = _model().prob, list(before[:-3:-1]), 0.0
    for key in keys:
        for word in key.split("-"):
            history = [word, *history[:2]]
            total += max(probability(history) * _NATURAL, UNKNOWN)
    return total
