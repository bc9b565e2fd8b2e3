"""Plain text, with or without speaker and time lines, and text with f4's time stamps."""

import re

from virgule.formats.contract import Format, FormatError, Holds, Input, Options
from virgule.formats.heading_writer import headed
from virgule.formats.lines import with_line_feeds
from virgule.formats.passages import FIRM_BREAK, Passages
from virgule.formats.text_file import TextFile
from virgule.formats.text_layout import read_with_layout, write_as_read
from virgule.formats.timestamps import write_stamp
from virgule.transcript.transcript import Transcript

_TEAMS_TURN = re.compile(r"\d+:\d+:\d+\.\d+ --> [\d:.]+\s*\n")


def is_from_teams(file: Input) -> bool:
    """Older Teams documents have time lines as SRT has, but each with a name under it."""
    head = with_line_feeds(file.head)
    return file.suffix != ".srt" and bool(_TEAMS_TURN.match(head) and Passages(head).all[0].name)


def read_text(text: str) -> Transcript:
    """Read text whose lines end in line feeds. `write_as_read` gives it back as it was."""
    return read_with_layout(TextFile(text))


def _read(file: Input) -> Transcript:
    return read_text(with_line_feeds(file.text))


def _write(transcript: Transcript, options: Options) -> str:
    source = transcript.source
    if source and source.format == "txt" and options.keeps_layout:
        text = write_as_read(transcript, source)
    else:
        lines = [time + label + each.text for time, label, each in headed(transcript, options)]
        text = "\n\n".join(lines)
        if Passages(text).are_captions:
            text = FIRM_BREAK.join(lines)
        text = text and text + "\n"
    return text.replace("\0", "\ufffd")  # A file with this character is not text.


def _write_f4(transcript: Transcript, options: Options) -> str:
    """One stamp both ends a paragraph and begins the next, so it gives the later's start."""
    rows = headed(transcript, Options(options.speakers))
    if rows and all(each.start is None for *_, each in rows):
        raise FormatError("f4's time stamps need times, and this transcript has none")
    starts = [each.start for *_, each in rows[1:]]
    lines, latest = [], 0
    for (_, label, paragraph), following in zip(rows, [*starts, None], strict=False):
        latest = max(latest, following or paragraph.end or 0)
        lines.append(f"{label}{paragraph.text} #{write_stamp(latest, '-')[:-2]}#\n")
    return "\n".join(lines)


FORMAT = Format(
    "txt",
    "Plain text",
    (".txt", ".text"),
    lambda _: True,
    _read,
    _write,
    Holds.SPEAKERS,
    saves_in_place=True,
)
F4 = Format(
    "f4", "f4 and MAXQDA text", (".txt",), write=_write_f4, holds=Holds.SPEAKERS | Holds.TIMES
)
