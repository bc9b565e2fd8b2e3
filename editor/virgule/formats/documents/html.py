"""A web page that needs no other file."""

import re
from html import escape

from virgule.formats.characters import printable
from virgule.formats.contract import Format, Holds, Input, Options
from virgule.formats.documents.html_reader import read_page
from virgule.formats.heading_writer import headed
from virgule.formats.styles import marked_up
from virgule.transcript.transcript import Paragraph, Transcript

_SUFFIXES = (".html", ".htm")
_OPENS_PAGE = re.compile(r"(?:<(?:\?xml|!--)[^<>]*>\s*)*<(?:!DOCTYPE\s+)?html\b", re.IGNORECASE)
_OPENS_FRAGMENT = re.compile(r"<(?:p|div|cite|body|h[1-6]|meta|head|table)[\s>]", re.IGNORECASE)
_HEAD = """\
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
"""
_STYLE = """\
:root { color-scheme: light dark; }
body { font: 1.1rem/1.6 system-ui, sans-serif; max-width: 42rem; margin: auto; padding: 1rem; }
p { overflow-wrap: break-word; }
.time { font-size: 0.85em; font-variant-numeric: tabular-nums; opacity: 0.7; }
.speaker { font-weight: bold; }
"""


def escaped(text: str) -> str:
    return escape(printable(text), quote=False)


def _paragraph(time: str, label: str, paragraph: Paragraph) -> str:
    parts = ("time", time), ("speaker", label)
    heading = "".join(
        f'<span class="{kind}">{escaped(text.rstrip())}</span> ' for kind, text in parts if text
    )
    return f'<p dir="auto">{heading}{marked_up(paragraph.words, escaped)}</p>\n'


def page(body: str, title: str, language: str | None = None, style: str = "") -> str:
    attribute = f' lang="{escape(printable(language))}"' if language else ""
    head = f"{_HEAD}<title>{escaped(title)}</title>\n<style>\n{_STYLE}{style}</style>\n"
    parts = f"<head>\n{head}</head>\n<body>\n{body}</body>\n"
    return f"<!DOCTYPE html>\n<html{attribute}>\n{parts}</html>\n"


def _write(transcript: Transcript, options: Options) -> str:
    body = "".join(_paragraph(*each) for each in headed(transcript, options))
    return page(body, "Transcript", transcript.language)


def _detect(file: Input) -> bool:
    named = file.suffix in _SUFFIXES and _OPENS_FRAGMENT.match(file.head)
    return bool(named or _OPENS_PAGE.match(file.head))


FORMAT = Format(
    "html", "Web page", _SUFFIXES, _detect, read_page, _write, Holds.SPEAKERS | Holds.STYLE
)
