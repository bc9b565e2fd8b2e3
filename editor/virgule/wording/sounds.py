"""Respells words by their sound, so that what a recogniser confuses comes out alike."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache, reduce

from rapidfuzz import fuzz

from virgule.wording.rules import Rules

_VOICED = str.maketrans("bdgvzj", "ptkfsx", "aeiouy")
_CLOSE = str.maketrans("bdgvzjoy", "ptkfsxui")
_DOUBLED = re.compile(r"(.)\1+")


@lru_cache(maxsize=1 << 15)
def letters_of(key: str) -> str:
    """Drop accents, hyphens and the like."""
    return "".join(c for c in unicodedata.normalize("NFKD", key) if c.isalnum() or c in "+#&")


@lru_cache(maxsize=1 << 15)
def sound_of(key: str, rules: Rules) -> str:
    sound = letters_of(key)
    for pattern, replacement in rules.sounds:
        sound = re.sub(pattern, replacement, sound)
    return _DOUBLED.sub(r"\1", sound)


@lru_cache(maxsize=1 << 15)
def consonants_of(key: str, rules: Rules) -> str:
    """What is left of a sound without its vowels, with `b` taken for `p` and so on."""
    return _DOUBLED.sub(r"\1", sound_of(key, rules).translate(_VOICED))


def sound_of_all(keys: Iterable[str], rules: Rules) -> str:
    return reduce(run_together, (sound_of(key, rules) for key in keys), "")


def likeness(heard: Iterable[str], meant: Iterable[str], rules: Rules) -> float:
    """From 0 to 100. A sound that is only close, as `b` is to `p`, counts half."""
    sounds = [sound_of_all(keys, rules) for keys in (heard, meant)]
    blurred = [_DOUBLED.sub(r"\1", sound.translate(_CLOSE)) for sound in sounds]
    return (fuzz.ratio(sounds[0], sounds[1]) + fuzz.ratio(blurred[0], blurred[1])) / 2


def run_together(first: str, second: str) -> str:
    return first + second[first[-1:] == second[:1] :]
