"""Gives a written text the times of a word list that spells the same speech another way.

Word lists often lack the marks and capitals, cut `e-mail` in two, or say `twenty five` for `25`.
"""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from virgule.formats.builder import check_word_count
from virgule.formats.recognisers.pieces import UNSPACED, Piece, is_unspaced, least_confidence
from virgule.transcript.times import shares
from virgule.transcript.tokens import split_word, tokenize

_UNIT = re.compile(rf"(?=\w)[{UNSPACED}]|[^\W_{UNSPACED}]+")
# Looking no further than this for the next agreement keeps the time linear.
_WINDOW = 60
# A Chinese word keeps its measured times. Anything longer is a phrase, cut into characters.
_LONGEST_UNSPACED_WORD = 4


def matched(phrases: Sequence[Piece], heard: Sequence[Piece]) -> list[Piece]:
    """Cut the phrases into pieces that have the times, speakers and confidence of those heard."""
    heard_keys, timed = _units(heard)
    if not timed:
        return [word for phrase in phrases for word in words_of(phrase)]
    written_keys, written = _units(phrases)
    has_times = any(piece.start is not None for piece in timed)
    result = []
    for ours, theirs in _stretches(written_keys, heard_keys):
        # With nothing heard for a stretch, it lies between its neighbours and keeps their speaker.
        sources = timed[theirs] or [Piece("", speaker=timed[max(theirs.start - 1, 0)].speaker)]
        units = _timed(written[ours], sources) if has_times else written[ours]
        confidence = least_confidence(sources)
        result += [
            unit._replace(
                confidence=unit.confidence if confidence is None else confidence,
                speaker=sources[0].speaker or unit.speaker,
            )
            for unit in units
        ]
    return result


def words_of(piece: Piece) -> list[Piece]:
    """Share a piece's time among the words in it."""
    tokens = list(tokenize(piece.text))
    core = split_word(piece.text.strip()).core
    if core.isalnum() and len(core) <= _LONGEST_UNSPACED_WORD:
        tokens = [(piece.text.strip(), "")]
    check_word_count(len(tokens))
    if len(tokens) == 1:
        return [piece._replace(text=tokens[0][0], joins=bool(piece.joins))]
    times = _shares([text for text, _ in tokens], piece.start, piece.end)
    return [
        piece._replace(
            text=text,
            start=start,
            end=end,
            estimated=start is not None,
            joins=not tokens[index - 1][1] if index else bool(piece.joins),
            starts_paragraph=piece.starts_paragraph and not index,
        )
        for index, ((text, _), (start, end)) in enumerate(zip(tokens, times, strict=True))
    ]


def _shares(
    texts: list[str], start: int | None, end: int | None
) -> Sequence[tuple[int | None, int | None]]:
    if start is not None and end is not None:
        return shares(texts, start, end)
    return [(None if index else start, None) for index in range(len(texts))]


def _units(pieces: Sequence[Piece]) -> tuple[list[str], list[Piece]]:
    """Cut before each run of letters, as no two spellings agree on the cuts inside a word."""
    keys, units = [], []
    for piece in pieces:
        for word in words_of(piece):
            runs = list(_UNIT.finditer(word.text))
            keys += [run.group().casefold() for run in runs] or [word.text]
            if len(runs) < 2:
                units.append(word)
                continue
            for start, stop in pairwise([0, *(run.start() for run in runs[1:]), len(word.text)]):
                unit = word._replace(text=word.text[start:stop])
                units.append(unit._replace(joins=True, starts_paragraph=False) if start else unit)
    return keys, units


def _stretches(ours: list[str], theirs: list[str]) -> Iterator[tuple[slice, slice]]:
    """Pair up equal keys one by one, and the stretches that differ as wholes."""
    i = j = 0
    while i < len(ours):
        length = other = 1
        if ours[i : i + 1] != theirs[j : j + 1]:
            matcher = SequenceMatcher(None, ours[i : i + _WINDOW], theirs[j : j + _WINDOW])
            length, other, _ = matcher.get_matching_blocks()[0]
        yield slice(i, i + length), slice(j, j + other)
        i, j = i + length, j + other


def _timed(units: list[Piece], sources: list[Piece]) -> list[Piece]:
    times = _shares([unit.text for unit in units], sources[0].start, sources[-1].end)
    one_word = all(unit.joins and not is_unspaced(unit.text[0]) for unit in units[1:])
    estimated = sources[0].estimated or not one_word
    return [
        unit._replace(start=start, end=end, estimated=estimated and start is not None)
        for unit, (start, end) in zip(units, times, strict=True)
    ]
