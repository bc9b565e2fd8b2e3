"""Finds the cues of a TTML document, with the times, styles and agents that they inherit."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from virgule.errors import excerpt
from virgule.formats.builder import Builder
from virgule.formats.lines import file_lines
from virgule.formats.subtitles.cues.colours import read_colour
from virgule.formats.subtitles.cues.markup import Run
from virgule.formats.subtitles.cues.programme import customary_start, from_start
from virgule.formats.subtitles.cues.raw_cue import BLANK, OPEN_ENDED_MS, RawCue, Voice
from virgule.formats.subtitles.timed_text.markup import Quirks, Tag, pieces
from virgule.formats.subtitles.timed_text.styles import (
    ROLES,
    Styling,
    place_in,
    style_in,
    styling_of,
)
from virgule.formats.subtitles.timed_text.times import TimeBase
from virgule.transcript.word import Role

_AGENT = re.compile(r"""[\s:]agent\s*=\s*(["'])(.*?)\1""", re.DOTALL)
_NOBODY = Voice("", None, 0, 0)


def attributes(element: Element) -> dict[str, str]:
    """Leave out the namespaces, which differ between DFXP's drafts and TTML."""
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}


@dataclass
class _Open:
    """An element whose end tag is still to come."""

    tag: Tag
    element: Element
    begin: int = 0
    end: int | None = None
    styling: Styling = field(default_factory=dict)
    voice: Voice = _NOBODY
    sequential: bool = False
    keeps_breaks: bool = False
    timed: bool = False
    reached: int = 0
    """The end of the children so far."""


