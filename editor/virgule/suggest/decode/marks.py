"""Chooses the mark after each word of a stretch."""

from collections.abc import Callable

import numpy as np

from virgule.suggest.decode import evidence
from virgule.suggest.decode.abbreviations import may_be_abbreviated
from virgule.suggest.decode.cue_evidence import cue_evidence
from virgule.suggest.decode.heard_marks import heard_evidence
from virgule.suggest.decode.pauses import timing_features
from virgule.suggest.decode.set_phrases import with_set_phrases
from virgule.suggest.packs.head import (
    CLOSES_QUOTE,
    FAMILIES,
    FAMILY_OF,
    IN_FAMILY,
    INVERTED,
    MARKS,
    softmax,
)
from virgule.suggest.packs.pack import Pack
from virgule.suggest.stretch import Flags, Floats, Stretch
from virgule.suggest.trust.weights import Trust
from virgule.transcript.authorship import Commas
from virgule.transcript.line_ends import ends_line
from virgule.transcript.marks import INVERTED_MARKS, Mark, mark_in
from virgule.transcript.suggestion import (
    DOUBTFUL_BELOW,
    OPENER_REACH,
    OPTIONAL,
    Aspect,
    Follower,
    Suggestion,
)
from virgule.transcript.tokens import QUOTES, UNITS, is_han

# A missed mark costs the user as much as a wrong one, which makes a mark worth showing when it
# is nearly as likely as none.
_PREFERENCE = np.array([0.65, 1, 1, 1])
_LIGHT_COMMA_ODDS = 3
_LONGEST_ASIDE = 40
_LONGEST_EXCLAMATION, _EXCLAIMED = 8, 0.65
"""Writers often make do with a full stop, so an exclamation by rule is always a doubt."""
_MARKS = tuple(Mark)
# Where Chinese is spaced by the word, a space follows about three characters in five.
_SPACED_SHARE, _SPACING_REACH = 0.4, 20


def timed_scores(stretch: Stretch, mark_scores: Floats, tagged: Flags, pack: Pack) -> Floats:
    """Add what the pauses, the ends of cues and the marks heard say."""
    added = timing_features(stretch) @ pack.head.timing + cue_evidence(stretch, mark_scores, tagged)
    scores: Floats = mark_scores + (added + heard_evidence(stretch))[:, FAMILY_OF]
    return scores


