"""The tags and text of well-formed TTML, with the offsets that an XML parser does not give."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from virgule.formats.characters import printable
from virgule.formats.subtitles.cues.markup import JOINER, Run, split_markup

_MARKUP = re.compile(
    r"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>"
    rf"""|<(?:[^<>"']++|"[^"]*+"|'[^']*+')*+>|&#?\w+;|[\r\n]\s*|{JOINER}""",
    re.DOTALL,
)
_NAME = re.compile(r"</?([^\s/>]+)")
_NOT_SHOWN = frozenset("metadata title desc copyright agent name actor item image data".split())


class Tag(NamedTuple):
    start: int
    end: int
    name: str
    """With its prefix."""
    opens: bool
    closes: bool

    @property
    def kind(self) -> str:
        return self.name.rpartition(":")[2]


def pieces(text: str, start: int, end: int) -> Iterator[Tag | Run]:
    """Yield every tag, and the text that is not metadata. A line break is a tag and a run."""
    hidden = 0
    for begins, ends, is_markup in split_markup(_MARKUP, text, start, end):
        shown = text[begins:ends]
        if is_markup and shown.startswith("<![CDATA["):
            shown = shown[9:-3]
        elif is_markup and shown.startswith(("<!", "<?")):
            continue
        elif is_markup and (name := _NAME.match(shown)):
            tag = Tag(begins, ends, name[1], shown[1] != "/", "/" in (shown[1], shown[-2]))
            yield tag
            hidden += (tag.opens - tag.closes) * (tag.kind in _NOT_SHOWN)
            shown = "\n" if tag.kind == "br" and tag.opens else ""
            # Both tags of `<br></br>` go when the break does.
            if shown and text.startswith(f"</{tag.name}>", ends):
                ends += len(tag.name) + 3
        elif is_markup:
            shown = html.unescape(shown) if shown[0] == "&" else " "
        if shown and hidden <= 0:
            yield Run(begins, ends, shown)


def runs(text: str, start: int, end: int) -> Iterator[Run]:
    return (piece for piece in pieces(text, start, end) if isinstance(piece, Run))


def escape(text: str) -> str:
    return html.escape(printable(text), quote=False)


def escape_quoted(text: str) -> str:
    return html.escape(printable(text))
