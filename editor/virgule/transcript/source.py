"""What a transcript remembers of its file, so that a save can put it back."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Span(NamedTuple):
    """Where `Source.text` holds a cue's words or its speaker's name. A cue may stand twice."""

    start: int
    end: int
    cue: int
    names_speaker: bool = False


@dataclass
class Source:
    """The format, encoding and text of the file that was read."""

    format: str
    encoding: str = "utf-8"
    byte_order_mark: bool = False
    newline: str = "\n"
    text: str = ""
    spans: list[Span] = field(default_factory=list)
    details: dict[str, str] = field(default_factory=dict)
    """Anything else that the format's writer needs."""
