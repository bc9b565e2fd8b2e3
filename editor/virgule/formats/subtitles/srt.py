"""SubRip."""

import re
from collections.abc import Sequence
from functools import partial

from virgule.formats.builder import Builder
from virgule.formats.contract import Format, Holds, Input
from virgule.formats.lines import FileLine
from virgule.formats.styles import marked_up
from virgule.formats.subtitles.cues.colours import in_colours
from virgule.formats.subtitles.cues.escapes import fitted, guarded
from virgule.formats.subtitles.cues.layout import Caption
from virgule.formats.subtitles.cues.line_blocks import LineBlocks
from virgule.formats.subtitles.cues.markup import JOINER, Dialect, tag_runs
from virgule.formats.subtitles.cues.places import overridden_place, overrides
from virgule.formats.subtitles.cues.reader import read_cues
from virgule.formats.subtitles.cues.roll_up import rolls, unrolled
from virgule.formats.subtitles.cues.timed_blocks import (
    ARROWS,
    Between,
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


def _spoken(between: Between) -> list[Sequence[FileLine]]:
    return [without_index(between)]


def _read(file: Input) -> Transcript:
    builder, text = Builder(), file.text
    cues = find_cues(text, ARROWS, _DIALECT, _spoken, builder, lambda _, cue: overridden_place(cue))
    return read_cues("srt", text, unrolled(text, cues) if rolls(text, cues) else cues, builder)


def _times(start: int, end: int) -> str:
    return f"{write_stamp(start, ',')} --> {write_stamp(end, ',')}"


def _font(colour: str) -> tuple[str, str]:
    return f'<font color="{colour}">', "</font>"


def _payload(caption: Caption) -> str:
    styled = partial(marked_up, escape=_escape)
    return guarded("\n".join(in_colours(n.words, styled, _font) for n in caption.lines), ARROWS)


def _placed(settings: str, like: str, place: int | None) -> tuple[str, str]:
    return "" if place else settings, overrides(like, place)


BLOCKS = LineBlocks(ARROWS, _times, _payload, counted=True, placed=_placed)

FORMAT = Format(
    "srt",
    "SubRip captions",
    (".srt",),
    lambda file: time_lines_of(file.head) is ARROWS,
    _read,
    Writer("srt", _DIALECT, _read, BLOCKS.afresh, BLOCKS, names_speakers=False).write,
    Holds.SPEAKERS | Holds.TIMES | Holds.STYLE | Holds.COLOUR | Holds.PLACE,
    saves_in_place=True,
)
