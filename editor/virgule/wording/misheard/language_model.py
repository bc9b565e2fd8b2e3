"""How likely English words are in a row, by CMU Sphinx's trigram model."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from virgule.wording.misheard.trigrams import Trigrams
from virgule.wording.pronunciations import model_folder
from virgule.wording.rules import rules_of

UNKNOWN = -19.0
"""The log probability given to a word that the model lacks, just under that of its rarest."""
_RARE_BELOW = -11.5


@cache
def _model() -> Trigrams:
    with (model_folder() / "en-us.lm.bin").open("rb") as file:
        return Trigrams(file)


@lru_cache(maxsize=1 << 16)
def american(word: str) -> str:
    """Respell a British word as the model knows it, or `colour` would look misheard."""
    for pattern, replacement in rules_of("en").other_spellings if len(word) > 4 else ():
        other = re.sub(pattern, replacement, word)
        # A common word that happens to fit a pattern, such as `filled`, stays itself.
        if other != word and _model().log_probability([word]) < _RARE_BELOW:
            word = max(word, other, key=lambda each: _model().log_probability([each]))
    return word


@lru_cache(maxsize=1 << 17)
def frequency(key: str) -> float:
    """Return the word's log probability with no context. That of `a-b` is its rarest part's."""
    parts = [part for part in key.split("-") if part] or [key]
    return max(min(_model().log_probability([american(part)]) for part in parts), UNKNOWN)


def is_rare(key: str) -> bool:
    """Tell a word outside the commonest five thousand, such as most names."""
    return frequency(key) < _RARE_BELOW


def likelihood(before: Sequence[str], keys: Sequence[str]) -> float:
    """Return the log probability of `keys`, given the words before them."""
    probability, history, total = _model().log_probability, list(map(american, before[:-3:-1])), 0.0
    for key in keys:
        for word in key.split("-"):
            history = [american(word), *history[:2]]
            total += max(probability(history), UNKNOWN)
    return total
