"""What the wording suggestions know of each language. The data is in `resources/wording`."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache

from virgule.storage import bundled

Keys = frozenset[str]
"""Written in the file as one string of words."""
_NONE: Keys = frozenset()


@dataclass(frozen=True, eq=False)
class Rules:
    """One language's word lists and odds. `en.toml` explains them, and `pl.toml` numerals."""

    language: str
    odds: Mapping[str, float] = field(default_factory=dict)
    common: Keys = _NONE

    fillers: Keys = _NONE
    not_after_filler: Keys = _NONE
    asides: Sequence[str] = ()
    stuttered: Keys = _NONE
    doubled: Keys = _NONE
    leading: Keys = _NONE
    objects: Keys = _NONE
    particles: Keys = _NONE
    openers: Keys = _NONE
    subordinators: Keys = _NONE
    fragments: Keys = _NONE
    conjunctions: Keys = _NONE

    numerals: Mapping[str, int] = field(default_factory=dict)
    ordinal_stems: Mapping[str, int] = field(default_factory=dict)
    ordinal_endings: Keys = _NONE
    not_numbers: Keys = _NONE
    articles: Keys = _NONE
    connectors: Keys = _NONE
    connected: Keys = _NONE
    points: Keys = _NONE
    scales: Keys = _NONE
    vague: Keys = _NONE
    ranges: Keys = _NONE
    decimal_mark: str = ","
    group_mark: str = "."
    grouped_from: int = 10_000
    units: Mapping[str, str] = field(default_factory=dict)
    months: Keys = _NONE
    day_links: Keys = _NONE
    ordinal_marks: Mapping[str, str] = field(default_factory=dict)

    sounds: Sequence[Sequence[str]] = ()
    other_spellings: Sequence[Sequence[str]] = ()
    spoken_forms: Keys = _NONE


@cache
def rules_of(language: str) -> Rules:
    path = bundled("resources") / "wording" / f"{language}.toml"
    data = tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
    for each in fields(Rules):
        if each.default is _NONE:
            data[each.name] = frozenset(data.get(each.name, "").split())
    return Rules(language, **data)
