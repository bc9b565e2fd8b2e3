"""Writes EBU Tech 3264: teletext subtitles if the captions fit them, and open ones otherwise."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cache

from virgule.formats.contract import FormatError, Options
from virgule.formats.frame_rates import RATES, FrameRate
from virgule.formats.subtitles.broadcast.screens import screens, spelled_in
from virgule.formats.subtitles.cues.colours import BASIC_COLOURS, nearest_basic
from virgule.formats.subtitles.cues.layout import Caption
from virgule.formats.subtitles.cues.places import BOTTOM, MIDDLE, TOP, row_of, side_of
from virgule.transcript.identification import language_of
from virgule.transcript.transcript import RATE_FACT, Transcript, one_line
from virgule.transcript.word import Style, Word

_TELETEXT_LINE, _ROWS, _TEXT_BYTES, _MOST_SUBTITLES = 37, 23, 112, 65_535
_OPENS_ROW, _CLOSES_ROW, _NEW_ROW, _UNUSED = b"\x0b\x0b", b"\x0a\x0a", b"\x8a", b"\x8f"
_DOUBLE_HEIGHT = b"\x0d"
_HARD_SPACE = b"\xa0"
"""Beside a change of style, where ttconv would drop a plain space."""
_SWITCHES = {Style.ITALIC: (b"\x81", b"\x80"), Style.UNDERLINE: (b"\x83", b"\x82")}
_TABLES = {"ru": 1, "uk": 1, "bg": 1, "be": 1, "mk": 1, "ar": 2, "el": 3, "he": 4}
"""The character table of each language that is not written in Latin letters."""
_LATIN_LANGUAGES = (
    "sq br ca hr cy cs da de en es eo et eu fo fr fy ga gd gl is it se la lv lb lt hu mt nl no oc "
    "pl pt ro rm sr sk sl fi sv tr"
)
_LANGUAGES = {code: number for number, code in enumerate(_LATIN_LANGUAGES.split(), 1)} | {
    "ar": 0x7E,
    "be": 0x79,
    "bg": 0x77,
    "el": 0x70,
    "he": 0x6C,
    "mk": 0x63,
    "ru": 0x56,
    "uk": 0x49,
}


@cache
def _characters(table: int) -> dict[str, bytes]:
    """Table 0 is ISO 6937, with an accent before its letter. The rest are ISO 8859-5 to -8."""
    from ttconv.stl import iso6937

    codes = [bytes([byte]) for byte in (*range(0xFF, 0x9F, -1), *range(0x20, 0x7F))]
    if table:
        found = {code.decode(f"iso8859-{table + 4}", "replace"): code for code in codes}
    else:
        codes += [
            bytes([accent, byte]) for accent in range(0xC1, 0xD0) for byte in range(0x41, 0x7B)
        ]
        found = {iso6937.decode(code, "ignore")[0]: code for code in codes}
    return {character: code for character, code in found.items() if character != "\ufffd"}


def write(transcript: Transcript, options: Options) -> bytes:
    is_ntsc = transcript.facts.get(RATE_FACT, "").startswith(("29.97", "59.94"))
    rate, language = RATES["29.97 drop-frame" if is_ntsc else "25"], language_of(transcript)
    table = _TABLES.get(language, 0)
    shown = screens(transcript, options, _TELETEXT_LINE)
    shown = [spelled_in(caption, _characters(table), "EBU STL") for caption in shown]
    if len(shown) > _MOST_SUBTITLES or any(caption.end >= 24 * 3_600_000 for caption in shown):
        raise FormatError(f"EBU STL holds at most {_MOST_SUBTITLES:,} subtitles and 24 hours")
    lines = [line.words for caption in shown for line in caption.lines]
    widest = max((len(one_line(words)) + bool(words[0].colour) for words in lines), default=0)
    teletext = widest <= _TELETEXT_LINE and not any(word.style for n in lines for word in n)
    blocks, times, reached = list[bytes](), list[bytes](), 0
    for number, caption in enumerate(shown, 1):
        start = max(rate.frame_at(caption.start), reached)
        reached = max(rate.frame_at(caption.end), start + 1)
        times.append(_timecode(start, rate) + _timecode(reached, rate))
        blocks += _blocks(number, times[-1], caption, _characters(table), teletext)
    first = "".join(f"{field:02}" for field in times[0][:4]) if times else "0" * 8
    header = (
        f"850STL{round(rate.per_second)}.01{teletext:d}{table:02}{_LANGUAGES.get(language, 0):02X}"
        f"{'':208}{date.today():%y%m%d}{date.today():%y%m%d}00{len(blocks):05}{len(shown):05}001"
        f"{40 if teletext else min(max(widest, 40), 99)}{_ROWS}1{0:08}{first}11"
    )
    return header.ljust(1024).encode() + b"".join(blocks)


def _timecode(frame: int, rate: FrameRate) -> bytes:
    return bytes(map(int, rate.timecode(rate.time_of(frame)).replace(";", ":").split(":")))


def _blocks(
    number: int, times: bytes, caption: Caption, characters: Mapping[str, bytes], teletext: bool
) -> Iterator[bytes]:
    height = 2 if teletext else 1
    text = (_NEW_ROW * height).join(_row(n.words, characters, teletext) for n in caption.lines)
    rows = height * len(caption.lines)
    top = {TOP: 1, MIDDLE: (_ROWS - rows) // 2, BOTTOM: _ROWS + 1 - rows}[row_of(caption.place)]
    placing = bytes([max(top, 1), side_of(caption.place) + 2, 0])
    # The text of the last block must end in an unused byte.
    starts = range(0, len(text) + 1, _TEXT_BYTES)
    for extension, start in enumerate(starts):
        heading = struct.pack("<BHBB", 0, number, 0xFF if start == starts[-1] else extension, 0)
        yield (
            heading
            + times
            + placing
            + text[start : start + _TEXT_BYTES].ljust(_TEXT_BYTES, _UNUSED)
        )


def _row(words: Sequence[Word], characters: Mapping[str, bytes], teletext: bool) -> bytes:
    """A colour's code takes the place of a space."""
    row, colour, style, space = _DOUBLE_HEIGHT * teletext, "white", Style.PLAIN, False
    for at, word in enumerate(words):
        changed = style ^ word.style
        row += b"".join(codes[0] for flag, codes in _SWITCHES.items() if flag in changed & style)
        if space and changed:
            row += _HARD_SPACE
        if (name := nearest_basic(word.colour)) != colour:
            row += bytes([list(BASIC_COLOURS).index(name)])
        elif space and not changed:
            row += b" "
        row += _OPENS_ROW * (teletext and not at)
        row += b"".join(on for flag, (_, on) in _SWITCHES.items() if flag in changed & word.style)
        row += b"".join(map(characters.__getitem__, word.text))
        colour, style, space = name, word.style, bool(word.space)
    row += b"".join(off for flag, (off, _) in _SWITCHES.items() if flag in style)
    return row + (_CLOSES_ROW if teletext else b"\x07" * (colour != "white"))
