"""Shows and reads times as milliseconds or as SMPTE timecode."""

import math
import re
from fractions import Fraction
from typing import NamedTuple

from virgule.errors import VirguleError
from virgule.formats.timestamps import write_stamp

RATE_FACT = "frame rate"
_TIMECODE = re.compile(r"(\d{1,3})[:;.](\d\d?)[:;.](\d\d?)[:;.](\d{1,3})")
_CLOCK = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{1,6}(?:[.,]\d{1,9})?)")
_COUNT = re.compile(r"(\d{1,9}(?:[.,]\d{1,9})?) ?(ms|s|f|)")
_HINT = "write 00:01:02.500, 00:01:02:12, 1500ms, 1.5s or 12f"


class FrameRate(NamedTuple):
    per_second: Fraction
    drops: bool = False
    """Some frame numbers are skipped each minute, so that the timecode keeps up with the clock."""

    @classmethod
    def of_video(cls, per_second: Fraction) -> "FrameRate":
        """Take the standard rate that a video's is, or is close to. NTSC's drop frames."""
        nearest = min(RATES.values(), key=lambda rate: abs(rate.per_second - per_second))
        return nearest if abs(nearest.per_second / per_second - 1) < 0.005 else cls(per_second)

    @property
    def name(self) -> str:
        return f"{float(self.per_second):.3f}".rstrip("0").rstrip(".") + " drop-frame" * self.drops

    @property
    def _nominal(self) -> int:
        return max(round(self.per_second), 1)

    @property
    def _skipped(self) -> int:
        return self._nominal // 15 * self.drops

    def frame_at(self, milliseconds: int) -> int:
        return math.floor(milliseconds * self.per_second / 1000 + Fraction(1, 2))

    def time_of(self, frame: int | Fraction) -> int:
        return round(frame * 1000 / self.per_second)

    def timecode(self, milliseconds: int) -> str:
        frame, nominal, skipped = self.frame_at(milliseconds), self._nominal, self._skipped
        tens, rest = divmod(frame, 600 * nominal - 9 * skipped)
        frame += skipped * (9 * tens + max(rest - skipped, 0) // (60 * nominal - skipped))
        seconds, frames = divmod(frame, nominal)
        return f"{write_stamp(seconds * 1000)[:-4]}{';' if self.drops else ':'}{frames:02}"

    def read_timecode(self, hours: int, minutes: int, seconds: int, frames: int) -> int:
        if minutes > 59 or seconds > 59 or frames >= self._nominal:
            raise VirguleError(f"there is no such timecode at {self.name} frames a second")
        if minutes % 10 and not seconds and frames < self._skipped:
            raise VirguleError("drop-frame timecode skips that frame number")
        minutes += 60 * hours
        counted = (60 * minutes + seconds) * self._nominal + frames
        return self.time_of(counted - self._skipped * (minutes - minutes // 10))


RATES = {
    rate.name: rate
    for rate in (
        FrameRate(Fraction(24000, 1001)),
        *(FrameRate(Fraction(whole)) for whole in (24, 25)),
        *(FrameRate(Fraction(30000, 1001), drops) for drops in (True, False)),
        *(FrameRate(Fraction(whole)) for whole in (30, 48, 50)),
        *(FrameRate(Fraction(60000, 1001), drops) for drops in (True, False)),
        FrameRate(Fraction(60)),
    )
}
DEFAULT_RATE = RATES["24"]


def read_time(text: str, rate: FrameRate) -> int:
    """Read a time or, with a sign, a change of time. A bare whole number is milliseconds."""
    text = text.strip().lower().replace("−", "-")
    sign, body = -1 if text[:1] == "-" else 1, re.sub(r"\A[+-]\s*", "", text)
    if match := _COUNT.fullmatch(body):
        number = Fraction(match[1].replace(",", "."))
        if match[2] == "f":
            return sign * rate.time_of(number)
        in_seconds = match[2] == "s" or not (match[2] or match[1].isdecimal())
        return sign * round(number * 1000 if in_seconds else number)
    if match := _CLOCK.fullmatch(body):
        hours, minutes, seconds = match.groups("0")
        whole = 3600 * int(hours) + 60 * int(minutes)
        return sign * round(1000 * (whole + Fraction(seconds.replace(",", "."))))
    if match := _TIMECODE.fullmatch(body):
        return sign * rate.read_timecode(*map(int, match.groups()))
    raise VirguleError(f"{text[:30]!r} is not a time; {_HINT}")
