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
from virgule.formats.subtitles.cues.escapes import fitted, guarded
from virgule.formats.subtitles.cues.layout import Caption
from virgule.formats.subtitles.cues.line_blocks import LineBlocks
from virgule.formats.subtitles.cues.markup import Dialect, Patch, tag_runs
from virgule.formats.subtitles.cues.raw_cue import RawCue, Voice
from virgule.formats.subtitles.cues.reader import read_cues
from virgule.formats.subtitles.cues.roll_up import rolls, unrolled
from virgule.formats.subtitles.cues.timed_blocks import (
    ARROWS,
    NOT_A_CUE,
    Between,
    find_cues,
    time_lines_of,
    without_index,
)
from virgule.formats.subtitles.cues.writer import Writer
from virgule.formats.timestamps import STAMP, write_stamp
from virgule.transcript.transcript import Transcript

# Recognisers leave `<unk>` unescaped, so only the tags of the standard are markup.
_runs = tag_runs(
    r"</?(?:[cibuv]|lang|ruby|rt|font)(?:[.\s][^<>]*)?>", "<br ?/?>", f"<{STAMP}>", r"&#?\w{1,10};"
)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?[^\S\r\n]++([^<>]+)>")
_escape = partial(html.escape, quote=False)


def _voice_tag(name: str) -> str:
    return f"<v {_escape(name)}>"


def _fitted(text: str, patch: Patch) -> Patch:
    # Players end a cue at any line that holds an arrow.
    return fitted(ARROWS, text, patch._replace(text=patch.text.replace("-->", "--&gt;")))


_DIALECT = Dialect(_runs, _escape, _escape, _voice_tag, fit=_fitted)


def _detect(file: Input) -> bool:
    return file.head[:6].upper() == "WEBVTT" or (
        file.suffix == ".vtt" and time_lines_of(file.head) is ARROWS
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
    cues = find_cues(text, ARROWS, _DIALECT, _spoken, builder)
    if _VOICE.search(text):
        cues = [cue._replace(voices=_voices(text, cue)) for cue in cues]
    elif rolls(text, cues):
        cues = unrolled(text, cues)
    return read_cues("vtt", text, cues, builder)


def _voices(text: str, cue: RawCue) -> list[Voice]:
    return [
        Voice(" ".join(html.unescape(match[1]).split()), match.span(1), *match.span())
        for match in _VOICE.finditer(text, cue.text_start, cue.text_end)
    ]


def _payload(caption: Caption) -> str:
    parts = []
    for speaker, lines in groupby(caption.lines, key=lambda line: line.speaker):
        text = "\n".join(marked_up(line.words, _escape) for line in lines)
        parts.append(f"{_voice_tag(speaker)}{text}</v>" if speaker else text)
    return guarded("\n".join(parts), ARROWS)


def _times(start: int, end: int) -> str:
    return f"{write_stamp(start)} --> {write_stamp(end)}"


_BLOCKS = LineBlocks(ARROWS, _times, _payload, time_tags=True)


def _afresh(captions: Sequence[Caption]) -> str:
    return "WEBVTT\n\n" + _BLOCKS.afresh(captions)


FORMAT = Format(
    "vtt",
    "WebVTT captions",
    (".vtt",),
    _detect,
    _read,
    Writer("vtt", _DIALECT, _read, _afresh, _BLOCKS).write,
    Holds.SPEAKERS | Holds.TIMES | Holds.STYLE,
    saves_in_place=True,
)
