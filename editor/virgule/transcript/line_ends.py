"""Tells the spaces that stand only for the ends of lines and cues, where Chinese has none."""

from virgule.transcript.tokens import is_han, is_wide_mark, split_word
from virgule.transcript.word import Word


def ends_line(word: Word) -> bool:
    return "\n" in (word.file_space or "")


def only_wraps(word: Word, following: Word) -> bool:
    """A cue that ends without a mark keeps its space, which then stands for a comma."""
    if word.text.isascii() or word.space != " " or word.flowed:
        return False
    _, core, after = split_word(word.text)
    if any(map(is_wide_mark, after)):
        return ends_line(word) or word.cue != following.cue
    return ends_line(word) and is_han(core) and is_han(split_word(following.text).core)
