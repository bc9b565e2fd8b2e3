"""Reads training labels from punctuated text, evening out house styles."""

from typing import NamedTuple

from virgule.suggest.spoken_words import read_speech
from virgule.transcript.casing import Case, case_of, has_case
from virgule.transcript.conventions import Conventions, conventions_of
from virgule.transcript.marks import Mark
from virgule.transcript.tokens import QUOTES, Parts, tokenize, word_key

UNKNOWN = -100


class Labelled(NamedTuple):
    """One spoken word, with what the tagger should answer for it."""

    key: str
    mark: int
    case: int
    ends_turn: bool
    inverted: int = UNKNOWN
    """Whether `¿` or `¡` stands before the word."""
    opens_quote: bool = False
    closes_quote: bool = False
    signs: str = ""
    """The punctuation after the word, as the encoder is shown it."""
    misheard: int = False
    hyphen: int = UNKNOWN
    """Whether a hyphen joins it to the next word. Known where compounds have been split."""


def label_text(text: str, conventions: Conventions, cased: bool = True) -> list[Labelled]:
    """Label each spoken word of a text that has a turn a line."""
    turns = ([word for word, _ in tokenize(turn)] for turn in text.split("\n"))
    return [word for turn in turns for word in label_speech(turn, conventions, cased)]


def label_speech(turn: list[str], conventions: Conventions, cased: bool = True) -> list[Labelled]:
    """Without `cased`, the text's capitals say nothing, of a word or of the mark before it."""
    speech = read_speech(turn)
    labelled, signs = [], speech.signs(turn)
    previous: int = Mark.STOP
    for index, (at, parts) in enumerate(zip(speech.positions, speech.parts, strict=True)):
        following = speech.parts[index + 1] if index + 1 < len(speech) else None
        mark: int = speech.marks[index]
        if cased or following is None:
            mark = _mark_label(parts, speech.marks[index], following)
        # French sets its quotation marks apart.
        before = parts.before + "«" * (turn[at - 1 : at] == ["«"])
        after = parts.after + "»" * ("»" in "".join(each[:1] for each in turn[at + 1 : at + 2]))
        labelled.append(
            Labelled(
                speech.keys[index],
                mark,
                _case_label(parts, previous, conventions) if cased else UNKNOWN,
                following is None,
                any(each in before for each in conventions.inverted.values())
                if conventions.inverted
                else UNKNOWN,
                not QUOTES.isdisjoint(before),
                not QUOTES.isdisjoint(after),
                signs[index],
            )
        )
        previous = mark
    return labelled


def _mark_label(parts: Parts, mark: Mark, following: Parts | None) -> int:
    if following is None:
        return UNKNOWN if mark in (Mark.NONE, Mark.COMMA) else mark
    capital_follows = following.core[0].isupper()
    if mark is Mark.ELLIPSIS:
        return Mark.STOP if capital_follows else Mark.COMMA
    if mark is Mark.STOP and len(parts.core) == 1 and parts.core.isupper() and parts.core != "I":
        return UNKNOWN  # An initial, or a sentence that ends in a letter.
    if mark is Mark.STOP and following.core[0].islower():
        return UNKNOWN  # An abbreviation that is not on our list.
    if mark is Mark.NONE and parts.core.endswith(".") and capital_follows:
        return Mark.NONE if parts.core[:-1].lower() in conventions_of("en").titles else UNKNOWN
    if mark is Mark.NONE and (")" in parts.after or "(" in following.before):
        return UNKNOWN  # The bracket does a comma's work.
    return mark


def _case_label(parts: Parts, previous_mark: int, conventions: Conventions) -> int:
    """Label the case that the word has inside a sentence; decoding adds opening capitals."""
    elided, stem = conventions.split_elision(parts.core)
    if not has_case(stem):
        return UNKNOWN
    case = case_of(stem)
    may_open_sentence = previous_mark not in (Mark.NONE, Mark.COMMA, Mark.SEMICOLON) or parts.before
    if elided or not (may_open_sentence and conventions.has_case) or case > Case.INITIAL:
        return case
    always = case is Case.INITIAL and word_key(stem) in conventions.capitalised
    return Case.INITIAL if always else UNKNOWN
