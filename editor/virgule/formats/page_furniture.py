"""Finds the lines that a tool prints around a transcript, which nobody said."""

import re
from collections.abc import Iterator, Sequence

from virgule.formats.headings import Heading

_HEADER_LINE = re.compile(
    r".*-\d{8}_\d{6}(?:UTC)?-.*|.*-Meeting (?:Recording|Transcript)"  # Teams' title
    r"|(?:\d+ ?h )?\d+ ?m(?:in)? \d+ ?s"  # and the meeting's length
    r"|SUMMARY KEYWORDS|SPEAKERS"  # Otter
    r"|.* noScribe [Vv]ers\b.*"
)
_EVENT = re.compile(r"(?:.{1,80} )?(?:started|stopped) transcription")
# In other languages, the event is known by a speaker's name and the stem of "transcription".
_TRANSLATED_EVENT = re.compile(r" [^.?!]{0,30}trans?[ck]ri[^.?!]{0,30}\.?", re.IGNORECASE)
_OTTERS_FOOTER = "Transcribed by https://otter.ai"
_LONGEST_HEADER, _LONGEST_LINE = 8, 300


def furniture(
    lines: Sequence[str], headings: Sequence[Heading | None]
) -> Iterator[tuple[range, str]]:
    """Yield the numbers of such lines, with a description if they are worth a message."""
    first = next((number for number, each in enumerate(headings) if each), None)
    if first is None:
        return
    names = {
        line[slice(*each.name)]
        for line, each in zip(lines, headings, strict=True)
        if each and each.name and each.time is not None
    }

    def is_event(number: int) -> bool:
        line = lines[number]
        if not names or headings[number] or len(line) > _LONGEST_LINE:
            return False
        above = headings[number - 1] if number else None
        if above and above.length == len(lines[number - 1]):
            return False
        at_edge = number < first or number == len(lines) - 1
        return bool(_EVENT.fullmatch(line)) or (
            at_edge
            and any(
                line.startswith(name) and _TRANSLATED_EVENT.fullmatch(line, len(name))
                for name in names
            )
        )

    if first <= _LONGEST_HEADER and any(
        _HEADER_LINE.fullmatch(lines[number][:_LONGEST_LINE]) or is_event(number)
        for number in range(first)
    ):
        yield range(first), "the heading above the transcript"
    for number in range(first, len(lines)):
        if is_event(number):
            yield range(number, number + 1), ""
    if lines[-1] == _OTTERS_FOOTER:
        yield range(len(lines) - 1, len(lines)), ""
