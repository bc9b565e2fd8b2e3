"""Finds which language is spoken in each part of a window."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from virgule.speech.recognise.recogniser import Encoded, Recogniser
from virgule.speech.recognise.windows import Window
from virgule.speech.viterbi import viterbi

_SHORTEST, _LONGEST = 200, 700
"""An utterance's frames."""
_SURE, _RIVAL = 0.9, 0.5
_FULL_WEIGHT_FRAMES = 300
_COST_OF_CHANGE, _LEAST_CHANCE = 2.0, 0.003
_PLAIN, _UNLIKELY, _LEAST_WEIGHT = 0.8, 0.05, 0.8
_FIRST_ODDS_OF_ENGLISH = 3
"""Small models take English with an accent for the accent's language."""


class Utterance(NamedTuple):
    """Some of a window's frames, and each language's probability there."""

    frames: range
    chances: dict[str, float]
    weight: float


def utterances(recogniser: Recogniser, encoded: Encoded) -> list[Utterance]:
    """Return the whole window as one, unless there is a sign of a second language in it."""
    window, whole = encoded.window, encoded.languages()
    spans = [range(*pair) for pair in pairwise([*_cuts(window, 0, window.length), window.length])]
    # Slices of the encoder's output are cheap to ask, but coloured by their neighbours.
    likeliest = next(iter(whole))
    if len(spans) == 1 or (
        whole[likeliest] > _SURE
        and not any(_has_rival(encoded.languages(span), likeliest) for span in spans)
    ):
        return [Utterance(range(window.length), whole, _weight(window))]
    parts = [window.cut(span.start, span.stop) for span in spans]
    return [
        Utterance(span, recogniser.languages(part), min(_weight(part), 1.5))
        for span, part in zip(spans, parts, strict=True)
    ]


def _has_rival(chances: dict[str, float], language: str) -> bool:
    return any(chance > _RIVAL for other, chance in chances.items() if other != language)


def _weight(window: Window) -> float:
    return float(window.voiced.sum()) / _FULL_WEIGHT_FRAMES


def _cuts(window: Window, start: int, stop: int) -> Iterator[int]:
    if stop - start <= _LONGEST:
        yield start
    else:
        middle = window.pause_between(start + _SHORTEST, stop - _SHORTEST)
        yield from _cuts(window, start, middle)
        yield from _cuts(window, middle, stop)


class LanguageTracker:
    """Follows the language through a recording. One that was not yet heard needs more evidence."""

    def __init__(self, heard: Iterable[str] = ()) -> None:
        self._heard = list(heard)

    def parts(self, utterances: list[Utterance]) -> list[tuple[range, str]]:
        """Join the utterances into runs of one language."""
        names = self._candidates(utterances)
        chances = np.array([[each.chances[name] for name in names] for each in utterances])
        evidence = np.log(chances + _LEAST_CHANCE) * [[each.weight] for each in utterances]
        evidence[0] += _COST_OF_CHANGE * np.isin(names, self._heard[-1:])
        labels = viterbi(evidence, np.full(len(utterances), _COST_OF_CHANGE))
        parts = []
        for label, group in groupby(zip(labels, utterances, strict=True), lambda pair: pair[0]):
            run = [each.frames for _, each in group]
            parts.append((range(run[0].start, run[-1].stop), names[label]))
        self._heard = [*set(self._heard), *(language for _, language in parts)]
        return parts

    def _candidates(self, utterances: list[Utterance]) -> list[str]:
        names = list(utterances[0].chances)
        weights = np.array([each.weight for each in utterances]) + 1e-6
        chances = np.array([[each.chances[name] for name in names] for each in utterances])
        means, known = weights @ chances / weights.sum(), np.isin(names, self._heard)
        chosen = known | (chances[weights > _LEAST_WEIGHT] > _PLAIN).any(axis=0)
        if not known.any():
            chosen[(means * np.where(np.isin(names, "en"), _FIRST_ODDS_OF_ENGLISH, 1)).argmax()] = (
                True
            )
        elif means[known].sum() < _UNLIKELY and weights.sum() > 1:
            chosen[means.argmax()] = True
        return [name for name, is_chosen in zip(names, chosen, strict=True) if is_chosen]
