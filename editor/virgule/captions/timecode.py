"""Reads times and frame rates as people type them."""

import re
from fractions import Fraction

from virgule.errors import VirguleError
from virgule.formats.frame_rates import RATES, FrameRate

_TIMECODE = re.compile(r"(\d{1,3})[:;.](\d\d?)[:;.](\d\d?)[:;.](\d{1,3})")
_CLOCK = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{1,6}(?:[.,]\d{1,9})?)")
_COUNT = re.compile(r"(\d{1,9}(?:[.,]\d{1,9})?) ?(ms|s|f|)")
_RATE = re.compile(r"(\d{1,6}(?:[.,]\d{1,9}|/[1-9]\d{0,5})?) ?(?:fps|df|drop-frame|(ndf))?")
_HINT = "write 00:01:02.500, 00:01:02:12, 1500ms, 1.5s or 12f"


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


def read_rate(text: str) -> FrameRate:
    """Take `25`, `23.98`, `30000/1001` or `29.97ndf`. NTSC's rates drop frames unless told."""
    match = _RATE.fullmatch(text.strip().lower())
    value = Fraction(match[1].replace(",", ".")) if match else 0
    near = [rate for rate in RATES.values() if abs(rate.per_second - value) < Fraction(1, 100)]
    if not (match and near):
        known = ", ".join(name for name in RATES if " " not in name)
        raise VirguleError(f"{text[:30]!r} is not a frame rate; choose from {known}")
    return near[-1] if match[2] else near[0]
