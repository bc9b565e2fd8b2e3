"""YouTube's json3 captions."""

from typing import Any

from virgule.formats.builder import Builder
from virgule.formats.contract import Format, Holds, Input
from virgule.formats.subtitles.cues.markup import Run
from virgule.formats.subtitles.cues.raw_cue import laid_out
from virgule.formats.subtitles.cues.reader import read_cues
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Style

_PEN_STYLES = {"iAttr": Style.ITALIC, "bAttr": Style.BOLD, "uAttr": Style.UNDERLINE}


def _detect(file: Input) -> bool:
    events = file.json.get("events") if isinstance(file.json, dict) else None
    return isinstance(events, list) and (
        "wireMagic" in file.json or any(isinstance(e, dict) and "tStartMs" in e for e in events)
    )


def _read(file: Input) -> Transcript:
    pens = {
        number: Style(sum(flag for key, flag in _PEN_STYLES.items() if pen.get(key)))
        for number, pen in enumerate(file.json.get("pens", []))
    }
    # The rest only open windows and scroll them.
    events = [e for e in file.json["events"] if any(_text(s).strip() for s in e.get("segs", []))]
    word_timed = any("tOffsetMs" in segment for event in events for segment in event["segs"])
    starts = [int(event.get("tStartMs", 0)) for event in events]
    cues = []
    for event, start, following in zip(events, starts, [*starts[1:], None], strict=False):
        runs = [
            Run(
                0,
                0,
                _text(segment),
                pens.get(segment.get("pPenId", event.get("pPenId", 0)), Style.PLAIN),
                start + int(segment.get("tOffsetMs", 0))
                if word_timed and (index == 0 or "tOffsetMs" in segment)
                else None,
            )
            for index, segment in enumerate(s for s in event["segs"] if _text(s))
        ]
        end = start + int(event.get("dDurationMs", 0))
        # An automatic line stays on screen while the next is spoken.
        if following and following > start and (end == start or (word_timed and following < end)):
            end = following
        cues.append((start, end, runs))
    return read_cues("json3", *laid_out(cues), Builder())


def _text(segment: Any) -> str:
    return str(segment.get("utf8", ""))


FORMAT = Format(
    "json3",
    "YouTube json3 captions",
    (".json3",),
    _detect,
    _read,
    holds=Holds.TIMES | Holds.WORD_TIMES | Holds.STYLE,
)
