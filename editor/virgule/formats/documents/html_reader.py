"""Reads the speech in HTML: a web page, noScribe's transcript, or oTranscribe's editor."""

import re
from collections import Counter
from pathlib import Path, PureWindowsPath

from virgule.errors import excerpt
from virgule.formats.builder import Builder, milliseconds
from virgule.formats.contract import FormatError, Input
from virgule.formats.documents.styled_text import StyledText
from virgule.formats.html_tokens import HtmlTag, html_tokens
from virgule.formats.passages import FIRM_BREAK, INLINE_TIME
from virgule.formats.styles import HTML_STYLES
from virgule.formats.timestamps import STAMP, read_stamp, write_stamp
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Style

_TITLES = frozenset("h1 h2 h3 h4 h5 h6".split())
_BLOCKS = _TITLES | frozenset("p div li tr blockquote dt dd section article pre".split())
_FURNITURE = ("h1", "nav", "footer", "button", "select", "th")
_NOSCRIBES_ANCHOR = re.compile(r"ts_(\d+)_(\d+)(?:_(?://)?(?P<speaker>.*))?")


def read_page(file: Input) -> Transcript:
    tokens = list(html_tokens(file.text))
    tags = [token for token in tokens if isinstance(token, HtmlTag) and not token.closes]
    if any(tag.name == "a" and _NOSCRIBES_ANCHOR.fullmatch(tag.get("name")) for tag in tags):
        transcript = _read_noscribe(tokens)
    else:
        transcript = _Page(_FURNITURE).read(tokens)
    for tag in tags:
        if tag.name == "html":
            transcript.language = tag.get("lang").partition("-")[0].lower() or None
        elif tag.name == "meta" and tag.get("name") == "audio_source" and tag.get("content"):
            transcript.audio = Path(PureWindowsPath(tag.get("content")).name)
    return transcript


def read_fragment(html: str) -> Transcript:
    return _Page().read(list(html_tokens(html)))


def stamp_time(value: str) -> int | None:
    """Read a time that is spelled as a clock does, or in seconds."""
    try:
        return read_stamp(value) if re.fullmatch(STAMP, value) else milliseconds(value)
    except FormatError:
        return None


class _Page:
    def __init__(self, furniture: tuple[str, ...] = ()) -> None:
        self._text, self._builder, self._furniture = StyledText(), Builder(), furniture
        self._open: Counter[str] = Counter()
        self._stamp, self._left_out, self._gap = "", False, "\n\n"

    def read(self, tokens: list[HtmlTag | str]) -> Transcript:
        for token in tokens:
            if isinstance(token, str):
                self._add(token)
            else:
                self._tag(token)
        if self._left_out:
            self._builder.warn("left out: the page's title, menus or footer")
        return self._text.build(self._builder)

    def _tag(self, tag: HtmlTag) -> None:
        name = tag.name
        self._open[name] = max(self._open[name] + (-1 if tag.closes else 1), 0)
        self._stamp = "" if tag.closes else tag.get("data-timestamp") or self._stamp
        if name == "p" and tag.attributes == ' dir="auto"':
            self._gap = FIRM_BREAK  # Our own paragraphs are never captions, however short.
        if name in _BLOCKS and not (self._open["td"] and name != "tr"):
            self._text.part(self._gap)
        elif name == "td" and tag.closes:
            self._text.part("\t")
        elif name == "br" or (name in ("cite", "time") and tag.closes and not self._open["p"]):
            self._text.add("\n")
        elif name == "img":
            self._builder.warn("a picture is left out")

    def _add(self, data: str) -> None:
        if any(self._open[name] for name in self._furniture):
            self._left_out |= bool(data.strip())
            return
        if self._stamp:
            time = stamp_time(self._stamp)
            if time is None or time < 0:
                self._builder.warn(f"{excerpt(self._stamp)} is not a time; kept as text")
            else:
                # Speech typed inside the time stamp's element is speech all the same.
                speech = re.sub(rf"^ ?[\[(]?{STAMP}[\])]?", "", data)
                data = f" [{write_stamp(time)}] {speech}"
            self._stamp = ""
        styles = {flag for name, flag in HTML_STYLES.items() if self._open[name]}
        self._text.add(data, Style(sum(styles)))


def _read_noscribe(tokens: list[HtmlTag | str]) -> Transcript:
    """Each segment is an anchor whose name has its times and speaker. Its text repeats both."""
    segments: list[tuple[re.Match[str] | None, bool, list[str]]] = []
    opens_paragraph, name = True, None
    for token in tokens:
        if isinstance(token, str):
            if segments and opens_paragraph and token.strip():  # A paragraph that was typed in.
                segments.append((None, True, []))
                opens_paragraph = False
            if segments:
                segments[-1][2].append(token)
        elif token.name in _BLOCKS:
            opens_paragraph = True
        elif token.name == "br" and segments:
            segments[-1][2].append(" ")
        elif token.name == "a" and (anchor := _NOSCRIBES_ANCHOR.fullmatch(token.get("name"))):
            if segments and anchor[0] == name and not opens_paragraph:
                continue  # The editor repeats an anchor at each change of style.
            segments.append((anchor, opens_paragraph, []))
            opens_paragraph, name = False, anchor[0]
    builder, speaker = Builder(), None
    shown: dict[str, str] = {}
    for anchor, opens_paragraph, texts in segments:
        text = re.sub(r"(?<=\d\]):", " :", "".join(texts))
        text = INLINE_TIME.sub("", text).strip()
        given = anchor and anchor["speaker"]
        # People rename a speaker in the label alone.
        label = re.match(r"(//)?([^\s:/][^:]{0,60}?)\s*:(?!\d)", text)
        if label and (label[1] or (opens_paragraph and (given or label[2] in shown.values()))):
            speaker, text = label[2], text[label.end() :]
            shown[given or speaker] = speaker
        elif given:
            speaker = shown.get(given, given)
        if opens_paragraph:
            builder.end_paragraph()
        start, end = (int(anchor[1]), int(anchor[2])) if anchor else (None, None)
        builder.add_text(text.strip().removeprefix("//").removesuffix("//"), start, end, speaker)
    return builder.build()