class CueFinder:
    """Walks a document once. `cues` must be called before the other members are read."""

    def __init__(self, text: str, root: Element, builder: Builder) -> None:
        self._text, self._builder = text, builder
        self._elements = root.iter()
        self._root = attributes(root)
        start = next((e.text for e in root.iter() if e.tag.endswith("StartOfProgramme")), None)
        self.clock = TimeBase(self._root, start or "")
        self.absolute_times = _nests_absolute_times(root, self.clock)
        self.regions: dict[int | None, str] = {}
        """The identifier of a region for each place on screen that has one."""
        self._line_starts: list[int] = []
        self._open = [_Open(Tag(0, 0, "", True, False), root)]
        self._styles: dict[str, Styling] = {}
        self._agents: dict[str, Voice] = {}
        self._cues: list[RawCue] = []
        self._open_ended: set[int] = set()
        self._paragraph: _Open | None = None
        self._in_body = False
        self._runs: list[Run] = []
        self._voices: list[Voice] = []
        self._time: int | None = None

    def cues(self) -> list[RawCue]:
        for piece in pieces(self._text, 0, len(self._text), Quirks.of(self._text)):
            if isinstance(piece, Run):
                self._add(piece)
                continue
            if self._paragraph is None:
                self._keep_stray_text()
            if piece.opens:
                self._enter(piece, next(self._elements))
            if piece.closes:
                self._leave(piece)
        cues = [
            cue._replace(end=max(cue.start, after.start if after else cue.start + OPEN_ENDED_MS))
            if cue.text_start in self._open_ended
            else cue
            for cue, after in zip(self._cues, [*self._cues[1:], None], strict=False)
        ]
        if not self.clock.zero and self._root.get("timeBase") == "smpte":
            self.clock.zero = customary_start(cues, self._builder, self.clock.milliseconds)
        if not cues or cues[-1].start < self.clock.zero:
            self.clock.zero = 0
        return from_start(cues, self.clock.zero)

    @property
    def agents(self) -> dict[str, str]:
        """The identifier of each declared speaker, once the cues have been found."""
        return {voice.name: identifier for identifier, voice in self._agents.items()}

    def _warn(self, message: str, offset: int) -> None:
        self._line_starts = self._line_starts or [line.start for line in file_lines(self._text)]
        self._builder.warn(message, bisect_right(self._line_starts, offset))

    def _enter(self, tag: Tag, element: Element) -> None:
        parent, own = self._open[-1], attributes(element)
        base = parent.reached if parent.sequential else parent.begin
        begin, end, duration = (self._time_of(own, name, tag) for name in ("begin", "end", "dur"))
        offset = 0 if self.absolute_times else base
        start = base if begin is None else offset + begin
        ends = [origin + at for origin, at in ((offset, end), (start, duration)) if at is not None]
        if ends and min(ends) < start:
            self._warn("the cue ends before it starts; its text is kept", tag.start)
        if parent.end is not None and parent.end >= start:
            ends.append(parent.end)
        styling = styling_of(own, self._styles)
        entered = _Open(
            tag,
            element,
            start,
            min(ends, default=None),
            {**parent.styling, **styling} if styling and tag.kind != "tt" else parent.styling,
            self._voice(own["agent"], tag) if "agent" in own else parent.voice,
            own.get("timeContainer") == "seq",
            own["space"] == "preserve" if "space" in own else parent.keeps_breaks,
            parent.timed or parent.sequential or begin is not None,
            start,
        )
        self._open.append(entered)
        if tag.kind == "region" and "id" in own:
            for child in element:  # A region may hold its styles.
                styling = styling_of(attributes(child), self._styles) | styling
            self._styles[own["id"]] = styling
            self.regions.setdefault(place_in(styling, self._root), own["id"])
        elif tag.kind == "style" and "id" in own:
            self._styles[own["id"]] = styling
        elif tag.kind == "body":
            self._in_body = True
        elif tag.kind == "p" and self._paragraph is None:
            self._paragraph = entered
        elif tag.kind == "span" and (begin is not None or parent.sequential):
            self._time = start

    def _time_of(self, own: dict[str, str], name: str, tag: Tag) -> int | None:
        time = self.clock.milliseconds(own[name]) if name in own else None
        if time is None and name in own:
            problem = f"damaged time {excerpt(own[name])}; the text is kept, with an estimate"
            self._warn(problem, tag.start)
        return time

    def _voice(self, agent: str, tag: Tag) -> Voice:
        names = agent.split()
        if names and names[0] in self._agents:
            return self._agents[names[0]]
        written = _AGENT.search(self._text, tag.start, tag.end)
        return Voice(" ".join(names), written.span(2) if written else None, 0, 0)

    def _add(self, run: Run) -> None:
        if not self._in_body:
            return
        inside = self._open[-1]
        if inside.keeps_breaks and self._text[run.start] in "\r\n":
            run = run._replace(text="\n")
        if run.text.strip():
            if inside.voice[:2] != (self._voices[-1] if self._voices else _NOBODY)[:2]:
                self._voices.append(
                    inside.voice._replace(part_start=run.start, text_start=run.start)
                )
            run, self._time = run._replace(time=self._time), None
        until = inside.end if inside.tag.kind == "span" else None
        colour = read_colour(inside.styling.get("color", ""))
        self._runs.append(run._replace(style=style_in(inside.styling), colour=colour, until=until))

    def _leave(self, tag: Tag) -> None:
        left = self._open.pop()
        parent = self._open[-1]
        parent.reached = max(parent.reached, left.reached if left.end is None else left.end)
        if left is self._paragraph:
            self._end_cue(left, tag)
        elif tag.kind == "name" and parent.tag.kind == "agent":
            self._declare(parent, "".join(left.element.itertext()), (left.tag.end, tag.start))
        elif tag.kind == "agent":
            self._declare(left, left.element.text or "", (left.tag.end, tag.start))
            self._declare_nameless(left, tag)
        elif tag.kind == "body":
            self._in_body = False

    def _declare(self, agent: _Open, name: str, place: tuple[int, int]) -> None:
        if name := " ".join(name.split()):
            identifier = attributes(agent.element).get("id", "")
            self._agents.setdefault(identifier, Voice(name, place, 0, 0))

    def _declare_nameless(self, agent: _Open, closing: Tag) -> None:
        """Such an agent goes by its identifier, and gets a name element if it is renamed."""
        identifier = attributes(agent.element).get("id", "")
        name = closing.name.removesuffix("agent") + "name"
        place, form = (closing.start,) * 2, f'<{name} type="full">{BLANK}</{name}>'
        if closing.opens:
            place, form = _opened(closing, form)
        self._agents.setdefault(identifier, Voice(identifier, place, 0, 0, form))

    def _end_cue(self, paragraph: _Open, closing: Tag) -> None:
        place, form = (paragraph.tag.end, closing.start), ""
        if closing.opens:
            place, form = _opened(closing, BLANK)
        start, end = paragraph.begin, paragraph.end
        spoken = next((run for run in self._runs if run.text.strip()), None)
        if "begin" not in attributes(paragraph.element) and spoken and spoken.time is not None:
            start = spoken.time
        elif not paragraph.timed and self._cues:
            start = self._cues[-1].end
        if end is None and paragraph.reached > start:
            end = paragraph.reached
        if end is None:
            self._open_ended.add(place[0])
        cue = RawCue(start, max(start, end or 0), *place, self._runs, self._voices, form=form)
        role = ROLES.get(paragraph.styling.get("role", ""), Role.SPEECH)
        self._cues.append(cue._replace(place=place_in(paragraph.styling, self._root), role=role))
        self._paragraph, self._runs, self._voices, self._time = None, [], [], None

    def _keep_stray_text(self) -> None:
        if spoken := [run for run in self._runs if run.text.strip()]:
            self._warn("text outside any cue; it is kept, with estimated times", spoken[0].start)
            latest = self._cues[-1].end if self._cues else 0
            place = self._runs[0].start, self._runs[-1].end
            self._cues.append(RawCue(latest, latest, *place, self._runs, self._voices))
        self._runs, self._voices = [], []


def _opened(empty: Tag, content: str) -> tuple[tuple[int, int], str]:
    """Return the place of the `/>` that ends an empty element, and the form that fills it."""
    return (empty.end - 2, empty.end), f">{content}</{empty.name}>"


def _nests_absolute_times(root: Element, clock: TimeBase) -> bool:
    """Apple counts a span's times from the start of the document, not from its parent's."""

    def times(element: Element) -> list[int | None]:
        return [clock.milliseconds(element.get(name, "")) for name in ("begin", "end")]

    overflows = False
    for parent in root.iter():
        begin, end = times(parent) if len(parent) else (None, None)
        for first, last in map(times, parent) if begin and end else ():
            if begin and end and first is not None:
                if first < begin:
                    return False
                overflows |= begin + (last or first) > end
    return overflows
