"""Judges from the text alone how likely each English word is to be misheard, and for what."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from virgule.suggest.packs.head import MISHEARD
from virgule.suggest.packs.pack import Pack
from virgule.suggest.stretch import Floats, Stretch, sums_around
from virgule.suggest.taggers.tagger import load_tagger
from virgule.tasks import give_way
from virgule.transcript.word import Word
from virgule.wording.misheard.candidates import Candidate, Candidates, is_plain
from virgule.wording.misheard.language_model import frequency, is_rare
from virgule.wording.misheard.model import MishearingModel
from virgule.wording.misheard.phones import least_distance
from virgule.wording.misheard.respacings import Respacings
from virgule.wording.misheard.usage import DocumentUsage
from virgule.wording.spoken import Spoken

LOWEST = -9.0
"""The logit that stands for no chance."""
_SUSPECT_FROM, _DETECTED_FROM = -3.0, -3.0
_RARE_BELOW = -13.0
_SHORTLISTED, _SHORTLIST_FROM = 2, -4.0
_REREAD_AROUND = 8
_NEIGHBOURHOOD = 400
_RESPACED_FROM, _SUREST_RESPACING = -0.5, 2.5
_RESPELLED_FROM = -2.0
_USUAL_DOUBT, _FOR_A_BRAND = -3.0, 2.0

Logits = dict[Candidate, float]


class Verdicts(NamedTuple):
    """Logits that each word is misheard, and that each candidate is what was said."""

    words: dict[int, float]
    replacements: Logits
    spellings: Collection[Candidate] = ()
    """The replacements that only join, part or respell words, so that sound cannot judge them."""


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
        self,
        spoken: Spoken,
        detected: Floats,
        usage: DocumentUsage,
        pack: Pack,
        model: MishearingModel,
    ) -> None:
        self._spoken, self._pack, self._networks = spoken, pack, model.networks
        self.detected = detected
        self._candidates = Candidates(spoken, usage, model.confusions)
        self._usage, self._respacings = usage, Respacings(spoken, usage, pack.lexicon)
        chances = 1 / (1 + np.exp(-detected))
        # A short text says little of its recogniser, so it is drawn towards the usual rate.
        counted = sums_around(np.ones(len(detected)), _NEIGHBOURHOOD) + 100
        self._error_rate = np.log((sums_around(chances, _NEIGHBOURHOOD) + 2) / counted)

    def verdicts(self, span: Sequence[int]) -> Verdicts:
        suspects = self.suspects(span)
        rated = self.rate_candidates(suspects)
        rated = {each: logit for each, logit in rated.items() if not self._is_outvoted(each)}
        shortlist = self.shortlist(rated)
        rows = [self.replacement_evidence(each, rated[each]) for each in shortlist]
        replacements = dict(zip(shortlist, self._networks["replacement"].logits(rows), strict=True))
        rows = self.word_evidence(suspects, rated, replacements)
        words = dict(zip(suspects, self._networks["word"].logits(rows), strict=True))
        respacings = dict(self._respaced(span, words))
        likely = {each: logit for each, logit in respacings.items() if logit > _RESPACED_FROM}
        for index, logit in _best_by_word(likely).items():
            words[index] = max(words.get(index, LOWEST), logit)
        names = (each for each, logit in replacements.items() if logit > _RESPELLED_FROM)
        spellings = [*likely, *filter(self._respells_a_name, names)]
        return Verdicts(words, replacements | respacings, spellings)

    def _respells_a_name(self, candidate: Candidate) -> bool:
        start, stop, phrase = candidate
        usual = self._usage.counts[phrase] > 1 and any(map(is_rare, phrase))
        return usual and least_distance(tuple(self._spoken.keys[start:stop]), phrase) <= 1

    def _is_outvoted(self, candidate: Candidate) -> bool:
        """Of two spellings of a name, the rarer one in the document gives way."""
        start, stop, phrase = candidate
        heard, counts = tuple(self._spoken.keys[start:stop]), self._usage.counts
        names = len(phrase) == len(heard) == 1 and is_rare(phrase[0]) and is_rare(heard[0])
        return names and 0 < counts[phrase] < counts[heard]

    def _respaced(
        self, span: Iterable[int], words: dict[int, float]
    ) -> Iterator[tuple[Candidate, float]]:
        candidates = [each for index in span for each in self._respacings.at(index)]
        logits = self._networks["spacing"].logits(list(map(self._respacings.evidence, candidates)))
        for candidate, logit in zip(candidates, logits, strict=True):
            start, stop, phrase = candidate
            if logit < _SHORTLIST_FROM:
                continue
            # The pairs have too few of these to learn the weight of a doubt or a brand name.
            logit += max(max(words.get(at, LOWEST) for at in range(start, stop)) - _USUAL_DOUBT, 0)
            brand = len(phrase) == 1 and self._respacings.brand(phrase[0])
            if brand and len(self._spoken.keys[start]) > 1:
                logit += _FOR_A_BRAND
                self._usage.add_form(brand)
            yield candidate, min(logit, _SUREST_RESPACING)

    def suspects(self, span: Iterable[int]) -> dict[int, float]:
        """Find the words that are worth finding candidates for, each with a first logit."""
        spoken = self._spoken
        plain = [at for at in span if is_checked(spoken, at)]
        logits = self._networks["suspect"].logits(list(map(self._candidates.word_evidence, plain)))
        return {
            at: logit
            for at, logit in zip(plain, logits, strict=True)
            if logit > _SUSPECT_FROM
            or self.detected[at] > _DETECTED_FROM
            or frequency(spoken.keys[at]) < _RARE_BELOW
            or spoken.stretch.spoken[at].is_unsure
        }

    def rate_candidates(self, suspects: Iterable[int]) -> Logits:
        candidates = self._candidates.for_words(suspects)
        rows = list(map(self._candidates.evidence, candidates))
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
        give_way()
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
            *self._candidates.evidence(candidate),
        ]

    def word_evidence(
        self, suspects: dict[int, float], rated: Logits, replacements: Logits
    ) -> list[list[float]]:
        best, detected = (_best_by_word(rated), _best_by_word(replacements)), self.detected
        return [
            [
                logit,
                float(detected[at]),
                float(detected[at - 1]) if at else LOWEST,
                float(detected[at + 1]) if at + 1 < len(detected) else LOWEST,
                float(self._error_rate[at]),
                *(each.get(at, LOWEST) for each in best),
                *self._candidates.standing((self._spoken.keys[at],), at, at + 1, itself=1)[1:],
            ]
            for at, logit in suspects.items()
        ]


def is_checked(spoken: Spoken, index: int) -> bool:
    return is_plain(key := spoken.keys[index]) and key not in spoken.rules.fillers


def _best_by_word(logits: Logits) -> dict[int, float]:
    best: dict[int, float] = {}
    for (start, stop, _), logit in logits.items():
        for at in range(start, stop):
            best[at] = max(best.get(at, LOWEST), logit)
    return best
