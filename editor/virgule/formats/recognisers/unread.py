"""Names the text, times and speakers that a JSON file plainly has and its transcript lacks."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from virgule.errors import excerpt
from virgule.formats.recognisers.items import ItemList
from virgule.formats.recognisers.pieces import Piece, letters
from virgule.formats.recognisers.vocabulary import Meaning

_TIME = re.compile(r"\[?\d+(?:[:.,]\d.*)?")
_SAMPLE = 20


def unread(root: ItemList, pieces: list[Piece]) -> Iterator[str]:
    timed, named = any(p.start is not None for p in pieces), any(p.speaker for p in pieces)
    others: dict[str, ItemList] = {}
    unknown: dict[str, list[str]] = defaultdict(list)
    for listing, item in root.walk():
        for other in item.others:
            others.setdefault(other.name, other)
        if not (timed and named) and item.size and len(listing.items) > 1:
            for key in (field.key for field in item.fields[Meaning.UNKNOWN]):
                if type(value := item.raw.get(key)) in (str, int, float):
                    unknown[key].append(str(value))
    for name, other in others.items():
        if other.size and (other.timed or other.named) and _says_more(other, pieces):
            yield f"the list {excerpt(name)} holds other text, and is left out"
        elif not (timed or other.size) and len(other.items) > 1 and name != "speakers":
            yield f"no times were found; the list {excerpt(name)} was not understood"
    for key, values in unknown.items():
        kinds = len(set(values))
        if not timed and kinds > 1 and all(map(_TIME.fullmatch, values)):
            yield f"no times were found; the field {excerpt(key)} was not understood"
        elif not named and 1 < kinds < len(values) and all(v[:1].isupper() for v in values):
            yield f"no speakers were found; the field {excerpt(key)} was not understood"


def _says_more(listing: ItemList, pieces: list[Piece]) -> bool:
    leaves = (item for _, item in listing.walk() if item.size and not item.parts)
    sample = [letters([Piece(item.text or "")]) for item in islice(leaves, _SAMPLE)]
    said = letters(pieces)
    return 2 * sum(text not in said for text in sample) > len(sample)
