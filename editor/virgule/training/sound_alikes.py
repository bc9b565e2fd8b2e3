"""Words that a recogniser might write in place of others."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from itertools import pairwise

from virgule.wording.rules import Rules
from virgule.wording.sounds import consonants_of, likeness, run_together

Phrase = tuple[str, ...]

_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_SAMPLED_CHARACTERS = 2_000_000
_FEWEST_USES = 3
_PHRASES_A_SOUND, _CHOICES = 12, 16
_LEAST_LIKENESS = 55
# A phrase is chosen e times as often for each step of likeness, and more often if it is common.
_LIKENESS_STEP, _COMMONNESS = 6.0, 0.4
_OBSERVED_SHARE = 0.5


class SoundAlikes:
    """Draws on mishearings that were observed, and on the corpus's words and pairs of words."""

    def __init__(
        self,
        texts: Iterable[Sequence[str]],
        observed: Iterable[tuple[Phrase, Phrase]],
        rules: Rules,
    ) -> None:
        self._rules = rules
        self.uses: Counter[Phrase] = Counter()
        for documents in texts:
            shuffled = random.Random(0).sample(documents, len(documents))
            words = _WORD.findall("".join(shuffled)[:_SAMPLED_CHARACTERS].lower())
            self.uses.update(zip(words))
            self.uses.update(pairwise(words))
        self._by_consonants: dict[str, list[Phrase]] = defaultdict(list)
        for phrase, count in self.uses.most_common():
            if count < _FEWEST_USES:
                break
            for sound in _with_one_dropped(self._consonants(phrase)):
                # Single words are kept apart, or common pairs would crowd them out.
                alike = self._by_consonants[f"{len(phrase)}{sound}"]
                if len(alike) < _PHRASES_A_SOUND * (1 + 3 * (len(phrase) == 1)):
                    alike.append(phrase)
        self._observed: dict[Phrase, list[Phrase]] = defaultdict(list)
        for said, heard in observed:
            self._observed[said].append(heard)
        self._choices = lru_cache(maxsize=1 << 18)(self._likely_phrases)

    def misheard(self, rng: random.Random, said: Phrase) -> Phrase | None:
        observed = self._observed.get(said, ())
        # One observation may be a fault of the reference.
        if rng.random() < _OBSERVED_SHARE * len(observed) / (len(observed) + 2):
            return rng.choice(observed)
        phrases, weights = self._choices(said)
        return rng.choices(phrases, weights)[0] if phrases else None

    def _consonants(self, phrase: Phrase) -> str:
        return reduce(run_together, (consonants_of(word, self._rules) for word in phrase), "")

    def _likely_phrases(self, said: Phrase) -> tuple[list[Phrase], list[float]]:
        sounds = _with_one_dropped(self._consonants(said))
        near = (self._by_consonants.get(f"{n}{sound}", ()) for sound in sounds for n in (1, 2))
        weights = {
            phrase: 2.718 ** (alike / _LIKENESS_STEP) * self.uses[phrase] ** _COMMONNESS
            for phrase in dict.fromkeys(phrase for phrases in near for phrase in phrases)
            if set(phrase).isdisjoint(said)
            and (alike := likeness(phrase, said, self._rules)) >= _LEAST_LIKENESS
        }
        best = sorted(weights, key=weights.__getitem__, reverse=True)[:_CHOICES]
        return best, [weights[phrase] for phrase in best]


def _with_one_dropped(sound: str) -> list[str]:
    """Two sounds that differ in one letter share one of these."""
    dropped = (sound[:at] + sound[at + 1 :] for at in range(len(sound) * (len(sound) > 1)))
    return list(dict.fromkeys([sound, *dropped]))
