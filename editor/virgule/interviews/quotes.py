"""Quotations, which show an omission wherever words are off the record."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from virgule.transcript.omissions import with_omissions
from virgule.transcript.times import clock
from virgule.transcript.transcript import Paragraph
from virgule.transcript.word import Word


class Quote(NamedTuple):
    """What one speaker says in a highlight."""

    text: str
    source: str
    """The speaker and the time, as far as they are known."""


def quotes(words: Sequence[Word]) -> list[Quote]:
    """Return a quote for each turn that has something on the record."""
    found = []
    for _, group in groupby((word for word in words if word.text), lambda word: word.speaker):
        turn = list(group)
        if public := [index for index, word in enumerate(turn) if not word.off_record]:
            said = Paragraph(with_omissions(turn[public[0] : public[-1] + 1]))
            found.append(Quote(said.text, source_of(said)))
    return found


def source_of(said: Paragraph) -> str:
    time = None if said.start is None else clock(said.start)
    return ", ".join(filter(None, [said.speaker, time]))


def quotation(words: Sequence[Word], quoted: Callable[[str], str] = "“{}”".format) -> str:
    """`“We left.” — Ana, 04:05`, a paragraph a turn."""
    return "\n\n".join(quoted(text) + (source and f" — {source}") for text, source in quotes(words))
