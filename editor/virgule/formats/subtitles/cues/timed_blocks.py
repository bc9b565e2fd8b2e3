"""Files in which a time line heads each cue: SRT, WebVTT and SBV."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from virgule.errors import excerpt
from virgule.formats.builder import Builder, check_word_count
from virgule.formats.clocks import Clock
from virgule.formats.lines import FileLine, file_lines
from virgule.formats.subtitles.cues.markup import Dialect
from virgule.formats.subtitles.cues.raw_cue import BLANK, RawCue
from virgule.formats.timestamps import STAMP, read_stamp

_WORD_END = re.compile(r"(?<=[^\W\d])[,.?!]?\s")
LONGEST_TIME_LINE = 500
_ARROW = r"\s*(?:-{1,3} ?>|[–—]>|→)\s*"
_DAMAGED_STAMP = r"-?\d\w{0,3}: ?\w{1,3}[:.,][\w:.,]*+"
_SECONDS = r"\d{1,6}(?:\.\d{1,20})?"
_SETTINGS = r"(?:\s+[\w-]+:\S+)*+(?:(?:(?<=[.,]\d{3})|(?<=%))\s+(?P<text>.+))?"
_ARROW_LINE = re.compile(rf"(?:\d+\s+)?({STAMP}){_ARROW}({STAMP}){_SETTINGS}")
# Only WebVTT, whose text cannot hold an arrow, is read with bare seconds.
_WEB_LINE = re.compile(
    rf"(?:\d+\s+)?({STAMP}|{_SECONDS}(?=\s*-->)){_ARROW}({STAMP}|{_SECONDS}){_SETTINGS}"
)
_DAMAGED_ARROW_LINE = re.compile(
    rf"{_DAMAGED_STAMP}\s*(?:--?>.*|-*\s*{_DAMAGED_STAMP}(?<=[.,]\d{{3}}))"
    rf"|[\w:.,]*+\s*-->\s*{_DAMAGED_STAMP}.*|\d\d:\d\d:\d\d,\d+\s*-*"
)
_SBV_STAMP = r"\d{1,3}: ?\d\d?: ?\d\d?(?:\.\d{1,9})?"
_COMMA_LINE = re.compile(rf"({_SBV_STAMP})\s*,\s*({_SBV_STAMP})(?P<text>)")
_DAMAGED_COMMA_LINE = re.compile(r"\d\w*:\w+:[\w.]*,\s*(?:\w*:[\w:.]*)?")
NOT_A_CUE = re.compile(
    r"\ufeff?WEBVTT|(?:NOTE|STYLE|REGION)(?:\s|$)|(?:Kind|Language|Style|Region):|::cue|X-TIMESTAMP"
)
"""Opens a block of WebVTT that is not shown."""


class TimeLines(NamedTuple):
    """The patterns of a format's time line, whole and damaged."""

    sound: re.Pattern[str]
    damaged: re.Pattern[str]

    def match(self, line: str) -> bool:
        return (
            (":" in line[:30] or "-->" in line[:30])
            and len(line) < LONGEST_TIME_LINE
            and bool(self.sound.fullmatch(line) or self.damaged.fullmatch(line))
        )


ARROWS = TimeLines(_ARROW_LINE, _DAMAGED_ARROW_LINE)
WEB_ARROWS = TimeLines(_WEB_LINE, _DAMAGED_ARROW_LINE)
COMMAS = TimeLines(_COMMA_LINE, _DAMAGED_COMMA_LINE)


def time_lines_of(head: str) -> TimeLines | None:
    """Tell a file's kind by its first time line. Of damaged ones, only the plainest count."""
    for line in map(str.strip, head.splitlines()[:200]):
        for kind in (ARROWS, COMMAS):
            if kind.match(line) and (kind.sound.fullmatch(line) or "-->" in line):
                return kind
    return None


class Between(NamedTuple):
    """The lines from one time line to the next."""

    lines: Sequence[FileLine]
    is_header: bool
    is_last: bool
    next_index: int
    indexed: bool
    """The file's first cue has a number."""


