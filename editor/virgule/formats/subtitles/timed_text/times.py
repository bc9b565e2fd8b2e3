"""TTML's time expressions: clock times, and offsets in hours down to frames and ticks."""

import re
from collections.abc import Mapping
from fractions import Fraction

from virgule.errors import excerpt
from virgule.formats.contract import FormatError
from virgule.formats.frame_rates import FrameRate
from virgule.formats.timestamps import STAMP, read_stamp, write_stamp

_WITH_FRAMES = re.compile(r"(\d{1,4}):(\d\d):(\d\d)[:;](\d{1,3})(?:\.(\d{1,3}))?")
_OFFSET = re.compile(r"(\d{1,20}(?:\.\d{1,20})?)(h|ms|m|s|f|t|)")


class TimeBase:
    """Reads times by the parameters of a document's root element."""

    def __init__(self, parameters: Mapping[str, str], programme_start: str = "") -> None:
        def rate(name: str, default: Fraction | int) -> Fraction:
            if name not in parameters:
                return Fraction(default)
            value = "/".join(parameters[name].replace(":", " ").split())
            if not re.fullmatch(r"[1-9]\d{0,11}(?:\.\d{1,9}|/[1-9]\d{0,9})?", value):
                raise FormatError(f"the {name} {excerpt(parameters[name])} is not a rate")
            return Fraction(value)

        self._nominal = rate("frameRate", 30)
        self._frames = self._nominal * rate("frameRateMultiplier", 1)
        self._subframes = rate("subFrameRate", 1)
        ticks = rate("tickRate", self._frames * self._subframes if "frameRate" in parameters else 1)
        self._seconds: dict[str, Fraction | int] = {"h": 3600, "m": 60, "s": 1, "": 1}
        self._seconds |= {"ms": Fraction(1, 1000), "f": 1 / self._frames, "t": 1 / ticks}
        self._counts_frames = parameters.get("timeBase") == "smpte"
        self._drops = parameters.get("dropMode") == "dropNTSC"
        self.zero = self.milliseconds(programme_start) or 0
        """The document's time at which the recording begins."""

    def spelled(self, milliseconds: int) -> str:
        """Write a time of the recording as the document counts it."""
        milliseconds += self.zero
        if not self._counts_frames:
            return write_stamp(milliseconds)
        return FrameRate(self._frames, self._drops).timecode(milliseconds).replace(";", ":")

    def milliseconds(self, expression: str) -> int | None:
        """Return None for what is not a time."""
        expression = expression.strip()
        if match := _OFFSET.fullmatch(expression):
            return round(Fraction(match[1]) * self._seconds[match[2]] * 1000)
        if match := _WITH_FRAMES.fullmatch(expression):
            hours, minutes, seconds, frame, subframe = map(int, match.groups("0"))
            minutes += 60 * hours
            seconds += 60 * minutes
            frames = frame + subframe / self._subframes
            if not self._counts_frames:
                return round((seconds + frames / self._frames) * 1000)
            dropped = 2 * (minutes - minutes // 10) * self._drops
            return round((seconds * self._nominal + frames - dropped) / self._frames * 1000)
        return read_stamp(expression) if re.fullmatch(STAMP, expression) else None
