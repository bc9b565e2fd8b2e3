"""Finds how plainly a text's headings can be written and still give the same speakers and words."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from itertools import accumulate

from virgule.formats.builder import tidy
from virgule.formats.characters import printable
from virgule.formats.contract import opens_as_data
from virgule.formats.passages import INLINE_TIME, SpokenLine
from virgule.formats.text_file import TextFile

_MOST_ROUNDS = 6


class Labelling(IntEnum):
    """How a paragraph is written, from the plainest to the surest."""

    PLAIN = 0
    BRACKETS = 1
    """Its speaker's name, if it is written, is in square brackets."""
    LABELLED = 2
    """It is one line, after a label in square brackets."""


def forms_that_read_back(
    said: Sequence[tuple[str | None, str]],
    write: Callable[[Sequence[Labelling]], list[str]],
    syntax: type[TextFile] = TextFile,
    surest: Labelling = Labelling.LABELLED,
) -> tuple[list[Labelling], str]:
    """Return each paragraph's form, and the text.

    `said` has each paragraph's speaker and words, and `write` gives each one's part of the text.
    """
    forms = [Labelling.PLAIN] * len(said)
    for _ in range(_MOST_ROUNDS):
        parts = write(forms)
        wrong = [index for index in _misread(said, parts, syntax) if forms[index] < surest]
        if not wrong:
            return forms, "".join(parts)
        for index in wrong:
            forms[index] = Labelling(forms[index] + 1)
    forms = [surest] * len(said)
    return forms, "".join(write(forms))


def _misread(
    said: Sequence[tuple[str | None, str]], parts: Sequence[str], syntax: type[TextFile]
) -> Iterator[int]:
    if not said:
        return
    file, ends = syntax("".join(parts)), list(accumulate(map(len, parts)))
    heard: list[list[SpokenLine]] = [[] for _ in said]
    for each in file.passages.all:
        index = min(bisect_right(ends, file.place(each.start, each.end)[0]), len(said) - 1)
        heard[index].append(each)
    follows_fault = False
    for index, ((speaker, text), passages) in enumerate(zip(said, heard, strict=True)):
        read = "".join(file.passages.text[each.start : each.end] for each in passages)
        other_speaker = any(
            _squeezed(p.speaker or "") != _squeezed(speaker or "") for p in passages
        )
        # A wrong speaker that is only carried on is mended where it begins.
        carried_on = follows_fault and not any(each.name for each in passages)
        follows_fault = other_speaker
        if (
            (other_speaker and not carried_on)
            # A time stamp that was typed among the words is meant to be read as a time.
            or (read != text and _squeezed(read) != _squeezed(INLINE_TIME.sub("", text)))
            or (not index and opens_as_data(parts[0].lstrip()))
        ):
            yield index


def _squeezed(text: str) -> str:
    return printable(tidy("".join(text.split())))
