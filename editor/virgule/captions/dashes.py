"""The dashes that open the lines of a caption that two speakers share."""

from collections.abc import Callable, Sequence

from virgule.transcript.roles import DASHES
from virgule.transcript.word import Word


def opens_with_dash(word: Word) -> bool:
    return word.text[:1] in DASHES and bool(word.text)


def without_dash(turn: Sequence[Word]) -> list[Word]:
    first, *rest = turn
    if not opens_with_dash(first) or (len(turn) == 1 and len(first.text) == 1):
        return list(turn)
    if len(first.text) > 1:
        return [first._replace(text=first.text[1:]), *rest]
    return [rest[0]._replace(start=first.start) if rest[0].estimated else rest[0], *rest[1:]]


def with_dash(turn: Sequence[Word], dash: str, new_id: Callable[[], int]) -> list[Word]:
    """`dash` ends in a space if it stands apart from the first word."""
    first, *rest = turn
    if not dash.endswith(" "):
        return [first._replace(text=dash + first.text), *rest]
    sign = first._replace(id=new_id(), text=dash.rstrip(), space=" ", file_space=None, flowed=False)
    return [sign._replace(end=first.start, estimated=True, confidence=None), *turn]
