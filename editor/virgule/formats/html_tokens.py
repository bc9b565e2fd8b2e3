"""Cuts HTML, however carelessly written, into its tags and its text."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

_UNSEEN = ("style", "script", "title", "template", "svg", "rt", "rp")
# html.parser is quadratic on unclosed tags.
_TAG = re.compile(
    r"<(?:!--(?s:.*?)(?:-->|\Z)|[!?][^<>]*+>"
    r"|(?P<closing>/)?(?P<name>[a-zA-Z][\w:-]*+)(?P<attributes>[^<>]*+)>)"
)
_SPACE = re.compile(r"[ \t\r\n\xa0]+")


class HtmlTag(NamedTuple):
    """An opening or closing tag, with its name in lower case."""

    name: str
    closes: bool
    attributes: str

    def get(self, name: str) -> str:
        found = re.search(rf"""(?i)\b{name}\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""", self.attributes)
        return unescape(found[found.lastindex or 0]) if found else ""


def html_tokens(html: str) -> Iterator[HtmlTag | str]:
    """Yield the tags, and the text that a browser shows."""
    at, unseen = 0, None
    for found in _TAG.finditer(html):
        if at < found.start() and not unseen:
            yield _SPACE.sub(" ", unescape(html[at : found.start()]))
        at, name = found.end(), (found["name"] or "").lower()
        if unseen:
            unseen = None if name == unseen and found["closing"] else unseen
        elif name in _UNSEEN and not (found["closing"] or found["attributes"].endswith("/")):
            unseen = name
        elif name:
            yield HtmlTag(name, bool(found["closing"]), found["attributes"])
    if not unseen:
        yield _SPACE.sub(" ", unescape(html[at:]))
