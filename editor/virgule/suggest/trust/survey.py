"""Counts the traits of a text that tell who punctuated it, and whether it is verbatim."""

import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from virgule.suggest.decode.bare import bare_marks, could_be_names, opens_sentence
from virgule.suggest.packs.head import CASES, FAMILY_OF, IN_FAMILY, MARKS, softmax
from virgule.suggest.stretch import Flags, Floats, Stretch
from virgule.transcript.casing import Case, case_of

Survey = dict[str, tuple[float, float]]
"""For each trait, how often it occurs and how often it could have."""

BLOCK = 480
"""The words that are surveyed together."""
_FILLER = re.compile(r"u+[hm]+|er+m?")
_DOUBLED = frozenset("that had is do very really many so no yes yeah".split())
"""Often meant when they are said twice."""
_RICH_MARK = re.compile(r"[:;!—–(\"“‘’]|--")


def survey_of(stretch: Stretch, scores: Floats) -> Survey:
    """Survey a stretch that has no context and is tagged. `scores` has a row for each word."""
    speech, texts = stretch.speech, [word.text for word in stretch.spoken]
    if not speech:
        return {}
    rows = scores[speech.positions].astype(np.float64)
    none, comma, stop, question = (softmax(rows[:, MARKS]) @ IN_FAMILY).T
    small = softmax(rows[:, CASES])[:, Case.LOWER]
    given = FAMILY_OF[np.array(speech.marks, dtype=np.int64)]
    capital = np.array([case_of(parts.core) is not Case.LOWER for parts in speech.parts])

    every = np.ones(len(speech), dtype=bool)
    bare = bare_marks(stretch, rows[:, MARKS], every).unmarked
    # What the user has decided says nothing of the text's author.
    own = ~bare & [not (w.mark_settled or w.case_settled) for w in stretch.spoken]
    inner, opens = own & ~stretch.turn_ends, opens_sentence(stretch)
    inside = own & could_be_names(stretch) & ~opens
    repeated = np.array([a == b not in _DOUBLED for a, b in pairwise([*speech.keys, ""])])
    # A word counts once, as a house style may write `minister` a hundred times.
    first = np.zeros(len(speech), dtype=bool)
    first[np.unique(speech.keys, return_index=True)[1]] = True
    resumes = np.cumsum(given[::-1] > 1)[::-1] > 0

    def among(found: Floats | Flags | list[bool], places: Floats | Flags) -> tuple[float, float]:
        return round(float(np.sum(found * places)), 2), round(float(places.sum()), 2)

    # A power of a probability counts only the places where the tagger is sure.
    return {
        "stray ends": among(none**3, inner & (given > 1)),
        "missed commas": among(given == 0, comma**3 * inner),
        "commas": (among(given == 1, inner)[0], among(comma, inner)[0]),
        "stray capitals": among(small**2, inside & capital),
        "missed names": among(~capital, (1 - small) ** 3 * inside * first),
        "hyphens": among(["-" in key[1:-1] for key in speech.keys], own),
        "rich marks": among([bool(_RICH_MARK.search(gap)) for gap in _signs(stretch, texts)], own),
        "lapses": among(bare & resumes & ~stretch.turn_ends, every / 50),
        "timed": among([w.start is not None and not w.estimated for w in stretch.spoken], every),
        "bare": among(bare, every),
        "fillers": among([bool(_FILLER.fullmatch(key)) for key in speech.keys], every),
        "repeats": among(repeated, every),
        "doubt": among(1 - np.max([none, comma, stop, question], axis=0), (1 - none) * every),
    }


def _signs(stretch: Stretch, texts: list[str]) -> list[str]:
    """Return what follows each spoken word, with its typographic apostrophe or its cut-off."""
    gaps = stretch.speech.gaps([word.text for word in stretch.words])
    return [
        gap + "’" * ("’" in text) + "--" * text.endswith("-")
        for gap, text in zip(gaps, texts, strict=True)
    ]


def combined(surveys: Iterable[Survey]) -> Survey:
    total: Survey = {}
    for survey in surveys:
        for trait, (count, chances) in survey.items():
            before = total.get(trait, (0, 0))
            total[trait] = (round(before[0] + count, 2), round(before[1] + chances, 2))
    return total
