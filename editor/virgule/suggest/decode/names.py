"""How each word is cased elsewhere in the document, so that a name is spelled one way."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from virgule.suggest.stretch import Floats
from virgule.transcript.casing import Case, case_of, has_case, in_capitals
from virgule.transcript.conventions import conventions_of
from virgule.transcript.sentences import Place, place_of
from virgule.transcript.tokens import split_word, word_key
from virgule.transcript.word import Word

# Added to the form's score. Bounded, so that `Will` does not capitalise every `will`.
_FILE_WEIGHT, _USER_WEIGHT, _PHRASE_WEIGHT = 2.0, 4.5, 9.0
_FIRM_WEIGHT = 25.0


class NameForm(NamedTuple):
    """A way of casing a word, and what it adds to that case's score."""

    form: str
    weight: float

    @property
    def is_users(self) -> bool:
        """The user gave this form, by a decision or as a term; the file did not."""
        return self.weight > _FILE_WEIGHT


class Names:
    """Counts how the document, the glossary and the learned terms case each word."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.usual: dict[str, NameForm] = {}
        """By `word_key`."""
        self._votes: list[NameForm | None] = []
        self._tallies: dict[str, Counter[NameForm]] = defaultdict(Counter)
        self._terms: dict[str, set[str]] = {}
        self._firm: set[str] = set()
        self._phrases: dict[str, list[tuple[list[str], list[NameForm]]]] = {}
        self.follow(words, 0, 0, len(words), range(len(words)))

    def set_terms(self, origin: str, terms: Iterable[str], firm: bool = False) -> set[str]:
        """Take an origin's names and phrases, and return the keys whose form may have changed.

        Firm terms are no ordinary words, so their case holds whatever the tagger thinks.
        """
        before, self._terms[origin] = self._terms.get(origin, set()), set(terms)
        if firm:
            self._firm = self._firm - before | self._terms[origin]
        self._phrases = defaultdict(list)
        for term in sorted(set().union(*self._terms.values()), key=lambda t: (len(t), t)):
            if forms := [split_word(word).core for word in term.split()]:
                weight = _PHRASE_WEIGHT if len(forms) > 1 else _USER_WEIGHT
                weight = _FIRM_WEIGHT if term in self._firm else weight
                keys = list(map(word_key, forms))
                self._phrases[keys[0]].append((keys, [NameForm(form, weight) for form in forms]))
        return {word_key(word) for term in before ^ self._terms[origin] for word in term.split()}

    def weights(self, keys: list[str]) -> tuple[list[NameForm | None], Floats]:
        """Return the form to favour for each word of a run, and what that adds to each case."""
        usages = list(map(self.usual.get, keys))
        for start in (at for at, key in enumerate(keys) if key in self._phrases):
            for wanted, forms in self._phrases[keys[start]]:
                if keys[start : start + len(wanted)] == wanted:
                    for at, usage in enumerate(forms, start):
                        if (own := usages[at]) is None or own.weight < usage.weight:
                            usages[at] = usage
        added = np.zeros((len(keys), len(Case)))
        for at, found in enumerate(usages):
            if found:
                added[at, case_of(found.form)] = found.weight
        return usages, added

    def follow(
        self, words: Sequence[Word], start: int, removed: int, added: int, altered: Sequence[int]
    ) -> set[str]:
        """Take in a splice that alters these of its words. Return the keys whose form changed."""
        old, new = [], []
        if removed != added:
            old = self._votes[start : start + removed]
            self._votes[start : start + removed] = [None] * added
        # The word after an altered one may now open a sentence.
        for at in {*altered, *[at + 1 for at in altered], added} - {len(words) - start}:
            old.append(self._votes[start + at])
            new.append(vote := _vote(words, start + at))
            self._votes[start + at] = vote
        touched = set()
        for votes, change in ((old, -1), (new, 1)):
            for vote in filter(None, votes):
                touched.add(key := word_key(vote.form))
                self._tallies[key][vote] += change
        before = {key: self.usual.pop(key, None) for key in touched}
        for key in touched:
            if tally := +self._tallies[key]:
                self.usual[key] = max(tally, key=lambda vote: (vote.weight, tally[vote], vote.form))
        return {key for key in touched if self.usual.get(key) != before[key]}


def _vote(words: Sequence[Word], index: int) -> NameForm | None:
    """A word votes with a case that the user chose, or with capitals inside a sentence."""
    word = words[index]
    if word.case_confidence is not None or (word.text.islower() and not word.case_settled):
        return None
    core = split_word(word.text).core
    if not has_case(core) or word_key(core) in conventions_of("en").capitalised or len(core) < 2:
        return None
    previous = words[index - 1] if index else None
    preceding = previous.text + previous.space if previous else ""
    if core[1:].islower() and place_of(preceding, word.text) is not Place.INSIDE:
        return None
    if word.case_settled:
        return NameForm(core, _USER_WEIGHT)
    shouted = in_capitals(core) and (previous is None or in_capitals(previous.text))
    return None if shouted else NameForm(core, _FILE_WEIGHT)
