"""Plain text, with or without speaker and time lines."""

from virgule.formats.builder import Builder
from virgule.formats.contract import Format, Holds, Input, Options
from virgule.formats.heading_writer import headed_to_read_back
from virgule.formats.lines import with_line_feeds
from virgule.formats.passages import FIRM_BREAK, Passages
from virgule.formats.text_layout import layout_details, write_as_read
from virgule.transcript.source import Source
from virgule.transcript.transcript import Transcript


def read_text(text: str) -> Transcript:
    """Read text whose lines end in line feeds. `write_as_read` gives it back as it was."""
    passages, builder = Passages(text), Builder()
    firsts = passages.add_to(builder)
    line, counted = 1, 0
    for offset, message in sorted(passages.warnings):
        line, counted = line + text.count("\n", counted, offset), offset
        builder.warn(message, line)
    return builder.build(Source("txt", details=layout_details(passages, firsts, builder.words)))


def _read(file: Input) -> Transcript:
    return read_text(with_line_feeds(file.text))


def _write(transcript: Transcript, options: Options) -> str:
    source = transcript.source
    if source and source.format == "txt" and options == Options():
        return write_as_read(transcript, source)
    paragraphs = headed_to_read_back(transcript, options)
    lines = [time + label + paragraph.text for time, label, paragraph in paragraphs]
    text = "\n\n".join(lines)
    if Passages(text).are_captions:
        text = FIRM_BREAK.join(lines)
    return text and text + "\n"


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
