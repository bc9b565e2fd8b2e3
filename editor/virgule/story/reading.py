"""What a story keeps of one transcript. It is held in memory alone, and never stored."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from virgule.interviews.highlights import highlights_of
from virgule.project import catalogue
from virgule.project.likeness import shingles
from virgule.project.projects import is_project
from virgule.story.progress import count_decisions
from virgule.transcript.phrases import folded
from virgule.transcript.tokens import word_key
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word

Flags = NDArray[np.bool_]
_NO_TIME = -1
_OTHER_SPEAKER = "\0"
"""Parts two turns in the folded text, so that no phrase runs from one speaker into the next."""


class Reading:
    """A transcript as columns, which take far less memory than its words."""

    def __init__(self, transcript: Transcript, path: Path) -> None:
        words = transcript.words
        self.path, self.linked_recording = path, transcript.audio
        self.is_project = is_project(path)
        self.speakers, self.decisions = transcript.speakers, count_decisions(words)
        self.count = sum(bool(word.text) for word in words)
        self.end = max((word.end or word.start or 0 for word in words), default=0)
        self.highlights = highlights_of(words, path.stem, None)
        self.off_record: Flags = np.array([word.off_record for word in words], bool)
        self.secrets = int(self.off_record.sum())

        pieces = list(_pieces(words))
        self._text = "".join(pieces)
        self.folded = folded(self._text)
        self._edges = np.fromiter(accumulate(map(len, pieces), initial=0), np.int64)
        self._starts = np.array([_NO_TIME if w.start is None else w.start for w in words], np.int64)
        self._speakers = [word.speaker for word in words]

        self.spoken = np.flatnonzero([bool(word_key(word.text)) for word in words])
        """The position of the first word of each shingle, and of the last few words."""
        self.shingles = np.array(shingles(word.text for word in words), np.uint32)
        self.known_files = catalogue.identify(transcript, catalogue.stored_name(path))
        self.identity = transcript.identity

    def span_of(self, start: int, end: int) -> range:
        """Return the words that hold these characters of the folded text."""
        first, last = np.searchsorted(self._edges, (start, end - 1), "right") - 1
        return range(first, last + 1)

    def words(self, span: range, off_record: Flags) -> list[Word]:
        """Make words again, each with its position for an id."""
        made = []
        for at in range(max(span.start, 0), min(span.stop, len(self._speakers))):
            piece, start = self._text[self._edges[at] : self._edges[at + 1]], int(self._starts[at])
            text = piece.rstrip(f" {_OTHER_SPEAKER}")
            word = Word(at, text, " " * (text != piece), None if start == _NO_TIME else start)
            made.append(word._replace(speaker=self._speakers[at], off_record=bool(off_record[at])))
        return made


def _pieces(words: Sequence[Word]) -> Iterable[str]:
    """Yield each word with what follows it."""
    for word, following in zip(words, [*words[1:], *words[-1:]], strict=True):
        ends_turn = following.speaker != word.speaker
        yield word.text + (_OTHER_SPEAKER if ends_turn else " " if word.space else "")
