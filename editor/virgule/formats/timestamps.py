"""Reads and writes times such as `01:02:03,450`."""

import re

from virgule.errors import excerpt

STAMP = r"\d{1,4}(?: ?: ?\d{1,2}){1,2}(?: ?[.,:] ?\d{1,9})?"
"""Minutes and seconds at least, spelled as loosely as real files do."""

_FIELDS = re.compile(r"(?:(\d+):)?(\d+):(\d+)(?:[.,:](\d+))?")


def read_stamp(text: str) -> int:
    """Return the milliseconds of a match of `STAMP`."""
    match = _FIELDS.fullmatch(text.replace(" ", ""))
    if match is None:
        raise ValueError(f"{excerpt(text)} is not a time")
    hours, minutes, seconds, fraction = match.groups("0")
    whole = (int(hours) * 60 + int(minutes)) * 60 + int(seconds)
    return whole * 1000 + round(float(f"0.{fraction}") * 1000)


def write_stamp(milliseconds: int, decimal: str = ".", hour_digits: int = 2) -> str:
    seconds, fraction = divmod(milliseconds, 1000)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours:0{hour_digits}}:{minutes:02}:{seconds:02}{decimal}{fraction:03}"
