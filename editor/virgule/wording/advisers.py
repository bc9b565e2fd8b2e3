"""Turns what the user asked for into advisers, and applies their advice without a window."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from virgule.suggest.packs.choice import Choice
from virgule.suggest.review import Review
from virgule.suggest.words.advice import Adviser
from virgule.transcript.decisions import accepted, decide
from virgule.transcript.edit import Origin
from virgule.transcript.history import History
from virgule.transcript.suggestion import Rewording
from virgule.transcript.transcript import Transcript
from virgule.wording.clean_read import find_disfluencies
from virgule.wording.figures import find_figures
from virgule.wording.glossary import Term
from virgule.wording.near_misses import NearMisses
from virgule.wording.rules import rules_of
from virgule.wording.spelling import judge_for
from virgule.wording.spoken import adviser

_MOST_PASSES = 4


class Wishes(NamedTuple):
    """The changes of words that the user has asked `restore` for."""

    clean_read: bool = False
    figures: bool = False
    terms: Sequence[Term] = ()


def advisers(clean_read: bool, figures: bool, near_misses: NearMisses | None) -> list[Adviser]:
    finders = {
        Rewording.GLOSSARY: near_misses,
        Rewording.CLEAN_READ: find_disfluencies if clean_read else None,
        Rewording.FIGURES: find_figures if figures else None,
    }
    return [adviser(finder, kind) for kind, finder in finders.items() if finder]


def languages_of(choice: Choice) -> set[str]:
    return {pack.language for pack in (choice.pack, *set(choice.others.values())) if pack}


def near_misses_of(terms: Sequence[Term], languages: Collection[str]) -> NearMisses:
    """Do all that is slow: load the dictionaries and index the terms."""
    near_misses = NearMisses(terms, judge_for(languages))
    for language in languages:
        near_misses.prepare(rules_of(language))
        near_misses.strange_terms(language)
    return near_misses


def set_terms(review: Review, near_misses: NearMisses | None) -> None:
    strange = near_misses.strange_terms(review.pack.language) if near_misses else ()
    review.set_terms("glossary", [term.text for term in near_misses.terms] if near_misses else ())
    review.set_terms("strange terms", strange, firm=True)


def reworded(
    transcript: Transcript,
    choice: Choice,
    wishes: Wishes,
    near_misses: NearMisses | None,
    min_confidence: float,
) -> Transcript:
    """Return a copy. Disfluencies go first, as `twenty um five` is one number without them."""
    result = transcript.copy()
    review = Review(result, choice)
    for _ in range(_MOST_PASSES if wishes.clean_read else 0):
        if not _accept(review, advisers(True, False, None), min_confidence):
            break
    _accept(review, advisers(False, wishes.figures, near_misses), min_confidence)
    review.detach()
    return result


def _accept(review: Review, asked: Sequence[Adviser], min_confidence: float) -> bool:
    review.set_advisers(asked)
    found = review.wordings() if asked else []
    if chosen := [each for each in found if each.suggestion.confidence >= min_confidence]:
        edit = decide(review.transcript, accepted(chosen), Origin.BULK)
        History(review.transcript).apply(edit)
    return bool(chosen)
