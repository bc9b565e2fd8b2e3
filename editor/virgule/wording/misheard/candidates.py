"""Lists what may have been said in place of some English words, with the evidence for each."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from virgule.tasks import give_way
from virgule.transcript.marks import Mark
from virgule.wording.misheard.language_model import UNKNOWN, american, frequency, likelihood
from virgule.wording.misheard.phones import Phrase, least_distance, phones_of, sound_alikes
from virgule.wording.misheard.usage import DocumentUsage, opens_sentence
from virgule.wording.spoken import Spoken

Confusions = Mapping[Phrase, Mapping[Phrase, float]]
"""For what recognisers wrote, the share of the times that each other phrase was said."""

_LONGEST_RUN, _LONGEST_WORD = 3, 30
_KEPT = 6
"""Of the dictionary's sound-alikes for a run of words, and again of the document's."""
_COST_OF_AN_EDIT = 5.0
_ENDINGS = ("s", "es", "'s", "ed", "d", "ing", "ly")


class Candidate(NamedTuple):
    """Other words for the spoken words from `start` to before `stop`."""

    start: int
    stop: int
    phrase: Phrase


def is_plain(key: str) -> bool:
    """Leave out figures, addresses and cut-off words."""
    letters = key.replace("'", "").replace("-", "")
    return letters.isalpha() and len(key) <= _LONGEST_WORD and not key.endswith("-")


def context_gain(keys: Sequence[str], candidate: Candidate) -> float:
    """Return the log of how much likelier the English text is with the candidate in it."""
    start, stop, phrase = candidate
    before, after = keys[max(start - 2, 0) : start], keys[stop : stop + 2]
    return likelihood(before, (*phrase, *after)) - likelihood(before, (*keys[start:stop], *after))


class Candidates:
    """Draws on the dictionary, the document's own terms and the mishearings seen in training."""

    def __init__(self, spoken: Spoken, usage: DocumentUsage, confusions: Confusions) -> None:
        self._spoken, self._keys, self._usage = spoken, spoken.keys, usage
        self._confusions = confusions

    def for_words(self, indexes: Iterable[int]) -> list[Candidate]:
        runs = dict.fromkeys(run for index in indexes for run in self._runs_over(index))
        return [candidate for run in runs for candidate in self._for_run(*run)]

    def _runs_over(self, index: int) -> Iterator[tuple[int, int]]:
        """Yield the start and stop of each run that holds this word and could be replaced."""
        for start in range(max(index - _LONGEST_RUN + 1, 0), index + 1):
            for stop in range(index + 1, min(start + _LONGEST_RUN, len(self._keys)) + 1):
                plain = all(map(is_plain, self._keys[start:stop]))
                if plain and self._spoken.is_phrase(start, stop):
                    yield start, stop

    def _for_run(self, start: int, stop: int) -> list[Candidate]:
        give_way()
        heard = tuple(self._keys[start:stop])
        phones, counts = phones_of(heard), self._usage.counts
        before, after = self._context(start, stop)
        english = sound_alikes(phones) if len(heard) < _LONGEST_RUN else []
        own = self._usage.typical.near(phones, (2 * len(phones) + 1) // 5)

        def by_context(alike: tuple[Phrase, float]) -> float:
            return likelihood(before, (*alike[0], *after)) - _COST_OF_AN_EDIT * alike[1]

        def by_use(alike: tuple[Phrase, float]) -> float:
            return math.log(counts[alike[0]]) - 2 * alike[1]

        def differs(phrase: Phrase) -> bool:
            return phrase[0] != heard[0] and phrase[-1] != heard[-1]

        best = (
            *nlargest(_KEPT, (each for each in english if differs(each[0])), by_context),
            *nlargest(_KEPT, (each for each in own if differs(each[0])), by_use),
        )
        phrases = dict.fromkeys((*(each for each, _ in best), *self._confusions.get(heard, ())))
        same = "".join(heard), "".join(map(american, heard))
        return [Candidate(start, stop, each) for each in phrases if "".join(each) not in same]

    def _context(self, start: int, stop: int) -> tuple[list[str], list[str]]:
        return self._keys[max(start - 2, 0) : start], self._keys[stop : stop + 2]

    def evidence(self, candidate: Candidate) -> list[float]:
        """Return the inputs of the network that ranks candidates."""
        start, stop, phrase = candidate
        heard = tuple(self._keys[start:stop])
        sounds, letters = (phones_of(heard), phones_of(phrase)), ("".join(heard), "".join(phrase))
        edits, share = (
            least_distance(heard, phrase),
            self._confusions.get(heard, {}).get(phrase, 0.0),
        )
        shorter, longer = sorted(letters, key=len)
        return [
            context_gain(self._keys, candidate),
            min(edits, 5),
            edits / max(map(len, sounds)),
            Levenshtein.normalized_distance(*letters),
            longer.startswith(shorter) and longer[len(shorter) :] in _ENDINGS,
            math.log(len(sounds[0])),
            math.log(share + 1e-4),
            self._is_name(start),
            not (self._usage.form(phrase[0]) or phrase[0]).islower(),
            *self.standing(heard, start, stop, itself=1),
            *self.standing(phrase, start, stop, itself=0),
        ]

    def _is_name(self, index: int) -> bool:
        core = self._spoken.parts[index].core
        return not (core.islower() or (core.istitle() and opens_sentence(self._spoken, index)))

    def standing(self, phrase: Phrase, start: int, stop: int, itself: int) -> list[float]:
        """Say how usual a phrase is in English, in this document, and between these neighbours."""
        rarest = min(map(frequency, phrase))
        pairs = (self._spoken.key(start - 1), phrase[0]), (phrase[-1], self._spoken.key(stop))
        uses = [self._usage.excess(each, itself) for each in (phrase, *pairs)]
        return [len(phrase), rarest, rarest == UNKNOWN, *uses]

    def word_evidence(self, index: int) -> list[float]:
        """Return the inputs of the network that picks suspects. This is asked of every word."""
        keys, key = self._keys, self._keys[index]
        before, after = self._context(index, index + 1)
        runs = (key,), (*before[-1:], key), (key, *after[:1])
        shares = [sum(self._confusions.get(run, {}).values()) for run in runs]
        return [
            likelihood(before, [key]) - frequency(key),
            likelihood([*before, key], after[:1]) - likelihood((), after[:1]),
            likelihood([*before, key], after) - likelihood(before, after),
            *(frequency(keys[at]) if 0 <= at < len(keys) else 0 for at in (index - 1, index + 1)),
            math.log(shares[0] + 1e-3),
            math.log(max(shares[1:]) + 1e-3),
            math.log(len(key)),
            "'" in key,
            key.endswith(("s", "ed")),
            self._spoken.opens_clause(index),
            self._spoken.marks[index] is not Mark.NONE,
            self._is_name(index),
            *self.standing((key,), index, index + 1, itself=1)[1:],
        ]
