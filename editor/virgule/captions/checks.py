"""Tells which limits a caption breaks."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from virgule.captions.timecode import DEFAULT_RATE
from virgule.captions.track import ShownCaption, Track
from virgule.formats.frame_rates import RATES
from virgule.formats.subtitles.cues.places import row_of
from virgule.formats.subtitles.cues.rules import CueRules, lines_of, width
from virgule.transcript.word import Role

_ROUNDING_MS = 1
"""A frame lasts no whole number of milliseconds."""
_LOOKAHEAD = 5
_TELEVISION_RATES = [RATES[name] for name in ("25", "29.97", "30")]


class Breach(NamedTuple):
    """One limit that a caption breaks."""

    kind: str
    """`length`, `lines`, `speed`, `duration`, `gap` or `frame`."""
    text: str


def reading_speed(entry: ShownCaption) -> float:
    """Columns a second, counting spaces and marks but no line break."""
    size, lasts = sum(map(width, entry.lines)), entry.end - entry.start
    return 1000 * size / lasts if lasts > 0 else math.inf


def columns_a_character(lines: Sequence[str]) -> int:
    """Limits count columns, but the guides for Chinese, Japanese and Korean count characters."""
    return 2 if 2 * sum(map(width, lines)) > 3 * sum(map(len, lines)) else 1


def problems(track: Track, row: int, rules: CueRules) -> list[Breach]:
    """A second language is read in place of the first, and a sign is timed by the picture."""
    entry, roles = track.entry(row), [line[0].role for line in lines_of(track.words(row))]
    if not entry.lines:
        return []
    second = [n for n, role in zip(entry.lines, roles, strict=True) if role is Role.TRANSLATION]
    first = [n for n, role in zip(entry.lines, roles, strict=True) if role is not Role.TRANSLATION]
    found = [each for lines in (first, second) if lines for each in _of_lines(lines, rules)]
    if roles[0] is not Role.SIGN:
        found += _of_times(entry._replace(lines=first or second), rules)
        found += _of_gap(track, row, rules)
    if any(rules.on_frame(time) != time for time in entry[:2]) and rules.frames:
        found.append(Breach("frame", f"Not on a frame at {rules.frames.name}"))
    return found


def _of_lines(lines: Sequence[str], rules: CueRules) -> list[Breach]:
    found, longest, unit = [], max(map(width, lines)), columns_a_character(lines)
    if longest > rules.line_length:
        text = f"Line too long: {longest / unit:g} characters (limit {rules.line_length / unit:g})"
        found.append(Breach("length", text))
    if len(lines) > rules.lines:
        found.append(Breach("lines", f"Too many lines: {len(lines)} (limit {rules.lines})"))
    return found


def _of_times(entry: ShownCaption, rules: CueRules) -> list[Breach]:
    found, lasts, unit = [], entry.end - entry.start, columns_a_character(entry.lines)
    if lasts + _ROUNDING_MS < rules.shortest_ms:
        text = f"Too brief: {lasts / 1000:.2f} s (minimum {rules.shortest_ms / 1000:.2f} s)"
        found.append(Breach("duration", text))
    if lasts - _ROUNDING_MS > rules.longest_ms:
        text = f"On screen too long: {lasts / 1000:.2f} s (limit {rules.longest_ms / 1000:g} s)"
        found.append(Breach("duration", text))
    if lasts > 0 and (speed := round(reading_speed(entry), 1)) > rules.reading_speed:
        limit = rules.reading_speed / unit
        text = f"Too fast to read: {speed / unit:g} characters a second (limit {limit:g})"
        found.append(Breach("speed", text))
    return found


def _of_gap(track: Track, row: int, rules: CueRules) -> list[Breach]:
    """Captions at other places, or stacked with the same times, are meant to be seen together."""
    cue, words = track.cue(row), track.transcript.words
    own = words[track.span(row).start]
    for later in range(row + 1, min(row + _LOOKAHEAD, len(track))):
        following, first = track.cue(later), words[track.span(later).start]
        gap = following.start - cue.end
        apart = row_of(first.place) != row_of(own.place) and gap < 0
        if following == cue or apart or first.role is Role.SIGN:
            continue
        if gap < 0:
            return [Breach("gap", f"Overlaps the next by {-gap:,} ms")]
        if gap + _ROUNDING_MS < _least_gap((*cue[:2], *following[:2]), rules):
            text = f"Too close to the next: {gap} ms (minimum {rules.gap_ms} ms)"
            return [Breach("gap", text)]
        break
    return []


def _least_gap(times: Sequence[int], rules: CueRules) -> int:
    """With no rate given, captions whose times lie on shorter frames are counted in those."""
    for rate in () if rules.frames else _TELEVISION_RATES:
        if all(abs(rate.time_of(rate.frame_at(time)) - time) <= _ROUNDING_MS for time in times):
            return rate.time_of(DEFAULT_RATE.frame_at(rules.gap_ms))
    return rules.gap_ms
