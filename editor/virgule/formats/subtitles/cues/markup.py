"""A cue's marked-up text: the runs of plain text in it, and where each stands in the file."""

import html
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from virgule.formats.styles import STYLE_TAGS
from virgule.formats.subtitles.cues.colours import BASIC_COLOURS, read_colour
from virgule.formats.timestamps import STAMP, read_stamp
from virgule.transcript.word import Style

JOINER = "\u2060"
"""Invisible. Where a format has no escapes, it keeps text from being taken for something else."""
XML_JOINER = "<!---->"
"""Stands for it in TTML, as a decoder may draw a character that it lacks as a box."""
JOINERS = JOINER, XML_JOINER
NOBODY = 2 * JOINER
"""Stands as a label does, where a speaker with no name follows one who has a label."""
_FONT_COLOUR = re.compile(r"""color\s*=\s*["']?(rgba?\([^()]*|[#\w]+)""", re.IGNORECASE)
_TAG_NAME = re.compile(r"</?(\w*)")


class Run(NamedTuple):
    """Text as shown. It is either the file's own characters, or one entity or line break."""

    start: int
    end: int
    text: str
    style: Style = Style.PLAIN
    time: int | None = None
    """When the file says that this run begins."""
    colour: str | None = None
    until: int | None = None
    """When the file says that it ends."""

    @property
    def literal(self) -> bool:
        return len(self.text) == self.end - self.start


RunReader = Callable[[str, int, int], Iterable[Run]]
"""Reads the part of a file's text between two offsets."""


class Patch(NamedTuple):
    """New text for the part of a file between two offsets."""

    start: int
    end: int
    text: str


class Dialect(NamedTuple):
    """How a format spells the text of a cue."""

    runs: RunReader
    escape: Callable[[str], str]
    escape_name: Callable[[str], str] = str
    """For a name in the format's own speaker field."""
    voice: Callable[[str], str] | None = None
    """The tag that changes the speaker inside a cue."""
    line_break: str = "\n"
    fit: Callable[[str, Patch], Patch] = lambda _, patch: patch
    """Keeps a patch from disturbing the structure of the file around it."""

    def shown(self, text: str, start: int = 0, end: int | None = None) -> str:
        runs = self.runs(text, start, len(text) if end is None else end)
        return "".join(run.text for run in runs)


class Shown:
    """The text of some runs, with the way back from its offsets to the file's."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self.runs = runs
        self.text = "".join([run.text for run in runs])
        self.edges = [0, *accumulate([len(run.text) for run in runs])]

    def run_at(self, offset: int) -> int:
        return bisect_right(self.edges, offset) - 1

    def place(self, start: int, stop: int) -> tuple[int, int]:
        """Return where these characters begin and end in the file."""
        first, last = self.run_at(start), self.run_at(stop - 1)
        opening, closing = self.runs[first], self.runs[last]
        return (
            opening.start + (start - self.edges[first] if opening.literal else 0),
            closing.start + stop - self.edges[last] if closing.literal else closing.end,
        )


def clipped(runs: Sequence[Run], start: int, end: int) -> list[Run]:
    """Return what lies between two offsets of the file."""
    inside = []
    for index in range(bisect_right(runs, start, key=lambda run: run.end), len(runs)):
        run = runs[index]
        if run.start >= end:
            break
        if run.literal and (run.start < start or end < run.end):
            begins, ends = max(run.start, start), min(run.end, end)
            text = run.text[begins - run.start : ends - run.start]
            time = run.time if begins == run.start else None
            run = run._replace(start=begins, end=ends, text=text, time=time)
        if run.text:
            inside.append(run)
    return inside


def split_markup(
    markup: re.Pattern[str], text: str, start: int, end: int
) -> Iterator[tuple[int, int, bool]]:
    """Yield the offsets of each stretch of text and of markup, and whether it is markup."""
    for match in markup.finditer(text, start, end):
        if match.start() > start:
            yield start, match.start(), False
        start = match.end()
        if match[0] != JOINER:
            yield match.start(), start, True
    if end > start:
        yield start, end, False


def tag_runs(*patterns: str, classes: Mapping[str, str] = BASIC_COLOURS) -> RunReader:
    """Make a reader of HTML-like text, in which the patterns match each tag and entity.

    `classes` gives the colour of each class that a `<c>` may have.
    """
    markup = re.compile("|".join([*patterns, JOINER]), re.IGNORECASE)

    def runs(text: str, start: int, end: int) -> Iterator[Run]:
        style, time = Style.PLAIN, None
        colours: list[str | None] = [None]
        for begins, ends, is_markup in split_markup(markup, text, start, end):
            found = text[begins:ends]
            name = tag[1].lower() if is_markup and (tag := _TAG_NAME.match(found)) else ""
            if not is_markup or found[0] == "&" or name == "br":
                shown = "\n" if name else html.unescape(found) if is_markup else found
                if shown:
                    yield Run(begins, ends, shown, style, time, colours[-1])
                    time = None
            elif flag := STYLE_TAGS.get(name):
                style = style & ~flag if found[1] == "/" else style | flag
            elif name in ("font", "c") and found[1] == "/":
                colours[1:] = colours[1:-1]
            elif name in ("font", "c"):
                given = _colour_in(found, classes)
                colours.append(read_colour(given) if given else colours[-1])
            elif name.isdecimal() and re.fullmatch(STAMP, found[1:-1]):
                time = read_stamp(found[1:-1])

    return runs


def _colour_in(tag: str, classes: Mapping[str, str]) -> str:
    if match := _FONT_COLOUR.search(tag):
        return match[1]
    # YouTube names a class for its colour: `colorFFD700`.
    names = tag[1:-1].split(".")[1:]
    found = [classes.get(name) or name[5:] * name.startswith("color") for name in names]
    return next(filter(None, reversed(found)), "")
