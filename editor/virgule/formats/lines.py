"""The lines of a text file, whichever way they end."""

import re
from typing import NamedTuple

LINE_END = re.compile(r"\r\r\n|\r\n?|\n")
"""The first is what Windows makes of text that already had its line ends."""
_LINE = re.compile(rf"([^\r\n]*)(?:{LINE_END.pattern}|$)")


class FileLine(NamedTuple):
    """A line of a file, with its offsets and its number."""

    start: int
    end: int
    text: str
    """Without the white space around it."""
    number: int


def file_lines(text: str) -> list[FileLine]:
    return [
        FileLine(*match.span(1), match[1].strip(), number)
        for number, match in enumerate(_LINE.finditer(text), 1)
    ]


def filled_lines(text: str) -> list[tuple[int, str]]:
    """Return the number and the stripped text of each line that is not blank."""
    stripped = map(str.strip, LINE_END.split(text))
    return [(number, line) for number, line in enumerate(stripped, 1) if line]


def with_line_feeds(text: str) -> str:
    return LINE_END.sub("\n", text) if "\r" in text else text
