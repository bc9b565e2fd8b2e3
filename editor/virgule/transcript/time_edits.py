"""Moves the start or the end of a word in time."""

from collections.abc import Sequence

from virgule.transcript.edit import Edit, Origin, difference
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word

SHORTEST_MS = 10


def retimed(
    transcript: Transcript, index: int, is_start: bool, moment: int, alone: bool = False
) -> Edit | None:
    """Move an edge as far as it can go: words stay in order and in their cues, and keep a length.

    The neighbour gives way. If the two touch, it follows too, unless the edge moves `alone`.
    """
    words, word = transcript.words, transcript.words[index]
    if word.start is None or word.end is None:
        return None
    # An end is a start with time running backward.
    way = 1 if is_start else -1
    edge, far = _edges(word, way)
    earliest = [0] if is_start else []
    if word.cue is not None and transcript.is_captioned:
        cue = transcript.cues[word.cue]
        earliest.append(cue.start if is_start else -cue.end)
    beside = _neighbour(words, index, way)
    if beside is not None:
        earliest.append(_edges(words[beside], way)[0] + SHORTEST_MS)
    moved = min(way * moment, max(far - SHORTEST_MS, edge))
    moved = max([moved, *(min(limit, edge) for limit in earliest)])
    if moved == edge:
        return None
    changed = {index: _with_edge(word, is_start, way * moved)}
    if beside is not None:
        near, same_cue = _edges(words[beside], way)[1], words[beside].cue == word.cue
        follows = near == edge and not alone and (same_cue or not transcript.is_captioned)
        if follows or moved < near:
            changed[beside] = _with_edge(words[beside], not is_start, way * moved)
    span = range(min(changed), max(changed) + 1)
    new = [changed.get(at, words[at]) for at in span]
    return difference(span.start, words[span.start : span.stop], new, Origin.COMMAND)


def _edges(word: Word, way: int) -> tuple[int, int]:
    start, end = word.start or 0, word.end or 0
    return (start, end) if way > 0 else (-end, -start)


def _with_edge(word: Word, is_start: bool, moment: int) -> Word:
    word = word._replace(estimated=False)
    return word._replace(start=moment) if is_start else word._replace(end=moment)


def _neighbour(words: Sequence[Word], index: int, way: int) -> int | None:
    """A word that already overlaps this one, as another speaker's may, is no neighbour."""
    at = index - way
    while 0 <= at < len(words) and not words[at].text:
        at -= way
    if not 0 <= at < len(words) or words[at].start is None or words[at].end is None:
        return None
    overlaps = _edges(words[at], way)[1] > _edges(words[index], way)[0]
    return None if overlaps else at
