"""The classic restorer (Gravano, Jansche and Bacchiani 2009), and the baseline for ours.

Each word may take any of its known cases and any mark, and the language model finds the cheapest
path through that lattice. A choice's score is that of the cheapest path through it.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from virgule.suggest.packs.head import CASES, FAMILIES, RULED_OUT, WIDTH
from virgule.suggest.packs.pack import NGRAMS, Pack
from virgule.suggest.stretch import Floats, Integers, Stretch
from virgule.suggest.taggers import ngram_model as lm
from virgule.suggest.taggers.ngram_model import Keys, NgramModel
from virgule.transcript.casing import Case, case_of
from virgule.transcript.marks import Mark

_BEAM = 12
_UNKNOWN = {lm.UNKNOWN_WORD: Case.LOWER, lm.UNKNOWN_NAME: Case.INITIAL}


class _Arcs(NamedTuple):
    """One word's arcs, indexed by the state they leave, the word's form and its mark."""

    cases: list[Case]
    arrival: Floats
    """The best score from the start to the end of the arc."""
    weight: Floats
    target: Integers
    """The next word's state, or -1 if that fell out of the beam."""


class NgramTagger:
    """Scores marks and case with an n-gram language model."""

    def __init__(self, pack: Pack) -> None:
        self._model = NgramModel.load(pack.file(NGRAMS))
        self._forms: dict[str, dict[int, Case]] = defaultdict(dict)
        for token, word in enumerate(self._model.words.tolist(), lm.FIRST_WORD):
            self._forms[word.lower()][token] = case_of(word)

    def score(self, stretch: Stretch) -> Floats:
        lattice = self._lattice(stretch)
        rows = np.full((len(lattice), WIDTH), RULED_OUT)
        onward = np.zeros(_BEAM)
        for row, arcs in zip(rows[::-1], lattice[::-1], strict=True):
            rest = np.append(onward, -np.inf)[arcs.target]
            through = arcs.arrival + rest
            through = np.maximum(through - through.max(), RULED_OUT)
            row[list(FAMILIES)] = through.max(axis=(0, 1))
            np.maximum.at(row[CASES], arcs.cases, through.max(axis=(0, 2)))
            onward = (arcs.weight + rest).max(axis=(1, 2))
        scores = np.zeros((len(stretch.target), WIDTH), dtype=np.float16)
        asked = slice(stretch.asked.start, stretch.asked.stop)
        scores[stretch.positions[asked] - stretch.target.start] = rows[asked]
        return scores

    def _lattice(self, stretch: Stretch) -> list[_Arcs]:
        lattice = []
        states: Keys = np.array([Mark.STOP if stretch.opens_document else 0], dtype=np.uint64)
        best, marks = np.zeros(1), np.array(FAMILIES[1:], dtype=np.uint64)
        for key, ends_turn in zip(stretch.speech.keys, stretch.turn_ends, strict=True):
            forms = self._forms.get(key, _UNKNOWN)
            plain = lm.followed_by(states[:, None], np.array(list(forms), np.uint64))[..., None]
            ngrams = np.concatenate([plain, lm.followed_by(plain, marks)], axis=2)
            weight = self._model.log_probability(ngrams)
            weight[..., 1:] += weight[..., :1]
            weight[..., :2] += RULED_OUT * ends_turn
            arrival = best[:, None, None] + weight
            reached, which = np.unique(lm.last_tokens(ngrams, lm.ORDER - 1), return_inverse=True)
            scores = np.full(len(reached), -np.inf)
            np.maximum.at(scores, which.ravel(), arrival.ravel())
            kept = np.argsort(-scores)[:_BEAM]
            numbers = np.full(len(reached), -1)
            numbers[kept] = range(len(kept))
            lattice.append(_Arcs(list(forms.values()), arrival, weight, numbers[which]))
            states, best = reached[kept], scores[kept]
        return lattice
