"""Keeps a cue's text from being read as the structure of an SRT, WebVTT or SBV file."""

import re

from virgule.formats.lines import LINE_END, file_lines
from virgule.formats.subtitles.cues.markup import JOINER, Patch
from virgule.formats.subtitles.cues.speakers import WHISPER_CPP_LABEL
from virgule.formats.subtitles.cues.timed_blocks import LONGEST_TIME_LINE, NOT_A_CUE, TimeLines

_LAST_LINE_END = re.compile(rf"(?:{LINE_END.pattern})\Z")


def guarded(text: str, time_lines: TimeLines, above: str = "x", below: str = "") -> str:
    """Mark the lines of a cue that would be read as a time line, an index, a note or a label.

    `above` and `below` are the file's lines around the text.
    """
    lines = file_lines(text)
    pieces, position = [], 0
    for line in lines:
        is_index = line.text.isdecimal() and (
            not above or (line.end == len(text) and time_lines.match(below))
        )
        is_note = not above and NOT_A_CUE.match(line.text)
        if time_lines.match(line.text) or is_index or is_note or WHISPER_CPP_LABEL.match(line.text):
            pieces += [text[position : line.start], JOINER]
            position = line.start
        above = line.text
    return "".join(pieces) + text[position:]


def fitted(time_lines: TimeLines, text: str, patch: Patch) -> Patch:
    """Keep new text from ending its cue early or starting another."""
    start, end, new = patch
    before = LINE_END.split(text[max(start - 8, 0) : start])
    after = LINE_END.split(text[end : end + LONGEST_TIME_LINE], maxsplit=2)
    opens_line = not before[-1]
    if new.strip():
        above = "x" if not opens_line or len(before) < 2 else before[-2].strip()
        below = after[1].strip() if len(after) > 1 else ""
        return Patch(start, end, guarded(new, time_lines, above, below))
    if after[0]:  # Another speaker's part follows.
        return Patch(
            start, end, "" if opens_line else re.sub(r"(?s)\A.*?(\r?\n|\r|)\Z", r"\1", new)
        )
    line_end = _LAST_LINE_END.search(text, max(start - 3, 0), start)
    return Patch(line_end.start() if line_end else start, end, "")
