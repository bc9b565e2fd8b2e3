"""Turns scores into suggestions that agree with each other and with the user's decisions."""

from collections.abc import Iterator

import numpy as np

from virgule.restore import evidence, timing
from virgule.restore.cue_evidence import cue_evidence
from virgule.restore.forms import case_is_fixed, forms_of
from virgule.restore.head import (
    CASES,
    CLOSES_QUOTE,
    FAMILIES,
    FAMILY_OF,
    IN_FAMILY,
    INVERTED,
    MARKS,
    softmax,
)
from virgule.restore.names import Names
from virgule.restore.pack import Pack
from virgule.restore.stretch import Floats, Stretch
from virgule.transcript.casing import Case, capitalised, case_of, has_case, lower
from virgule.transcript.marks import INVERTED_MARKS, Mark, mark_in
from virgule.transcript.suggestion import (
    DOUBTFUL_BELOW,
    FOLLOWER_REACH,
    OPENER_REACH,
    Aspect,
    Follower,
    Placed,
    Suggestion,
)
from virgule.transcript.tokens import QUOTES, UNITS, without_marks

REACH = max(evidence.REACH, timing.REACH) + 20
"""How far, in words, a change can alter suggestions."""

# A missed mark costs the user as much as a wrong one, which makes a mark worth showing when it
# is at least half as likely as none.
_PREFERENCE = np.array([0.5, 1, 1, 1])
_BY_RULE = 0.99
"""The confidence of a capital that follows from the user's own full stop."""
_MARKS = tuple(Mark)


def decode(
    stretch: Stretch, scores: Floats, pack: Pack, names: Names, use_timing: bool
) -> Iterator[Placed]:
    """Yield the target's suggestions in order. `scores` has a row, or NaNs, for each word."""
    if not stretch.speech:
        return
    decoder = _Decoder(stretch, scores, pack, names, use_timing)
    for index in decoder.candidates():
        position = int(stretch.positions[index])
        if position in stretch.target and (case := decoder.case_suggestion(index)):
            yield Placed(position, case)
        position += decoder.past_sign(index)
        if position in stretch.target and (mark := decoder.mark_suggestion(index)):
            yield Placed(position, mark)


