"""Finds a phrase in all of a story's transcripts."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile
from pathlib import Path
from typing import NamedTuple

from virgule.story.reading import Reading
from virgule.story.story import Part, Story
from virgule.transcript.phrases import phrase_pattern
from virgule.transcript.tokens import in_unspaced_script
from virgule.transcript.transcript import Transcript, one_line
from virgule.transcript.word import Word

_WORDS_AROUND = 8


class Hit(NamedTuple):
    """A place where the phrase was said, with some of the same speaker's words around it."""

    part: Part
    span: range
    before: Sequence[Word]
    words: Sequence[Word]
    after: Sequence[Word]

    @property
    def is_off_record(self) -> bool:
        return any(word.off_record for word in self.words)


class Hits:
    """Every hit of a phrase, in the story's order. Each is worked out only when it is asked for."""

    def __init__(self, story: Story, phrase: str) -> None:
        self._pattern = pattern = phrase_pattern(phrase, starts_word=True)
        counts = {
            part: len(pattern.findall(part.reading.folded))
            for part in story.parts
            if pattern and part.reading
        }
        self.parts = [part for part, count in counts.items() if count]
        self._firsts = list(accumulate(map(counts.__getitem__, self.parts), initial=0))
        self._places: dict[Part, list[tuple[int, int]]] = {}

    def __len__(self) -> int:
        return self._firsts[-1]

    def __iter__(self) -> Iterator[Hit]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, number: int) -> Hit:
        at = bisect_right(self._firsts, number) - 1
        part = self.parts[at]
        assert self._pattern and part.reading and part.off_record is not None
        reading, flags = part.reading, part.off_record
        if part not in self._places:
            self._places[part] = [match.span() for match in self._pattern.finditer(reading.folded)]
        span = reading.span_of(*self._places[part][number - self._firsts[at]])
        words = reading.words(span, flags)
        around = _WORDS_AROUND * (1 + in_unspaced_script(words[0].text))

        def in_turn(others: list[Word]) -> list[Word]:
            return list(takewhile(lambda word: word.speaker == words[0].speaker, others))

        before = in_turn(reading.words(range(span.start - around, span.start), flags)[::-1])[::-1]
        after = in_turn(reading.words(range(span.stop, span.stop + around), flags))
        return Hit(part, span, before, words, after)


def located(transcript: Transcript, span: range, words: Sequence[Word]) -> range:
    """Find words again that were read at `span`, in a transcript that may have been edited since.

    The range is empty if they are gone.
    """
    if [word.text for word in transcript.words[span.start : span.stop]] == [w.text for w in words]:
        return span
    reading, pattern = Reading(transcript.copy(), Path()), phrase_pattern(one_line(words), True)
    matches = pattern.finditer(reading.folded) if pattern else ()
    spans = (reading.span_of(*match.span()) for match in matches)
    return min(spans, key=lambda each: abs(each.start - span.start), default=range(0))
