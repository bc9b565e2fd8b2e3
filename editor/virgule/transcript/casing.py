"""The letter case of a word."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache

_SMALL_PARTS = re.compile(r"(?:[A-Z]?[a-z]{1,2}(?=[A-Z]{3}))?(.*?)(?:(?<=[A-Z\d])s)?", re.DOTALL)


class Case(IntEnum):
    """The order is that of the tagger's outputs."""

    LOWER = 0
    INITIAL = 1
    UPPER = 2
    MIXED = 3


@lru_cache(maxsize=1 << 16)
def case_of(core: str) -> Case:
    if core == core.lower():
        return Case.LOWER
    if core[1:] == core[1:].lower():
        return Case.INITIAL
    return Case.UPPER if core == upper(core) else Case.MIXED


def has_case(core: str) -> bool:
    return core.lower() != core.upper()


def in_capitals(core: str) -> bool:
    """Text in capitals still has small letters in `McKAY`, `DVDs` and `1990s`."""
    if core.islower() and core[0].isalpha():
        return False
    stem = _SMALL_PARTS.fullmatch(core)[1]  # type: ignore[index]
    return stem == upper(stem)


def lower(text: str) -> str:
    """Lower the case, except of letters that would be respelled (`İ` becomes two)."""
    return text.lower() if text.isascii() else "".join(_same_letter(c, c.lower()) for c in text)


def upper(text: str) -> str:
    """Raise the case, except of letters that would be respelled (`ß` becomes `SS`)."""
    return text.upper() if text.isascii() else "".join(_same_letter(c, c.upper()) for c in text)


def capitalised(core: str) -> str:
    """Return the form that starts a sentence. `iPhone` keeps its own."""
    return upper(core[:1]) + core[1:] if case_of(core) is Case.LOWER else core


def _same_letter(letter: str, changed: str) -> str:
    return changed if len(changed) == 1 and changed.lower() == letter.lower() else letter


def is_latin(text: str) -> bool:
    return text.isascii() or all("LATIN" in unicodedata.name(c, "") for c in text if c.isalpha())
