"""A suggested mark or capital, and the user's decision about it."""

from enum import StrEnum
from typing import NamedTuple

from virgule.transcript.conventions import PLAIN, Conventions
from virgule.transcript.marks import Mark


class Aspect(StrEnum):
    """What a suggestion would change."""

    MARK = "mark"
    CASE = "case"
    QUOTE = "quote"
    """A pair of quotation marks. It is placed on the last word of the quotation."""
    WORDING = "wording"
    """Other words in the place of these. Accepting in bulk leaves these pending."""


class Rewording(StrEnum):
    """The kinds of suggestion that concern the words themselves."""

    CLEAN_READ = "clean read"
    FIGURES = "figures"
    HYPHENS = "hyphens"
    GLOSSARY = "glossary"
    RESPELLED = "respelled"
    """The user has corrected the same words elsewhere."""
    MISHEARD = "misheard"
    DOUBTED = "doubted"
    """Perhaps misheard, with no likely replacement. The value is the words as they are."""
    INVENTED = "invented"
    """Words that nobody said, such as a recogniser's loop."""

    @property
    def is_finding(self) -> bool:
        """Whether it says that the recogniser was wrong, and is not a choice of style."""
        return self not in (Rewording.CLEAN_READ, Rewording.FIGURES, Rewording.HYPHENS)

    @property
    def sets_case(self) -> bool:
        """Whether the new words are in a case that the user gave."""
        return self in (Rewording.GLOSSARY, Rewording.RESPELLED)


class Certainty(StrEnum):
    """The bands of confidence that the editor draws differently."""

    DOUBTFUL = "doubtful"
    LIKELY = "likely"
    SURE = "sure"


DOUBTFUL_BELOW = 0.7
SURE_FROM = 0.9
LISTED_FROM = 0.1
"""A word that is less likely than this to be misheard is no finding."""
OPTIONAL = "Optional"
"""The reason given for a mark or capital that a writer is a little likelier to do without."""
OPENER_REACH = 80
"""A suggestion's `¿` or opening quotation mark lies at most this many words before its mark."""
FOLLOWER_REACH = 10
"""A suggestion's capital lies at most this many words after its mark."""


class Follower(NamedTuple):
    """The next spoken word, whose case depends on whether a sentence ends before it."""

    distance: int
    opening: str
    """Its core at the start of a sentence."""
    inside: str
    """Its core inside one."""


class Suggestion(NamedTuple):
    """A proposed change at one word, with its probability."""

    aspect: Aspect
    value: Mark | str
    """The mark after the word, its core in a new case, a `Quotation`, or the new wording."""
    confidence: float
    runner_up: Mark | str
    runner_up_confidence: float
    follower: Follower | None = None
    conventions: Conventions = PLAIN
    opener: int | None = None
    """How many words back the quotation begins, or the clause that opens with `¿` or `¡`."""
    length: int = 1
    """How many words a wording replaces."""
    reason: str = ""
    """Why a wording is suggested, such as `Filler`."""
    takes_comma: bool = False
    """Dropping the words drops the comma before them too: `the, um, plan`."""
    takes_space: bool = False
    """The mark replaces the space after its word, as between the clauses of bare Chinese."""
    kind: Rewording | None = None
    """Set for every wording."""
    offers: tuple[tuple[str, float], ...] = ()
    """For misheard words, each replacement with its probability. `confidence` is then the
    probability that the words are wrong."""

    def reach(self, position: int) -> range:
        """Return the words that deciding this may change."""
        if self.aspect is Aspect.WORDING:
            return range(position - 1, position + self.length + 1)
        onward = self.follower.distance if self.follower else 0
        return range(position - (self.opener or 0), position + onward + 1)

    @property
    def is_finding(self) -> bool:
        return self.kind is not None and self.kind.is_finding

    @property
    def is_doubt(self) -> bool:
        """Whether it needs a person's judgement, as any finding about words does."""
        return self.is_finding or self.confidence < DOUBTFUL_BELOW

    @property
    def replacement(self) -> str | None:
        """The likeliest other words that a wording offers, if any."""
        if self.offers:
            return self.offers[0][0]
        return None if self.kind is Rewording.DOUBTED else str(self.value) or None

    @property
    def certainty(self) -> Certainty:
        if self.confidence < DOUBTFUL_BELOW:
            return Certainty.DOUBTFUL
        return Certainty.LIKELY if self.confidence < SURE_FROM else Certainty.SURE


class Placed(NamedTuple):
    """A suggestion and the position of its word. Good until the next edit."""

    position: int
    suggestion: Suggestion


class Decision(NamedTuple):
    """The user's answer to a suggestion."""

    position: int
    suggestion: Suggestion
    chosen: Mark | str | None
    """The suggested value, another one, or None to leave the text as it is."""
