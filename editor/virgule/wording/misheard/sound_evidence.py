"""Adds what a second recogniser heard to the evidence of the text."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from virgule.transcript.word import Word
from virgule.wording.misheard.candidates import Candidate, context_gain
from virgule.wording.misheard.language_model import frequency
from virgule.wording.misheard.text_evidence import Verdicts, sigmoid

RUN_ON = 2
"""A wrong word makes the next few unlikely too."""
_SECRET_REACH = 3
_NO_TEXT_EVIDENCE = -5.0
"""The logit of a word that the text gives no reason to doubt."""
_MOST_UNDISPUTED = -1.4
"""However unsure the second recogniser is, such a word is wrong at most one time in five."""
# Logistic weights for `word_inputs`, `dispute_inputs` and `mending_inputs`, as
# tests/benchmarks/second_opinion.py fits them.
UNDISPUTED = (3.4, 0.5, 0.6, -0.5, 0.8, 0.9)
DISPUTED = (2.3, 0.3, 0.8, -0.4, -0.6, 0.3, 0.7, 2.1)
MENDED = (2.9, -0.4, -2.0, -1.0)


class Dispute(NamedTuple):
    """Other words that the recogniser heard in the place of some."""

    candidate: Candidate
    texts: Sequence[str]
    """As it wrote them."""
    fit: float
    """The log probability of those and the next `RUN_ON` words, given the sound."""
    at_edge: bool
    """At either end of a window, the two texts may only be cut in different places."""
    preference: float
    """As `english_preference` gives it, or zero for another language."""


class Hearing(NamedTuple):
    """One window of the recording, set against the transcript. Indexes count spoken words."""

    fits: Mapping[int, float]
    """The log probability of each of the transcript's words, given the sound."""
    agreed: Mapping[int, float]
    """For the words that the recogniser heard too, their log probability in its own text."""
    disputes: Sequence[Dispute]
    unsaid: Sequence[range]
    """Runs of words that stand where nobody speaks."""


class ErrorRates(NamedTuple):
    """Estimates how often each of the two recognisers errs in this document.

    The counts begin as those of 100 usual words, so that a short text is not judged by chance.
    """

    words: float = 100
    first: float = 1
    """The disputes, each counted by the second recogniser's probability for what it heard."""
    second: float = 10
    """The probability that the second recogniser gave to other words than it wrote."""
    disputes: float = 8
    preference: float = 0
    """The sum of the disputes' preferences. It is positive where the second is the better."""

    @property
    def log_rate(self) -> float:
        return math.log(self.first / self.words)

    @property
    def log_ratio(self) -> float:
        """It is low for a good transcript or a weak model, where most disputes are our errors."""
        return math.log(self.first / self.second)


def borders_on_a_secret(words: Sequence[Word], run: range) -> bool:
    """What is heard there may be words that are off the record, deleted or not."""
    near = words[max(run.start - _SECRET_REACH, 0) : run.stop + _SECRET_REACH]
    return any(word.near_secret for word in near) and not all(words[at].off_record for at in run)


def word_inputs(text: Verdicts, hearing: Hearing, rates: ErrorRates, index: int) -> list[float]:
    misfit = math.log(0.01 - hearing.agreed.get(index, hearing.fits[index]))
    beside = any(
        index in (each.candidate.start - 1, each.candidate.stop) for each in hearing.disputes
    )
    return [1, _doubt(text, index), misfit, index not in hearing.agreed, beside, rates.log_rate]


def english_preference(keys: Sequence[str], candidate: Candidate) -> float:
    """Score how well the other words fit their neighbours, and how much rarer they are.

    Recognisers err towards common words, so a rare word that fits is mostly right.
    """
    start, stop, phrase = candidate
    rarer = min(map(frequency, keys[start:stop])) - min(map(frequency, phrase))
    return _within(_within(context_gain(keys, candidate) / 4, 3) + 0.75 * rarer, 4)


def _within(value: float, most: float) -> float:
    return min(max(value, -most), most)


def dispute_inputs(
    text: Verdicts, hearing: Hearing, rates: ErrorRates, dispute: Dispute
) -> list[float]:
    doubt = max(_doubt(text, at) for at in range(*dispute.candidate[:2]))
    own = [doubt, *_misfits(hearing, dispute), dispute.at_edge, dispute.preference]
    return [1, *own, rates.log_ratio, rates.preference / rates.disputes]


def mending_inputs(hearing: Hearing, dispute: Dispute) -> list[float]:
    start, stop, phrase = dispute.candidate
    return [1, *_misfits(hearing, dispute), math.log(max(stop - start, len(phrase)))]


def _doubt(text: Verdicts, index: int) -> float:
    return max(text.words.get(index, _NO_TEXT_EVIDENCE), _NO_TEXT_EVIDENCE)


def _misfits(hearing: Hearing, dispute: Dispute) -> tuple[float, float]:
    """Say how badly the transcript's words fit the sound, and how badly the other words do."""
    start, stop, _ = dispute.candidate
    given = sum(hearing.fits.get(at, 0) for at in range(start, stop + RUN_ON))
    return math.log1p(-given), math.log1p(-dispute.fit)


def with_sound(text: Verdicts, hearing: Hearing, rates: ErrorRates) -> Verdicts:
    """Return the verdicts on the window's words."""
    words = {
        at: min(_weighed(UNDISPUTED, word_inputs(text, hearing, rates, at)), _MOST_UNDISPUTED)
        for at in hearing.fits
    }
    replacements = {}
    for dispute in hearing.disputes:
        logit = _weighed(DISPUTED, dispute_inputs(text, hearing, rates, dispute))
        words |= dict.fromkeys(range(*dispute.candidate[:2]), logit)
        mends = _weighed(MENDED, mending_inputs(hearing, dispute))
        replacements[dispute.candidate] = _both(logit, mends)
    for candidate, logit in text.replacements.items():
        run = range(candidate.start, candidate.stop)
        if not all(at in hearing.fits for at in run) or candidate in replacements:
            continue
        if candidate in text.spellings:
            replacements[candidate] = logit
            words |= {at: max(logit, words.get(at, logit)) for at in run}
        else:
            change = max(words.get(at, logit) for at in run) - max(
                text.words.get(at, logit) for at in run
            )
            replacements[candidate] = logit + min(change, 0)
    return Verdicts(words, replacements)


def _weighed(weights: Sequence[float], inputs: Sequence[float]) -> float:
    return sum(weight * each for weight, each in zip(weights, inputs, strict=True))


def _both(first: float, second: float) -> float:
    """Return the logit that two things are both so."""
    chance = sigmoid(first) * sigmoid(second)
    return math.log(chance / (1 - chance))
