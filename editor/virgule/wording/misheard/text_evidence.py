"""Judges from the text alone how likely each English word is to be misheard, and for what."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from virgule.suggest.packs.head import MISHEARD
from virgule.suggest.packs.pack import Pack
from virgule.suggest.stretch import Floats, Stretch, sums_around
from virgule.suggest.taggers.tagger import load_tagger
from virgule.transcript.word import Word
from virgule.wording.misheard.candidates import Candidate, Candidates, is_plain
from virgule.wording.misheard.language_model import frequency, likelihood
from virgule.wording.misheard.model import MishearingModel
from virgule.wording.misheard.usage import Usage
from virgule.wording.spoken import Spoken

LOWEST = -9.0
"""The logit that stands for no chance."""
_SUSPECT_FROM = -4.0
_RARE_BELOW = -13.0
_SHORTLISTED, _SHORTLIST_FROM = 2, -3.5
_REREAD_AROUND = 8
_NEIGHBOURHOOD = 400
_RESPACED_FROM = 0.0

Logits = dict[Candidate, float]


class Verdicts(NamedTuple):
    """Logits that each word is misheard, and that each candidate is what was said."""

    words: dict[int, float]
    replacements: Logits
    respacings: Collection[Candidate] = ()
    """The replacements that only join or part words."""


def sigmoid(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))


def detector_logits(scores: Floats) -> Floats:
    """Read the tagger's rows. A word that it has not scored is not doubted."""
    no, yes = scores[:, MISHEARD].astype(np.float32).T
    logits: Floats = np.nan_to_num(yes - no, nan=LOWEST).clip(LOWEST, -LOWEST)
    return logits


class TextEvidence:
    """Combines the tagger's detector with the candidates and the document's own usage.

    Indexes count spoken words.
    """

    def __init__(
        self, spoken: Spoken, detected: Floats, usage: Usage, pack: Pack, model: MishearingModel
    ) -> None:
        self._spoken, self._pack, self._networks = spoken, pack, model.networks
        self.detected = detected
        self.candidates = Candidates(spoken, usage, model.confusions)
        chances = 1 / (1 + np.exp(-detected))
        # A short text says little of its recogniser, so it is drawn towards the usual rate.
        counted = sums_around(np.ones(len(detected)), _NEIGHBOURHOOD) + 100
        self._error_rate = np.log((sums_around(chances, _NEIGHBOURHOOD) + 2) / counted)

    def verdicts(self, span: Sequence[int]) -> Verdicts:
        suspects = self.suspects(span)
        rated = self.rate_candidates(suspects)
        shortlist = self.shortlist(rated)
        rows = [self.replacement_evidence(each, rated[each]) for each in shortlist]
        replacements = dict(zip(shortlist, self._networks["replacement"].logits(rows), strict=True))
        rows = self.word_evidence(suspects, rated, replacements)
        words = dict(zip(suspects, self._networks["word"].logits(rows), strict=True))
        # Spacing is no mishearing to the detector, so the first network alone judges it.
        rated = self._rated([each for index in span for each in self.candidates.respaced(index)])
        respacings = {each: logit for each, logit in rated.items() if logit > _RESPACED_FROM}
        for index, logit in _best_by_word(respacings).items():
            words[index] = max(words.get(index, LOWEST), logit)
        return Verdicts(words, replacements | respacings, list(respacings))

    def suspects(self, span: Iterable[int]) -> list[int]:
        """List the words that are worth finding candidates for."""
        spoken = self._spoken
        return [
            index
            for index in span
            if is_plain(key := spoken.keys[index])
            and key not in spoken.rules.fillers
            and (
                self.detected[index] > _SUSPECT_FROM
                or frequency(key) < _RARE_BELOW
                or spoken.stretch.spoken[index].is_unsure
            )
        ]

    def rate_candidates(self, suspects: Iterable[int]) -> Logits:
        return self._rated(self.candidates.for_words(suspects))

    def _rated(self, candidates: list[Candidate]) -> Logits:
        rows = list(map(self.candidates.evidence, candidates))
        return dict(zip(candidates, self._networks["candidate"].logits(rows), strict=True))

    def shortlist(self, rated: Logits) -> list[Candidate]:
        """Choose the few that are worth a run of the tagger each."""
        taken: dict[int, int] = defaultdict(int)
        chosen = []
        for candidate in sorted(rated, key=rated.__getitem__, reverse=True):
            run = range(candidate.start, candidate.stop)
            # The first network is trained on words of which about a third are misheard.
            promise = rated[candidate] + min(max(self._doubt_of(candidate), -5), 0) / 2
            if promise > _SHORTLIST_FROM and all(taken[at] < _SHORTLISTED for at in run):
                chosen.append(candidate)
                for at in run:
                    taken[at] += 1
        return chosen

    def _doubt_of(self, candidate: Candidate) -> float:
        return float(self.detected[candidate.start : candidate.stop].max())

    def replacement_evidence(self, candidate: Candidate, logit: float) -> list[float]:
        """Ask the detector again with the candidate in place, to see how far its doubt falls."""
        start, stop, phrase = candidate
        keys = self._spoken.keys
        before = keys[max(start - _REREAD_AROUND, 0) : start]
        words = [Word(0, key) for key in (*before, *phrase, *keys[stop : stop + _REREAD_AROUND])]
        target = range(max(len(before) - 1, 0), min(len(before) + len(phrase) + 1, len(words)))
        scores = load_tagger(self._pack).score(Stretch(words, 0, target, False, False))
        doubts = detector_logits(scores)
        inside = doubts[len(before) - target.start :][: len(phrase)]
        return [
            logit,
            self._doubt_of(candidate),
            float(self.detected[start:stop].min()),
            float(inside.max()),
            float(doubts.max()),
            float(self._error_rate[start]),
            *self.candidates.evidence(candidate),
        ]

    def word_evidence(
        self, suspects: Iterable[int], rated: Logits, replacements: Logits
    ) -> list[list[float]]:
        keys, rows = self._spoken.keys, []
        best = _best_by_word(rated), _best_by_word(replacements)
        for at in suspects:
            before, key, after = keys[max(at - 2, 0) : at], keys[at], keys[at + 1 : at + 3]
            rows.append(
                [
                    float(self.detected[at]),
                    float(self.detected[at - 1]) if at else LOWEST,
                    float(self.detected[at + 1]) if after else LOWEST,
                    float(self._error_rate[at]),
                    *(each.get(at, LOWEST) for each in best),
                    likelihood(before, [key]) - frequency(key),
                    likelihood([*before, key], after) - likelihood((), after),
                    self.candidates.is_name(at),
                    *self.candidates.standing((key,), at, at + 1, itself=1),
                ]
            )
        return rows


def _best_by_word(logits: Logits) -> dict[int, float]:
    best: dict[int, float] = {}
    for (start, stop, _), logit in logits.items():
        for at in range(start, stop):
            best[at] = max(best.get(at, LOWEST), logit)
    return best
