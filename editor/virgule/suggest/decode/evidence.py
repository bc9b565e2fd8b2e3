"""Weighs the marks and capitals that a text already has, as far as its author is trusted.

A mark that is present is always evidence, and its absence is too, except in a bare stretch.
"""

from typing import NamedTuple

import numpy as np

from virgule.suggest.decode.bare import (
    REACH,
    SPARSE_SHARE,
    bare_marks,
    could_be_names,
    lacking,
    opens_sentence,
)
from virgule.suggest.packs.head import CASES, FAMILY_OF, IN_FAMILY, MARKS, softmax
from virgule.suggest.stretch import Flags, Floats, Integers, Stretch, sums_around
from virgule.suggest.trust.weights import Trust
from virgule.transcript.casing import Case, case_of, has_case, in_capitals
from virgule.transcript.conventions import Conventions
from virgule.transcript.marks import Mark

# A run is uncased once it lacks this many of the capitals expected in it.
_MISSING_NAMES, _MISSING_OPENINGS = 4.0, 2.5
_PLAIN_NAME = 0.95
_PUNCTUATED_SHARE = 0.5
_SHOUTED_RUN, _TITLES_SHARE = 6, 0.3


class MarkEvidence(NamedTuple):
    """What the tagger and the text together say of the mark after each spoken word."""

    probabilities: Floats
    contested: Flags
    """Which families of marks the text speaks against, after each word."""
    unmarked: Flags
    """The words of stretches that came without punctuation."""


def family_log_odds(mark_scores: Floats) -> Floats:
    log_odds: Floats = np.log(softmax(mark_scores) @ IN_FAMILY + 1e-12)
    return log_odds


def mark_evidence(stretch: Stretch, scores: Floats, tagged: Flags, trust: Trust) -> MarkEvidence:
    present = FAMILY_OF[np.array(stretch.speech.marks, dtype=np.int64)]
    unmarked, no_commas, no_ends = bare_marks(stretch, scores, tagged, trust.by_person)
    contested = ~np.c_[unmarked, no_commas, no_ends, no_ends] | (present > 0)[:, None]
    contested[np.arange(len(present)), present] = False
    tagger = family_log_odds(scores)
    sharpness = np.where(contested.any(axis=1, keepdims=True), trust.sharpness, 1)
    families = softmax(sharpness / trust.temperature * tagger + trust.marks[present] * contested)
    probabilities = softmax(scores) * (families / np.exp(tagger))[:, FAMILY_OF]
    return MarkEvidence(probabilities, contested, unmarked)


class CaseEvidence(NamedTuple):
    """What the text says of each spoken word's case."""

    present: list[Case]
    fitting: Flags
    """Which cases inside a sentence would account for the word as it is. None, if it is uncased."""
    telling: Flags
    """The present case is evidence, apart from the capital that opens a sentence."""
    shouted: Flags
    """In a run of capitals, which counts as uncased."""
    opens_in_capitals: Flags
    """Sentences around here begin with a capital already."""

    def weights(self, trust: Trust) -> Floats:
        """Return what to add to the score of each case."""
        capital = np.array(self.present) != Case.LOWER
        opening = max(trust.capital, trust.small)
        each = np.select([~capital, self.telling], [trust.small, trust.capital], opening)
        weights: Floats = each[:, None] * self.fitting
        return weights


def case_evidence(
    stretch: Stretch, scores: Floats, tagged: Flags, conventions: Conventions, by_hand: Flags
) -> CaseEvidence:
    """`by_hand` tells the words that a person punctuated."""
    speech = stretch.speech
    cores = [parts.core for parts in speech.parts]
    present = list(map(case_of, cores))
    cased = np.array(list(map(has_case, cores)), dtype=bool)
    settled = np.array([word.case_settled for word in stretch.spoken], dtype=bool)
    capitals = np.array(list(map(in_capitals, cores)), dtype=bool)
    shouted = _shouted(capitals | settled, cased, stretch.turn_ends)
    # A few lines of capitals in a person's text are a title, or emphasis.
    few = sums_around(capitals | settled, REACH) < _TITLES_SHARE * sums_around(cased, REACH)
    shouted &= ~(by_hand & few)
    capital = (np.array(present) != Case.LOWER) & ~shouted
    opens, pronoun = opens_sentence(stretch), _always_capitalised(stretch, conventions)
    given = capital & ~settled & ~pronoun
    openings = (sums_around(given & opens, REACH) > 0) & ~shouted
    openings &= ~lacking(given & opens, (opens & cased).astype(float), _MISSING_OPENINGS)

    names = (1 - softmax(scores)[:, Case.LOWER]) * (tagged & cased & ~opens & ~pronoun)
    uncased = (sums_around(given, REACH) == 0) | lacking(given & ~opens, names, _MISSING_NAMES)
    # A writer who capitalises meant the rest to be lower case, unless no name has its capital.
    capitalises = openings | (
        (sums_around(opens & capital & ~settled, REACH) > 0)
        & (sums_around(opens & cased & ~capital, REACH) == 0)
    )
    plain = could_be_names(stretch) & (names > _PLAIN_NAME)
    no_names = (sums_around(given & ~opens, REACH) == 0) & (sums_around(plain, REACH) > 1)
    uncased = np.where(by_hand & capitalises, plain & no_names, uncased)
    telling = np.where(capital, ~opens, ~uncased & ~shouted)
    fitting = np.eye(len(Case), dtype=bool)[present] & (telling | capital)[:, None]
    # A sentence's opening capital shows only that the word is no acronym.
    fitting[capital & opens & (np.array(present) == Case.INITIAL), Case.LOWER] = True
    return CaseEvidence(present, fitting, telling, shouted, openings)


def lacks_only_case(stretch: Stretch, scores: Floats, conventions: Conventions) -> bool:
    """Tell a target that has most of the marks that its scores expect, but few of the names."""
    speech, asked = stretch.speech, stretch.asked
    marks = sum(speech.marks[at] is not Mark.NONE for at in asked)
    if marks <= _PUNCTUATED_SHARE * (1 - softmax(scores[:, MARKS])[:, Mark.NONE]).sum():
        return False
    inside = ~(opens_sentence(stretch) | _always_capitalised(stretch, conventions))[asked]
    # A word in capitals may be shouted, so only `Paris` and `iPhone` count.
    named = [case_of(speech.parts[at].core) in (Case.INITIAL, Case.MIXED) for at in asked]
    expected = 1 - softmax(scores[:, CASES])[:, Case.LOWER]
    return bool(inside @ np.array(named, float) < SPARSE_SHARE * (inside @ expected))


def _always_capitalised(stretch: Stretch, conventions: Conventions) -> Flags:
    """Recognisers that know no other capital still write `I`."""
    return np.array([key in conventions.capitalised for key in stretch.speech.keys], dtype=bool)


def _shouted(capitals: Flags, cased: Flags, turn_ends: Flags) -> Flags:
    """Tell long runs in capitals, and whole turns of more than a word, from acronyms."""
    run = np.cumsum(~capitals)
    long_run = np.bincount(run, capitals & cased)[run] >= _SHOUTED_RUN
    turn: Integers = np.cumsum(turn_ends) - turn_ends
    whole_turn = (np.bincount(turn, ~capitals) == 0) & (np.bincount(turn, cased) > 1)
    shouted: Flags = capitals & (long_run | whole_turn[turn])
    return shouted
