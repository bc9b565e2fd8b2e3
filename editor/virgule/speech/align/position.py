"""Guesses where in the whole text a stretch of sound belongs, when the next words are not found."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from virgule.speech.align.search import Said
from virgule.speech.align.senone_scores import FrameScores
from virgule.speech.align.sphinx_model import SILENCE, sphinx_model
from virgule.speech.sound import Integers

_GRAM, _BAND, _GUESSES, _LEAD_WORDS = 3, 40, 3, 30
_CHANGE_COST = 12.0


class Locator:
    """Lets every three phones heard vote for the places that have the same three."""

    def __init__(self, words: Sequence[Said]) -> None:
        self._words = words

    @cached_property
    def _index(self) -> tuple[dict[tuple[str, ...], Integers], Integers]:
        """Where each run of phones occurs, and where each word ends, counted in phones."""
        phones = [phone for word in self._words for phone in word.ways[0]]
        places = defaultdict(list)
        for at in range(len(phones) - _GRAM + 1):
            places[tuple(phones[at : at + _GRAM])].append(at)
        ends = np.cumsum([len(word.ways[0]) for word in self._words])
        return {gram: np.array(found) for gram, found in places.items()}, ends

    def places(self, heard: FrameScores) -> list[int]:
        """Return the words from which to search, the likeliest first."""
        (index, ends), phones = self._index, _phones(heard)
        votes = np.zeros((ends[-1] + len(phones)) // _BAND + 2)
        for at in range(len(phones) - _GRAM + 1):
            if (found := index.get(tuple(phones[at : at + _GRAM]))) is not None:
                votes[(found - at + len(phones)) // _BAND] += np.log(1 + ends[-1] / len(found))
        votes[:-1] += votes[1:]
        guesses: list[int] = []
        while len(guesses) < _GUESSES and votes.any():
            band = int(votes.argmax())
            votes[max(band - 3, 0) : band + 4] = 0
            word = int(np.searchsorted(ends, band * _BAND - len(phones)))
            guesses.append(max(word - _LEAD_WORDS, 0))
        return list(dict.fromkeys(guesses))


def _phones(heard: FrameScores) -> list[str]:
    """Recognise phones, with no knowledge of words."""
    model = sphinx_model()
    names = [name for name in model.phones if name.isalpha()]
    emissions = np.stack([model.best_of_states(name, heard.scores) for name in names]).T
    scores = np.zeros(emissions.shape[1:], np.float32)
    entering, moved = scores.copy(), np.empty(emissions.shape, bool)
    leaders = []
    for frame, emission in enumerate(emissions):
        leaders.append(int(scores[-1].argmax()))
        entering[0], entering[1:] = scores[-1, leaders[-1]] - _CHANGE_COST, scores[:-1]
        moved[frame] = entering > scores
        scores = np.maximum(entering, scores) + emission
    last_state = len(scores) - 1
    state, path = last_state, [int(scores[-1].argmax())]
    for frame in range(len(emissions) - 1, 0, -1):
        state -= int(moved[frame, state, path[-1]])
        if state < 0:
            state = last_state
            path.append(leaders[frame])
    return [names[phone] for phone in reversed(path) if names[phone] != SILENCE]
