"""A back-off language model over cased words and marks, held in sorted arrays."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from virgule.suggest.stretch import Floats

Keys = NDArray[np.uint64]
"""N-grams, packed with their last token in the lowest bits. No token is 0, so orders differ."""

ORDER, TOKEN_BITS = 4, 16
# Tokens 1 to 3 are the comma, the full stop and the question mark, as in `FAMILIES`.
UNKNOWN_WORD, UNKNOWN_NAME, FIRST_WORD = 4, 5, 6


def last_tokens(keys: Keys, count: int) -> Keys:
    return keys & np.uint64((1 << TOKEN_BITS * count) - 1)


def followed_by(histories: Keys, tokens: Keys) -> Keys:
    return histories << np.uint64(TOKEN_BITS) | tokens


@dataclass(frozen=True)
class NgramModel:
    """The probabilities and back-off weights of n-grams, sorted by their keys."""

    words: NDArray[np.str_]
    """The spelling of each token from `FIRST_WORD` on."""
    keys: Keys
    log_probabilities: Floats
    log_backoffs: Floats

    @classmethod
    def load(cls, path: Path) -> "NgramModel":
        with np.load(path) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **vars(self))

    def _look_up(self, keys: Keys, values: Floats, default: float | Floats) -> Floats:
        at = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[at] == keys, values[at], default)

    def log_probability(self, ngrams: Keys) -> Floats:
        """Of each n-gram's last token, given the others."""
        result = self._look_up(last_tokens(ngrams, 1), self.log_probabilities, -20)
        for length in range(2, ORDER + 1):
            keys = last_tokens(ngrams, length)
            backed_off = result + self._look_up(keys >> np.uint64(TOKEN_BITS), self.log_backoffs, 0)
            # A key that is shorter than `length` was counted in the round before.
            whole = keys != last_tokens(keys, length - 1)
            result = np.where(
                whole, self._look_up(keys, self.log_probabilities, backed_off), result
            )
        return result
