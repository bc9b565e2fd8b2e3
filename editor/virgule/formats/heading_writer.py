"""Gives a document's paragraphs their times and speakers' names."""

from virgule.formats.contract import Options
from virgule.formats.headings import NO_SPEAKER, find_headings
from virgule.transcript.times import clock
from virgule.transcript.transcript import Paragraph, Transcript


def heading_parts(
    paragraph: Paragraph, options: Options, after: str | None = None, brackets: bool = False
) -> list[str]:
    """Return the `[00:12] ` and the `Mara: ` to write before a paragraph; either may be empty.

    `after` is the speaker before, to whom a paragraph with no label would be taken to belong.
    """
    start = paragraph.start if options.times else None
    speaker = paragraph.speaker or (after and NO_SPEAKER) if options.speakers else None
    label = f"[{speaker}]: " if brackets or not paragraph.speaker else f"{speaker}: "
    return ["" if start is None else f"[{clock(start)}] ", label if speaker else ""]


def headed(
    transcript: Transcript, options: Options, brackets: bool = False
) -> list[tuple[str, str, Paragraph]]:
    """Return each paragraph, after the time and the label to write before it."""
    result, after = [], None
    for paragraph in transcript.paragraphs():
        time, label = heading_parts(paragraph, options, after, brackets)
        result.append((time, label, paragraph))
        after = paragraph.speaker
    return result


def headed_to_read_back(
    transcript: Transcript, options: Options
) -> list[tuple[str, str, Paragraph]]:
    """Put the names in brackets if a label such as `man in hat:` would be read as speech."""
    plain = headed(transcript, options)
    lines = [time + label + paragraph.text for time, label, paragraph in plain]
    for (_, _, paragraph), line, found in zip(plain, lines, find_headings(lines), strict=True):
        name = line[slice(*found.name)] if found and found.name else None
        if options.speakers and paragraph.speaker and name != paragraph.speaker:
            return headed(transcript, options, brackets=True)
    return plain
