"""WebVTT."""

import html
import re
from collections.abc import Sequence
from functools import partial
from itertools import groupby

from virgule.formats.builder import Builder
from virgule.formats.contract import Format, Holds, Input
from virgule.formats.lines import FileLine
from virgule.formats.styles import marked_up
from virgule.formats.subtitles.cues.colours import BASIC_COLOURS, in_colours, nearest_basic
from virgule.formats.subtitles.cues.escapes import fitted, guarded
from virgule.formats.subtitles.cues.layout import Caption
from virgule.formats.subtitles.cues.line_blocks import LineBlocks
from virgule.formats.subtitles.cues.markup import Dialect, Patch, tag_runs
from virgule.formats.subtitles.cues.places import MIDDLE, TOP, place_at, row_of, side_of
from virgule.formats.subtitles.cues.raw_cue import RawCue, Voice
from virgule.formats.subtitles.cues.reader import read_cues
from virgule.formats.subtitles.cues.roll_up import rolls, unrolled
from virgule.formats.subtitles.cues.timed_blocks import (
    ARROWS,
    NOT_A_CUE,
    WEB_ARROWS,
    Between,
    find_cues,
    time_lines_of,
    without_index,
)
from virgule.formats.subtitles.cues.writer import Writer
from virgule.formats.timestamps import STAMP, write_stamp
from virgule.transcript.transcript import Transcript

# Recognisers leave `<unk>` unescaped, so only the tags of the standard are markup.
_MARKUP = (
    r"<(r[tp])(?:[.\s][^<>]*)?>[^<\r\n]*+(?:</\1>)?",  # A ruby reading is not spoken again.
    r"</?(?:[cibuv]|lang|ruby|rt|font)(?:[.\s][^<>]*)?>",
    "<br ?/?>",
    f"<{STAMP}>",
    r"&#?\w{1,10};",
)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?[^\S\r\n]++([^<>]+)>|</v>(?=(?:\s|</?[cibu][^<>]*>)*+[^<])")
_CLASS_COLOUR = re.compile(r"::cue\(c?\.([\w-]+)\)\s*\{[^{}]*?(?<![\w-])color:\s*([^;{}]+)")
_SETTING = re.compile(r"(line|position|align):(-?[\d.]+%?|\w+)")
_PLACING = re.compile(r"\s+(?:line|position|align|size|region):\S+")
_SIDES = {"start": 0.0, "left": 0.0, "end": 1.0, "right": 1.0}
_ROWS_ON_SCREEN = 18
_escape = partial(html.escape, quote=False)


def _voice_tag(name: str) -> str:
    return f"<v {_escape(name)}>"


def _fitted(text: str, patch: Patch) -> Patch:
    # Players end a cue at any line that holds an arrow.
    return fitted(WEB_ARROWS, text, patch._replace(text=patch.text.replace("-->", "--&gt;")))


_DIALECT = Dialect(tag_runs(*_MARKUP), _escape, _escape, _voice_tag, fit=_fitted)


def _detect(file: Input) -> bool:
    return file.head[:6].upper() == "WEBVTT" or (
        file.suffix == ".vtt"
        and (
            time_lines_of(file.head) is ARROWS
            or WEB_ARROWS.match(file.head.partition("\n")[0].strip())
        )
    )


def _without_identifier(between: Between) -> Sequence[FileLine]:
    lines = between.lines
    set_apart = not between.is_last and len(lines) > 1 and lines[-1].text and not lines[-2].text
    # A line of spaces right under a time line is an empty row, not the end of the cue.
    if set_apart and (lines[-2].start == lines[-2].end or len(lines) > 2):
        return lines[:-1]
    return without_index(between)


def _spoken(between: Between) -> list[list[FileLine]]:
    """Leave out the header, notes, styles and the next cue's identifier."""
    blocks: list[list[FileLine]] = [[]]
    hidden, opens_block = False, between.is_header
    for line in _without_identifier(between):
        if line.text and opens_block:
            is_signature = between.is_header and line.text[:6].upper() == "WEBVTT"
            if hidden := is_signature or bool(NOT_A_CUE.match(line.text)):
                blocks.append([])
        if line.text and not hidden:
            blocks[-1].append(line)
        opens_block = not line.text
    return blocks


def _read(file: Input) -> Transcript:
    builder, text = Builder(), file.text
    classes = BASIC_COLOURS | dict(_CLASS_COLOUR.findall(file.head))
    dialect = _DIALECT._replace(runs=tag_runs(*_MARKUP, classes=classes))
    cues = find_cues(text, WEB_ARROWS, dialect, _spoken, builder, _place)
    if any(match[1] for match in _VOICE.finditer(text)):
        cues = [cue._replace(voices=_voices(text, cue)) for cue in cues]
    elif rolls(text, cues):
        cues = unrolled(text, cues)
    return read_cues("vtt", text, cues, builder)


def _place(time_line: str, text: str) -> int | None:
    settings = dict(_SETTING.findall(time_line))
    if not settings:
        return None
    down = _share(settings.get("line", ""), 1)
    across = _SIDES.get(settings.get("align", ""), _share(settings.get("position", ""), 0.5))
    return place_at(down, across)


def _share(value: str, default: float) -> float:
    """Read a percentage, or the number of a line, which counts from the bottom if negative."""
    try:
        number = float(value.rstrip("%"))
    except ValueError:
        return default
    return number / 100 if value.endswith("%") else number / _ROWS_ON_SCREEN + (number < 0)


def _placed(settings: str, like: str, place: int | None) -> tuple[str, str]:
    if place:
        line = {TOP: " line:0", MIDDLE: " line:50%"}.get(row_of(place), "")
        side = {-1: " align:left", 1: " align:right"}.get(side_of(place), "")
        settings = _PLACING.sub("", settings) + line + side
    return settings, ""


def _voices(text: str, cue: RawCue) -> list[Voice]:
    """What follows a voice's end tag is nobody's."""
    return [
        Voice(" ".join(html.unescape(match[1]).split()), match.span(1), *match.span())
        if match[1]
        else Voice("", None, *match.span())
        for match in _VOICE.finditer(text, cue.text_start, cue.text_end)
    ]


def _class(colour: str) -> tuple[str, str]:
    """Use the standard's own classes, as ffmpeg 5 finds no cue in a file with a style block."""
    name = nearest_basic(colour)
    exact = f".color{colour[1:].upper()}" * (BASIC_COLOURS[name] != colour)
    return f"<c.{name}{exact}>", "</c>"


def _payload(caption: Caption) -> str:
    parts, styled = [], partial(marked_up, escape=_escape)
    for speaker, lines in groupby(caption.lines, key=lambda line: line.speaker):
        text = "\n".join(in_colours(line.words, styled, _class) for line in lines)
        parts.append(f"{_voice_tag(speaker)}{text}</v>" if speaker else text)
    return guarded("\n".join(parts), WEB_ARROWS)


def _times(start: int, end: int) -> str:
    return f"{write_stamp(start)} --> {write_stamp(end)}"


_BLOCKS = LineBlocks(WEB_ARROWS, _times, _payload, time_tags=True, placed=_placed)


def _afresh(captions: Sequence[Caption]) -> str:
    return "WEBVTT\n\n" + _BLOCKS.afresh(captions)


FORMAT = Format(
    "vtt",
    "WebVTT captions",
    (".vtt",),
    _detect,
    _read,
    Writer("vtt", _DIALECT, _read, _afresh, _BLOCKS).write,
    Holds.SPEAKERS | Holds.TIMES | Holds.STYLE | Holds.COLOUR | Holds.PLACE,
    saves_in_place=True,
)
