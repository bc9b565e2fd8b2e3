"""Turns a text's survey into the weights that decoding uses. `virgule fit-trust` fits them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from virgule.storage import bundled
from virgule.suggest.packs.head import softmax
from virgule.suggest.packs.pack import Pack
from virgule.suggest.stretch import Floats
from virgule.suggest.trust.survey import Survey
from virgule.transcript.authorship import Author

TRUST_FILE = "trust.json"
PERSON, TWO_STAGE, END_TO_END = range(3)
"""The kinds of author. A two-stage recogniser finds the words first and punctuates them after."""
AUTHOR_TRAITS = (
    *("stray ends", "missed commas", "commas", "stray capitals", "missed names", "hyphens"),
    *("rich marks", "lapses", "fillers", "repeats"),
)
"""Misheard words are not among them: in clear speech, a recogniser has next to none."""
SPEECH_TRAITS = ("fillers", "repeats", "doubt")
FITTED_LENGTH, _SHORT_TEXT = 1500, 300
_BEYOND_ANY_RECOGNISER = 4
"""In log odds. A person's house style can mimic every other trait of a machine."""
# To rework a person's marks does more harm than to leave a recogniser's, so a text is trusted
# as a person's up to the first probability of a recogniser, and not at all from the second.
_DOUBT = (0.65, 0.9)
_UNTIMED = 0.75
"""The most that a text counts as two-stage, where only its marks show the speaker's pauses."""
_BARE_FROM = 0.8
_LEAST_SHARPNESS = 0.5


@dataclass(frozen=True, eq=False)
class Trust:
    """How far the marks and capitals of one text count against the tagger, in log odds."""

    by_person: bool
    """Only sure changes are suggested, and only long runs without marks count as bare."""
    temperature: float
    """What the tagger's scores for marks are divided by, for this kind of speech."""
    marks: Floats
    """By the family that is there, what is added to each family's score."""
    sharpness: float
    """What those are then multiplied by, where the text has marks."""
    small: float
    """What is added to the score of lower case, where the word is in lower case."""
    capital: float
    """The same for a word with capitals."""
    knows_style: bool = False
    """The tagger's head was fitted to this user's texts."""


@dataclass(frozen=True, eq=False)
class Weights:
    """The fitted tables. Those with a row for each trait have the intercept first."""

    pack: str
    """The id of the pack whose scores they were fitted on."""
    language: str
    usual: Mapping[str, float]
    """Each trait's rate in people's text."""
    most_rich_marks: float
    """The highest rate of dashes, brackets, quotation marks and the like in a recogniser's."""
    authors: Floats
    """By trait and kind of author."""
    speech: Floats
    """By trait, what it adds to the inverse of the temperature."""
    marks: Floats
    sharpness: Floats
    cases: Floats
    """These three are by kind of author."""

    def measures(self, survey: Survey, traits: Iterable[str]) -> Floats:
        """Return 1, then each trait's log ratio to its usual rate. A short text stays near 0."""
        words = survey.get("bare", (0, 0))[1]
        # A text counts for no more than the excerpts that were fitted on.
        share = min(FITTED_LENGTH / max(words, 1), 1)
        counts = [(*survey.get(trait, (0, 0)), self.usual[trait]) for trait in traits]
        ratios = [(share * n + 1) / (share * of * rate + 1) for n, of, rate in counts]
        weight = share * words / (share * words + _SHORT_TEXT)
        return np.concatenate([[1], weight * np.log(ratios)])

    def kinds(self, survey: Survey) -> Floats:
        """Return the probability of each kind of author."""
        scores = self.measures(survey, AUTHOR_TRAITS) @ self.authors
        rich, words = survey.get("rich marks", (0, 0))
        scores[PERSON] += _BEYOND_ANY_RECOGNISER * (rich > self.most_rich_marks * words + 1)
        return softmax(scores)

    def temperature(self, survey: Survey) -> float:
        inverse = float(self.measures(survey, SPEECH_TRAITS) @ self.speech)
        return 1 / max(inverse, _LEAST_SHARPNESS)

    def serves(self, pack: Pack) -> bool:
        return (pack.language, pack.kind) == (self.language, "encoder")

    def author(self, survey: Survey, pack: Pack) -> Author:
        """Another language's tagger errs too often for its disagreement to tell a machine."""
        likely = self.serves(pack) and 1 - self.kinds(survey)[PERSON] > _DOUBT[0]
        return Author.RECOGNISER if likely or _is_bare(survey) else Author.PERSON

    def trust(self, survey: Survey, pack: Pack, known: Author | None = None) -> Trust:
        """Mix the kinds of author that the text may have. It may be `known` which it has."""
        known = known or (Author.RECOGNISER if _is_bare(survey) else None)
        shares = self.kinds(survey)
        if not self.serves(pack):
            # There are no pairs to fit on, so a recogniser is trusted halfway to a person.
            person, shares = 0.5 if known is Author.RECOGNISER else 1, np.eye(3)[END_TO_END]
        elif known:
            person = float(known is Author.PERSON)
        else:
            person = float(np.interp(1 - shares[PERSON], _DOUBT, (1, 0)))
        # The likelier kind of recogniser is favoured, as the fit's decay flattens the odds.
        recognisers = shares[TWO_STAGE:] ** 2
        timed, words = survey.get("timed", (0, 0))
        two_stage = min(recognisers[0] / recognisers.sum(), 1 if 2 * timed > words else _UNTIMED)
        shares = np.array([person, (1 - person) * two_stage, (1 - person) * (1 - two_stage)])
        own = self.temperature(survey) if self.serves(pack) else pack.conventions.temperature
        small, capital = (shares @ self.cases).tolist()
        return Trust(
            person > 0.5,
            1 if pack.has_learned_head else own,  # It was fitted to its user's texts.
            np.tensordot(shares, self.marks, 1),
            float(shares @ self.sharpness),
            small,
            capital,
            knows_style=pack.has_learned_head,
        )


def _is_bare(survey: Survey) -> bool:
    bare, words = survey.get("bare", (0, 0))
    return bare > _BARE_FROM * words


@cache
def fitted_weights() -> Weights:
    stored = json.loads((bundled("resources") / TRUST_FILE).read_bytes())
    tables = {name: np.array(each) for name, each in stored.items() if isinstance(each, list)}
    return Weights(**stored | tables)
