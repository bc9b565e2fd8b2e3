"""Lets a review show one kind of suggestion at a time."""

from collections.abc import Sequence
from enum import StrEnum

from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.sentences import Place, place_of
from virgule.transcript.suggestion import Aspect, Placed
from virgule.transcript.word import Word


class Focus(StrEnum):
    """Which suggestions a review shows."""

    EVERYTHING = "everything"
    SENTENCE_ENDS = "sentence ends"
    """Ends that are added, changed or removed, and the capitals that open sentences."""
    WORDS = "words"

    def shows(self, placed: Placed, words: Sequence[Word]) -> bool:
        if self is Focus.EVERYTHING:
            return True
        at, suggestion = placed
        if self is Focus.WORDS:
            return suggestion.aspect is Aspect.WORDING
        if isinstance(suggestion.value, Mark):
            return suggestion.value.ends_sentence or mark_after(words[at].text).ends_sentence
        preceding = words[at - 1].text + words[at - 1].space if at else ""
        opens = place_of(preceding, words[at].text) is Place.OPENING
        return suggestion.aspect is Aspect.CASE and opens
