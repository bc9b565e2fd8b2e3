"""Finds the speakers and times that head the passages of a typed or exported transcript."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Flag, auto
from itertools import compress, pairwise
from typing import NamedTuple

from virgule.formats.clocks import TIMECODE, Clock
from virgule.formats.labels import LABEL, NAME, looks_like_name, speaker_names, taking_turns

NO_SPEAKER = "no speaker"


class _Needs(Flag):
    """What must hold, besides a layout's pattern, before a line is believed to be a heading."""

    NOTHING = 0
    LABEL = auto()
    """`speaker_names` chose the name."""
    NAME = auto()
    """The name looks like one, or comes back."""
    COLUMN = auto()
    """Much of the file is laid out so, with rising times."""
    KNOWN = auto()
    """Other lines show the name to be a speaker's."""
    SPEECH_BELOW = auto()
    TURNS = auto()
    """The label takes turns with another."""


_STAMP = (
    rf"(?:{TIMECODE}|\d{{1,3}}:[0-5]\d(?::[0-5]\d)?(?:[.,]\d{{1,6}}|-\d{{1,3}}(?=#))?"
    r"|\d{1,2}:\d{1,2}:\d{1,2}\.\d{1,3})"
)
# Audacity writes six decimals, after a comma where that is the custom.
_SECONDS = r"\d{1,6}(?:\.\d{1,6}s?|,\d{6})"
# Bare seconds are a time only as a range: with an arrow, in square brackets, or between tabs.
_START = rf"{_STAMP}|{_SECONDS}(?= ?-+> ?\d| ?[-–] ?{_SECONDS}\]|\t{_SECONDS}\t)"
_RANGE = rf"(?P<time>{_START})(?:(?: ?(?:-+>?|–) ?|\t)(?P<until>{_STAMP}|{_SECONDS}))?"
_BRACKETED = rf"[\[(#]{_RANGE}[\])#]"
_TIME = rf"[\[(#]?{_RANGE}[\])#]?"
_NAME = rf"(?=[^\W\d]){NAME}(?<! -)"
_ANY_NAME = r"\[(?!\s|\d+:\d\d)(?P<name>(?:\\[\\\[\]]|[^\[\]]|\[[^\[\]]*\])++)\]"
_ESCAPE = re.compile(rf"\\(?=[\\\[\]])(.)|^\\(?=\d|{NO_SPEAKER}$)")
# YouTube's panel is copied with the time spelled out for screen readers: `1:051 minute, 5 seconds`.
_SPELLED = r"(?:1 (?:hour|minute|second)|\d{1,2} (?:hour|minute|second)s)"
_LAYOUTS = [
    (re.compile(rf"{pattern}\s*"), needs)
    for pattern, needs in (
        (rf"{_BRACKETED}:?$", _Needs.NOTHING),
        (rf"{_RANGE}$", _Needs.SPEECH_BELOW),
        (rf"(?:{_TIME}\s+)?{_ANY_NAME}:(?=\s|$)", _Needs.NOTHING),
        (rf"{_ANY_NAME}(?:\s\s+|\t){_TIME}$", _Needs.SPEECH_BELOW),
        (rf"{_ANY_NAME} {_BRACKETED}:", _Needs.NOTHING),
        (rf"{_ANY_NAME} (?P<time>(?P<of_day>\d\d):\d\d:\d\d)$", _Needs.NOTHING),
        (rf"{_NAME}:?(?:\s\s+|\t){_TIME}:?$", _Needs.NAME),
        # Meeting software shows whatever name a person or a device goes by.
        (rf"(?P<name>\S(?:\S| (?! )){{0,79}}?)\s\s+{_RANGE}$", _Needs.COLUMN | _Needs.SPEECH_BELOW),
        (rf"{_NAME}\s*{_BRACKETED} ?:", _Needs.NAME),
        (rf"{_NAME}\s+{_BRACKETED}$", _Needs.NAME | _Needs.SPEECH_BELOW),
        (rf"{_NAME}:?\s+{_TIME}(?:\t|\s\s)", _Needs.NAME | _Needs.COLUMN),
        (rf"{_NAME}:? (?:[-–|] )?{_TIME}:?$", _Needs.NAME | _Needs.COLUMN | _Needs.SPEECH_BELOW),
        (rf"{_TIME}\s+(?:[-–] )?{LABEL}", _Needs.LABEL),
        (rf"{_TIME}\t{_NAME}\t", _Needs.NAME),
        (rf"{_TIME}\s+(?:[-–] )?{_NAME}$", _Needs.NAME | _Needs.COLUMN | _Needs.SPEECH_BELOW),
        (rf"{LABEL}\s*{_BRACKETED}", _Needs.LABEL),
        (LABEL, _Needs.LABEL),
        (rf"{_NAME}\t", _Needs.LABEL),
        (rf"{_NAME}:(?=[^\W\d_])", _Needs.KNOWN),
        (rf"(?:{_TIME}\s+)?(?P<name>[^\s:][^:]{{0,39}}?) ?(?::(?=\s)|：)", _Needs.TURNS),
        (rf"{_BRACKETED}:?", _Needs.NOTHING),
        (rf"(?P<time>\d{{1,2}}(?::[0-5]\d){{1,2}}){_SPELLED}(?:, {_SPELLED})*", _Needs.NOTHING),
        (rf"{_RANGE}\s(?:[-–] )?", _Needs.COLUMN),
    )
]
_LABELLED = {at for at, (_, needs) in enumerate(_LAYOUTS) if _Needs.LABEL in needs}
_LOOSELY_LABELLED = {at for at, (_, needs) in enumerate(_LAYOUTS) if _Needs.TURNS in needs}
_PATTERNS = [(at, pattern) for at, (pattern, _) in enumerate(_LAYOUTS)]
_WITHOUT_A_TIME = [
    (at, pattern)
    for at, pattern in _PATTERNS
    if "time" not in pattern.groupindex or pattern.pattern.startswith(f"(?:{_TIME}")
]
_MAY_BE_TIMED = re.compile(r"\d[:;.,]\d")
_MAY_BE_HEADED = re.compile(r"[:：\t]|\d;\d|\ds? ?[-–]")
_NAME_ALONE = re.compile(_NAME)
_LONGEST = 300
_Found = dict[int, re.Match[str]]
"""A line's match with each layout that fits it."""


