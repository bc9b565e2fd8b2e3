"""Reads a run of words as one number: with text2num, or from a language's own table."""

import re
from collections.abc import Sequence
from functools import lru_cache
from importlib.metadata import version
from itertools import pairwise
from typing import NamedTuple

from text_to_num import alpha2digit, text2num

from virgule.wording.rules import Rules

_IS_RELEASE_2 = version("text2num").startswith("2.")
"""Intel Macs get that, as release 3 has no wheel for them."""
_LIBRARY_LANGUAGES = ("de", "en", "es", "fr", "pt", *(() if _IS_RELEASE_2 else ("da", "it", "nl")))
_ALL_ORDINALS = {"ordinal_threshold" if _IS_RELEASE_2 else "threshold": 0}
_ORDINAL = re.compile(r"(\d+)(\.|[a-zèºª]{1,3})")
_LONGEST_WORD = 80


class Number(NamedTuple):
    """The value of some number words, with its ending if it is an ordinal."""

    value: int
    ending: str | None = None
    """What makes its figure an ordinal, such as `rd`. None in a cardinal."""


def is_reliable(rules: Rules) -> bool:
    """Outside English, text2num 2 misreads some numbers, such as `zwanzigste` and `dix sept`."""
    return bool(rules.numerals) or rules.language in ("en", "zh") or not _IS_RELEASE_2


@lru_cache(maxsize=1 << 15)
def number_word(key: str, rules: Rules) -> Number | None:
    possible = len(key) < _LONGEST_WORD and key.replace("-", "").isalpha() and key[-1] != "-"
    return read_number([key], rules) if possible and key not in rules.not_numbers else None


def read_number(keys: Sequence[str], rules: Rules) -> Number | None:
    """Return None unless all the words make one number."""
    if rules.numerals:
        return _from_table(keys, rules)
    if rules.language not in _LIBRARY_LANGUAGES or not keys:
        return None
    text = " ".join(keys)
    if len(keys) > 1 and read_number(keys[:1], rules) == Number(0):
        return None
    # text2num lets `twenty and five` pass.
    joined = (key for key, following in pairwise(keys) if following in rules.connectors)
    if rules.connected and not rules.connected.issuperset(joined):
        return None
    if _IS_RELEASE_2 and rules.language == "en":
        text = text.replace(" and ", " ")
    try:
        return Number(text2num(text, rules.language))
    except (ValueError, OverflowError):
        ordinal = _ORDINAL.fullmatch(alpha2digit(text, rules.language, **_ALL_ORDINALS))
        return Number(int(ordinal[1]), ordinal[2]) if ordinal else None


def _from_table(keys: Sequence[str], rules: Rules) -> Number | None:
    """Add up words that fall in size. Thousands and millions multiply what is before them."""
    total = group = 0
    room, scale, ordinal = 1000, 10**15, False
    for key in keys:
        value = rules.numerals.get(key)
        if ordinal and value is not None:
            return None
        if value is None:
            endings = (each for each in rules.ordinal_endings if key.endswith(each))
            stems = (key.removesuffix(each) for each in endings)
            value, ordinal = next(filter(None, map(rules.ordinal_stems.get, stems)), None), True
        if value is None or (value == 0 and len(keys) > 1):
            return None
        if 1000 <= value < scale:
            total, group, room, scale = total + (group or 1) * value, 0, 1000, value
        elif value < room:
            group, room = group + value, 100 if value >= 100 else 10 if value >= 20 else 0
        else:
            return None
    return Number(total + group, "" if ordinal else None) if keys else None


def written(value: int, rules: Rules) -> str:
    return f"{value:,}".replace(",", rules.group_mark if value >= rules.grouped_from else "")
