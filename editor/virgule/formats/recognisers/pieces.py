"""What a recogniser heard, in the pieces that it lists, and how they join into words."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from virgule.transcript.tokens import in_unspaced_script, script_joins

_LETTER = re.compile(r"[^\W_]")
_OPENING_MARKS = "¿¡([{„（「『《"


class Piece(NamedTuple):
    """A phrase, a word, part of a word or a mark. Times are milliseconds."""

    text: str
    start: int | None = None
    end: int | None = None
    confidence: float | None = None
    speaker: str | None = None
    channel: str | None = None
    cue: int | None = None
    estimated: bool = False
    joins: bool | None = None
    """No space comes before it. None where the file does not say, so that the script decides."""
    opens: bool = False
    """No space comes after it."""
    starts_paragraph: bool = False


def has_letters(text: str) -> bool:
    return _LETTER.search(text) is not None


def least_confidence(pieces: Iterable[Piece]) -> float | None:
    return min((p.confidence for p in pieces if p.confidence is not None), default=None)


def letters(pieces: Iterable[Piece]) -> str:
    """The letters and digits alone, for comparing two spellings of the same speech."""
    return "".join(_LETTER.findall("".join(piece.text for piece in pieces))).casefold()


def as_mark(piece: Piece) -> Piece:
    """Attach punctuation that is listed as an item of its own to the word it belongs to."""
    opens = piece.text.strip() in _OPENING_MARKS
    return piece._replace(joins=not opens, opens=opens)


def self_spaced(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Read the joins from pieces whose texts, put end to end, spell the transcript."""
    after_space = True
    for piece in pieces:
        if piece.text.strip():
            yield piece._replace(joins=not after_space and not piece.text[0].isspace())
        if piece.text:
            after_space = piece.text[-1].isspace()


def joined(pieces: Iterable[Piece]) -> list[Piece]:
    """Merge pieces into words. `joins` stays true only where words follow without a space."""
    groups: list[list[Piece]] = []
    spoken: Piece | None = None
    for piece in pieces:
        if not (text := piece.text.strip()):
            continue
        last = groups[-1][-1] if groups else None
        joins = last is not None and not piece.starts_paragraph and _touch(last, piece)
        if text != piece.text or joins is not piece.joins:
            piece = piece._replace(text=text, joins=joins)
        is_spoken = has_letters(text)
        if not joins or (is_spoken and spoken and _are_two_words(spoken, groups[-1][-1], piece)):
            groups.append([])
            spoken = None
        groups[-1].append(piece)
        if is_spoken:
            spoken = piece
    return [_merged(group) for group in groups]


def _touch(last: Piece, piece: Piece) -> bool:
    if last.opens or piece.joins is not None:
        return last.opens or bool(piece.joins)
    return script_joins(last.text, piece.text.lstrip())


def _are_two_words(first: Piece, between: Piece, second: Piece) -> bool:
    """`between` is the piece just before `second`: a mark, or `first` itself."""
    if first.speaker != second.speaker:
        return True
    if (first.start, first.end) == (second.start, second.end):
        return False
    ends_word = in_unspaced_script(first.text[-1]) or between.text.endswith(("—", "…", "..."))
    return ends_word or in_unspaced_script(between.text[-1]) or in_unspaced_script(second.text[0])


def _merged(group: list[Piece]) -> Piece:
    if len(group) == 1:
        return group[0]
    # A mark's own time lies in the pause after its word, and its confidence is often zero.
    spoken = [piece for piece in group if has_letters(piece.text)] or group
    return spoken[0]._replace(
        text="".join(piece.text for piece in group),
        start=next((p.start for p in spoken if p.start is not None), None),
        end=max((p.end for p in spoken if p.end is not None), default=None),
        confidence=least_confidence(spoken),
        joins=group[0].joins,
        starts_paragraph=group[0].starts_paragraph,
    )
