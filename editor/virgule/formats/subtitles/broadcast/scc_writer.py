"""Writes pop-on captions for CEA-608's first channel, which carries two bytes in each frame.

ttconv's own writer drops italics, colours, positions and any caption that follows another closely.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise

from virgule.errors import counted
from virgule.formats.contract import Options
from virgule.formats.frame_rates import RATES, FrameRate
from virgule.formats.subtitles.broadcast.screens import screens, spelled_in
from virgule.formats.subtitles.cues.colours import nearest_basic
from virgule.formats.subtitles.cues.cutter import Cutter
from virgule.formats.subtitles.cues.layout import Caption, Line
from virgule.formats.subtitles.cues.places import BOTTOM, MIDDLE, TOP, row_of, side_of
from virgule.formats.subtitles.cues.rules import CueRules, width
from virgule.transcript.identification import language_of
from virgule.transcript.times import clock
from virgule.transcript.transcript import RATE_FACT, Transcript, one_line
from virgule.transcript.word import Style, Word

COLUMNS, _ROWS, _MOST_LINES = 32, 15, 4
_NOTICED_MS = 100
_LOAD, _CLEAR_LOADED, _SHOW, _CLEAR_SHOWN = 0x1420, 0x142E, 0x142F, 0x142C
_TAB, _MID_ROW = 0x1720, 0x1120
_ROW_CODES = [
    int(code, 16)
    for code in "1140 1160 1240 1260 1540 1560 1640 1660 1740 1760 1040 1340 1360 1440 1460".split()
]
_COLOURS, _ITALICS = ("white", "lime", "blue", "cyan", "red", "yellow", "magenta"), 7
_Code = tuple[int, ...]
"""The pairs of bytes that are sent in a row: one of text, or a control code and its repeat."""


@cache
def _characters() -> dict[str, tuple[int, ...]]:
    """Give each character its byte, its control code, or a stand-in and a code to replace it."""
    from ttconv.scc.codes.extended_characters import SccExtendedCharacter
    from ttconv.scc.codes.special_characters import SccSpecialCharacter
    from ttconv.scc.codes.standard_characters import TO_SCC_BYTES

    table: dict[str, tuple[int, ...]] = {}
    for each in SccExtendedCharacter:
        letter = unicodedata.normalize("NFD", each.get_unicode_value())[0]
        table[each.get_unicode_value()] = TO_SCC_BYTES.get(letter, 0x2D), each.get_ch1_value()
    table |= {each.get_unicode_value(): (each.get_ch1_value(),) for each in SccSpecialCharacter}
    # Older decoders lack the extended set, so quotation marks and dashes stay plain.
    table = {key: codes for key, codes in table.items() if key not in "’‘“”—"}
    return table | {key: (byte,) for key, byte in TO_SCC_BYTES.items()}


def write(transcript: Transcript, options: Options) -> str:
    rate, _, lines = _planned(transcript, options)
    return "Scenarist_SCC V1.0\n\n" + "".join(
        f"{rate.timecode(rate.time_of(frame))}\t{' '.join(map(_with_parity, pairs))}\n\n"
        for frame, pairs in lines
    )


def departures(transcript: Transcript, options: Options) -> list[str]:
    """Say where the file differs from the captions as they were cut and timed."""
    rate, shown, lines = _planned(transcript, options)
    starts = [rate.time_of(frame) for frame, pairs in lines if pairs == (_SHOW,) * 2]
    delays = [
        (at - caption.start, caption.start) for at, caption in zip(starts, shown, strict=True)
    ]
    remarks = []
    if late := [each for each in delays if each[0] > _NOTICED_MS]:
        delay, start = max(late)
        remarks.append(
            f"{counted(len(late), 'caption')} will start late, as SCC takes time "
            f"to load: by {delay / 1000:.1f} s at worst, at {clock(start)}"
        )
    rows = (line.words for each in screens(transcript, options, COLUMNS) for line in each.lines)
    if wide := sum(width(one_line(words)) > COLUMNS for words in rows):
        remarks.append(
            f"{counted(wide, 'line')} had to be broken anew for SCC's {COLUMNS} columns; "
            "the dcmp preset cuts to fit"
        )
    return remarks


def _planned(
    transcript: Transcript, options: Options
) -> tuple[FrameRate, list[Caption], Iterator[tuple[int, _Code]]]:
    name = "29.97" if transcript.facts.get(RATE_FACT) == "29.97" else "29.97 drop-frame"
    rate, language = RATES[name], language_of(transcript)
    shown = [
        part
        for caption in screens(transcript, options, COLUMNS)
        for part in _fitted(spelled_in(caption, _characters(), "SCC"), language)
    ]
    timed = [(rate.frame_at(c.start), rate.frame_at(c.end), list(_loading(c))) for c in shown]
    return rate, shown, _scheduled(timed)


def _fitted(caption: Caption, language: str) -> Iterator[Caption]:
    """Break lines that are too wide anew, and share the time if that makes too many."""
    lines = caption.lines
    if any(len(one_line(line.words)) > COLUMNS for line in lines):
        lines = []
        for _, group in groupby(caption.lines, lambda n: (n.words[0].place, n.words[0].role)):
            words = [piece for line in group for piece in _as_line(line.words)]
            breaks = Cutter(words, CueRules(COLUMNS, len(words)), language).lines(0, len(words))
            lines += [Line(words[a:b], None) for a, b in pairwise([0, *breaks, len(words)])]
    count, lasts = -(-len(lines) // _MOST_LINES), caption.end - caption.start
    for first, stop in pairwise(len(lines) * part // count for part in range(count + 1)):
        start, end = (caption.start + lasts * at // len(lines) for at in (first, stop))
        yield caption._replace(start=start, end=end, lines=lines[first:stop])


def _as_line(words: Sequence[Word]) -> list[Word]:
    """Cut any word that is wider than the screen, and keep the line's end."""
    pieces = [
        word._replace(text=word.text[at : at + COLUMNS])
        for word in words
        for at in range(0, len(word.text), COLUMNS)
    ]
    return [*pieces[:-1], *(last._replace(space=" ", file_space="\n") for last in pieces[-1:])]


