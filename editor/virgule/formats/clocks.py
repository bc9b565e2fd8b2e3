"""Reads times whose meaning only the whole file shows: frames, unpadded fields and bare numbers."""

import re
from collections.abc import Iterable
from statistics import median

from virgule.errors import VirguleError, excerpt
from virgule.formats.frame_rates import RATES, FrameRate
from virgule.formats.timestamps import read_stamp

TIMECODE = r"\d\d?[:;]\d\d[:;]\d\d[:;]\d\d(?!\d)"
"""Hours, minutes, seconds and frames. A semicolon marks drop-frame."""
ALL_ZERO = "every time in the file is zero, so the words cannot be found in the recording"

_TIMECODE = re.compile(TIMECODE)
_UNPADDED = re.compile(r"\d:(?:\d:\d\d?|\d\d:\d)\.\d+")
_LONGEST_LEAD_IN = 300_000
_ENOUGH_TO_SEE_EVERY_FRAME = 100
# Each unit with the longest that a typical word lasts in it: seconds, milliseconds,
# microseconds and ticks of 100 ns. A recogniser may give one word a window of 30 s.
_LONGEST_WORD = {1: 40, 1000: 40_000, 1_000_000: 1_000_000, 10_000_000: 40_000_000}
_NANOSECONDS = 1_000_000_000


class Clock:
    """Reads one file's time stamps, all of which it has been shown."""

    def __init__(self, stamps: Iterable[str]) -> None:
        self.warnings: list[str] = []
        stamps = list(stamps)
        # Older Teams files pad no field, so `0:0:1.70` is 1 s and 70 ms.
        self._unpadded = any(map(_UNPADDED.fullmatch, stamps)) and any(
            re.search(r"\.(?:\d{3}|[1-9]0)\Z", stamp) for stamp in stamps
        )
        self._origin = 0
        if timecodes := list(filter(_TIMECODE.fullmatch, stamps)):
            self._rate = self._frame_rate(timecodes)
            first = min(timecodes)
            hours = int(first[:-9])
            start = self._rate.read_timecode(hours, 0, 0, 0)
            if hours in (1, 10) and self.read(first) - start < _LONGEST_LEAD_IN:
                self._origin = start
                self.warnings.append(f"times are counted from the timecode {hours:02}:00:00:00")

    def _frame_rate(self, timecodes: list[str]) -> FrameRate:
        highest = max(int(each[-2:]) for each in timecodes)
        if any(";" in each for each in timecodes):
            return RATES["29.97 drop-frame" if highest < 30 else "59.94 drop-frame"]
        film = highest < 24 and len(timecodes) >= _ENOUGH_TO_SEE_EVERY_FRAME
        name = "24" if film else next((n for n in ("25", "30", "50") if highest < int(n)), "60")
        self.warnings.append(f"the file does not state its frame rate, which is taken to be {name}")
        return RATES[name]

    def read(self, stamp: str) -> int:
        """Return the milliseconds of a clock time, a timecode or a number of seconds."""
        if _TIMECODE.fullmatch(stamp):
            hours, minutes, seconds, frames = map(int, re.split("[:;]", stamp))
            try:
                return self._rate.read_timecode(hours, minutes, seconds, frames) - self._origin
            except VirguleError:  # A frame number that does not exist lies within its second.
                return read_stamp(f"{hours}:{minutes}:{seconds}") - self._origin
        if ":" not in stamp:
            try:
                return round(float(stamp.rstrip("s").replace(",", ".")) * 1000)
            except ValueError as error:
                raise ValueError(f"{excerpt(stamp)} is not a time") from error
        whole, _, fraction = stamp.partition(".")
        # f4 puts a hyphen before the tenths.
        return read_stamp(f"{whole}.{fraction:0>3}" if self._unpadded else stamp.replace("-", "."))


def units_a_second(word_lengths: Iterable[float]) -> int | None:
    """Tell the unit of bare numbers by how long they make a word. None if no word has a length."""
    if not (lengths := [length for length in word_lengths if length > 0]):
        return None
    typical = median(lengths)
    return next((unit for unit, most in _LONGEST_WORD.items() if typical <= most), _NANOSECONDS)