def find_cues(
    text: str,
    time_lines: TimeLines,
    dialect: Dialect,
    spoken: Callable[[Between], Sequence[Sequence[FileLine]]],
    builder: Builder,
    place_of: Callable[[str, str], int | None] = lambda settings, text: None,
) -> list[RawCue]:
    """Find every cue, keeping the text of damaged ones.

    `spoken` picks out the cue's own lines, and then any stray blocks of text. `place_of` reads a
    cue's place on screen from its time line and its text.
    """
    # Refuse early on a cheap count. Rolling captions, with their `<c>`, show each word thrice.
    words = len(_WORD_END.findall(text)) // (3 if "<c>" in text else 1)
    check_word_count(max(words, text.count("-->")))
    lines = file_lines(text)
    heads = [index for index, line in enumerate(lines) if time_lines.match(line.text)]
    first_index = _last_number(lines[: heads[0]]) if heads else None
    cues: list[RawCue] = []

    matches = {head: time_lines.sound.fullmatch(lines[head].text) for head in heads}
    clock = Clock(stamp for match in matches.values() if match for stamp in match.group(1, 2))
    read = clock.read
    for warning in clock.warnings:
        builder.warn(warning)

    def add(start: int, end: int, span: tuple[int, int], line: str = "", form: str = "") -> None:
        runs, place = list(dialect.runs(text, *span)), place_of(line, text[slice(*span)])
        cues.append(RawCue(start, max(start, end), *span, runs, form=form, place=place))

    for count, (head, stop) in enumerate(zip([-1, *heads], [*heads, len(lines)], strict=True)):
        next_index = count + (1 if first_index is None else first_index)
        is_last, indexed = stop == len(lines), first_index is not None
        between = Between(lines[head + 1 : stop], head < 0, is_last, next_index, indexed)
        blocks = [[line for line in block if line.text] for block in spoken(between)]
        following = matches.get(stop)
        latest, limit = cues[-1].end if cues else 0, read(following[1]) if following else 0
        if head >= 0:
            line, own = lines[head], blocks.pop(0)
            match = matches[head]
            if match and match["text"]:
                own.insert(0, line._replace(start=text.rindex(match["text"], line.start, line.end)))
            start, latest = _times(
                line, match and (read(match[1]), read(match[2])), latest, limit, builder
            )
            if own:
                add(start, latest, (own[0].start, own[-1].end), line.text)
            else:
                add(start, latest, (line.end, line.end), line.text, "\n" + BLANK)
        for stray in filter(None, blocks):
            builder.warn("text outside any cue; it is kept, with estimated times", stray[0].number)
            add(latest, limit, (stray[0].start, stray[-1].end))
    return cues


def _times(
    line: FileLine, given: tuple[int, int] | None, latest: int, limit: int, builder: Builder
) -> tuple[int, int]:
    if given is None:
        shown = excerpt(line.text, 200)
        problem = f"damaged time line {shown}; the cue is kept, with estimated times"
        builder.warn(problem, line.number)
        readable = re.match(rf"((?>{STAMP}))(?:[-,\s]|$)", line.text)
        return read_stamp(readable[1]) if readable else latest, limit
    start, end = given
    if end < start:
        builder.warn("the cue ends before it starts; its text is kept", line.number)
    return start, end


def _last_number(lines: Sequence[FileLine]) -> int | None:
    text = next((line.text for line in reversed(lines) if line.text), "").lstrip("\ufeff")
    return int(text) if text.isdecimal() and len(text) < 10 else None


def without_index(between: Between) -> Sequence[FileLine]:
    """Leave out the next cue's number, but not a number that is spoken."""
    lines, number = between.lines, _last_number(between.lines)
    if number is None:
        return lines
    filled = [index for index, line in enumerate(lines) if line.text]
    last, expected = filled[-1], number == between.next_index
    set_apart = last > 0 and not lines[last - 1].text
    if between.is_header:
        is_index = True
    elif between.is_last:
        is_index = between.indexed and set_apart and expected and len(filled) > 1
    elif last == len(lines) - 1:
        is_index = set_apart or expected or (between.indexed and len(filled) > 1)
    else:
        is_index = between.indexed and set_apart and (expected or len(filled) > 1)
    return lines[:last] if is_index else lines