def _loading(caption: Caption) -> Iterator[_Code]:
    """Yield the codes that put a caption into the decoder's hidden memory."""
    sent = [_LOAD, _CLEAR_LOADED]
    for row in (TOP, MIDDLE, BOTTOM):
        lines = [line.words for line in caption.lines if row_of(line.words[0].place) == row]
        first = {TOP: 0, MIDDLE: (_ROWS - len(lines)) // 2, BOTTOM: _ROWS - len(lines)}[row]
        for number, words in enumerate(lines, first):
            sent += _row(number, words)
    for is_control, group in groupby(sent, lambda value: value > 0xFF):
        values = list(group)
        if is_control:
            yield from ((value, value) for value in values)
        else:
            padded = [*values, 0]
            yield from ((padded[at] << 8 | padded[at + 1],) for at in range(0, len(values), 2))


def _row(number: int, words: Sequence[Word]) -> list[int]:
    """A change of style takes the place of a space, or a column before the first word."""
    cells: list[tuple[int, ...]] = []
    look, space = (0, False, False), False
    for word in words:
        name = nearest_basic(word.colour)
        colour = _COLOURS.index(name) if name in _COLOURS else 0
        wanted = colour, Style.ITALIC in word.style, Style.UNDERLINE in word.style
        # A colour ends italics, and italics keep the colour.
        numbers = [colour] * (colour != look[0] or not wanted[1]) + [_ITALICS] * wanted[1]
        changes = [(_MID_ROW + 2 * each + wanted[2],) for each in numbers]
        cells += changes if wanted != look else [(0x20,)] * space
        cells += map(_characters().__getitem__, word.text)
        look, space = wanted, bool(word.space)
    if len(cells) == COLUMNS + 1 and _MID_ROW <= cells[0][0] < _MID_ROW + 16:
        return [_ROW_CODES[number] + cells[0][0] - _MID_ROW, *(v for c in cells[1:] for v in c)]
    if len(cells) > COLUMNS:
        return _row(number, [word._replace(style=Style.PLAIN, colour=None) for word in words])
    indent = (COLUMNS - len(cells)) * (side_of(words[0].place) + 1) // 2
    placing = [_ROW_CODES[number] + 0x10 + indent // 4 * 2, *[_TAB + indent % 4] * bool(indent % 4)]
    return placing + [value for cell in cells for value in cell]


def _scheduled(captions: Sequence[tuple[int, int, list[_Code]]]) -> Iterator[tuple[int, _Code]]:
    """Yield each line of the file. A caption is late only if the one before leaves no time."""
    free, clears = 0, None
    for start, end, codes in captions:
        length = sum(map(len, codes))
        start = max(start, free + length)
        if clears is not None and clears + 2 <= start:
            # The last caption goes while this one loads, which then takes longer.
            start = max(start, free + length + 3)
            late: list[_Code] = []
            while codes and start - sum(map(len, [*late, codes[-1]])) >= clears + 2:
                late.insert(0, codes.pop())
            yield from _ending_at(clears, codes)
            yield clears, (_CLEAR_SHOWN,) * 2
            codes = late
        yield from _ending_at(start, codes)
        yield start, (_SHOW,) * 2
        free = start + 2
        clears = max(end, free)
    if clears is not None:
        yield clears, (_CLEAR_SHOWN,) * 2


def _ending_at(frame: int, codes: Sequence[_Code]) -> Iterator[tuple[int, _Code]]:
    if pairs := tuple(pair for code in codes for pair in code):
        yield frame - len(pairs), pairs


def _with_parity(pair: int) -> str:
    return bytes(byte | (~byte.bit_count() & 1) << 7 for byte in pair.to_bytes(2)).hex()
