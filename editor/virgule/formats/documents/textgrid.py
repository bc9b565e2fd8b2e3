"""Praat's TextGrid, in its long and short layouts."""

import re
from collections.abc import Iterator, Sequence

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
    """The spaces at the ends of lines are as Praat writes them."""
    tiers = [tier for pair in tiers_of(transcript, options) for tier in pair]
    end = max((each.end for tier in tiers for each in tier.intervals), default=1000)
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *_span(0, end)]
    lines += ["tiers? <exists> ", f"size = {len(tiers)} ", "item []: "]
    for number, tier in enumerate(tiers, 1):
        intervals = list(_with_silences(tier.intervals, end))
        fields = ['class = "IntervalTier" ', f"name = {_quoted(tier.name)} ", *_span(0, end)]
        fields.append(f"intervals: size = {len(intervals)} ")
        for index, each in enumerate(intervals, 1):
            values = [*_span(each.start, each.end), f"text = {_quoted(each.text)} "]
            fields += [f"intervals [{index}]:", *(f"    {value}" for value in values)]
        lines += [f"    item [{number}]:", *(f"        {field}" for field in fields)]
    return "".join(f"{line}\n" for line in lines)


def _span(start: int, end: int) -> list[str]:
    return [f"xmin = {start / 1000:.15g} ", f"xmax = {end / 1000:.15g} "]


def _quoted(text: str) -> str:
    return '"{}"'.format(text.replace('"', '""'))


def _with_silences(intervals: Sequence[Interval], end: int) -> Iterator[Interval]:
    """A tier has to cover the whole time."""
    reached = 0
    for each in intervals:
        if each.start > reached:
            yield Interval(reached, each.start, "")
        yield each
        reached = each.end
    if end > reached:
        yield Interval(reached, end, "")


FORMAT = Format(
    "textgrid",
    "Praat TextGrid",
    (".textgrid",),
    lambda file: _OPENS.match(file.head) is not None,
    _read,
    _write,
    Holds.SPEAKERS | Holds.TIMES | Holds.WORD_TIMES,
)