class Heading(NamedTuple):
    """The speaker and the time that a line begins with."""

    length: int
    """How many of the line's characters it takes."""
    name: tuple[int, int] | None = None
    """Where the line holds the speaker's name."""
    time: int | None = None
    until: int | None = None
    of_day: bool = False
    """The time is that of a clock on the wall, as Zoom writes it."""


def in_brackets(name: str) -> str:
    """Spell a name as it must stand in square brackets, where any name is believed."""
    if re.fullmatch(_ANY_NAME, f"[{name}]") and name_of(name) == name:
        return name
    return re.sub(rf"(?=[\\\[\]])|^(?=\d|{NO_SPEAKER}$)", r"\\", name)


def name_of(written: str) -> str | None:
    """Return the speaker whom a heading names."""
    return None if written == NO_SPEAKER else _ESCAPE.sub(r"\1", written)


def find_headings(lines: Sequence[str]) -> tuple[list[Heading | None], list[str]]:
    """Return the heading, if any, of each of these stripped, non-blank lines, and any warnings."""
    judge = _Judge([_matches(line) for line in lines])
    headings = [judge.heading(index) for index in range(len(lines))]
    (_add_names_beside_times if any(headings) else _add_names_alone)(lines, headings)
    bare = [h and h.length == len(line) for line, h in zip(lines, headings, strict=True)]
    if all(bare):
        return [None] * len(lines), []
    if (last := headings[-1]) and bare[-1] and last.time is None:
        headings[-1] = None
    return headings, judge.clock.warnings if any(headings) else []


def _matches(line: str) -> _Found:
    start = line if len(line) <= _LONGEST else line[:_LONGEST] + "…"
    if not _MAY_BE_HEADED.search(start):
        return {}
    patterns = _PATTERNS if _MAY_BE_TIMED.search(start) else _WITHOUT_A_TIME
    return {layout: match for layout, pattern in patterns if (match := pattern.match(start))}


def _part(match: re.Match[str], group: str) -> str | None:
    return match[group] if group in match.re.groupindex else None


def _loose_label(found: _Found) -> str | None:
    return next((m["name"] for i, m in found.items() if i in _LOOSELY_LABELLED), None)


