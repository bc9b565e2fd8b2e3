"""The tags of a highlight, which each of its words holds as one text with commas."""

import re
import unicodedata
from collections.abc import Iterable

from virgule.transcript.word import Word


def in_order(tags: Iterable[str]) -> list[str]:
    """Sort tags, and keep the first of any that differ only in case."""
    first: dict[str, str] = {}
    for tag in tags:
        first.setdefault(tag.casefold(), tag)
    return [first[key] for key in sorted(first)]


def split_tags(text: str) -> list[str]:
    """Read tags as they are typed: between commas or semicolons, with or without a `#`."""
    pieces = re.split(r"[,;，、；]|(?<!\S)#", unicodedata.normalize("NFC", text))
    return in_order(filter(None, (" ".join(piece.split()) for piece in pieces)))


def joined_tags(tags: Iterable[str]) -> str | None:
    return ", ".join(in_order(tags)) or None


def tags_of(words: Iterable[Word]) -> list[str]:
    texts = dict.fromkeys(word.tags for word in words if word.tags)
    return split_tags(",".join(texts))
