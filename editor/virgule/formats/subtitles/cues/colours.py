"""The colours of caption text. A word holds `#rrggbb`, or None for the usual white."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby

from virgule.transcript.word import Word

BASIC_COLOURS = {
    "black": "#000000",
    "red": "#ff0000",
    "lime": "#00ff00",
    "yellow": "#ffff00",
    "blue": "#0000ff",
    "magenta": "#ff00ff",
    "cyan": "#00ffff",
    "white": "#ffffff",
}
"""Those of teletext, in the order of its codes. CEA-608 and WebVTT have the same."""
_NAMES = BASIC_COLOURS | {
    "aqua": "#00ffff",
    "fuchsia": "#ff00ff",
    "gold": "#ffd700",
    "gray": "#808080",
    "green": "#008000",
    "grey": "#808080",
    "maroon": "#800000",
    "navy": "#000080",
    "olive": "#808000",
    "orange": "#ffa500",
    "pink": "#ffc0cb",
    "purple": "#800080",
    "silver": "#c0c0c0",
    "teal": "#008080",
    "violet": "#ee82ee",
}
_HEX = re.compile(r"#?([0-9a-f]{6})(?:[0-9a-f]{2})?|#([0-9a-f]{3})")
_RGB = re.compile(r"rgba?\(\s*(\d{1,3})\s*,\s*(\d{1,3})\s*,\s*(\d{1,3})")
_NEARLY_WHITE = 0xE0


@lru_cache(maxsize=256)
def read_colour(text: str) -> str | None:
    """Read a colour as HTML, CSS and TTML spell it. What is unknown counts as white."""
    text = text.strip().lower()
    if match := _HEX.fullmatch(_NAMES.get(text, text)):
        channels = bytes.fromhex(match[1] or "".join(2 * digit for digit in match[2]))
    elif match := _RGB.match(text):
        channels = bytes(min(int(each), 255) for each in match.groups())
    else:
        return None
    return None if min(channels) >= _NEARLY_WHITE else f"#{channels.hex()}"


def nearest_basic(colour: str | None) -> str:
    """Name the basic colour with the most alike hue. A grey is white, so that it can be read."""
    channels = bytes.fromhex((colour or "#ffffff")[1:])
    low, high = min(channels), max(channels)
    if high - low < 0x20:
        return "white" if high >= 0x40 else "black"
    rounded = "".join("ff" if 2 * each >= low + high else "00" for each in channels)
    return next(name for name, value in BASIC_COLOURS.items() if value[1:] == rounded)


def in_colours(
    words: Sequence[Word],
    spelled: Callable[[Sequence[Word]], str],
    tags: Callable[[str], tuple[str, str]],
) -> str:
    """Write one line of words, with tags around each coloured stretch."""
    pieces = []
    for colour, group in groupby(words, key=lambda word: word.colour):
        run = list(group)
        opening, closing = tags(colour) if colour else ("", "")
        pieces += [opening, spelled(run), closing, " " * bool(run[-1].space)]
    return "".join(pieces).rstrip(" ")
