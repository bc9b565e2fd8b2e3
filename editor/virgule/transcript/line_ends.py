"""Tells the spaces that stand only for the ends of lines and cues, where Chinese has none."""

from collections.abc import Sequence

from virgule.transcript.tokens import is_wide_mark, script_joins, split_word
from virgule.transcript.word import Word

_SAMPLE, _MOST_WORDS_A_MARK = 5000, 60


def ends_line(word: Word) -> bool:
    return "\n" in (word.file_space or "")


def has_wide_marks(words: Sequence[Word]) -> bool:
    """Tell Chinese or Japanese that is punctuated from that which puts spaces for its marks."""
    sample = [word.text[-1:] for word in words[:_SAMPLE] if not word.text.isascii()]
    return _MOST_WORDS_A_MARK * sum(end in "，。、" for end in sample) >= len(sample)


def only_wraps(word: Word, following: Word, punctuated: bool) -> bool:
    """Unless the text is `punctuated`, the space at a cue's end stays, and stands for a comma."""
    if word.text.isascii() or word.space != " " or word.flowed:
        return False
    _, core, after = split_word(word.text)
    ends_cue = word.cue != following.cue
    if any(map(is_wide_mark, after)):
        return ends_line(word) or ends_cue
    joins = script_joins(core, split_word(following.text).core) and word.role is following.role
    return joins and (ends_line(word) or (ends_cue and punctuated))