class _Judge:
    """Weighs each line's possible headings against the rest of the file."""

    def __init__(self, found: Sequence[_Found]) -> None:
        self._found = found
        stamps = (_part(m, group) for f in found for m in f.values() for group in ("time", "until"))
        self.clock = Clock(dict.fromkeys(filter(None, stamps)))
        names = [next(filter(None, (_part(m, "name") for m in f.values())), None) for f in found]
        labels = [next((m["name"] for i, m in f.items() if i in _LABELLED), None) for f in found]
        self._uses = Counter(names)
        self._labels = speaker_names(labels)
        odd = [label or _loose_label(f) for label, f in zip(labels, found, strict=True)]
        self._labels |= taking_turns(odd, self._labels)
        self._fitting = sum(len(f) > bool(_loose_label(f)) for f in found)
        self._columns = set(filter(self._is_column, set[int]().union(*found)))
        timed = [any(_part(m, "time") for m in f.values()) for f in found]
        self._timed = sum(timed)
        self._speech_below = [not each for each in timed[1:]] + [False]
        self._heading_speech = set(compress(names, self._speech_below))

    def _stamp(self, match: re.Match[str], group: str) -> int | None:
        text = _part(match, group)
        return self.clock.read(text) if text else None

    def heading(self, line: int) -> Heading | None:
        for layout, match in self._found[line].items():
            if self._believes(line, layout, match):
                name = match.span("name") if _part(match, "name") else None
                times = self._stamp(match, "time"), self._stamp(match, "until")
                return Heading(match.end(), name, *times, bool(_part(match, "of_day")))
        return None

    def _believes(self, line: int, layout: int, match: re.Match[str]) -> bool:
        needs, name = _LAYOUTS[layout][1], _part(match, "name")
        if needs in (_Needs.LABEL, _Needs.KNOWN, _Needs.TURNS):
            return name in self._labels
        if _Needs.COLUMN in needs and layout not in self._columns:
            return False
        if name and _Needs.NAME in needs and not looks_like_name(name):
            comes_back = self._uses[name] > 1 and not name.endswith(".")
            if not (comes_back and layout in self._columns and _Needs.COLUMN not in needs):
                return False
        if _Needs.SPEECH_BELOW not in needs:
            return True
        if not self._speech_below[line]:
            # An empty passage, or else speech that happens to fit the layout.
            return layout in self._columns and (not name or name in self._heading_speech)
        return bool(name) or line == 0 or self._timed > 1 or _is_no_time_of_day(match["time"])

    def _is_column(self, layout: int) -> bool:
        matches = [found[layout] for found in self._found if layout in found]
        times = [time for match in matches if (time := self._stamp(match, "time")) is not None]
        if not times or 2 * len(times) <= self._fitting:
            return False
        if not _part(matches[0], "name") and 8 * len(times) < len(self._found):
            return _is_no_time_of_day(matches[0]["time"])
        if len(times) < 3 and not any(_is_no_time_of_day(match["time"]) for match in matches):
            return False
        if len(times) == 1:
            return bool(_part(matches[0], "name")) or times[0] < 60_000
        return 4 * sum(later < time for time, later in pairwise(times)) < len(times)


def _is_no_time_of_day(stamp: str) -> bool:
    return not re.fullmatch(r"(?:0?[1-9]|1\d|2[0-3]):\d\d", stamp)


def _add_names_beside_times(lines: Sequence[str], headings: list[Heading | None]) -> None:
    """Teams puts the name on a line of its own, under the time or over it."""
    times = [i for i, h in enumerate(headings) if h and not h.name and h.length == len(lines[i])]
    for step, speech in ((1, 2), (-1, 1)):
        named = [
            index + step
            for index in times
            if index + step >= 0
            and index + speech < len(lines)
            and not (headings[index + step] or headings[index + speech])
            and not (step < 0 and index > 1 and headings[index - 2])
            and _is_name(lines[index + step])
        ]
        alone = times == [0] and (first := headings[0]) and first.until is not None
        if len(named) > (0 if alone else 1) and 4 * len(named) >= 3 * len(times):
            _head_with_names(lines, headings, named)
            return


def _add_names_alone(lines: Sequence[str], headings: list[Heading | None]) -> None:
    """A script gives each name a line, with no colon; then a few names head much of the file."""
    named = [index for index, line in enumerate(lines[:-1]) if _is_name(line)]
    uses = Counter(lines[index] for index in named)
    take_turns = 1 < len(uses) < len(named) and all(b > a + 1 for a, b in pairwise(named))
    if take_turns and 4 * len(named) >= len(lines) and 2 * len(uses) <= len(named) + 1:
        _head_with_names(lines, headings, named)


def _is_name(line: str) -> bool:
    return bool(_NAME_ALONE.fullmatch(line)) and looks_like_name(line)


def _head_with_names(
    lines: Sequence[str], headings: list[Heading | None], named: Sequence[int]
) -> None:
    for index in named:
        headings[index] = Heading(len(lines[index]), (0, len(lines[index])))
