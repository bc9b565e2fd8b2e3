"""What each language's words say about the edges of phrases. See `resources/captions/words`."""

import tomllib
from functools import cache
from typing import NamedTuple

from virgule.storage import bundled

ENDING = 3
"""A rare word is judged by this many of its last letters."""
_FOLDER = "captions/words"


class WordLists(NamedTuple):
    """A language's function words, from its TOML file, which explains each list."""

    articles: frozenset[str] = frozenset()
    titles: frozenset[str] = frozenset()
    particles: frozenset[str] = frozenset()
    not_names: frozenset[str] = frozenset()
    conjunctions: frozenset[str] = frozenset()
    coordinators: frozenset[str] = frozenset()
    prepositions: frozenset[str] = frozenset()
    leaning: frozenset[str] = frozenset()
    trailing: frozenset[str] = frozenset()
    leaning_endings: frozenset[str] = frozenset()
    clause_endings: frozenset[str] = frozenset()


class Edges(NamedTuple):
    """Log odds ratios that a word closes a phrase and that it opens one. 0 is as any word."""

    closes: float = 0
    opens: float = 0


class PhraseCounts:
    """What `training.phrase_edges` counted in a language's text."""

    def __init__(self, table: str) -> None:
        rows = [line.split("\t") for line in table.splitlines()]
        self._edges = {row[0]: row for row in rows if len(row) > 1}
        self._pairs = {row[0] for row in rows if len(row) == 1}

    def edges(self, key: str) -> Edges:
        row = self._edges.get(key) or self._edges.get("*" + key[-ENDING:])
        return Edges(int(row[1]) / 10, int(row[2]) / 10) if row else Edges()

    def is_set_phrase(self, key: str, following: str) -> bool:
        return f"{key} {following}" in self._pairs


def _text(language: str, suffix: str) -> str:
    files = (bundled("resources") / _FOLDER).glob(f"*{suffix}")
    return next((path.read_text("utf-8") for path in files if path.stem == language), "")


@cache
def word_lists(language: str) -> WordLists:
    lists = tomllib.loads(_text(language, ".toml"))
    return WordLists(**{name: frozenset(words.split()) for name, words in lists.items()})


@cache
def phrase_counts(language: str) -> PhraseCounts:
    return PhraseCounts(_text(language, ".tsv"))
