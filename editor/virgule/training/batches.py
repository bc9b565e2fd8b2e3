"""Draws training windows. A batch depends on its seed alone, so a resumed run repeats exactly."""

import random
from itertools import accumulate

import numpy as np
import torch

from virgule.suggest.spoken_words import quotes_among
from virgule.suggest.taggers.pieces import PieceCutter
from virgule.training.labels import UNKNOWN, Labelled, label_text
from virgule.training.noise import hesitant, misrecognised
from virgule.training.recipe import EncoderRecipe
from virgule.transcript.marks import Mark

_TURNS_SHOWN = 0.4
_QUOTES_SHOWN = 0.6
_NOISY_WINDOWS = 0.2
_HESITANT_WINDOWS = 0.1
_FALSE_TURN_RATE = 0.005
_SHORT_BATCHES = 0.06
_SHORT_DIVISOR = 6
_CHARACTERS_A_PIECE, _MOST_WORDS_A_PIECE = 7, 2
# Words this near a window's cut end have nothing to be judged by, and are never asked in use.
_BLIND_PIECES = 3

Batch = dict[str, torch.Tensor]


class BatchDrawer:
    def __init__(
        self, recipe: EncoderRecipe, texts: dict[str, list[str]], cutter: PieceCutter
    ) -> None:
        self._recipe = recipe
        self._cutter = cutter
        self._conventions = [recipe.conventions_of(recipe.language_of(s)) for s in recipe.sources]
        self._texts = [texts[source] for source in recipe.sources]
        self._sizes = [list(accumulate(map(len, documents))) for documents in self._texts]

    def draw(self, seed: str) -> Batch:
        rng = random.Random(seed)
        divisor = _SHORT_DIVISOR if rng.random() < _SHORT_BATCHES else 1
        length, count = self._recipe.window // divisor, self._recipe.batch * divisor
        shares = list(self._recipe.sources.values())
        sources = rng.choices(range(len(shares)), shares, k=count)
        windows = [self._window(rng, source, length, row) for row, source in enumerate(sources)]
        return {
            name: torch.from_numpy(np.concatenate([window[name] for window in windows]))
            for name in windows[0]
        }

    def _passage(self, rng: random.Random, source: int, length: int) -> list[Labelled]:
        name = list(self._recipe.sources)[source]
        conventions = self._conventions[source]
        cased = name not in self._recipe.uncased_sources
        words: list[Labelled] = []
        while len(words) < length:
            (text,) = rng.choices(self._texts[source], cum_weights=self._sizes[source])
            start = 0 if words else rng.randrange(len(text))
            end = start + length * _CHARACTERS_A_PIECE + 100
            # The words at a cut are partial, and lack the neighbours that their labels need.
            words += label_text(text[start:end], conventions, cased)[
                2 if start else 0 : -2 if end < len(text) else None
            ]
        return words[: _MOST_WORDS_A_PIECE * length]

    def _window(
        self, rng: random.Random, source: int, length: int, row: int
    ) -> dict[str, np.ndarray]:
        words = self._passage(rng, source, length + 8)
        if self._recipe.fillers and rng.random() < _HESITANT_WINDOWS:
            words = hesitant(rng, words, self._recipe.fillers)
        noisy = rng.random() < _NOISY_WINDOWS
        if noisy:
            words = misrecognised(rng, words, spare=8)
        shown = rng.random() < _TURNS_SHOWN
        turn_ends = [
            shown and (word.ends_turn or (noisy and rng.random() < _FALSE_TURN_RATE))
            for word in words
        ]
        signs = [word.signs for word in words]
        source_name = list(self._recipe.sources)[source]
        marked = rng.random() < self._recipe.marks_shown.get(source_name, 0)
        if not marked:
            quoted = self._recipe.sees_quotes and rng.random() < _QUOTES_SHOWN
            signs = quotes_among(signs) if quoted else []
        pieces = self._cutter.cut([word.key for word in words], turn_ends, False, signs)
        ids, first, last = pieces
        if len(ids) < length:  # Chinese words share pieces.
            return self._window(rng, source, length, row)
        if share := self._recipe.words_hidden.get(source_name):
            assert self._cutter.mask is not None  # Every encoder of these kinds has one.
            # The share varies down to none, so that masks do not give away the source.
            share *= 2 * rng.random()
            for index in np.flatnonzero([rng.random() < share for _ in words]):
                ids[first[index] : last[index] + 1] = self._cutter.mask
        asked = np.flatnonzero((last < length - 2 - _BLIND_PIECES) & ~pieces.inside)
        words = [words[index] for index in asked]
        offset = row * length + 1
        labels = {
            name: np.array([getattr(word, name) for word in words], dtype=np.int64)
            for name in ("mark", "case", "inverted", "opens_quote", "closes_quote")
        }
        labels["paragraph"] = np.array([_paragraph_label(word, shown) for word in words], np.int64)
        if marked:  # The marks give away every answer but the case.
            labels |= {name: np.full(len(words), UNKNOWN) for name in labels if name != "case"}
        return {
            "ids": self._cutter.framed(ids[: length - 2])[None],
            "first": first[asked] + offset,
            "last": last[asked] + offset,
            "source": np.full(len(words), source),
            **labels,
        }


def _paragraph_label(word: Labelled, turns_shown: bool) -> int:
    """Given that a sentence ends here, does the turn end too?"""
    if turns_shown or word.mark == UNKNOWN or not Mark(word.mark).ends_sentence:
        return UNKNOWN
    return int(word.ends_turn)
