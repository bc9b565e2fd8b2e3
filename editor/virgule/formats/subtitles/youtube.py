"""YouTube's own captions: json3, and the XML of srv1, srv2 and srv3."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from virgule.formats.builder import Builder, milliseconds
from virgule.formats.contract import Format, Holds, Input
from virgule.formats.styles import STYLE_TAGS
from virgule.formats.subtitles.cues.markup import Run, tag_runs
from virgule.formats.subtitles.cues.raw_cue import OPEN_ENDED_MS, laid_out
from virgule.formats.subtitles.cues.reader import read_cues
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Style

_XML_ROOT = re.compile(
    r"(?:<[?!][^<>]*>\s*)*<(?:timedtext\b|transcript>\s*<(?:/transcript|text\s[^<>]*\bstart=))"
)
_html_runs = tag_runs(r"</?(?:[ibu]|font)\b[^<>]*>", "<br ?/?>", r"&#?\w{1,10};")


class _Event(NamedTuple):
    """One caption. A run's `time` counts from the caption's start."""

    start: int
    duration: int
    runs: list[Run]


def _transcript(name: str, events: Sequence[_Event]) -> Transcript:
    # The rest only open windows and scroll them.
    events = [event for event in events if any(run.text.strip() for run in event.runs)]
    word_timed = any(run.time is not None for event in events for run in event.runs)
    cues = []
    for (start, duration, runs), following in zip(events, [*events[1:], None], strict=False):
        runs = [run for run in runs if run.text]
        if word_timed:
            runs[0] = runs[0]._replace(time=runs[0].time or 0)
        runs = [run if run.time is None else run._replace(time=start + run.time) for run in runs]
        end = start + (duration or OPEN_ENDED_MS)
        # An automatic line stays on screen while the next is spoken.
        if following and following.start > start:
            cut_short = not duration or (word_timed and following.start < end)
            end = following.start if cut_short else end
        cues.append((start, end, runs))
    return read_cues(name, *laid_out(cues), Builder())


def _pen_style(pen: Mapping[str, Any], suffix: str = "") -> Style:
    flags = (flag for letter, flag in STYLE_TAGS.items() if int(pen.get(letter + suffix, 0)))
    return Style(sum(flags))


def is_json3(file: Input) -> bool:
    events = file.json.get("events") if isinstance(file.json, dict) else None
    return isinstance(events, list) and ("wireMagic" in file.json or "tStartMs" in file.head)


def _read_json3(file: Input) -> Transcript:
    pens = {at: _pen_style(pen, "Attr") for at, pen in enumerate(file.json.get("pens", []))}

    def run(segment: Any, event: Any) -> Run:
        style = pens.get(segment.get("pPenId", event.get("pPenId", 0)), Style.PLAIN)
        time = int(segment["tOffsetMs"]) if "tOffsetMs" in segment else None
        return Run(0, 0, str(segment.get("utf8", "")), style, time)

    events = [
        _Event(
            int(event.get("tStartMs", 0)),
            int(event.get("dDurationMs", 0)),
            [run(segment, event) for segment in event.get("segs", [])],
        )
        for event in file.json["events"]
    ]
    return _transcript("json3", events)


def _read_xml(file: Input) -> Transcript:
    assert file.xml is not None
    pens = {pen.get("id"): _pen_style(pen.attrib) for pen in file.xml.iter("pen")}
    events: list[_Event] = []
    for element in (each for each in file.xml.iter() if each.tag in ("p", "text")):
        if "start" in element.attrib:  # srv1 counts seconds.
            start, duration = (milliseconds(element.get(name)) or 0 for name in ("start", "dur"))
        else:
            start, duration = int(element.attrib["t"]), int(element.get("d", 0))
        runs = list(_xml_runs(element, pens, Style.PLAIN))
        if element.get("append") and events and runs:  # srv2 has an element for each word.
            events[-1].runs.extend([runs[0]._replace(time=start - events[-1].start), *runs[1:]])
        else:
            events.append(_Event(start, duration, runs))
    return _transcript("srv", events)


def _xml_runs(element: Element, pens: Mapping[str | None, Style], style: Style) -> Iterator[Run]:
    style, text = pens.get(element.get("p"), style), element.text or ""
    if element.tag == "text":  # srv1 and srv2 hold HTML, escaped a second time.
        yield from _html_runs(text, 0, len(text))
    else:
        time = int(element.attrib["t"]) if element.tag == "s" and "t" in element.attrib else None
        yield Run(0, 0, "\n" if element.tag == "br" else text, style, time)
    for child in element:
        yield from _xml_runs(child, pens, style)
        yield Run(0, 0, child.tail or "", style)


_HOLDS = Holds.TIMES | Holds.WORD_TIMES | Holds.STYLE
FORMATS = [
    Format("json3", "YouTube json3 captions", (".json3",), is_json3, _read_json3, holds=_HOLDS),
    Format(
        "srv",
        "YouTube XML captions",
        (".srv1", ".srv2", ".srv3", ".ytt"),
        lambda file: bool(_XML_ROOT.match(file.head)) and file.xml is not None,
        _read_xml,
        holds=_HOLDS,
    ),
]