class _Decoder:
    """Indexes count spoken words."""

    def __init__(
        self, stretch: Stretch, scores: Floats, pack: Pack, names: Names, use_timing: bool
    ) -> None:
        self._stretch, self._speech, self._pack = stretch, stretch.speech, pack
        rows = scores[stretch.speech.positions].astype(np.float64)
        self._rows, self._conventions = rows, pack.conventions
        self._tagged = ~np.isnan(rows[:, 0])
        rows[~self._tagged] = 0
        mark_scores = rows[:, MARKS]
        if use_timing:
            pauses = timing.timing_features(stretch) @ pack.head.timing
            mark_scores += (pauses + cue_evidence(stretch, mark_scores, self._tagged))[:, FAMILY_OF]
        self._unaided_end = (softmax(mark_scores) @ IN_FAMILY)[:, 2:].sum(axis=1)
        self._marks, contested = evidence.mark_probabilities(stretch, mark_scores, self._tagged)
        self._families = self._marks @ IN_FAMILY
        self._usages = names.usages(stretch.speech.keys)
        for index, usage in enumerate(self._usages):
            if usage:
                rows[index, CASES.start + case_of(usage.form)] += usage.weight
        self._cases = evidence.case_evidence(stretch, rows[:, CASES], self._tagged)
        self._wanted = list(self._speech.marks)
        present = FAMILY_OF[np.array(self._wanted, dtype=np.int64)]
        allowed = ~contested | (self._families >= DOUBTFUL_BELOW)
        best = (self._families * _PREFERENCE * allowed).argmax(axis=1)
        differs = best != present
        for index in np.flatnonzero((differs | stretch.turn_ends) & self._tagged).tolist():
            self._wanted[index] = self._best_mark(index, FAMILIES[best[index]])

    def candidates(self) -> list[int]:
        """List the words that can have a suggestion, to spare looking at the plain majority."""
        marked = (np.array(self._wanted) > 0) | (np.array(self._speech.marks) > 0)
        after_mark = np.concatenate([[True], (marked | self._stretch.turn_ends)[:-1]])
        capital = (np.array(self._cases.present) > 0) | (self._cases.probabilities[:, 0] < 0.5)
        found = np.flatnonzero((marked | after_mark | capital) & self._tagged).tolist()
        asked = self._stretch.asked
        return [index for index in found if asked.start - 1 <= index < asked.stop]

    def past_sign(self, index: int) -> int:
        """Return 1 if a unit or a closing quotation mark stands alone next, and takes the mark."""
        at, words = self._speech.positions[index] + 1, self._stretch.words
        if at == len(words) or self._speech.marks[index] or "\n" in words[at - 1].space:
            return 0
        opens, closes = self._rows[index, CLOSES_QUOTE]
        if words[at].text in UNITS:
            return self._speech.keys[index][-1].isdigit()
        return int(words[at].text in QUOTES and self._pack.sees_quotes and closes > opens)

    def _best_mark(self, index: int, family: Mark) -> Mark:
        present, parts = self._speech.marks[index], self._speech.parts[index]
        word = self._stretch.words[self._speech.positions[index] + self.past_sign(index)]
        ends_turn, last = self._stretch.turn_ends[index], index == len(self._speech) - 1
        has_room = word.space or last or not self._conventions.spaced
        if word.mark_settled or mark_in(parts.after) is not present or not has_room:
            return present
        if present not in FAMILIES or (present is Mark.STOP and self._may_be_abbreviated(index)):
            return present  # A richer mark was someone's choice.
        if last and ends_turn and present is Mark.NONE and family in (Mark.NONE, Mark.COMMA):
            family = FAMILIES[2 + self._families[index, 2:].argmax()]
        if family is present.family or (
            self._speech.keys[index] in self._conventions.titles and not ends_turn
        ):
            return present
        shares = self._marks[index] * IN_FAMILY[:, FAMILIES.index(family)]
        leader = _MARKS[int(shares.argmax())]
        name, conventions = leader.name.lower(), self._conventions
        sure = shares[leader] > 0.5 or name in conventions.everyday
        return leader if sure and name not in conventions.withheld else family

    def _may_be_abbreviated(self, index: int) -> bool:
        """Tell initials, `Sgt.` and `no. 5`, whose dot the tagger knows nothing of."""
        core, following = self._speech.parts[index].core, self._speech.keys[index + 1 : index + 2]
        before_number = any(key[0].isdigit() for key in following)
        return len(core) == 1 or (len(core) <= 4 and (core.istitle() or before_number))

    def _is_pending(self, index: int) -> bool:
        """Tell whether a mark is suggested. An abbreviation's dot serves as the full stop."""
        wanted, present = self._wanted[index], self._speech.marks[index]
        doubled = wanted is Mark.STOP and self._speech.parts[index].core.endswith(".")
        return wanted is not present and not (doubled and present is Mark.NONE)

    def mark_suggestion(self, index: int) -> Suggestion | None:
        if not (self._is_pending(index) or self._lacks_opener(index)):
            return None
        mark, shares = self._wanted[index], self._families[index].tolist()
        own = FAMILIES.index(mark.family)
        confidence = shares[own] if mark in FAMILIES else float(self._marks[index, mark])
        shares[own] -= confidence
        second = max(range(len(shares)), key=shares.__getitem__)
        positions, opener = self._speech.positions, None
        if self._conventions.inverted:
            opener = positions[index] + self.past_sign(index) - positions[self._clause(index)]
        return Suggestion(
            Aspect.MARK,
            mark,
            confidence,
            FAMILIES[second],
            shares[second],
            self._follower(index + 1),
            self._conventions,
            opener,
        )

    def _clause(self, index: int) -> int:
        """Find the word that `¿` or `¡` stands before, or would, if this one ended a question."""
        starts, positions = [], self._speech.positions
        for at in range(index, -1, -1):
            if positions[index] - positions[at] >= OPENER_REACH:
                break
            if any(mark in self._speech.parts[at].before for mark in INVERTED_MARKS):
                return at
            if at == 0 or self._stretch.turn_ends[at - 1] or self._wanted[at - 1].ends_sentence:
                starts.append(at)
                break
            if self._wanted[at - 1]:
                starts.append(at)
        return max(starts, key=lambda at: np.diff(self._rows[at, INVERTED])[0], default=index)

    def _lacks_opener(self, index: int) -> bool:
        opener = self._conventions.opener(mark_in(self._speech.parts[index].after))
        if not opener or self._stretch.spoken[index].mark_settled:
            return False
        return not set(INVERTED_MARKS) & set(self._speech.parts[self._clause(index)].before)

    def _follower(self, index: int) -> Follower | None:
        if index == len(self._speech) or not self._may_recase(index) or self._runs_on(index - 1):
            return None
        (inside, _), _ = self._ranked_forms(index)
        core = self._speech.parts[index].core
        if inside not in (core, inside.lower(), inside.capitalize()):
            return None  # An acronym or a mixed form is a question of its own.
        positions = self._speech.positions
        distance = positions[index] - positions[index - 1] - self.past_sign(index - 1)
        opening = self._conventions.opening(inside)
        return Follower(distance, opening, inside) if distance <= FOLLOWER_REACH else None

    def _runs_on(self, index: int) -> bool:
        """Tell a word after which a full stop calls for no capital."""
        abbreviated = self._conventions.may_end_in_dot(self._speech.keys[index])
        inner = self._wanted[index] is Mark.STOP and not self._stretch.turn_ends[index]
        return not self._conventions.has_case or (abbreviated and inner)

    def _may_recase(self, index: int) -> bool:
        core = self._speech.parts[index].core
        deliberate = self._cases.present[index] > Case.INITIAL and not self._cases.shouted[index]
        return bool(
            self._tagged[index]
            and has_case(core)
            and not (
                deliberate
                or self._stretch.spoken[index].case_settled
                or case_is_fixed(core, self._pack)
            )
        )

    def _ranked_forms(self, index: int) -> tuple[tuple[str, float], tuple[str, float]]:
        """Return the two likeliest forms of the word inside a sentence."""
        core, shares = self._speech.parts[index].core, self._cases.probabilities[index].tolist()
        totals: dict[str, float] = {}
        forms = forms_of(core, self._pack, keep_own=not self._cases.shouted[index])
        usage = self._usages[index]
        if usage and not usage.form.islower() and lower(usage.form) == lower(core):
            forms = (forms[Case.LOWER], *[usage.form] * (len(Case) - 1))
        for form, share in zip(forms, shares, strict=True):
            totals[form] = totals.get(form, 0) + share
        ranked = sorted(totals.items(), key=lambda item: -item[1])
        return ranked[0], ranked[min(1, len(ranked) - 1)]

    def case_suggestion(self, index: int) -> Suggestion | None:
        if not self._may_recase(index) or self._goes_with_mark(index):
            return None
        core = self._speech.parts[index].core
        (form, confidence), (second, second_confidence) = self._ranked_forms(index)
        opens = self._opening_probability(index)
        if opens is None:
            if form == core.lower():
                return None
        elif opens and form.islower():
            second, second_confidence = form, (1 - opens) * confidence
            form, confidence = capitalised(form), 1 - second_confidence
        elif opens and form != self._conventions.opening(form):
            form = self._conventions.opening(form)
        elif opens and form == capitalised(second):
            confidence += opens * second_confidence
            second_confidence *= 1 - opens
        contested = self._cases.telling[index] and (
            not opens or self._cases.opens_in_capitals[index]
        )
        if form == core or (contested and confidence < DOUBTFUL_BELOW):
            return None
        return Suggestion(Aspect.CASE, form, confidence, second, second_confidence)

    def _goes_with_mark(self, index: int) -> bool:
        """Tell whether this word's case hangs on the suggestion for the mark before it.

        A name's does not: it is suggested for itself, however doubtful the mark is.
        """
        if index == 0 or not self._is_pending(index - 1):
            return False
        if self._wanted[index - 1].ends_sentence == self._speech.marks[index - 1].ends_sentence:
            return False
        follower = self._follower(index)
        return follower is not None and follower.opening != follower.inside

    def _opening_probability(self, index: int) -> float | None:
        """Return how likely the word is to open a sentence, or None where either case will do."""
        if not self._conventions.has_case or (index and self._runs_on(index - 1)):
            return None
        if index == 0:
            return _BY_RULE
        before, cased = index - 1, self._cases.opens_in_capitals[index]
        mark, parts = self._wanted[before], self._speech.parts[before]
        ends_turn = self._stretch.turn_ends[before]
        if mark.ends_sentence:
            if self._stretch.spoken[before].mark_settled:
                return _BY_RULE
            if cased and without_marks(parts.after):
                return None
            if not cased:
                return float(self._families[before, 2:].sum())
            # Among capitalised sentences, a small letter hints that the dot is an abbreviation's.
            return float(self._unaided_end[before]) if self._unaided_end[before] > 0.5 else None
        if ends_turn and mark is not Mark.NONE and mark is not Mark.COMMA and not cased:
            return _BY_RULE
        free = (
            ends_turn
            or mark in (Mark.COLON, Mark.DASH, Mark.ELLIPSIS)
            or self._speech.parts[index].before
            or parts.core.endswith(".")
            or self._speech.positions[index] - self._speech.positions[before] > 1
        )
        return None if free and not self._cases.shouted[index] else 0.0
