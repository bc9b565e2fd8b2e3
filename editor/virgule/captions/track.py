"""A transcript's captions as a list, which follows its edits."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from virgule.formats.subtitles.cues.layout import caption_spans, shows_labels, spoken_span
from virgule.formats.subtitles.cues.rules import label_of, lines_of
from virgule.transcript.transcript import Change, Transcript, one_line
from virgule.transcript.word import Cue, Word


class ShownCaption(NamedTuple):
    """A caption as the viewer sees it."""

    start: int
    end: int
    lines: list[str]


class Track:
    """A transcript's captions, a row each. It is empty until there are cuts.

    Row n holds the words from `edges[n]` to `edges[n + 1]`.
    """

    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.listeners: list[Callable[[int, int, int], None]] = []
        """Called with the first row that changed, and how many there were and now are."""
        self._edges = np.zeros(1, dtype=np.int64)
        self._times = np.zeros((0, 2), dtype=np.int64)
        self._redo(range(0), len(transcript.words))
        transcript.listeners.append(self._follow)

    def detach(self) -> None:
        self.transcript.listeners.remove(self._follow)

    def __len__(self) -> int:
        return len(self._times)

    def span(self, row: int, count: int = 1) -> range:
        return range(int(self._edges[row]), int(self._edges[row + count]))

    def words(self, row: int) -> list[Word]:
        return self.transcript.words[self._edges[row] : self._edges[row + 1]]

    def cue(self, row: int) -> Cue:
        return Cue(*self._times[row].tolist())

    def row_of(self, position: int) -> int:
        return min(int(self._edges.searchsorted(position, "right")), len(self)) - 1

    def rows_at(self, moment: int) -> list[int]:
        """List the captions that are on screen."""
        return self.rows_between(moment, moment)

    def rows_between(self, start: float, end: float) -> list[int]:
        """List the captions that are on screen at any time in between."""
        starts, ends = self._times.T
        return [int(row) for row in np.flatnonzero((starts <= end) & (start < ends))]

    def rows_before(self, moment: int) -> int:
        """Count the captions that have begun by then."""
        return int(np.count_nonzero(self._times[:, 0] <= moment))

    def speaker_before(self, row: int) -> str | None:
        words, earlier = self.transcript.words, range(self.span(row).start - 1, -1, -1)
        return next((words[at].speaker for at in earlier if words[at].text), None)

    def entry(self, row: int) -> ShownCaption:
        speaker, labelled, lines = self.speaker_before(row), shows_labels(self.transcript), []
        for line in lines_of(self.words(row)):
            name = line[0].speaker
            label = label_of(name) if labelled and name and name != speaker else ""
            lines.append(label + one_line(line))
            speaker = name
        return ShownCaption(*self.cue(row)[:2], lines)

    def _follow(self, change: Change) -> None:
        if not (len(self) and self.transcript.is_captioned):
            self._redo(range(len(self)), len(self.transcript.words))
            return
        first = self.row_of(max(change.start - 1, 0))
        last = self.row_of(change.start + len(change.old))
        self._redo(range(first, last + 1), self.span(last).stop + len(change.new) - len(change.old))

    def _redo(self, rows: range, stop: int) -> None:
        """Find the captions anew from the first of these rows to the word `stop`."""
        words, cues = self.transcript.words, self.transcript.cues
        start = int(self._edges[rows.start])
        stop = stop if self.transcript.is_captioned else start
        edges = [start + span.start for span in caption_spans(words[start:stop], cues)]
        times = [
            spoken_span(words[at:to])[:2] if (number := words[at].cue) is None else cues[number][:2]
            for at, to in pairwise([*edges, stop])
        ]
        later = self._edges[rows.stop :] + (stop - self._edges[rows.stop])
        self._edges = np.concatenate([self._edges[: rows.start], np.array(edges, np.int64), later])
        own = np.array(times, np.int64).reshape(-1, 2)
        self._times = np.concatenate([self._times[: rows.start], own, self._times[rows.stop :]])
        for listener in self.listeners:
            listener(rows.start, len(rows), len(edges))
