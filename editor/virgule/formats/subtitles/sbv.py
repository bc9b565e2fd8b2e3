"""YouTube's SubViewer captions."""

from functools import partial

from virgule.formats.builder import Builder
from virgule.formats.contract import Format, Holds, Input
from virgule.formats.subtitles.cues.escapes import fitted, guarded
from virgule.formats.subtitles.cues.layout import Caption
from virgule.formats.subtitles.cues.line_blocks import LineBlocks
from virgule.formats.subtitles.cues.markup import Dialect, tag_runs
from virgule.formats.subtitles.cues.reader import read_cues
from virgule.formats.subtitles.cues.timed_blocks import COMMAS, find_cues, time_lines_of
from virgule.formats.subtitles.cues.writer import Writer
from virgule.formats.timestamps import write_stamp
from virgule.transcript.transcript import Transcript, one_line

_DIALECT = Dialect(tag_runs(), str, fit=partial(fitted, COMMAS))


def _read(file: Input) -> Transcript:
    builder = Builder()
    cues = find_cues(file.text, COMMAS, _DIALECT, lambda between: [between.lines], builder)
    return read_cues("sbv", file.text, cues, builder)


def _times(start: int, end: int) -> str:
    return f"{write_stamp(start, hour_digits=1)},{write_stamp(end, hour_digits=1)}"


def _payload(caption: Caption) -> str:
    return guarded("\n".join(one_line(line.words) for line in caption.lines), COMMAS)


_BLOCKS = LineBlocks(COMMAS, _times, _payload)

FORMAT = Format(
    "sbv",
    "YouTube SBV captions",
    (".sbv",),
    lambda file: time_lines_of(file.head) is COMMAS,
    _read,
    Writer("sbv", _DIALECT, _read, _BLOCKS.afresh, _BLOCKS, names_speakers=False).write,
    Holds.SPEAKERS | Holds.TIMES,
    saves_in_place=True,
)
