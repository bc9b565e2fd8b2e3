"""Moves word times to where the words were most likely said, before captions are cut by them."""

from collections.abc import Sequence
from itertools import groupby

from virgule.formats.subtitles.cues.rules import width
from virgule.transcript.times import shares
from virgule.transcript.word import Word

_CHARACTER_MS, _LEAST_MS = 70, 400
_LONGEST_FIRST_WORD_MS = 1500
_LONGEST_UNDOUBTED_MS = 7000


def paced(words: Sequence[Word], in_captions: bool) -> list[Word]:
    """A recogniser's segment takes in the silence before it, and a caption the silence after."""
    result: list[Word] = []
    for cue, group in groupby(words, lambda word: word.cue):
        own = list(group)
        if cue is not None:
            own = _paced(own, in_captions)
        result += own
    return result


def _paced(words: list[Word], in_captions: bool) -> list[Word]:
    first, start, end = words[0], words[0].start or 0, words[-1].end or 0
    if not first.estimated:
        if not in_captions and (first.end or 0) - start > _LONGEST_FIRST_WORD_MS:
            return [
                first._replace(start=max((first.end or 0) - _to_say([first]), start)),
                *words[1:],
            ]
        return words
    lasts = _to_say(words)
    if end - start <= max(2 * lasts, _LONGEST_UNDOUBTED_MS) or not all(w.estimated for w in words):
        return words
    start = start if in_captions else end - lasts
    times = shares([word.text for word in words], start, start + lasts)
    return [word._replace(start=a, end=b) for word, (a, b) in zip(words, times, strict=True)]


def _to_say(words: Sequence[Word]) -> int:
    return max(_CHARACTER_MS * sum(width(word.text) + 1 for word in words), _LEAST_MS)
