"""Where a word stands in its sentence, and so what its capital means."""

from enum import Enum, auto

from virgule.transcript.casing import Case, case_of
from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.tokens import split_word


class Place(Enum):
    """A word's place in its sentence, as far as the marks before it tell."""

    OPENING = auto()
    UNCLEAR = auto()
    """After a colon, a dash, a bracket, a quotation mark or a sign, where either case is usual."""
    INSIDE = auto()


def place_of(preceding: str, word: str) -> Place:
    """`preceding` is the text before the word, with its space. One word of it is enough."""
    previous = "".join(preceding.rsplit(maxsplit=1)[-1:])
    mark = mark_after(previous)
    if not previous or "\n" in preceding[len(preceding.rstrip()) :] or mark.ends_sentence:
        return Place.OPENING
    plain = mark in (Mark.NONE, Mark.COMMA, Mark.LIST_COMMA) and not split_word(word).before
    follows_a_word = any(map(str.isalnum, previous)) and not previous.endswith("]")
    return Place.INSIDE if plain and follows_a_word else Place.UNCLEAR


def is_name(preceding: str, word: str) -> bool:
    """Tell capitals that the start of a sentence does not explain."""
    core = split_word(word).core
    inside = place_of(preceding, word) is Place.INSIDE
    return len(core) > 1 and case_of(core) > (Case.LOWER if inside else Case.INITIAL)
