"""Finds the words that a recogniser misheard, from a person's transcript of the same speech."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from virgule.wording.rules import rules_of

LONGEST_MISHEARING = 5
_FILLER = re.compile(r"u+[hm]+|e+rm?|a+h+|h*m+|mhm|hmm?")
_NUMBER = re.compile(
    r".*\d.*|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand"
    r"|(thir|four|fif|six|seven|eigh|nine)teen|(twen|thir|for|fif|six|seven|eigh|nine)t(y|ies)"
    r"|[mb]illions?|percent|dollars?|cents?|first|second|third|fourth"
)
# Transcribers differ in whether they write these out. Each is a spelling, not a mishearing.
_SHORT_FORMS = {
    "gonna": "goingto",
    "wanna": "wantto",
    "gotta": "gotto",
    "kinda": "kindof",
    "sorta": "sortof",
    "cause": "because",
    "cuz": "because",
    "nope": "no",
    "yep": "yeah",
    "yes": "yeah",
    "can't": "cannot",
    "won't": "willnot",
}
_VARIANTS = {"ok": "okay", "alright": "all-right", "learnt": "learned", "spelt": "spelled"}
"""These are made alike before aligning, or one would join the mishearing beside it."""
_CONTRACTIONS = {
    "n't": "not",
    "'re": "are",
    "'ve": "have",
    "'ll": "will",
    "'m": "am",
    "'d": "would",
}


class Disagreement(NamedTuple):
    """A run of a recogniser's words, and what the reference has in their place."""

    heard: range
    said: range
    misheard: bool
    """False where only one side has words, or they differ in spelling or in a number."""


class Alignment(NamedTuple):
    """Two transcripts of the same speech, set against each other."""

    matches: dict[int, int]
    """For each heard word that the reference has too, its index there."""
    disagreements: list[Disagreement]

    @classmethod
    def of(cls, heard: Sequence[str], said: Sequence[str]) -> "Alignment":
        """Compare two lists of word keys. Fillers and stutters are passed over."""
        (ours, our_places), (theirs, their_places) = _fluent(heard), _fluent(said)
        steps = Levenshtein.opcodes(ours, theirs, score_hint=len(ours) // 8 + 1)
        result = cls({}, [])
        for equal, group in groupby(steps, lambda step: step.tag == "equal"):
            run = list(group)
            these = slice(run[0].src_start, run[-1].src_end)
            those = slice(run[0].dest_start, run[-1].dest_end)
            if equal:
                pairs = zip(our_places[these], their_places[those], strict=True)
                result.matches.update((at, to) for at, to in pairs if heard[at] == said[to])
                continue
            result.disagreements.append(
                Disagreement(
                    _covering(our_places, these, len(heard)),
                    _covering(their_places, those, len(said)),
                    _is_mishearing(ours[these], theirs[those]),
                )
            )
        return result

    @property
    def misheard(self) -> list[Disagreement]:
        return [each for each in self.disagreements if each.misheard]


def _fluent(keys: Sequence[str]) -> tuple[list[str], list[int]]:
    """Return the words, split at hyphens, and the index of the key that each comes from."""
    words: list[str] = []
    places: list[int] = []
    for place, key in enumerate(keys):
        for part in filter(None, _VARIANTS.get(key, key).split("-")):
            if not _FILLER.fullmatch(part) and words[-1:] != [part]:
                words.append(part)
                places.append(place)
    return words, places


def _covering(places: list[int], run: slice, count: int) -> range:
    start = places[run.start] if run.start < len(places) else count
    return range(start, places[run.stop - 1] + 1 if run.stop > run.start else start)


def _is_mishearing(heard: list[str], said: list[str]) -> bool:
    return (
        all(0 < len(words) <= LONGEST_MISHEARING for words in (heard, said))
        and not any(map(_NUMBER.fullmatch, heard + said))
        and _spellings(heard).isdisjoint(_spellings(said))
    )


def _spellings(words: list[str]) -> set[str]:
    """Return the letters as they stand, and in American spelling with contractions written out."""
    full = "".join(_SHORT_FORMS.get(word) or _american(word) for word in words)
    for short, long in _CONTRACTIONS.items():
        full = full.replace(short, long)
    forms = ("".join(words), full, full.replace("'s", "is"), full.replace("'s", "has"))
    return {re.sub(r"[^\w']", "", form) for form in forms}


def _american(word: str) -> str:
    for pattern, replacement in rules_of("en").other_spellings if len(word) > 4 else ():
        word = re.sub(pattern, replacement, word)
    return word
