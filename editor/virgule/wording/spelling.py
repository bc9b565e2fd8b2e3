"""Checks words against a language's dictionaries, whatever their case."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache
from itertools import islice
from pathlib import Path

from virgule.errors import VirguleError
from virgule.transcript.casing import Case, case_of, is_latin
from virgule.transcript.tokens import is_han, split_word
from virgule.wording.dictionaries import USER_DICTIONARIES, dictionaries_for, read_dictionary
from virgule.wording.rules import rules_of
from virgule.wording.sounds import letters_of

_PLAIN_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_ENDING = re.compile(r"'(?:s|d|ll|ve|re)$")
_PREFIXES = frozenset("anti co de ex inter intra multi non post pre re semi sub un".split())
_LONGEST_WORD, _MOST_CORRECTIONS = 64, 6


class Standing(Enum):
    """What the dictionaries say of a word."""

    WORD = auto()
    NAME = auto()
    """In the dictionary only with capitals."""
    UNKNOWN = auto()
    UNCHECKED = auto()
    """There is no dictionary to ask."""


Judge = Callable[[str, str], Standing]
"""Tells how a word stands in a language."""


def is_checked(text: str) -> bool:
    """Leave out figures, addresses, notes, cut-off words, single letters and `iPhone`."""
    before, core, _ = split_word(text)
    return (
        1 < len(core) <= _LONGEST_WORD
        and _PLAIN_WORD.fullmatch(core) is not None
        and not (is_han(core) or "[" in before)
        and all(case_of(part) is not Case.MIXED for part in re.split("['’-]", core))
    )


class Speller:
    """Looks words up in one language's Hunspell dictionaries, and suggests corrections."""

    def __init__(self, language: str, paths: tuple[Path, ...]) -> None:
        self._rules, self._standings = rules_of(language), dict[str, Standing]()
        self._dictionaries = list(map(read_dictionary, paths))
        self._latin = is_latin("".join(w.stem for w in self._dictionaries[0].dic.words[-50:]))
        # Whoever has a British dictionary, or chose their own, needs no guesses at it.
        guessing = len(paths) == 1 and USER_DICTIONARIES not in paths[0].parts[-2:]
        self._respellings = self._rules.other_spellings if guessing else ()

    def standing(self, key: str) -> Standing:
        """`key` is a `word_key`."""
        if key not in self._standings:
            self._standings[key] = self._looked_up(key)
        return self._standings[key]

    def remembered(self, key: str) -> Standing | None:
        """Answer at once or not at all: a German compound can take milliseconds."""
        return self._standings.get(key)

    def _looked_up(self, key: str) -> Standing:
        rules = self._rules
        if len(key) > _LONGEST_WORD or is_latin(key) != self._latin:
            return Standing.WORD
        if key in rules.fillers or key in rules.spoken_forms or any(map(self._has, self._as(key))):
            return Standing.WORD
        if self._has(key.capitalize()) or self._has(key.upper()):
            # German gives every noun a capital.
            return Standing.WORD if rules.language == "de" else Standing.NAME
        if rules.language == "en" and _ENDING.search(key):
            return self.standing(_ENDING.sub("", key))
        parts = [part for part in key.split("-") if len(part) > 1 and part not in _PREFIXES]
        if "-" in key and self._has(key.replace("-", "")):
            return Standing.WORD
        if "-" in key:
            standings = map(self.standing, parts)
            return max(standings, key=lambda each: each.value, default=Standing.WORD)
        return Standing.UNKNOWN

    def _as(self, key: str) -> Iterator[str]:
        """Yield the word, and what it would be in the dictionary's own spelling."""
        yield key
        if self._respellings and not key.isascii():
            yield letters_of(key)  # `cliché`
        together = key
        for pattern, replacement in self._respellings:
            if (other := re.sub(pattern, replacement, key)) != key:
                yield other
                yield (together := re.sub(pattern, replacement, together))

    def _has(self, word: str) -> bool:
        return any(dictionary.lookup(word) for dictionary in self._dictionaries)

    def corrections(self, core: str) -> Iterator[str]:
        """Yield the likeliest first. The later ones may take seconds."""
        found = self._dictionaries[0].suggest(core.replace("’", "'"))
        for each in islice(found, _MOST_CORRECTIONS):
            yield each.replace("'", "’") if "’" in core else each


_speller = lru_cache(maxsize=4)(Speller)


def load_speller(language: str) -> Speller | None:
    """Return None if the language has no dictionary. The first call takes a second or more."""
    paths = dictionaries_for(language)
    return _speller(language, tuple(paths)) if paths else None


def judge_for(languages: Iterable[str]) -> Judge:
    """A dictionary that cannot be read counts as none."""
    spellers = {}
    for each in languages:
        with suppress(VirguleError):
            spellers[each] = load_speller(each)

    def judge(key: str, language: str) -> Standing:
        speller = spellers.get(language)
        return speller.standing(key) if speller else Standing.UNCHECKED

    return judge
