"""Finds English words and phrases that sound like others. A phone is written as one character."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from virgule.wording.misheard.language_model import frequency
from virgule.wording.pronunciations import dictionary, pronunciations

Phrase = tuple[str, ...]
"""The `word_key` of each word."""

# Each group holds phones that recognisers confuse with each other.
_GROUPS = [
    group.split()
    for group in "AA AE AH AO AW AY, EH EY IH IY Y, OW OY UH UW W, ER R, L, M N NG, B P, D T, G K,"
    " DH F TH V, S Z, CH JH SH ZH, HH, +SPN+".split(",")
]
_LETTER = {phone: chr(65 + at) for at, phone in enumerate(p for group in _GROUPS for p in group)}
_TO_GROUP = {ord(_LETTER[phone]): _LETTER[group[0]] for group in _GROUPS for phone in group}
_RAREST_OFFERED = -15.0


def _written(phones: Iterable[str]) -> str:
    return "".join([_LETTER[phone] for phone in phones])


@lru_cache(maxsize=1 << 16)
def phones_of(phrase: Phrase) -> str:
    return "".join([_written(pronunciations(key)[0]) for key in phrase])


def distance(first: str, second: str) -> float:
    """Count the edits between two strings of phones. One within a group counts half."""
    grouped = Levenshtein.distance(first.translate(_TO_GROUP), second.translate(_TO_GROUP))
    return (Levenshtein.distance(first, second) + grouped) / 2


def least_distance(first: Phrase, second: Phrase) -> float:
    """Take the closest of the ways in which each may be said."""
    return min(distance(one, other) for one in _ways(first) for other in _ways(second))


@lru_cache(maxsize=1 << 14)
def _ways(phrase: Phrase) -> list[str]:
    return (
        list(map(_written, pronunciations(phrase[0]))) if len(phrase) == 1 else [phones_of(phrase)]
    )


class PhoneIndex:
    """Phrases by their phones."""

    def __init__(self, entries: Iterable[tuple[str, Phrase]]) -> None:
        self._phrases: dict[str, list[Phrase]] = defaultdict(list)
        for phones, phrase in entries:
            self._phrases[phones].append(phrase)
        self._by_length: dict[int, list[str]] = defaultdict(list)
        for phones in self._phrases:
            self._by_length[len(phones)].append(phones)

    def near(self, phones: str, edits: int) -> list[tuple[Phrase, float]]:
        """List the phrases within this many edits, each with its `distance`."""
        return [
            (phrase, distance(phones, found))
            for length in range(len(phones) - edits, len(phones) + edits + 1)
            for found, _, _ in process.extract(
                phones,
                self._by_length.get(length, ()),
                scorer=Levenshtein.distance,
                score_cutoff=edits,
                limit=None,
            )
            for phrase in self._phrases[found]
        ]


@cache
def _vocabulary() -> PhoneIndex:
    return PhoneIndex(
        (_written(phones.split()), (word,))
        for word, ways in dictionary().items()
        if word.replace("'", "").isalpha() and frequency(word) > _RAREST_OFFERED
        for phones in ways
    )


@lru_cache(maxsize=1 << 12)
def sound_alikes(phones: str) -> list[tuple[Phrase, float]]:
    """List the dictionary's words that are close to these phones, each with its `distance`."""
    return _vocabulary().near(phones, 1 + (len(phones) > 3) + (len(phones) > 7))
