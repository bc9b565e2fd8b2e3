"""oTranscribe's `.otr`: JSON around the HTML of its editor."""

import re
from collections import Counter
from html import unescape
from pathlib import Path, PureWindowsPath

from virgule.errors import excerpt
from virgule.formats.builder import Builder, milliseconds
from virgule.formats.contract import Format, FormatError, Holds, Input
from virgule.formats.documents.styled_text import StyledText
from virgule.formats.styles import STYLE_TAGS
from virgule.formats.timestamps import STAMP, read_stamp, write_stamp
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Style

_FIELDS = {"text", "media", "media-source", "media-time"}
_BLOCKS = frozenset("p div li tr blockquote h1 h2 h3 h4 h5 h6".split())
_STYLES = STYLE_TAGS | {"em": Style.ITALIC, "strong": Style.BOLD}
# A browser wrote the tags, so they are regular. html.parser is quadratic on unclosed ones.
_TAG = re.compile(r"<(?:(?P<closing>/)?(?P<name>[a-zA-Z][\w:]*+)(?P<attributes>[^<>]*)|![^<>]*)>")
_TIME_ATTRIBUTE = re.compile(r"""data-timestamp=["']?([^"'\s]+)""")
_SPACE = re.compile(r"[ \t\r\n\xa0]+")


def _detect(file: Input) -> bool:
    data = file.json
    if not isinstance(data, dict) or not isinstance(data.get("text"), str):
        return False
    return data.keys() <= _FIELDS and (len(data) > 1 or "</p>" in data["text"])


def _read(file: Input) -> Transcript:
    builder = Builder()
    page = _Page(builder)
    page.read(file.json["text"])
    transcript = page.text.build(builder)
    media = file.json.get("media")
    if media and not file.json.get("media-source"):
        transcript.audio = Path(PureWindowsPath(media).name)
    transcript.playhead = max(_time(str(file.json.get("media-time") or "")) or 0, 0)
    return transcript


def _time(value: str) -> int | None:
    """Older files spell a time as a clock does, newer ones in seconds."""
    try:
        return read_stamp(value) if re.fullmatch(STAMP, value) else milliseconds(value)
    except FormatError:
        return None


class _Page:
    def __init__(self, builder: Builder) -> None:
        self.text, self._builder = StyledText(), builder
        self._open: Counter[str] = Counter()
        self._stamp: str | None = None

    def read(self, html: str) -> None:
        at = 0
        for tag in _TAG.finditer(html):
            self._add(html[at : tag.start()])
            at = tag.end()
            if tag["closing"]:
                self._close(tag["name"].lower())
            elif tag["name"]:
                self._start(tag["name"].lower(), tag["attributes"])
        self._add(html[at:])

    def _start(self, tag: str, attributes: str) -> None:
        self._open[tag] += 1
        if tag in _BLOCKS:
            self.text.part("\n\n")
        elif tag in ("br", "td"):
            self.text.add("\n")
        elif tag == "img":
            self._builder.warn("a picture is left out")
        elif value := _TIME_ATTRIBUTE.search(attributes):
            self._stamp = value[1]

    def _close(self, tag: str) -> None:
        self._open[tag] = max(self._open[tag] - 1, 0)
        self._stamp = None
        if tag in _BLOCKS:
            self.text.part("\n\n")

    def _add(self, data: str) -> None:
        if not data or self._open["style"] or self._open["script"]:
            return
        data = _SPACE.sub(" ", unescape(data))
        if self._stamp:
            time = _time(self._stamp)
            if time is None or time < 0:
                self._builder.warn(f"{excerpt(self._stamp)} is not a time; kept as text")
            else:
                # Speech typed inside the time stamp's element is speech all the same.
                speech = re.sub(rf"^ ?[\[(]?{STAMP}[\])]?", "", data)
                data = f" [{write_stamp(time)}] {speech}"
            self._stamp = None
        self.text.add(data, Style(sum({flag for tag, flag in _STYLES.items() if self._open[tag]})))


FORMAT = Format(
    "otr",
    "oTranscribe",
    (".otr",),
    _detect,
    _read,
    holds=Holds.SPEAKERS | Holds.TIMES | Holds.STYLE,
)
