"""Draws training windows. A batch depends on its seed alone, so a resumed run repeats exactly."""

import random
from itertools import accumulate

import numpy as np
import torch

from virgule.suggest.packs.head import COLUMNS
from virgule.suggest.spoken_words import quotes_among
from virgule.suggest.taggers.pieces import PieceCutter
from virgule.training.labels import UNKNOWN, Labelled, label_text
from virgule.training.noise import hesitant, misrecognised, unhyphenated
from virgule.training.pairs import LabelledPair
from virgule.training.recipe import EncoderRecipe
from virgule.training.sound_alikes import SoundAlikes
from virgule.transcript.marks import Mark
from virgule.wording.rules import rules_of

_TURNS_SHOWN = 0.4
_QUOTES_SHOWN = 0.6
_UNHYPHENATED_WINDOWS = 0.25
_HESITANT_WINDOWS = 0.1
_FALSE_TURN_RATE = 0.002
_SHORT_BATCHES = 0.06
_SHORT_DIVISOR = 6
_CHARACTERS_A_PIECE, _MOST_WORDS_A_PIECE = 7, 2
# Words this near a window's cut end have nothing to be judged by, and are never asked in use.
_BLIND_PIECES = 3

Batch = dict[str, torch.Tensor]


class BatchDrawer:
    """Draws windows from the sources, in the recipe's shares."""

    def __init__(
        self,
        recipe: EncoderRecipe,
        texts: dict[str, list[str]],
        pairs: dict[str, list[LabelledPair]],
        cutter: PieceCutter,
    ) -> None:
        self._recipe, self._texts, self._cutter = recipe, texts, cutter
        self._names = list(recipe.sources)
        self._conventions = [recipe.conventions_of(recipe.language_of(s)) for s in recipe.sources]
        self._sizes = {name: list(accumulate(map(len, texts[name]))) for name in texts}
        self._heard = {
            name: [word for pair in pairs[name] for word in pair.words] for name in pairs
        }
        self._alikes = {}
        for language in {*map(recipe.language_of, texts)}:
            own = [name for name in self._names if recipe.language_of(name) == language]
            self._alikes[language] = SoundAlikes(
                (texts[name] for name in own if name in texts),
                (each for name in own for pair in pairs.get(name, ()) for each in pair.mishearings),
                rules_of(language),
            )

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
        name = self._names[source]
        if heard := self._heard.get(name):
            start = rng.randrange(len(heard))
            return [heard[at % len(heard)] for at in range(start, start + length)]
        conventions = self._conventions[source]
        cased = name not in self._recipe.uncased_sources
        words: list[Labelled] = []
        while len(words) < length:
            (text,) = rng.choices(self._texts[name], cum_weights=self._sizes[name])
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
        source_name = self._names[source]
        edited = source_name in self._texts
        if edited and self._recipe.fillers and rng.random() < _HESITANT_WINDOWS:
            words = hesitant(rng, words, self._recipe.fillers)
        if edited and rng.random() < _UNHYPHENATED_WINDOWS:
            words = unhyphenated(words)
        if noisy := edited and rng.random() < self._recipe.misheard_windows:
            words = misrecognised(rng, words, self._alikes[self._recipe.language_of(source_name)])
        shown = rng.random() < _TURNS_SHOWN
        turn_ends = [
            shown and (word.ends_turn or (noisy and rng.random() < _FALSE_TURN_RATE))
            for word in words
        ]
        signs = [word.signs for word in words]
        marked = rng.random() < self._recipe.marks_shown.get(source_name, 0)
        if not marked:
            quoted = self._recipe.sees_quotes and rng.random() < _QUOTES_SHOWN
            signs = quotes_among(signs) if quoted else []
        pieces = self._cutter.cut([word.key for word in words], turn_ends, False, signs)
        ids, first, last = pieces
        if len(ids) < length:  # Chinese words share pieces, and noise drops words.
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
            for name in COLUMNS
            if name != "paragraph"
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
