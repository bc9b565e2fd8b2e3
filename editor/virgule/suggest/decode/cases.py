"""Chooses the case of each word of a stretch, in agreement with the marks chosen."""

import numpy as np

from virgule.suggest.decode import evidence
from virgule.suggest.decode.abbreviations import may_be_abbreviated
from virgule.suggest.decode.forms import case_is_fixed, forms_of
from virgule.suggest.decode.marks import MarkDecoder
from virgule.suggest.decode.names import Names
from virgule.suggest.packs.head import CASES, softmax
from virgule.suggest.packs.pack import Pack
from virgule.suggest.stretch import Floats, Stretch
from virgule.suggest.trust.weights import Trust
from virgule.transcript.casing import Case, capitalised, case_of, has_case, lower
from virgule.transcript.marks import Mark
from virgule.transcript.suggestion import (
    DOUBTFUL_BELOW,
    FOLLOWER_REACH,
    OPTIONAL,
    Aspect,
    Follower,
    Suggestion,
)
from virgule.transcript.tokens import without_marks

_BY_RULE = 0.99
"""The confidence of a capital that follows from the user's own full stop."""
_AFTER_COLON = 0.91
"""The share of capitals after a colon in the German training text."""
_MOST_AGAINST_THE_USER = 4.0
"""However far a text is trusted, a form that the user gave a name must be able to win."""


