"""The limits that captions are held to, and how their text is measured."""

import math
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from virgule.formats.frame_rates import FrameRate
from virgule.transcript.line_ends import ends_line
from virgule.transcript.word import Word


@dataclass(frozen=True)
class CueRules:
    """The limits of a caption. The defaults are for an export that no preset was asked for."""

    line_length: int = 42
    lines: int = 2
    reading_speed: float = math.inf
    """Characters a second."""
    shortest_ms: int = 800
    longest_ms: int = 7000
    gap_ms: int = 0
    dash: str | None = None
    """What opens each line of a caption that two speakers share. Without one, none is shared."""
    first_dash: bool = True
    """The first of those lines has one too."""
    frames: FrameRate | None = None
    """Every time that is set lies on one of these frames."""

    def on_frame(self, moment: int, rounding: Callable[[Fraction], int] = round) -> int:
        """A time that is within a millisecond of a frame is on it, whatever the `rounding`."""
        if self.frames is None:
            return moment
        nearest = self.frames.time_of(self.frames.frame_at(moment))
        if abs(nearest - moment) <= 1:
            return nearest
        return self.frames.time_of(rounding(moment * self.frames.per_second / 1000))


def width(text: str) -> int:
    """Count characters as they fill a line: a wide one is two, and an accent is none."""
    return len(text) if text.isascii() else _columns(text)


@lru_cache(maxsize=1 << 16)
def _columns(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )


def label_of(speaker: str) -> str:
    return f"{speaker}: "


def lines_of(words: Sequence[Word]) -> list[list[Word]]:
    """Return a caption's lines. Each speaker begins one."""
    lines: list[list[Word]] = []
    for word in words:
        if not word.text:
            continue
        if not lines or ends_line(lines[-1][-1]) or word.speaker != lines[-1][-1].speaker:
            lines.append([])
        lines[-1].append(word)
    return lines
