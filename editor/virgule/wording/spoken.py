"""The spoken words of a stretch, as the advisers look at them."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from typing import NamedTuple

from virgule.suggest.stretch import Stretch
from virgule.suggest.words.advice import Adviser
from virgule.transcript.marks import Mark
from virgule.transcript.suggestion import Aspect, Placed, Rewording, Suggestion
from virgule.transcript.tokens import without_marks
from virgule.transcript.transcript import one_line
from virgule.wording.rules import Rules, rules_of


class Finding(NamedTuple):
    """Other words for the spoken words from `start` to before `stop`."""

    start: int
    stop: int
    text: str
    rule: str
    """Names its probability in `Rules.odds`."""
    reason: str
    takes_comma: bool = False
    confidence: float | None = None
    """Its own probability, if it has no rule."""
    offers: tuple[tuple[str, float], ...] = ()


class Spoken:
    """The spoken words of a stretch, with their language's rules. Indexes count those words."""

    def __init__(self, stretch: Stretch, rules: Rules) -> None:
        self.stretch, self.rules = stretch, rules
        speech = stretch.speech
        self.keys, self.parts, self.marks = speech.keys, speech.parts, speech.marks
        self._positions = speech.positions

    def key(self, index: int) -> str:
        return self.keys[index] if 0 <= index < len(self.keys) else ""

    def with_key(self, index: int, key: str) -> "Spoken":
        """Return a copy in which one word is read as another."""
        other = copy(self)
        other.keys = [*self.keys[:index], key, *self.keys[index + 1 :]]
        return other

    def goes_on(self, index: int) -> bool:
        """Tell whether the same passage goes on to the next word, with at most a mark between."""
        if not 0 <= index < len(self.keys) - 1:
            return False
        words = self.stretch.words[self._positions[index] : self._positions[index + 1] + 1]
        first, last = words[0], words[-1]
        return (
            (first.speaker, first.off_record) == (last.speaker, last.off_record)
            and not (self.parts[index + 1].before or without_marks(self.parts[index].after))
            and not any(word.has_hard_break for word in words[:-1])
            and not self._has_turn(index, index + 1)
            and all(word.text in ("--", "—", "–", "...", "…", ",") for word in words[1:-1])
        )

    def _has_turn(self, index: int, following: int) -> bool:
        """Tell whether a dash, a name or a colour shows a new speaker between two spoken words."""
        start = self._positions[index] + 1 if index >= 0 else 0
        stop = self._positions[following] + 1 if following < len(self.keys) else start
        return not self.stretch.contents.turns.isdisjoint(range(start, stop))

    def empties_a_turn(self, finding: Finding) -> bool:
        """Such a removal would leave a caption's dash with no words after it."""
        opens = not finding.text and self._has_turn(finding.start - 1, finding.start)
        last = self._positions[finding.stop - 1]
        following = self.stretch.words[last + 1 : last + 2]
        ends_cue = not following or following[0].cue != self.stretch.words[last].cue
        return opens and (ends_cue or self._has_turn(finding.stop - 1, finding.stop))

    def joins(self, index: int) -> bool:
        """Tell whether nothing at all stands between this word and the next."""
        return (
            self.goes_on(index)
            and not self.parts[index].after
            and self._positions[index + 1] == self._positions[index] + 1
        )

    def is_phrase(self, start: int, stop: int) -> bool:
        return all(map(self.joins, range(start, stop - 1)))

    def next_key(self, index: int) -> str:
        return self.keys[index + 1] if self.joins(index) else ""

    def previous_key(self, index: int) -> str:
        return self.keys[index - 1] if self.joins(index - 1) else ""

    def opens_clause(self, index: int) -> bool:
        return not self.goes_on(index - 1) or self.marks[index - 1] is not Mark.NONE

    def positions(self, start: int, stop: int) -> range:
        """Return where these spoken words lie among all of the stretch's."""
        return range(self._positions[start], self._positions[stop - 1] + 1)

    def placed(self, finding: Finding, kind: Rewording) -> Placed:
        span = self.positions(finding.start, finding.stop)
        start, stop = span.start, span.stop
        hesitates = not self.marks[finding.stop - 1].ends_sentence
        if not finding.text and hesitates and self.goes_on(finding.stop - 1):
            stop = self._positions[finding.stop]  # A dash that stands alone goes too.
        # A language with no measurements of its own is taken to be like English, but less sure.
        own = finding.confidence or self.rules.odds.get(finding.rule)
        confidence = own or 0.9 * rules_of("en").odds[finding.rule]
        present = one_line(self.stretch.words[start:stop])
        # A text in capitals stays so throughout, or the capitals near a figure would seem meant.
        in_capitals = present.isupper() and kind is Rewording.FIGURES
        suggestion = Suggestion(
            Aspect.WORDING,
            finding.text.upper() if in_capitals else finding.text,
            confidence,
            present,
            1 - confidence,
            length=stop - start,
            reason=finding.reason,
            takes_comma=finding.takes_comma,
            kind=kind,
            offers=finding.offers,
        )
        return Placed(self.stretch.offset + start, suggestion)


Finder = Callable[[Spoken], Iterable[Finding]]


def adviser(finder: Finder, kind: Rewording) -> Adviser:
    def advise(stretch: Stretch, language: str) -> Iterator[Placed]:
        spoken = Spoken(stretch, rules_of(language))
        asked = (
            each
            for each in finder(spoken)
            if each.start in stretch.asked and not spoken.empties_a_turn(each)
        )
        return (spoken.placed(each, kind) for each in asked)

    return advise
