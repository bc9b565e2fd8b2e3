"""Gives a written text the times of a word list that spells the same speech another way.

Word lists often lack the marks and capitals, cut `e-mail` in two, or say `twenty five` for `25`.
"""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from virgule.formats.builder import check_word_count, shared_times
from virgule.formats.recognisers.pieces import Piece, least_confidence
from virgule.transcript.tokens import UNSPACED_SCRIPTS, in_unspaced_script, split_word, tokenize

_UNIT = re.compile(rf"(?=\w)[{UNSPACED_SCRIPTS}]|[^\W_{UNSPACED_SCRIPTS}]+")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+[,.?!]?").fullmatch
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
    result: list[Piece] = []
    for ours, theirs in _stretches(written_keys, heard_keys):
        # With nothing heard for a stretch, it lies between its neighbours and keeps their speaker.
        sources = timed[theirs] or [Piece("", speaker=timed[max(theirs.start - 1, 0)].speaker)]
        result += _as_heard(written[ours], sources, has_times)
    return result


def words_of(piece: Piece) -> list[Piece]:
    """Share a piece's time among the words in it."""
    text = piece.text.strip()
    core = split_word(text).core
    is_one_word = core.isalnum() and (len(core) <= _LONGEST_UNSPACED_WORD or _ASCII_WORD(text))
    tokens = [(text, "")] if is_one_word else list(tokenize(piece.text))
    if len(tokens) == 1:
        word, joins = tokens[0][0], bool(piece.joins)
        same = word == piece.text and joins is piece.joins
        return [piece if same else piece._replace(text=word, joins=joins)]
    check_word_count(len(tokens))
    times = shared_times([text for text, _ in tokens], piece.start, piece.end)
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


def _units(pieces: Sequence[Piece]) -> tuple[list[str], list[Piece]]:
    """Cut before each run of letters, as no two spellings agree on the cuts inside a word."""
    keys: list[str] = []
    units = []
    for piece in pieces:
        for word in words_of(piece):
            runs = _UNIT.findall(word.text)
            keys += map(str.casefold, runs) if runs else [word.text]
            if len(runs) < 2:
                units.append(word)
                continue
            starts = [run.start() for run in _UNIT.finditer(word.text)]
            for start, stop in pairwise([0, *starts[1:], len(word.text)]):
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


def _as_heard(units: list[Piece], sources: list[Piece], has_times: bool) -> Iterator[Piece]:
    first = sources[0]
    confidence = first.confidence if len(sources) == 1 else least_confidence(sources)
    times = shared_times([unit.text for unit in units], first.start, sources[-1].end)
    one_word = len(units) == 1 or all(
        u.joins and not in_unspaced_script(u.text[0]) for u in units[1:]
    )
    estimated = first.estimated or not one_word
    for unit, (start, end) in zip(units, times, strict=True):
        yield unit._replace(
            start=start if has_times else unit.start,
            end=end if has_times else unit.end,
            estimated=estimated and start is not None if has_times else unit.estimated,
            confidence=unit.confidence if confidence is None else confidence,
            speaker=first.speaker or unit.speaker,
        )