class CaseDecoder:
    """Chooses the case of a stretch's words. Indexes count spoken words."""

    def __init__(
        self,
        stretch: Stretch,
        rows: Floats,
        marks: MarkDecoder,
        pack: Pack,
        names: Names,
        trust: Trust,
    ) -> None:
        self._stretch, self._speech, self._pack = stretch, stretch.speech, pack
        self._marks, self._conventions = marks, pack.conventions
        self._usages, favoured = names.weights(stretch.speech.keys)
        scores = rows[:, CASES] + favoured
        self._cases = evidence.case_evidence(
            stretch, scores, marks.tagged, pack.conventions, marks.by_hand
        )
        weights = self._cases.weights(trust)
        users = [bool(usage and usage.is_users) for usage in self._usages]
        weights[users] = weights[users].clip(max=_MOST_AGAINST_THE_USER)
        self._probabilities = softmax(scores + weights)
        self._by_person = trust.by_person

    def candidates(self) -> list[int]:
        """List the words that can have a suggestion, to spare looking at the plain majority."""
        marked = (np.array(self._marks.wanted) > 0) | (np.array(self._speech.marks) > 0)
        after_mark = np.concatenate([[True], (marked | self._stretch.turn_ends)[:-1]])
        capital = (np.array(self._cases.present) > 0) | (self._probabilities[:, 0] < 0.5)
        found = np.flatnonzero((marked | after_mark | capital) & self._marks.tagged).tolist()
        asked = self._stretch.asked
        return [index for index in found if asked.start - 1 <= index < asked.stop]

    def follower(self, index: int) -> Follower | None:
        if index == len(self._speech) or not self._may_recase(index) or self._runs_on(index - 1):
            return None
        if self._opens_after_colon(index):
            return None
        (inside, _), _ = self._ranked_forms(index)
        core = self._speech.parts[index].core
        if inside not in (core, inside.lower(), inside.capitalize()):
            return None  # An acronym or a mixed form is a question of its own.
        positions = self._speech.positions
        distance = positions[index] - positions[index - 1] - self._marks.past_sign(index - 1)
        opening = self._conventions.opening(inside)
        return Follower(distance, opening, inside) if distance <= FOLLOWER_REACH else None

    def _runs_on(self, index: int) -> bool:
        """Tell a word after which a full stop calls for no capital."""
        inner = self._marks.wanted[index] is Mark.STOP and not self._stretch.turn_ends[index]
        abbreviated = inner and self._conventions.may_end_in_dot(self._speech.keys, index)
        return abbreviated or not self._conventions.has_case

    def _opens_after_colon(self, index: int) -> bool:
        return (
            self._conventions.capital_after_colon
            and self._marks.wanted[index - 1] is Mark.COLON
            and self._speech.keys[index] not in self._conventions.small_after_colon
        )

    def _may_recase(self, index: int) -> bool:
        core = self._speech.parts[index].core
        deliberate = self._cases.present[index] > Case.INITIAL and not self._cases.shouted[index]
        return bool(
            self._marks.tagged[index]
            and has_case(core)
            and not (
                deliberate
                or self._speech.keys[index].startswith("'")
                or self._stretch.spoken[index].case_settled
                or case_is_fixed(core, self._pack)
            )
        )

    def _ranked_forms(self, index: int) -> tuple[tuple[str, float], tuple[str, float]]:
        """Return the two likeliest forms of the word inside a sentence."""
        core, shares = self._speech.parts[index].core, self._probabilities[index].tolist()
        totals: dict[str, float] = {}
        forms = forms_of(core, self._pack, keep_own=not self._cases.shouted[index])
        usage = self._usages[index]
        if usage and not usage.form.islower() and lower(usage.form) == lower(core):
            forms = (forms[Case.LOWER], *[self._conventions.inside(usage.form)] * (len(Case) - 1))
            if not (usage.is_users or self._cases.shouted[index]):
                forms = tuple(core if at == case_of(core) else f for at, f in enumerate(forms))
        for form, share in zip(forms, shares, strict=True):
            totals[form] = totals.get(form, 0) + share
        ranked = sorted(totals.items(), key=lambda item: -item[1])
        return ranked[0], ranked[min(1, len(ranked) - 1)]

    def suggestion(self, index: int) -> Suggestion | None:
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
        contested = self._cases.fitting[index].any() and (
            not (opens and core.islower()) or self._cases.opens_in_capitals[index]
        )
        if form == core or (contested and self._by_person and confidence < DOUBTFUL_BELOW):
            return None
        if second_confidence > confidence:  # The capital follows a sentence end in doubt.
            return Suggestion(Aspect.CASE, form, confidence, second, 0, reason=OPTIONAL)
        return Suggestion(Aspect.CASE, form, confidence, second, second_confidence)

    def _goes_with_mark(self, index: int) -> bool:
        """Tell whether this word's case hangs on the suggestion for the mark before it.

        A name's does not: it is suggested for itself, however doubtful the mark is.
        """
        if index == 0 or not self._marks.is_pending(index - 1):
            return False
        if (
            self._marks.wanted[index - 1].ends_sentence
            == self._speech.marks[index - 1].ends_sentence
        ):
            return False
        follower = self.follower(index)
        return follower is not None and follower.opening != follower.inside

    def _opening_probability(self, index: int) -> float | None:
        """Return how likely the word is to open a sentence, or None where either case will do."""
        if not self._conventions.has_case or (index and self._runs_on(index - 1)):
            return None
        if index == 0:
            return _BY_RULE
        before, cased = index - 1, self._cases.opens_in_capitals[index]
        mark, parts = self._marks.wanted[before], self._speech.parts[before]
        ends_turn = self._stretch.turn_ends[before]
        if mark.ends_sentence:
            if self._stretch.spoken[before].mark_settled:
                return _BY_RULE
            # A speaker who was interrupted may go on in lower case.
            resumes = self._marks.by_hand[index] and self._stretch.speaker_changes[before]
            if cased and (without_marks(parts.after) or resumes):
                return None
            abbreviated = self._speech.marks[before] is Mark.STOP and may_be_abbreviated(
                self._stretch, before, self._marks.by_hand[before]
            )
            if not cased and (ends_turn or not abbreviated or parts.core.istitle()):
                return float(self._marks.families[before, 2:].sum())
            # Among capitalised sentences, a small letter hints that the dot is an abbreviation's.
            end = float(self._marks.unaided_end[before])
            return end if end > 0.5 else None
        if self._opens_after_colon(index) and (not cased or self._marks.is_pending(before)):
            pending = self._marks.is_pending(before)
            return _AFTER_COLON * (self._marks.confidence(before) if pending else 1)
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
