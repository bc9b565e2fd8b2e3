"""Collects a recogniser's pieces into a transcript."""

from collections.abc import Iterable
from typing import Any

from virgule.errors import excerpt
from virgule.formats.builder import Builder, check_word_count, milliseconds
from virgule.formats.contract import FormatError
from virgule.formats.recognisers.channels import in_turns
from virgule.formats.recognisers.fields import label, language_code, probability
from virgule.formats.recognisers.pieces import Piece
from virgule.formats.recognisers.word_times import words_of
from virgule.transcript.transcript import Transcript

_LEEWAY_MS = 500


class Collector(Builder):
    """A builder that takes pieces, and puts them into words and turns."""

    _moved_words = False

    def piece(
        self,
        text: object,
        start: object = None,
        end: object = None,
        confidence: object = None,
        speaker: object = None,
        channel: object = None,
        *,
        duration: object = None,
        per_second: int = 1,
    ) -> Piece:
        """Make a piece of a file's own values, whose times count `per_second` to a second."""
        if not isinstance(text, str | int | float):
            raise ValueError("a word or segment has no text")
        text = str(text)
        begins, ends = self._time(start, per_second, text), self._time(end, per_second, text)
        if begins is not None and (length := self._time(duration, per_second, text)) is not None:
            ends = begins + length
        names = label(speaker), label(channel, "Channel")
        return Piece(text, begins, ends, probability(confidence), *names)

    def _time(self, value: Any, per_second: int, text: str) -> int | None:
        if value is None:
            return None
        try:
            time = milliseconds(value)
        except FormatError:
            which = f"{excerpt(str(value))} of {excerpt(text.strip())}"
            self.warn(f"the time {which} was not understood")
            return None
        return None if time is None else round(time / per_second)

    def with_cue(self, segment: Piece) -> Piece:
        if segment.start is None or segment.end is None or not segment.text.strip():
            return segment
        return segment._replace(cue=self.add_cue(segment.start, segment.end))

    def inside(self, segment: Piece, words: list[Piece]) -> list[Piece]:
        """Move words into their segment if their clock is another, as when it skips silence."""
        starts = [word.start for word in words if word.start is not None]
        if segment.start is None or segment.end is None or segment.end <= segment.start:
            return words
        if not starts:
            return words
        first, last = min(starts), max(word.end or word.start or 0 for word in words)
        early = first < segment.start - _LEEWAY_MS and last < segment.end - _LEEWAY_MS // 2
        if not (early or first > segment.end + _LEEWAY_MS or not last):
            return words
        if not self._moved_words:
            self._moved_words = True
            self.warn("word times lay outside their segments, and were moved into them")
        if last == first:
            return [word._replace(start=None, end=None) for word in words]
        origin, scale = segment.start, min((segment.end - segment.start) / (last - first), 1)

        def moved(time: int | None) -> int | None:
            return None if time is None else origin + round((time - first) * scale)

        return [word._replace(start=moved(word.start), end=moved(word.end)) for word in words]

    def add_recordings(self, recordings: list[list[Piece]]) -> None:
        if len(recordings) > 1:
            self.warn(f"holds {len(recordings)} recordings; times start again with each")
        for pieces in recordings:
            self.end_paragraph()
            self._add(pieces)

    def finish(self, pieces: Iterable[Piece] = (), language: object = None) -> Transcript:
        self._add(pieces)
        return self.build(language=language_code(language))

    def _add(self, pieces: Iterable[Piece]) -> None:
        pieces = list(pieces)
        check_word_count(sum(len(piece.text.split()) for piece in pieces))
        words = [word for piece in in_turns(pieces) for word in words_of(piece)]
        for index, word in enumerate(words, 1):
            if word.starts_paragraph:
                self.end_paragraph()
            self.add_word(
                word.text,
                word.start,
                word.end,
                word.speaker,
                space="" if index < len(words) and words[index].joins else " ",
                estimated=word.estimated,
                confidence=word.confidence,
                cue=word.cue,
            )
