"""Rolling captions, which show each line again above the next."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from virgule.formats.subtitles.cues.colours import nearest_basic
from virgule.formats.subtitles.cues.markup import JOINERS, Shown, clipped
from virgule.formats.subtitles.cues.raw_cue import RawCue
from virgule.transcript.times import shares

_SAMPLE = 60
_MOST_ROWS = 4
_HOLD_MS = 10
"""How long YouTube shows a finished line on its own."""
_BELOW_BLANK_ROW = re.compile(r"[\r\n][ \t]+[\r\n]+\Z")


class _Row(NamedTuple):
    words: str
    cue: RawCue

    @property
    def timed(self) -> bool:
        return any(run.time is not None for run in self.cue.runs)


def _rows(text: str, cue: RawCue) -> list[_Row]:
    rows = []
    for line in re.compile(r"[^\r\n]+").finditer(text, cue.text_start, cue.text_end):
        runs = clipped(cue.runs, *line.span())
        if words := " ".join(Shown(runs).text.split()):
            # YouTube greys the words that it is unsure of.
            runs = [run._replace(colour=None) if _is_grey(run.colour) else run for run in runs]
            rows.append(
                _Row(words, RawCue(cue.start, cue.end, *line.span(), runs, place=cue.place))
            )
    return rows


def _is_grey(colour: str | None) -> bool:
    return colour is not None and nearest_basic(colour) == "white"


def rolls(text: str, cues: Sequence[RawCue]) -> bool:
    """Tell rolling captions from speech that repeats itself."""
    sample = [rows for cue in cues[:_SAMPLE] if (rows := _rows(text, cue))]
    word_timed = any(row.timed for rows in sample for row in rows)
    scrolls = 0
    for before, now in pairwise(sample):
        if count := _repeated(text, before, now):
            if any(each in text[now[0].cue.text_start : now[0].cue.text_end] for each in JOINERS):
                return False  # We mark a real repetition so.
            held = (before[-1].cue.end + _HOLD_MS) == now[0].cue.end == now[0].cue.start + _HOLD_MS
            if held or before[-1].timed:
                return True
            scrolls += len(now) > count and now[-1].words != now[0].words
    return scrolls >= (max(len(sample) / 4, 1) if word_timed else max((len(sample) - 1) / 2, 2))


def unrolled(text: str, cues: Sequence[RawCue]) -> list[RawCue]:
    """Make a cue of each line where it first appears, and note where it is shown again."""
    result: list[RawCue] = []
    echoes: list[list[RawCue]] = []
    before: list[_Row] = []
    for cue in cues:
        rows = _rows(text, cue)
        count = _repeated(text, before, rows)
        for places, row in zip(echoes[len(echoes) - count :], rows, strict=False):
            places.append(row.cue)
        times = shares([row.words for row in rows[count:]], cue.start, cue.end)
        for row, (start, end) in zip(rows[count:], times, strict=True):
            echoes.append([])
            result.append(row.cue._replace(start=start, end=end, echoes=echoes[-1]))
        before = rows or before
    return result


def _repeated(text: str, before: Sequence[_Row], now: Sequence[_Row]) -> int:
    """Count the rows at the top of a cue that were at the bottom of the one before."""
    if len(now) == 1:
        start = now[0].cue.text_start
        if _BELOW_BLANK_ROW.search(text, max(start - 8, 0), start):
            return 0
    # Where two readings fit, the last row is a real repetition.
    for count in (*range(min(len(now) - 1, _MOST_ROWS), 0, -1), len(now)):
        if 0 < count <= len(before) and all(
            old.words == new.words and not new.timed
            for old, new in zip(before[-count:], now, strict=False)
        ):
            return count
    return 0
