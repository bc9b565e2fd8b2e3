"""Turns the times of JSON items into milliseconds, working out the units that a file leaves out."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from statistics import median, mode

from virgule.errors import excerpt
from virgule.formats.builder import LATEST_MS
from virgule.formats.clocks import TIMECODE, Clock, units_a_second
from virgule.formats.recognisers.items import Item, ItemList, Time
from virgule.formats.timestamps import STAMP

_STAMP = re.compile(rf"{TIMECODE}|{STAMP}|\d+(?:\.\d+)?s")
_ISO_DURATION = re.compile(r"PT(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?")
_LETTERS_A_WORD, _LETTERS_A_SENTENCE, _SAMPLE = 5, 15, 2000
_HUNDREDTHS = (15, 90)


class ItemTimes:
    """Reads the times of one file's items, which are given by the name of their list."""

    def __init__(self, by_list: Mapping[str, Sequence[Item]], warn: Callable[[str], None]) -> None:
        self._warn = warn
        # Words and segments may differ in unit. A list with no speech follows the others.
        found = {name: self._unit(items) for name, items in by_list.items()}
        usual = mode([*filter(None, found.values())] or [1])
        self._units = {name: unit or usual for name, unit in found.items()}
        items = (item for each in by_list.values() for item in each)
        times = (
            time[0] for item in items for time in (item.start, item.end, item.duration) if time
        )
        self._clock = Clock(t for t in times if isinstance(t, str) and _STAMP.fullmatch(t))
        self._origin: int | None = None
        for warning in self._clock.warnings:
            warn(warning)

    def _unit(self, items: Sequence[Item]) -> int | None:
        lengths = [length for length in _word_lengths(items) if length > 0]
        sample = [item for item in items[:_SAMPLE] if item.size]
        sentences = sum(item.size for item in sample) >= _LETTERS_A_SENTENCE * len(sample)
        # whisper.cpp's apps count hundredths. Nobody speaks so slowly in seconds or so fast in ms.
        if lengths and sentences and _HUNDREDTHS[0] < median(lengths) < _HUNDREDTHS[1]:
            self._warn("the times are taken to be hundredths of a second")
            return 100
        return units_a_second(lengths)

    def of(self, item: Item, listing: ItemList) -> tuple[int | None, int | None]:
        unit, alone = self._units[listing.name], len(listing.items) == 1
        start, end = self._read(item.start, unit, item), self._read(item.end, unit, item)
        if start is None:
            return None, end if end and end <= LATEST_MS else None
        if item.duration and (length := self._read(item.duration, unit, item)) is not None:
            end = start + length
        if start > LATEST_MS and alone:  # The date of the whole file.
            return None, None
        if start > LATEST_MS and not self._origin:
            self._origin = start
            self._warn("the times are dates; they are counted from the first")
        origin = self._origin if self._origin and start > LATEST_MS else 0
        return start - origin, end and end - origin

    def _read(self, time: Time | None, unit: int, item: Item) -> int | None:
        if time is None:
            return None
        value, per_second = time
        try:
            if not isinstance(value, str):
                return None if math.isnan(value) else round(value * 1000 / (per_second or unit))
            if _STAMP.fullmatch(value):
                return self._clock.read(value)
            if value.endswith("ms"):
                return round(float(value[:-2]))
            if found := _ISO_DURATION.fullmatch(value):
                hours, minutes, seconds = map(float, found.groups("0"))
                return round((3600 * hours + 60 * minutes + seconds) * 1000)
            date = datetime.fromisoformat(value)
            return round(date.replace(tzinfo=date.tzinfo or UTC).timestamp() * 1000)
        except (TypeError, ValueError, OverflowError):
            which = f"{excerpt(str(value))} of {excerpt((item.text or '').strip())}"
            self._warn(f"the time {which} was not understood")
            return None


def _bare(time: Time | None) -> float | None:
    return time[0] if time and time[1] is None and isinstance(time[0], int | float) else None


def _word_lengths(items: Sequence[Item]) -> Iterator[float]:
    spoken = [item for item in items[:_SAMPLE] if item.size and _bare(item.start) is not None]
    for item, following in zip(spoken, [*spoken[1:], None], strict=False):
        end = _bare(item.end or (following.start if following else None))
        length = _bare(item.duration) or (end - (_bare(item.start) or 0) if end else 0)
        yield length / max(item.size / _LETTERS_A_WORD, 1)
