"""The stretches of a recording that the user has listened to."""

import re
from bisect import bisect_left, bisect_right

from virgule.audio.clips import Interval
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word

_FACT = "listened"
_SMALLEST_GAP_MS = 100


class Listened:
    """Keeps the stretches among a transcript's facts, so that a project holds them."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        stored = re.findall(r"(\d+)-(\d+)", transcript.facts.get(_FACT, ""))
        self.stretches: list[Interval] = [(int(start), int(end)) for start, end in stored]
        """In order, and apart."""
        self.milliseconds = sum(end - start for start, end in self.stretches)

    def add(self, start: int, end: int) -> None:
        known = self.stretches
        first = bisect_left(known, start - _SMALLEST_GAP_MS, key=lambda each: each[1])
        stop = bisect_right(known, end + _SMALLEST_GAP_MS, key=lambda each: each[0])
        if touched := known[first:stop]:
            start, end = min(start, touched[0][0]), max(end, touched[-1][1])
        if touched != [(start, end)]:
            known[first:stop] = [(start, end)]
            self.milliseconds += end - start - sum(b - a for a, b in touched)
            self._transcript.set_fact(_FACT, " ".join(f"{a}-{b}" for a, b in known))

    def covers(self, word: Word) -> bool:
        """Tell whether the middle of the word has been played."""
        if word.start is None:
            return False
        middle = (word.start + (word.end or word.start)) // 2
        at = bisect_right(self.stretches, middle, key=lambda each: each[0])
        return at > 0 and middle <= self.stretches[at - 1][1]
