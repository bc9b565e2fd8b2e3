"""Adds what a second recogniser heard to the evidence of the text."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from virgule.transcript.word import Word
from virgule.wording.misheard.candidates import Candidate
from virgule.wording.misheard.text_evidence import Verdicts, sigmoid

_SECRET_REACH = 3
_NO_TEXT_EVIDENCE = -5.0
"""The logit of a word that the text gives no reason to doubt."""
# Logistic weights for `word_inputs`, `dispute_inputs` and `mending_inputs`, as
# tests/benchmarks/second_opinion.py fits them.
AGREED = (-2.6, 0.4, 1.7)
DISPUTED = (1.4, 0.3, 0.5, 0.2, -1.4, 0.2)
MENDED = (1.8, -2.2, -0.5)


class Dispute(NamedTuple):
    """Other words that the recogniser heard in the place of some."""

    candidate: Candidate
    texts: Sequence[str]
    """As it wrote them."""
    fit: float
    """Their log probability, given the sound."""
    at_edge: bool
    """At either end of a window, the two texts may only be cut in different places."""


class Hearing(NamedTuple):
    """One window of the recording, set against the transcript. Indexes count spoken words."""

    fits: Mapping[int, float]
    """The log probability of each of the transcript's words, given the sound."""
    agreed: Collection[int]
    """The words that the recogniser heard too."""
    disputes: Sequence[Dispute]
    unsaid: Sequence[range]
    """Runs of words that stand where nobody speaks."""
    dispute_rate: float = 0.0
    """Disputes to a word, so far. With a strong first recogniser, more of them are our errors."""


def borders_on_a_secret(words: Sequence[Word], run: range) -> bool:
    """What is heard there may be words that are off the record, deleted or not."""
    near = words[max(run.start - _SECRET_REACH, 0) : run.stop + _SECRET_REACH]
    return any(word.near_secret for word in near) and not all(words[at].off_record for at in run)


def word_inputs(text: Verdicts, hearing: Hearing, index: int) -> list[float]:
    logit = max(text.words.get(index, _NO_TEXT_EVIDENCE), _NO_TEXT_EVIDENCE)
    return [1, logit, math.log1p(-hearing.fits[index])]


def dispute_inputs(text: Verdicts, hearing: Hearing, dispute: Dispute) -> list[float]:
    start, stop, _ = dispute.candidate
    run = [at for at in range(start, stop) if at in hearing.fits]
    fit = sum(hearing.fits[at] for at in run)
    doubt, rate = (
        max(word_inputs(text, hearing, at)[1] for at in run),
        math.log(hearing.dispute_rate),
    )
    return [1, doubt, math.log1p(-fit), _unsureness(dispute), dispute.at_edge, rate]


def mending_inputs(dispute: Dispute) -> list[float]:
    start, stop, phrase = dispute.candidate
    length = max(stop - start, len(phrase))
    return [1, _unsureness(dispute), length - 1]


def _unsureness(dispute: Dispute) -> float:
    return math.log1p(-dispute.fit)


def with_sound(text: Verdicts, hearing: Hearing) -> Verdicts:
    """Return the verdicts on the window's words."""
    words = {at: text.words[at] for at in hearing.fits if at in text.words}
    words |= {at: _weighed(AGREED, word_inputs(text, hearing, at)) for at in hearing.agreed}
    replacements = {}
    for dispute in hearing.disputes:
        logit = _weighed(DISPUTED, dispute_inputs(text, hearing, dispute))
        words |= dict.fromkeys(range(*dispute.candidate[:2]), logit)
        replacements[dispute.candidate] = _both(logit, _weighed(MENDED, mending_inputs(dispute)))
    for candidate, logit in text.replacements.items():
        run = range(candidate.start, candidate.stop)
        if not all(at in hearing.fits for at in run) or candidate in replacements:
            continue
        if candidate in text.respacings:  # Both spacings sound the same.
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