class MarkDecoder:
    """Chooses a stretch's marks. Indexes count spoken words."""

    def __init__(
        self,
        stretch: Stretch,
        rows: Floats,
        tagged: Flags,
        pack: Pack,
        use_timing: bool,
        trust: Trust,
        commas: Commas,
    ) -> None:
        self._stretch, self._speech, self._pack = stretch, stretch.speech, pack
        self._rows, self._conventions, self.tagged = rows, pack.conventions, tagged
        mark_scores = rows[:, MARKS]
        if use_timing:
            mark_scores = timed_scores(stretch, mark_scores, tagged, pack)
        mark_scores = with_set_phrases(stretch, mark_scores, pack.conventions)
        self.unaided_end = (softmax(mark_scores) @ IN_FAMILY)[:, 2:].sum(axis=1)
        self._marks, contested, self.unpunctuated = evidence.mark_evidence(
            stretch, mark_scores, tagged, trust
        )
        self.families = self._marks @ IN_FAMILY
        self.wanted = list(self._speech.marks)
        present = FAMILY_OF[np.array(self.wanted, dtype=np.int64)]
        self.by_hand = ~self.unpunctuated & trust.by_person
        allowed = ~(contested & trust.by_person) | (self.families >= DOUBTFUL_BELOW)
        if commas is Commas.LIGHT:
            none, comma = self.families.T[:2]
            allowed[:, 1] &= (present > 0) | (comma >= _LIGHT_COMMA_ODDS * none)
        # The temperature changes how sure a mark is, and not whether it is suggested.
        # Once the user's style is known, a mark less likely than none only adds mistakes.
        preference = 1 if trust.knows_style else _PREFERENCE ** (1 / trust.temperature)
        best = (self.families * preference * allowed).argmax(axis=1)
        differs = best != present
        for index in np.flatnonzero((differs | stretch.turn_ends) & self.tagged).tolist():
            self.wanted[index] = self._best_mark(index, FAMILIES[best[index]])
        for index, parts in enumerate(self._speech.parts[1:]):
            if "(" in parts.before and not present[index] and self._goes_on_round_aside(index):
                self.wanted[index] = Mark.NONE

    def _goes_on_round_aside(self, index: int) -> bool:
        """Brackets set an aside off by themselves, unless it is a sentence of its own."""
        rest = range(index + 1, min(index + _LONGEST_ASIDE, len(self._speech)))
        last = next((at for at in rest if ")" in self._speech.parts[at].after), None)
        if last is None or self._stretch.turn_ends[index]:
            return False
        return not (self.wanted[index].ends_sentence and self.wanted[last].ends_sentence)

    def past_sign(self, index: int) -> int:
        """Return 1 if a unit or a closing quotation mark stands alone next, and takes the mark."""
        at, words = self._speech.positions[index] + 1, self._stretch.words
        if at == len(words) or self._speech.marks[index] or words[at - 1].has_hard_break:
            return 0
        no, yes = self._rows[index, CLOSES_QUOTE]
        if words[at].text in UNITS:
            return self._speech.keys[index][-1].isdigit()
        return int(words[at].text in QUOTES and self._pack.sees_quotes and yes > no)

    def _best_mark(self, index: int, family: Mark) -> Mark:
        present, parts = self._speech.marks[index], self._speech.parts[index]
        word = self._stretch.words[self._speech.positions[index] + self.past_sign(index)]
        ends_turn, last = self._stretch.turn_ends[index], index == len(self._speech) - 1
        has_room = word.space or last or not self._conventions.spaced
        if word.mark_settled or mark_in(parts.after) is not present or not has_room:
            return present
        if present not in FAMILIES:
            return present  # A richer mark was someone's choice.
        if present is Mark.STOP and may_be_abbreviated(self._stretch, index, self.by_hand[index]):
            return present
        if last and ends_turn and present is Mark.NONE and family in (Mark.NONE, Mark.COMMA):
            family = FAMILIES[2 + self.families[index, 2:].argmax()]
        start = self._exclamation_start(index) if family and not present else None
        # It takes a comma's place only where that does not cut a sentence in two.
        if start is not None and (family.ends_sentence or self._opens_sentence(start)):
            return Mark.EXCLAMATION
        if family is present.family or (
            self._speech.keys[index] in self._conventions.titles and not ends_turn
        ):
            return present
        shares = self._marks[index] * IN_FAMILY[:, FAMILIES.index(family)]
        leader = _MARKS[int(shares.argmax())]
        name, conventions = leader.name.lower(), self._conventions
        sure = shares[leader] > 0.5 or name in conventions.everyday
        return leader if sure and name not in conventions.withheld else family

    def _opens_sentence(self, index: int) -> bool:
        before = index - 1
        return index == 0 or self._stretch.turn_ends[before] or self.wanted[before].ends_sentence

    def _exclamation_start(self, index: int) -> int | None:
        """Find the words, such as `qué pena`, that make the clause ending here an exclamation."""
        if not self._conventions.exclamations:
            return None
        for at in range(index, max(index - _LONGEST_EXCLAMATION, -1), -1):
            if at == 0 or self._stretch.turn_ends[at - 1] or self.wanted[at - 1]:
                opens = self._conventions.opens_exclamation(self._speech.keys, at)
                return at if opens and "¿" not in self._speech.parts[at].before else None
        return None

    def _is_exclaimed_by_rule(self, index: int) -> bool:
        return self.wanted[index] is Mark.EXCLAMATION and self._exclamation_start(index) is not None

    def confidence(self, index: int) -> float:
        """A plain mark claims its family, and a richer one itself."""
        mark = self.wanted[index]
        if self._is_exclaimed_by_rule(index):
            return _EXCLAIMED * float(self.families[index, 1:].sum())
        if mark in FAMILIES:
            return float(self.families[index, FAMILIES.index(mark)])
        return float(self._marks[index, mark])

    def is_pending(self, index: int) -> bool:
        """Tell whether a mark is suggested. An abbreviation's dot serves as the full stop."""
        wanted, present = self.wanted[index], self._speech.marks[index]
        doubled = wanted is Mark.STOP and self._speech.parts[index].core.endswith(".")
        return wanted is not present and not (doubled and present is Mark.NONE)

    def suggestion(
        self, index: int, follower: Callable[[int], Follower | None]
    ) -> Suggestion | None:
        if not (self.is_pending(index) or self._lacks_opener(index) or self._is_narrow(index)):
            return None
        mark, shares = self.wanted[index], self.families[index].tolist()
        own = FAMILIES.index(mark.family)
        confidence = self.confidence(index)
        shares[own] = max(shares[own] - confidence, 0)
        if self._is_exclaimed_by_rule(index):
            shares[2:] = 0, 0
        optional = shares[0] > confidence and mark is not Mark.NONE
        second = max(range(len(shares)), key=lambda at: (shares[at] <= confidence, shares[at]))
        positions, opener = self._speech.positions, None
        if self._conventions.inverted:
            opener = positions[index] + self.past_sign(index) - positions[self._clause(index)]
        return Suggestion(
            Aspect.MARK,
            mark,
            confidence,
            FAMILIES[second],
            shares[second],
            follower(index + 1),
            self._conventions,
            opener,
            reason=OPTIONAL * optional,
            takes_space=not self._conventions.spaced and self._takes_space(index),
        )

    def _is_narrow(self, index: int) -> bool:
        word = self._stretch.spoken[index]
        return not word.mark_settled and self._conventions.widened(word.text) != word.text

    def _takes_space(self, index: int) -> bool:
        """Tell a space between clauses from a line's end, and from text that spaces every word."""
        word, *following = self._stretch.spoken[index : index + 2]
        if word.space != " " or word.flowed or ends_line(word) or self.past_sign(index):
            return False
        if not following or following[0].cue != word.cue:
            return False
        around = self._stretch.spoken[max(index - _SPACING_REACH, 0) : index + _SPACING_REACH]
        spaces = [bool(each.space) for each in around if is_han(each.text)]
        return sum(spaces) < _SPACED_SHARE * len(spaces)

    def _clause(self, index: int) -> int:
        """Find the word that `¿` or `¡` stands before, or would, if this one ended a question."""
        starts, positions = [], self._speech.positions
        if self._is_exclaimed_by_rule(index):
            return self._exclamation_start(index) or 0
        for at in range(index, -1, -1):
            if positions[index] - positions[at] >= OPENER_REACH:
                break
            if any(mark in self._speech.parts[at].before for mark in INVERTED_MARKS):
                return at
            if self._opens_sentence(at):
                starts.append(at)
                break
            if self.wanted[at - 1]:
                starts.append(at)
        return max(starts, key=lambda at: np.diff(self._rows[at, INVERTED])[0], default=index)

    def _lacks_opener(self, index: int) -> bool:
        opener = self._conventions.opener(mark_in(self._speech.parts[index].after))
        if not opener or self._stretch.spoken[index].mark_settled:
            return False
        return not set(INVERTED_MARKS) & set(self._speech.parts[self._clause(index)].before)
