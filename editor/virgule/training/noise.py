"""Makes edited text more like what a recogniser writes for spontaneous speech."""

import random
from itertools import pairwise

from virgule.training.labels import UNKNOWN, Labelled
from virgule.training.sound_alikes import SoundAlikes
from virgule.transcript.casing import Case
from virgule.transcript.marks import Mark

_ERROR_RATES = (0.003, 0.05)
_ERRORS = {"swap": 6, "join": 2, "drop": 1.5, "insert": 1}
_RARE_BELOW, _RARE_WORD_FACTOR = 30, 4
_FILLER_RATE, _FILLER_RATE_AT_MARKS = 0.02, 0.12
_STUTTER_RATE, _LONGEST_STUTTER = 0.02, 4


def misrecognised(rng: random.Random, words: list[Labelled], alikes: SoundAlikes) -> list[Labelled]:
    """Mishear, drop and insert words as a recogniser does."""
    rate = rng.uniform(*_ERROR_RATES)
    heard: list[Labelled] = []
    waiting = words[::-1]
    while waiting:
        word = waiting.pop()
        rare = alikes.uses[word.key,] < _RARE_BELOW
        wrong = rng.random() < rate * (_RARE_WORD_FACTOR if rare else 1)
        error = rng.choices(list(_ERRORS), list(_ERRORS.values()))[0] if wrong else None
        if error == "drop" and word.mark == Mark.NONE:
            continue
        if error == "insert":
            heard.append(
                Labelled(rng.choice(words).key, Mark.NONE, UNKNOWN, False, misheard=UNKNOWN)
            )
        joined = error == "join" and waiting and word.mark == Mark.NONE and not word.ends_turn
        said = [word, waiting.pop()] if joined else [word]
        phrase = tuple(each.key for each in said)
        if error in ("swap", "join") and (keys := alikes.misheard(rng, phrase)):
            heard += [Labelled(key, Mark.NONE, UNKNOWN, False, misheard=True) for key in keys[:-1]]
            heard.append(said[-1]._replace(key=keys[-1], case=UNKNOWN, misheard=True))
        else:
            heard += said
    return heard


def unhyphenated(words: list[Labelled]) -> list[Labelled]:
    """Split compounds at their hyphens, as many recognisers write them."""
    split: list[Labelled] = []
    for word in words:
        *leading, final = [part for part in word.key.split("-") if part] or [word.key]
        for key, following in pairwise([*leading, final]):
            stutter = following.startswith(key)
            split.append(Labelled(key, Mark.NONE, UNKNOWN, False, hyphen=not stutter))
        case = UNKNOWN if leading else word.case
        split.append(word._replace(key=final, case=case, hyphen=False))
    return split


def hesitant(rng: random.Random, words: list[Labelled], fillers: list[str]) -> list[Labelled]:
    """Add fillers and stutters, set off by commas as verbatim transcribers write them."""
    spoken: list[Labelled] = []
    for word in words:
        if len(word.key) <= _LONGEST_STUTTER and rng.random() < _STUTTER_RATE:
            spoken.append(Labelled(word.key, Mark.COMMA, word.case, False, signs=","))
        if rng.random() >= (_FILLER_RATE_AT_MARKS if word.mark else _FILLER_RATE):
            spoken.append(word)
            continue
        spoken += [
            word if word.mark else word._replace(mark=Mark.COMMA, signs=word.signs or ","),
            Labelled(rng.choice(fillers), Mark.COMMA, Case.LOWER, False, signs=","),
        ]
    return spoken
