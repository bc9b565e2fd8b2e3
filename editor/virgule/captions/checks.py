"""Tells what is wrong with a caption."""

import math
from typing import NamedTuple

from virgule.captions.track import Entry, Track
from virgule.formats.subtitles.cues.rules import Rules, width

_ROUNDING_MS = 1
"""A frame lasts no whole number of milliseconds."""


class Problem(NamedTuple):
    kind: str
    """`length`, `lines`, `speed`, `duration` or `gap`."""
    text: str


def reading_speed(entry: Entry) -> float:
    """Characters a second, counting spaces and marks but no line break."""
    size, lasts = sum(map(width, entry.lines)), entry.end - entry.start
    return 1000 * size / lasts if lasts > 0 else math.inf


def problems(track: Track, row: int, rules: Rules) -> list[Problem]:
    entry, found = track.entry(row), []
    if not entry.lines:
        return []
    lasts, longest = entry.end - entry.start, max(map(width, entry.lines))
    if longest > rules.line_length:
        found.append(Problem("length", f"Line of {longest}, over {rules.line_length}"))
    if len(entry.lines) > rules.lines:
        found.append(Problem("lines", f"{len(entry.lines)} lines, over {rules.lines}"))
    if lasts + _ROUNDING_MS < rules.shortest_ms:
        found.append(Problem("duration", f"Under {rules.shortest_ms / 1000:.2f} s"))
    if lasts - _ROUNDING_MS > rules.longest_ms:
        found.append(Problem("duration", f"Over {rules.longest_ms / 1000:g} s"))
    if round(reading_speed(entry), 1) > rules.reading_speed:
        found.append(Problem("speed", f"Over {rules.reading_speed:g} a second"))
    if row + 1 < len(track):
        gap = track.cue(row + 1).start - entry.end
        if gap < 0:
            found.append(Problem("gap", f"Overlaps the next by {-gap:,} ms"))
        elif gap + _ROUNDING_MS < rules.gap_ms:
            found.append(Problem("gap", f"Gap of {gap} ms, under {rules.gap_ms}"))
    return found
