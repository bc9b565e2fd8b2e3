"""The styles and regions of a TTML document, as far as captions keep them."""

import re
from collections.abc import Mapping

from virgule.formats.subtitles.cues.places import BOTTOM, MIDDLE, TOP, place_at
from virgule.transcript.word import Role, Style

STYLE_ATTRIBUTES = {
    Style.ITALIC: ("fontStyle", "italic", "oblique"),
    Style.BOLD: ("fontWeight", "bold"),
    Style.UNDERLINE: ("textDecoration", "underline"),
}
ROLES = {"lyrics": Role.LYRIC, "sound": Role.SOUND, "title": Role.SIGN}
"""By their values of `ttm:role`."""
REGIONS = {
    BOTTOM: ("bottom", "10% 62%", "80% 28%", "after"),
    MIDDLE: ("middle", "10% 38%", "80% 24%", "center"),
    TOP: ("top", "10% 10%", "80% 28%", "before"),
}
"""Our own, inside the safe area, each with its origin, extent and alignment. None overlap."""
_KEPT = ("color", "textAlign", "origin", "extent", "displayAlign", "position", "role")
_INHERITED = frozenset({*_KEPT, *(name for name, *_ in STYLE_ATTRIBUTES.values())})
_LENGTH = re.compile(r"(-?\d{1,6}(?:\.\d{1,9})?)(%|px|c|rh|rw)")
_ALONG = {"before": 0.0, "center": 0.5, "after": 1.0}
_ACROSS = {"left": 0.0, "right": 1.0, "end": 1.0}
Styling = Mapping[str, str]
"""Attributes by their names, without namespaces."""


def styling_of(own: Styling, named: Mapping[str, Styling]) -> dict[str, str]:
    """Return what an element sets, itself or through its region and styles."""
    styling: dict[str, str] = {}
    for name in [own.get("region", ""), *own.get("style", "").split()]:
        styling |= named.get(name, {})
    return styling | {name: value for name, value in own.items() if name in _INHERITED}


def style_in(styling: Styling) -> Style:
    return Style(
        sum(
            flag
            for flag, (name, *values) in STYLE_ATTRIBUTES.items()
            if name in styling and any(value in values for value in styling[name].split())
        )
    )


def place_in(styling: Styling, root: Styling) -> int | None:
    """Tell where the text stands. A region with no size of its own leaves that to the player."""
    across = _ACROSS.get(styling.get("textAlign", ""), 0.5)
    top, height = (_downward(styling.get(name, ""), root) for name in ("origin", "extent"))
    if height is None and top is None:
        return place_at(1, across)
    height = 1 - (top or 0) if height is None else height
    if top is None:
        keywords = styling.get("position", "top")
        top = (1 - height) * (0 if "top" in keywords else 1 if "bottom" in keywords else 0.5)
    return place_at(top + height * _ALONG.get(styling.get("displayAlign", ""), 0), across)


def _downward(pair: str, root: Styling) -> float | None:
    """Return the second of two lengths as a share of the picture's height."""
    if len(lengths := _LENGTH.findall(pair)) != 2:
        return None
    value, unit = lengths[1]
    whole = {"px": root.get("extent", ""), "c": root.get("cellResolution", "32 15")}.get(
        unit, "100"
    )
    size = re.search(r"([1-9]\d{0,5})(?:px)?\s*\Z", whole)
    return float(value) / int(size[1]) if size else None
