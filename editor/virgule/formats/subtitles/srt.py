"""SubRip."""

import re
from functools import partial

from virgule.formats.builder import Builder
from virgule.formats.contract import Format, Holds, Input
from virgule.formats.styles import marked_up
from virgule.formats.subtitles.cues.escapes import fitted, guarded
from virgule.formats.subtitles.cues.layout import Caption
from virgule.formats.subtitles.cues.line_blocks import LineBlocks
from virgule.formats.subtitles.cues.markup import JOINER, Dialect, tag_runs
from virgule.formats.subtitles.cues.reader import read_cues
from virgule.formats.subtitles.cues.roll_up import rolls, unrolled
from virgule.formats.subtitles.cues.timed_blocks import (
    ARROWS,
    find_cues,
    time_lines_of,
    without_index,
)
from virgule.formats.subtitles.cues.writer import Writer
from virgule.formats.timestamps import write_stamp
from virgule.transcript.transcript import Transcript

# Only the tags that players know are markup: `<unk>` and `{a b}` are text.
_runs = tag_runs(r"</?[ibus]>", r"<font\b[^<>]*>", "</font>", "<br ?/?>", r"\{\\[^{}]*\}")
_OPENS_MARKUP = re.compile(r"<(?=/?(?:[ibus]>|font\b|br\b))|\{(?=\\)", re.IGNORECASE)


def _escape(text: str) -> str:
    return _OPENS_MARKUP.sub(rf"\g<0>{JOINER}", text)


_DIALECT = Dialect(_runs, _escape, fit=partial(fitted, ARROWS))


def _read(file: Input) -> Transcript:
    builder, text = Builder(), file.text
    cues = find_cues(text, ARROWS, _DIALECT, lambda between: [without_index(between)], builder)
    return read_cues("srt", text, unrolled(text, cues) if rolls(text, cues) else cues, builder)


def _times(start: int, end: int) -> str:
    return f"{write_stamp(start, ',')} --> {write_stamp(end, ',')}"


def _payload(caption: Caption) -> str:
    return guarded("\n".join(marked_up(line.words, _escape) for line in caption.lines), ARROWS)


_BLOCKS = LineBlocks(ARROWS, _times, _payload, counted=True)

FORMAT = Format(
    "srt",
    "SubRip captions",
    (".srt",),
    lambda file: time_lines_of(file.head) is ARROWS,
    _read,
    Writer("srt", _DIALECT, _read, _BLOCKS.afresh, _BLOCKS, names_speakers=False).write,
    Holds.SPEAKERS | Holds.TIMES | Holds.STYLE,
    saves_in_place=True,
)
