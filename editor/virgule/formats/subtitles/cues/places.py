"""Where a caption stands on screen: one of nine places, numbered as on a number pad."""

import re

BOTTOM, MIDDLE, TOP = 2, 5, 8
_ALIGNMENT = re.compile(r"\\an([1-9])|\\a(\d\d?)")
_PLACING = re.compile(r"\\an?\d+|\\(?:pos|move)\([^()]*\)")
_WORD_STYLING = re.compile(r"\\[ibu]\d*(?![\w(])|\\1?c(?:&H\w+&?)?(?![\w(])")


def place_at(down: float, across: float = 0.5) -> int:
    """Take shares of the picture's height and width, from its top left corner."""
    row = TOP if down < 1 / 3 else MIDDLE if down < 0.6 else BOTTOM
    return row + (across > 2 / 3) - (across < 1 / 3)


def row_of(place: int | None) -> int:
    """Return `BOTTOM`, `MIDDLE` or `TOP`."""
    return (place or BOTTOM) - side_of(place)


def side_of(place: int | None) -> int:
    """Return -1 for the left, 0 for the centre and 1 for the right."""
    return ((place or BOTTOM) - 1) % 3 - 1


def from_old_alignment(number: int) -> int:
    """SubStation Alpha 4 adds 4 for the top and 8 for the middle."""
    return max(number & 3, 1) + (6 if number & 4 else 3 if number & 8 else 0)


def overridden_place(text: str) -> int | None:
    r"""Read an override such as `{\an8}`, which SRT has taken over from ASS."""
    match = _ALIGNMENT.search("".join(re.findall(r"\{\\[^{}]*\}", text))) if "{" in text else None
    if match is None:
        return None
    return int(match[1]) if match[1] else from_old_alignment(int(match[2]))


def overrides(like: str, place: int | None, usual: int = BOTTOM) -> str:
    """Return the overrides that open the text `like`, without those that style its words.

    A `place` replaces the one that they give. It need not be written if it is the `usual` one.
    """
    opening = re.match(r"(?:\{\\[^{}]*\})*", like)
    kept = _WORD_STYLING.sub("", opening[0] if opening else "")
    if place:
        kept = f"{{\\an{place}}}" * (place != usual) + _PLACING.sub("", kept)
    return kept.replace("{}", "")
