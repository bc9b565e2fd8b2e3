"""Lists English words that may have been run together or apart, with the evidence for each."""

import math
from collections.abc import Iterator, Mapping

from virgule.transcript.casing import Case, case_of
from virgule.wording.misheard.candidates import Candidate, context_gain, is_plain
from virgule.wording.misheard.language_model import UNKNOWN, frequency, likelihood
from virgule.wording.misheard.usage import DocumentUsage
from virgule.wording.spoken import Spoken

_RAREST_PART = -12.0


class Respacings:
    """Joins `to day` and parts `alot`. `lexicon` is the pack's, with forms such as `AirPods`."""

    def __init__(self, spoken: Spoken, usage: DocumentUsage, lexicon: Mapping[str, str]) -> None:
        self._spoken, self._usage, self._lexicon = spoken, usage, lexicon

    def at(self, index: int) -> Iterator[Candidate]:
        key, following = self._spoken.keys[index], self._spoken.key(index + 1)
        if not (key.isalpha() and is_plain(key)):
            return
        joined = key + following
        if following.isalpha() and is_plain(following):
            usual = self._uses((joined,)) >= max(self._uses((key, following)), 1)
            known = usual or self.brand(joined) or frequency(joined) > UNKNOWN
            if known and self._spoken.joins(index):
                yield Candidate(index, index + 2, (joined,))
        for cut in range(1, len(key) - 1) if frequency(key) == UNKNOWN else ():
            if min(frequency(key[:cut]), frequency(key[cut:])) > _RAREST_PART:
                yield Candidate(index, index + 1, (key[:cut], key[cut:]))

    def brand(self, key: str) -> str | None:
        """Return the word's form if it has a capital inside, as `YouTube` has."""
        form = self._lexicon.get(key) or self._lexicon.get(f"{key}s", "")[:-1]
        return form if case_of(form) is Case.MIXED else None

    def _uses(self, phrase: tuple[str, ...]) -> int:
        counts = self._usage.counts
        return counts[phrase] + counts[(*phrase[:-1], f"{phrase[-1]}s")]

    def evidence(self, candidate: Candidate) -> list[float]:
        """Return the inputs of the network that rates respacings."""
        start, stop, phrase = candidate
        keys, heard = self._spoken.keys, tuple(self._spoken.keys[start:stop])
        parts = max(heard, phrase, key=len)
        return [
            len(phrase),
            context_gain(keys, candidate),
            likelihood((), phrase) - likelihood((), heard),
            frequency("".join(parts)),
            min(map(frequency, parts)),
            min(*map(len, parts), 4),
            math.log1p(self._uses(phrase)),
            math.log(self._uses(heard) or 1),
            not self._spoken.parts[stop - 1].core.islower(),
            bool(self.brand(phrase[0])),
        ]
