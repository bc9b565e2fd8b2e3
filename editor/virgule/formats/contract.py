"""What every format provides: detect, read, write."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, auto
from functools import cached_property
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from virgule.errors import VirguleError, excerpt
from virgule.transcript.transcript import Transcript

_OPENS_JSON = re.compile(r"""\{\s*["}]|\[\s*(?:[{[]\s*["{[]|\[\s*[\d.]+\s*,|\]\s*$)""")
_OPENS_XML = re.compile(
    r"<(?:\?xml|!--|!DOCTYPE|(?:\w+:)?tt\b|html\b|(?:timedtext|transcript)>\s*<"
    r"|[\w:]+\s+[\w:]+=)",
    re.IGNORECASE,
)
_NOT_SPACE = re.compile(r"\S")
_CONTROL_BYTES = bytes(byte for byte in range(32) if byte not in b"\t\n\r")
_OTHER_ENCODING = re.compile(rb"\0|\x1b\$[@AB()]")


class FormatError(VirguleError):
    """A file cannot be read or written. The caller adds the file's name."""


def cause_of(error: Exception) -> str:
    """Word one of Python's own errors about a file's content, which it may quote."""
    if isinstance(error, KeyError):
        return f"{error} is missing"
    return re.sub(r"""(?<=: )['"](.*).""", lambda quoted: excerpt(quoted[1]), str(error))


class Holds(Flag):
    """What a format keeps besides the words."""

    NOTHING = 0
    SPEAKERS = auto()
    TIMES = auto()
    """Of paragraphs or cues."""
    WORD_TIMES = auto()
    STYLE = auto()
    CONFIDENCE = auto()
    DECISIONS = auto()
    HIGHLIGHTS = auto()
    """With their notes."""
    COLOUR = auto()
    PLACE = auto()
    """Of a caption on screen."""


@dataclass(frozen=True)
class Options:
    """What to write beside the words, where a format leaves the choice."""

    speakers: bool = True
    times: bool = False
    omission_signs: bool = True
    """`[…]` where words are off the record, in every format that people read."""
    interval: int = 0
    """Seconds between the times that a document has inside its paragraphs. It implies `times`."""
    title: str = ""
    """Of a format with pages. By default it is the name of the file that is written."""
    date: str | None = None
    """By default, today's."""
    notes: bool = True
    """Highlights and notes, in a format with pages."""
    verbatim: bool = False
    """With the words that were deleted."""

    @property
    def has_times(self) -> bool:
        return self.times or self.interval > 0

    @property
    def keeps_layout(self) -> bool:
        """Whether a text can be written with the headings that it was read with."""
        return self.speakers and not self.has_times


class Input:
    """A file's bytes, and the views of them that readers share. Each is worked out once."""

    def __init__(self, data: bytes, suffix: str = "", encoding: str | None = None) -> None:
        self.data, self.suffix, self._encoding = data, suffix.lower(), encoding

    @cached_property
    def encoding(self) -> str:
        if self._encoding:
            return self._encoding
        if _is_plain_utf_8(self.data):
            return "utf-8"
        import chardet  # It takes longer to load than most files take to read.

        found = chardet.detect(
            self.data,
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            max_bytes=len(self.data) + 1,
            prefer_superset=True,
        )
        if found["encoding"] is None:
            is_media = (found["mime_type"] or "").startswith(("audio/", "video/"))
            kind = "is a recording" if is_media else "is not text, or its encoding is unknown"
            raise FormatError(f"not a transcript: the file {kind}")
        return found["encoding"]

    @property
    def encoding_is_a_guess(self) -> bool:
        """Only Unicode encodings can be told for certain."""
        return not (
            self._encoding or self.encoding.lower().startswith("utf") or self.decoded.isascii()
        )

    @cached_property
    def decoded(self) -> str:
        try:
            return self.data.decode(self.encoding)
        except LookupError as error:
            raise FormatError(f"there is no encoding called {self.encoding}") from error
        except UnicodeError as error:
            raise FormatError(f"not in the encoding {self.encoding}: {error}") from error

    @cached_property
    def text(self) -> str:
        """The text without a byte order mark, with its line ends as they are."""
        text = self.decoded.lstrip("\ufeff")
        if "\0" in text:
            raise FormatError("not a transcript: the file holds binary data")
        return text

    @cached_property
    def head(self) -> str:
        """The first few thousand characters, for telling formats apart."""
        return self.text[:20_000].lstrip()

    @cached_property
    def json(self) -> Any:
        """The parsed JSON, a list if several values follow each other, or None for other text."""
        if not _OPENS_JSON.match(self.head):
            return None
        # Without a hook in Python, the parser would keep other threads waiting until it ends.
        decoder = json.JSONDecoder(strict=False, object_hook=lambda value: value)
        values, position = [], 0
        try:
            while found := _NOT_SPACE.search(self.text, position):
                value, position = decoder.raw_decode(self.text, found.start())
                values.append(value)
        except json.JSONDecodeError as error:
            cut_off = error.pos >= len(self.text.rstrip()) or "Unterminated" in error.msg
            cause = "the file is cut off" if cut_off else error.msg
            raise FormatError(f"line {error.lineno}: damaged JSON: {cause}") from error
        return values[0] if len(values) == 1 else values

    @cached_property
    def xml(self) -> Element | None:
        """The parsed XML, or None for other text."""
        if not _OPENS_XML.match(self.head):
            return None
        try:
            root: Element = ElementTree.fromstring(self.text.lstrip())
        except (ParseError, DefusedXmlException) as error:
            raise FormatError(f"damaged XML: {error}") from error
        return root


def _is_plain_utf_8(data: bytes) -> bool:
    """UTF-16 and ISO 2022 can be valid UTF-8, but have zeros, shifts or many control bytes."""
    try:
        data.decode()
    except UnicodeError:
        return False
    controls = len(data) - len(data.translate(None, _CONTROL_BYTES))
    return not controls or (controls <= 2 + len(data) / 3 and not _OTHER_ENCODING.search(data))


def opens_as_data(text: str) -> bool:
    """Tell whether a file that begins so would be read as JSON or XML."""
    return bool(_OPENS_JSON.match(text) or _OPENS_XML.match(text))


@dataclass(frozen=True)
class Format:
    """A file format: how it is recognised, read and written, and what it can hold."""

    name: str
    """As `--to` takes it."""
    title: str
    suffixes: tuple[str, ...]
    detect: Callable[[Input], bool] | None = None
    read: Callable[[Input], Transcript] | None = None
    write: Callable[[Transcript, Options], str | bytes] | None = None
    holds: Holds = Holds.NOTHING
    saves_in_place: bool = False
    """Writing what was read loses nothing of the file, so Save may overwrite it."""
    binary: bool = False
    """Told and read from the bytes alone."""
    has_pages: bool = False
    """It has a title, a date and page numbers."""
    departures: Callable[[Transcript, Options], list[str]] | None = None
    """Says what `write` must change to fit the format."""
