"""The marks that can follow a word."""

from enum import IntEnum, StrEnum
from functools import lru_cache

from virgule.transcript.tokens import split_word, without_marks


class Mark(IntEnum):
    """The order is that of the tagger's outputs."""

    NONE = 0
    COMMA = 1
    STOP = 2
    QUESTION = 3
    EXCLAMATION = 4
    COLON = 5
    SEMICOLON = 6
    DASH = 7
    ELLIPSIS = 8
    LIST_COMMA = 9

    @property
    def text(self) -> str:
        return _TEXTS[self]

    @property
    def label(self) -> str:
        return _LABELS[self]

    @property
    def family(self) -> "Mark":
        """The plain mark that stands for this one in scoring: none, comma, stop or question."""
        return _FAMILIES.get(self, self)

    @property
    def ends_sentence(self) -> bool:
        return self in (Mark.STOP, Mark.QUESTION, Mark.EXCLAMATION)


class Quotation(StrEnum):
    """The kinds of quotation, which differ in case and in where the closing mark goes."""

    SPEECH = "speech"
    """Introduced by a comma or a colon. It opens with a capital and holds its closing mark."""
    PHRASE = "phrase"


INVERTED_MARKS = "¿¡"
_TEXTS = ("", ",", ".", "?", "!", ":", ";", "—", "…", "、")
_LABELS = (
    "no mark",
    "comma",
    "full stop",
    "question mark",
    "exclamation mark",
    "colon",
    "semicolon",
    "dash",
    "ellipsis",
    "list comma",
)
_FAMILIES = {
    Mark.COLON: Mark.COMMA,
    Mark.DASH: Mark.COMMA,
    Mark.LIST_COMMA: Mark.COMMA,
    Mark.EXCLAMATION: Mark.STOP,
    Mark.SEMICOLON: Mark.STOP,
    Mark.ELLIPSIS: Mark.STOP,
}
# Strongest first, so that `?!` is a question and `.,` a comma.
_SPELLINGS = (
    (Mark.QUESTION, "?？؟"),
    (Mark.EXCLAMATION, "!！"),
    (Mark.ELLIPSIS, ("…", "..")),
    (Mark.SEMICOLON, ";；"),
    (Mark.COLON, ":："),
    (Mark.COMMA, ",，،"),
    (Mark.LIST_COMMA, "、"),
    (Mark.STOP, ".。"),
    (Mark.DASH, "—–-"),
)


@lru_cache(maxsize=1024)
def mark_in(closing: str) -> Mark:
    """Read the mark from a word's closing characters."""
    for mark, spellings in _SPELLINGS:
        if any(spelling in closing for spelling in spellings):
            return mark
    return Mark.NONE


def mark_after(word: str) -> Mark:
    return mark_in(split_word(word).after)


def with_mark(word: str, mark: Mark, spelling: str | None = None) -> str:
    """Return the word with this mark in place of its own. Quotes and brackets stay."""
    before, core, after = split_word(word)
    if mark_in(after) is mark:
        return word
    text = "" if mark is Mark.STOP and core.endswith(".") else spelling or mark.text
    closers = without_marks(after)
    mark_was_inside = after[:1] != closers[:1]
    return before + core + (text + closers if mark_was_inside else closers + text)


def with_opener(word: str, opener: str) -> str:
    """Return the word with `¿`, `¡` or nothing in place of its own inverted mark."""
    before, core, after = split_word(word)
    return (
        word
        if opener and opener in before
        else before.strip(INVERTED_MARKS) + opener + core + after
    )


def with_closing_quote(word: str, quote: str, quotation: Quotation) -> str:
    """A phrase holds only a comma or a full stop: `a "gig," then`, but `a "gig"?`."""
    before, core, after = split_word(word)
    holds = quotation is Quotation.SPEECH or after in (",", ".")
    return before + core + (after + quote if holds else quote + after)
