"""Passages that the user has highlighted, annotated or taken off the record."""

from collections.abc import Callable, Container, Sequence
from typing import Any, NamedTuple

from virgule.transcript.edit import Edit, Origin, difference
from virgule.transcript.marks import mark_after
from virgule.transcript.record import runs
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word

Key = Callable[[Word], object]


def highlight_of(word: Word) -> object:
    """Highlights that touch are one, unless their notes or tags differ."""
    return (word.note, word.tags) if word.note or word.tags else word.highlighted


def is_off_record(word: Word) -> bool:
    return word.off_record


class MarkedPassage(NamedTuple):
    """A highlight, or a stretch that is off the record."""

    span: range
    words: Sequence[Word]
    off_record: bool = False


def passages(words: Sequence[Word]) -> list[MarkedPassage]:
    """List the highlights and what is off the record, in the order of the text."""
    found = [
        MarkedPassage(span, words[span.start : span.stop], key is is_off_record)
        for key in (highlight_of, is_off_record)
        for span in runs(words, key)
    ]
    spoken = (each for each in found if any(word.text for word in each.words))
    return sorted(spoken, key=lambda each: each.span.start)


def passage_at(words: Sequence[Word], index: int, key: Key) -> range:
    """Return the words around this one that share its true `key`, if it has one."""
    if not (value := key(words[index])):
        return range(0)
    return _around(words, index, lambda left: key(words[left]) == key(words[left + 1]) == value)


def sentence_at(words: Sequence[Word], index: int, likely_ends: Container[int] = ()) -> range:
    def goes_on(left: int) -> bool:
        word = words[left]
        ends = word.ends_paragraph or left in likely_ends or mark_after(word.text).ends_sentence
        return not ends and word.speaker == words[left + 1].speaker

    return _around(words, index, goes_on)


def _around(words: Sequence[Word], index: int, joins_next: Callable[[int], bool]) -> range:
    first = last = index
    while first and joins_next(first - 1):
        first -= 1
    while last + 1 < len(words) and joins_next(last):
        last += 1
    return range(first, last + 1)


def marking(transcript: Transcript, span: range, **marks: Any) -> Edit | None:
    """Set `highlighted`, `note`, `tags`, `checked` or `off_record` on some words."""
    old = transcript.words[span.start : span.stop]
    return difference(span.start, old, [word._replace(**marks) for word in old], Origin.COMMAND)
