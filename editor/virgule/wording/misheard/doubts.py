"""Makes suggestions of verdicts: which words each covers, and how its replacements are written."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from virgule.transcript.casing import capitalised
from virgule.transcript.suggestion import Placed, Rewording
from virgule.transcript.tokens import script_joins
from virgule.wording.misheard.candidates import Candidate
from virgule.wording.misheard.language_model import is_rare
from virgule.wording.misheard.text_evidence import LOWEST, Verdicts, sigmoid
from virgule.wording.misheard.usage import DocumentUsage, opens_sentence
from virgule.wording.spoken import Finding, Spoken

_OFFERED_FROM, _MOST_OFFERS = 0.05, 3
_SUGGESTED_FROM = 0.25
"""A less likely replacement is only listed, so that Tab does not put it in."""
_LONGEST_DOUBT = 5


class DoubtWriter:
    """Writes the doubts that are at least `least` likely, on the words that `is_open` allows."""

    def __init__(
        self, spoken: Spoken, usage: DocumentUsage, least: float, is_open: Callable[[int], bool]
    ) -> None:
        self._spoken, self._usage, self._least, self._is_open = spoken, usage, least, is_open

    def suggestions(self, verdicts: Verdicts) -> Iterator[Placed]:
        """Make one suggestion of each run of doubted words, the likeliest first."""
        left = {at: logit for at, logit in verdicts.words.items() if self._is_open(at)}
        ranked = sorted(verdicts.replacements.items(), key=lambda each: -each[1])
        taken: set[int] = set()
        for index in sorted(left, key=lambda at: -left[at]):
            if (chance := sigmoid(left[index])) < self._least:
                return
            if index in taken:
                continue
            offered = [
                (candidate, min(sigmoid(logit), chance))
                for candidate, logit in ranked
                if candidate.start <= index < candidate.stop
                and sigmoid(logit) >= _OFFERED_FROM
                and all(at not in taken and self._is_open(at) for at in range(*candidate[:2]))
                and all(map(self._spoken.goes_on, range(candidate.start, candidate.stop - 1)))
            ]
            run = range(*offered[0][0][:2]) if offered else self._doubted(index, left, taken)
            # A word beside a finding is mostly doubted for the same error.
            taken.update(run, (at for at in (run.start - 1, run.stop) if left.get(at, 0) < 0))
            yield self._placed(run, chance, offered)

    def _doubted(self, index: int, logits: dict[int, float], taken: set[int]) -> range:
        """Widen a doubt over the neighbours that are nearly as doubtful."""

        def joins(at: int, gap: int) -> bool:
            alike = logits.get(at, LOWEST) > min(logits[index] - 1, 0)
            return alike and at not in taken and self._spoken.joins(gap)

        start, stop = index, index + 1
        while stop - start < _LONGEST_DOUBT and joins(start - 1, start - 1):
            start -= 1
        while stop - start < _LONGEST_DOUBT and joins(stop, stop - 1):
            stop += 1
        return range(start, stop)

    def _placed(self, run: range, chance: float, offered: list[tuple[Candidate, float]]) -> Placed:
        within = [each for each in offered if run.start <= each[0].start < each[0].stop <= run.stop]
        offers = tuple((self._written(run, each), share) for each, share in within[:_MOST_OFFERS])
        if offers and offers[0][1] >= _SUGGESTED_FROM:
            kind, reason, text = Rewording.MISHEARD, "Misheard", offers[0][0]
        else:
            kind, reason = Rewording.DOUBTED, "Perhaps misheard"
            text = _joined([parts.core for parts in self._spoken.parts[run.start : run.stop]])
        finding = Finding(run.start, run.stop, text, "", reason, confidence=chance, offers=offers)
        return self._spoken.placed(finding, kind)

    def _written(self, run: range, candidate: Candidate) -> str:
        """Write the run with the candidate in it, in the case and apostrophes of the text."""
        start, stop, phrase = candidate
        cores = [parts.core for parts in self._spoken.parts[run.start : run.stop]]
        old = " ".join(cores[start - run.start : stop - run.start])
        is_name = old[0].isupper() and not opens_sentence(self._spoken, start)
        new = _joined([self._form(key, is_name) for key in phrase])
        if "".join(p.core for p in self._spoken.parts[max(start - 2, 0) : stop + 2]).isupper():
            new = new.upper()
        elif old[0].isupper() and not is_name:
            first, space, rest = new.partition(" ")
            new = capitalised(first) + space + rest
        cores[start - run.start : stop - run.start] = [new.replace("'", "’") if "’" in old else new]
        return _joined(cores)

    def _form(self, key: str, for_a_name: bool) -> str:
        if form := self._usage.form(key):
            return form
        is_i = key.partition("'")[0] == "i"
        return capitalised(key) if is_i or (for_a_name and is_rare(key)) else key


def _joined(words: Sequence[str]) -> str:
    spaced = (" " * (not script_joins(before, word)) + word for before, word in pairwise(words))
    return words[0] + "".join(spaced)
