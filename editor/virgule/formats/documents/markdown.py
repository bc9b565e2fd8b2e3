"""Markdown."""

import re
from itertools import pairwise

from virgule.formats.characters import printable
from virgule.formats.contract import Format, Holds, Options
from virgule.formats.heading_writer import headed
from virgule.formats.styles import marked_up
from virgule.transcript.tokens import runs
from virgule.transcript.transcript import Paragraph, Transcript
from virgule.transcript.word import Style

_INLINE = re.compile(r"[\\`*\[\]<>~|$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_OPENS_BLOCK = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[#+-]))")


def _escape(text: str) -> str:
    return _INLINE.sub(r"\\\g<0>", printable(text))


def escaped_line(text: str) -> str:
    return _as_plain_block(_escape(" ".join(runs(text))))


def _as_plain_block(line: str) -> str:
    return _OPENS_BLOCK.sub(r"\1\\", line, count=1)


def _stars(style: Style) -> tuple[str, str]:
    stars = "*" * (Style.ITALIC in style) + "**" * (Style.BOLD in style)
    return (f"{stars}<u>", f"</u>{stars}") if Style.UNDERLINE in style else (stars, stars)


def _line(time: str, label: str, paragraph: Paragraph) -> str:
    words = paragraph.words
    # Stars mark a style only beside a space.
    cramped = any(not a.space and a.style != b.style for a, b in pairwise(words))
    speech = marked_up(words, _escape) if cramped else marked_up(words, _escape, _stars)
    line = _escape(time) + (label and f"**{_escape(label.rstrip())}** ") + speech
    return _as_plain_block(line) + "\n"


def _write(transcript: Transcript, options: Options) -> str:
    return "\n".join(_line(*each) for each in headed(transcript, options))


FORMAT = Format(
    "md", "Markdown", (".md", ".markdown"), write=_write, holds=Holds.SPEAKERS | Holds.STYLE
)
