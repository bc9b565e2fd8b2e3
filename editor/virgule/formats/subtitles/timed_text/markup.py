"""The tags and text of well-formed TTML, with the offsets that an XML parser does not give."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from virgule.formats.characters import printable
from virgule.formats.subtitles.cues.markup import JOINER, Run, split_markup
from virgule.transcript.tokens import UNSPACED_SCRIPTS

_MARKUP = re.compile(
    r"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>"
    rf"""|<(?:[^<>"']++|"[^"]*+"|'[^']*+')*+>|&#?\w+;|[\r\n]\s*|{JOINER}""",
    re.DOTALL,
)
_NAME = re.compile(r"</?([^\s/>]+)")
_NOT_SHOWN = frozenset("metadata title desc copyright agent name actor item image data".split())

_STYLE = re.compile(r"<(?:\w+:)?style\s[^<>]*>")
_IDENTIFIER = re.compile(r"""[\s:]id\s*=\s*["']([^"']*)""")
_STYLE_NAMES = re.compile(r"""\sstyle\s*=\s*["']([^"']*)""")
_READING = re.compile(r""":ruby\s*=\s*["'](?:text|delimiter)""")
_TIMED_SPAN = r"<(?:\w+:)?span\s[^<>]*?\bbegin=[^<>]*>"
_GLUED_WORDS = re.compile(rf"(?<=span>){_TIMED_SPAN}(?=[^\s<{UNSPACED_SCRIPTS}]|{_TIMED_SPAN})")
_SPACED_WORDS = re.compile(rf"span>\s+{_TIMED_SPAN}|{_TIMED_SPAN}(?:\s|[^<]*\s<)")


class Tag(NamedTuple):
    """An opening, closing or empty tag, with its offsets."""

    start: int
    end: int
    name: str
    """With its prefix."""
    opens: bool
    closes: bool

    @property
    def kind(self) -> str:
        return self.name.rpartition(":")[2]


class Quirks(NamedTuple):
    """What a document as a whole tells about its spans."""

    readings: frozenset[str] = frozenset()
    """The styles that make a span a ruby reading, which is not spoken again."""
    glued: bool = False
    """Each timed span is a word, though no space stands between them."""

    @classmethod
    def of(cls, text: str) -> "Quirks":
        styles = (tag for tag in _STYLE.findall(text) if _READING.search(tag))
        readings = frozenset(name for tag in styles for name in _IDENTIFIER.findall(tag))
        glued = len(_GLUED_WORDS.findall(text))
        spaced = _SPACED_WORDS.search(text)
        return cls(readings, glued > 0 and ('unit="word"' in text or (glued > 2 and not spaced)))

    def hides(self, tag: Tag, spelled: str) -> bool:
        if tag.kind != "span":
            return tag.kind in _NOT_SHOWN
        styles = "".join(_STYLE_NAMES.findall(spelled)).split()
        return bool(_READING.search(spelled)) or not self.readings.isdisjoint(styles)


def pieces(text: str, start: int, end: int, quirks: Quirks) -> Iterator[Tag | Run]:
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
            if quirks.glued and not hidden and _GLUED_WORDS.match(text, begins):
                yield Run(begins, begins, " ")
            yield tag
            if hidden or (tag.opens and quirks.hides(tag, shown)):
                hidden += tag.opens - tag.closes
            shown = "\n" if tag.kind == "br" and tag.opens else ""
            # Both tags of `<br></br>` go when the break does.
            if shown and text.startswith(f"</{tag.name}>", ends):
                ends += len(tag.name) + 3
        elif is_markup:
            shown = html.unescape(shown) if shown[0] == "&" else " "
        if shown and not hidden:
            yield Run(begins, ends, shown)


def runs(quirks: Quirks, text: str, start: int, end: int) -> Iterator[Run]:
    return (piece for piece in pieces(text, start, end, quirks) if isinstance(piece, Run))


def escape(text: str) -> str:
    return html.escape(printable(text), quote=False)


def escape_quoted(text: str) -> str:
    return html.escape(printable(text))
