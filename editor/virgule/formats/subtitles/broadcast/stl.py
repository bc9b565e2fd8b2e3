"""The EBU's binary subtitle exchange format."""

import re
from io import BytesIO

from virgule.formats.builder import Builder
from virgule.formats.contract import Format, FormatError, Holds, Input
from virgule.formats.subtitles.broadcast import stl_writer
from virgule.formats.subtitles.broadcast.decoder import decoded
from virgule.formats.subtitles.cues.programme import customary_start, from_start
from virgule.formats.subtitles.cues.reader import read_cues
from virgule.formats.timestamps import read_stamp
from virgule.transcript.transcript import Transcript

_SIGNATURE = re.compile(rb"...STL\d\d\.01", re.DOTALL)
_HEADER_BYTES, _BLOCK_BYTES = 1024, 128
_SPACE_BY_A_CODE = re.compile(rb"(?<=[\x00-\x07\x80-\x85]) | (?=[\x00-\x07\x80-\x85])")
_PROGRAMME_START = slice(256, 264)


def _with_hard_spaces(data: bytes) -> bytes:
    """ttconv drops a space beside a change of style, and so would join two words."""
    blocks = [data[at : at + _BLOCK_BYTES] for at in range(_HEADER_BYTES, len(data), _BLOCK_BYTES)]
    texts = (block[:16] + _SPACE_BY_A_CODE.sub(b"\xa0", block[16:]) for block in blocks)
    return data[:_HEADER_BYTES] + b"".join(texts)


def _read(file: Input) -> Transcript:
    from ttconv.stl.reader import to_model

    builder, data = Builder(), file.data
    if len(data) < _HEADER_BYTES:
        raise FormatError("damaged EBU STL subtitles: the file ends inside its header")
    if spare := (len(data) - _HEADER_BYTES) % _BLOCK_BYTES:
        builder.warn("the file is cut off inside its last subtitle")
        # What there is of the text is kept; a block's first 16 bytes hold none.
        data = data + b"\x8f" * (_BLOCK_BYTES - spare) if spare > 16 else data[:-spare]
    text, cues = decoded(lambda: to_model(BytesIO(_with_hard_spaces(data))), builder)
    # Programmes start at 10:00:00:00 by custom, and their sound files at zero.
    stated = re.fullmatch(rb"(\d\d)(\d\d)(\d\d)\d\d", data[_PROGRAMME_START])
    hours, minutes, seconds = map(int, stated.groups()) if stated else (0, 0, 0)
    zero = ((hours * 60 + minutes) * 60 + seconds) * 1000
    if not zero:
        zero = customary_start(cues, builder, lambda timecode: read_stamp(timecode[:-3]))
    if cues and cues[-1].start >= zero:
        cues = from_start(cues, zero)
    return read_cues("stl", text, cues, builder)


FORMAT = Format(
    "stl",
    "EBU STL subtitles",
    (".stl",),
    lambda file: bool(_SIGNATURE.match(file.data)),
    _read,
    stl_writer.write,
    Holds.SPEAKERS | Holds.TIMES | Holds.STYLE | Holds.COLOUR | Holds.PLACE,
    binary=True,
)
