"""Praat's TextGrid, in its long and short layouts.

praatio writes it. Its parser is not used: it takes a cut-off file for a whole one.
"""

import re

from virgule.formats.builder import Builder, milliseconds
from virgule.formats.contract import Format, FormatError, Holds, Input, Options
from virgule.formats.documents.tier_reader import read_tiers
from virgule.formats.documents.tier_writer import tiers_of
from virgule.formats.documents.tiers import Interval, Tier, TierKind, named_tier
from virgule.transcript.transcript import Transcript

_OPENS = re.compile(r'(?:File type\s*=\s*)?"ooTextFile[^"]*"\s*(?:Object class\s*=\s*)?"TextGrid"')
# To Praat, all but strings and free-standing numbers is comment, so one rule reads both layouts.
_VALUE = re.compile(
    r'"(?P<text>(?:[^"]++|"")*+)"|![^\r\n]*'
    r"|(?<![^\s=])(?P<number>[-+]?\.?\d[\d.]*+(?:[eE][-+]?\d+)?)(?!\S)"
)


class _Values:
    def __init__(self, text: str) -> None:
        self._text = text
        self._matches = (match for match in _VALUE.finditer(text) if match.lastgroup)

    def text(self) -> str:
        return self._next("text").replace('""', '"')

    def time(self) -> int:
        return milliseconds(self._next("number")) or 0

    def count(self) -> int:
        return int(self._next("number"))

    def finish(self) -> None:
        if match := next(self._matches, None):
            raise self._damaged(match, "it holds more than its sizes say")

    def _next(self, kind: str) -> str:
        match = next(self._matches, None)
        if match is None:
            raise FormatError("damaged TextGrid: the file is cut off")
        if match.lastgroup != kind:
            raise self._damaged(match, f"a {kind} is missing")
        return match[kind]

    def _damaged(self, match: re.Match[str], cause: str) -> FormatError:
        line = len(self._text[: match.start() + 1].splitlines())
        return FormatError(f"line {line}: damaged TextGrid: {cause}")


def _read(file: Input) -> Transcript:
    values = _Values(file.text)
    for skip in (values.text, values.text, values.time, values.time):
        skip()
    tiers = [] if "<absent>" in file.head[:200] else [_tier(values) for _ in range(values.count())]
    values.finish()
    return read_tiers(tiers, Builder())


def _tier(values: _Values) -> Tier:
    kind, name = values.text(), values.text()
    values.time(), values.time()
    count = values.count()
    if kind != "IntervalTier":
        points = [Interval(time := values.time(), time, values.text()) for _ in range(count)]
        return Tier(name, TierKind.OTHER, None, points)
    intervals = [Interval(values.time(), values.time(), values.text()) for _ in range(count)]
    return named_tier(name, intervals)


def _write(transcript: Transcript, options: Options) -> str:
    from praatio.utilities.textgrid_io import getTextgridAsStr

    tiers = [tier for pair in tiers_of(transcript, options) for tier in pair]
    end = max((each.end for tier in tiers for each in tier.intervals), default=1000) / 1000
    grid = {
        "xmin": 0,
        "xmax": end,
        "tiers": [
            {
                "class": "IntervalTier",
                "name": tier.name,
                "xmin": 0,
                "xmax": end,
                "entries": [(i.start / 1000, i.end / 1000, i.text) for i in tier.intervals],
            }
            for tier in tiers
        ],
    }
    return str(getTextgridAsStr(grid, "long_textgrid", includeBlankSpaces=True))


FORMAT = Format(
    "textgrid",
    "Praat TextGrid",
    (".textgrid",),
    lambda file: _OPENS.match(file.head) is not None,
    _read,
    _write,
    Holds.SPEAKERS | Holds.TIMES | Holds.WORD_TIMES,
)
