"""Finds what a recogniser wrote for a glossary's term: `cooper netties` for `Kubernetes`."""

import re
from collections.abc import Iterator, Sequence

from virgule.transcript.tokens import is_address, is_han, tokenize, word_key
from virgule.wording.glossary import LONGEST_TERM, Term
from virgule.wording.rules import Rules
from virgule.wording.sounds import (
    SoundIndex,
    consonants_of,
    letters_of,
    likeness,
    run_together,
)
from virgule.wording.spelling import Judge, Standing
from virgule.wording.spoken import Finding, Spoken

_POSSESSIVE = re.compile(r"(?<=\w\w)['’]s$", re.IGNORECASE)
_LONGEST_MISS = 5
_LEAST_ALIKE = 72
"""In per cent, of two sounds."""
_SURE_LENGTH = 8
"""With fewer letters, real words run together into a term by chance: `red is`."""


def without_possessive(word: str) -> str:
    return _POSSESSIVE.sub("", word) if word.endswith(("s", "S")) else word


def with_possessive(term: str, word: str) -> str:
    """Give the term the `'s` of the word that it replaces."""
    ending = _POSSESSIVE.search(word)
    return term + ending.group() if ending and not _POSSESSIVE.search(term) else term


def keys_of(text: str) -> tuple[str, ...]:
    return tuple(filter(None, (without_possessive(word_key(word)) for word, _ in tokenize(text))))


class NearMisses:
    """Finds near misses of a glossary's terms, in time that hardly grows with the glossary."""

    def __init__(self, terms: Sequence[Term], judge: Judge) -> None:
        self.terms, self._judge = terms, judge
        self._keys = {term.text: keys_of(term.text) for term in terms}
        self._phrases = set(self._keys.values())
        self._own_words = {key for keys in self._phrases for key in keys}
        self._aliases = {keys_of(heard): term.text for term in terms for heard in term.heard}
        self._spellings = {letters_of("".join(keys)): text for text, keys in self._keys.items()}
        self._spelling_openings = {
            each[:stop] for each in self._spellings for stop in range(len(each))
        }
        self._openings = {keys[0] for keys in (*self._phrases, *self._aliases) if keys}
        self._indexes: dict[Rules, SoundIndex] = {}

    def strange_terms(self, language: str) -> list[str]:
        """List the terms that cannot be taken for ordinary words, as `Slack` can."""
        strange = (Standing.NAME, Standing.UNKNOWN)
        return [
            text
            for text, keys in self._keys.items()
            if any(self._judge(key, language) in strange for key in keys)
        ]

    def prepare(self, rules: Rules) -> SoundIndex:
        if rules not in self._indexes:
            self._indexes[rules] = SoundIndex(self._keys, rules)
        return self._indexes[rules]

    def __call__(self, spoken: Spoken) -> Iterator[Finding]:
        rules, index = spoken.rules, self.prepare(spoken.rules)
        keys = list(map(without_possessive, spoken.keys))
        consonants = [consonants_of(key, rules) for key in keys]
        letters = list(map(letters_of, keys))
        rated: list[tuple[float, Finding]] = []
        for start, key in enumerate(keys):
            if key in self._openings:
                rated += self._listed(spoken, keys, start)
            sound = spelling = ""
            for stop in range(start + 1, min(start + _LONGEST_MISS, len(keys)) + 1):
                sound = run_together(sound, consonants[stop - 1])
                spelling += letters[stop - 1]
                if sound in index.by_consonants or spelling in self._spellings:
                    rated += self._rated(spoken, keys, range(start, stop), sound, spelling)
                if sound not in index.openings and spelling not in self._spelling_openings:
                    break
            if len(key) >= _SURE_LENGTH - 1 and key not in self._own_words:
                rated += self._misspelled(spoken, key, start)
        taken: set[int] = set()
        for _, finding in sorted(rated, key=lambda each: (-each[0], each[1])):
            if taken.isdisjoint(span := range(finding.start, finding.stop)):
                taken.update(span)
                if finding.text:
                    yield finding

    def _listed(
        self, spoken: Spoken, keys: list[str], start: int
    ) -> Iterator[tuple[float, Finding]]:
        """Find what the user listed. A term that is right as it stands only claims its words."""
        for stop in range(start + 1, min(start + LONGEST_TERM, len(keys)) + 1):
            phrase, rank = tuple(keys[start:stop]), 200 + stop - start
            if phrase in self._phrases and spoken.is_phrase(start, stop):
                yield rank, Finding(start, stop, "", "", "")
            elif phrase in self._aliases and spoken.is_phrase(start, stop):
                yield rank, _finding(spoken, range(start, stop), self._aliases[phrase], "alias")

    def _rated(
        self, spoken: Spoken, keys: list[str], span: range, sound: str, spelling: str
    ) -> Iterator[tuple[float, Finding]]:
        rules, words = spoken.rules, keys[span.start : span.stop]
        if not spoken.is_phrase(span.start, span.stop) or any(map(is_address, words)):
            return
        if (term := self._spellings.get(spelling)) and self._is_respaced(words, term, rules):
            yield 100 + len(span), _finding(spoken, span, term, "respaced")
        if not spelling.isalpha() or rules.common.issuperset(words):
            return
        for term in self.prepare(rules).by_consonants.get(sound, ()):
            # What was heard right, such as a first name, says nothing for the rest.
            own = self._keys[term]
            heard, meant = [k for k in words if k not in own], [k for k in own if k not in words]
            alike = likeness(heard, meant, rules) if heard and meant else 0
            if alike >= _LEAST_ALIKE and (rule := self._rule(words, own, alike, rules)):
                yield alike, _finding(spoken, span, term, rule)

    def _is_respaced(self, words: list[str], term: str, rules: Rules) -> bool:
        """Tell `git hub`, `a w s` and `zurich` from `a part` and `resume`."""
        length, own = len("".join(words)), self._keys[term]
        if tuple(words) == own or is_han(words[0]):
            return False
        if len(words) == 1:
            return self._judge(words[0], rules.language) in (Standing.NAME, Standing.UNKNOWN)
        if length == len(words):
            return length >= 3 and not term.istitle()
        if not rules.common.isdisjoint((words[0], words[-1])):
            visible = not term.istitle() and length >= _SURE_LENGTH - 2
            return not rules.common.issuperset(words) and (visible or length > _SURE_LENGTH)
        return length >= _SURE_LENGTH - 2 or not term.istitle()

    def _rule(self, words: list[str], own: Sequence[str], alike: float, rules: Rules) -> str | None:
        """Say what kind of near miss this is, if it is one. Real words must be much closer."""
        differing = [key for key in words if key not in own]
        if (self._own_words | rules.common).issuperset(differing) or _inflects(words, own):
            return None
        length, strength = len(letters_of("".join(own))), len(consonants_of("".join(own), rules))
        heard = {self._judge(key, rules.language) for key in differing}
        meant = {self._judge(key, rules.language) for key in own if key not in words}
        loose_end = any(key in rules.common and key not in own for key in (words[0], words[-1]))
        # A recogniser knows the dictionary's words, so it seldom writes others for them.
        plain = meant <= {Standing.WORD, Standing.NAME} and not len(own) == 1 < len(words)
        if length < 5 or (alike < 90 and (loose_end or plain)):
            return None
        if len(differing) < len(words):
            close = alike >= 95 or (heard != {Standing.WORD} and alike >= 80)
            return "name_in_part" if close and length >= _SURE_LENGTH and not loose_end else None
        if Standing.UNKNOWN in heard and not loose_end:
            least = _LEAST_ALIKE if strength >= 5 else 80 if strength == 4 else 95
            return "unknown_word" if alike >= least and strength >= 3 else None
        if len(words) > 1:
            return "known_words" if strength >= 5 and (alike >= 90 or strength > 5) else None
        return "other_name" if heard == {Standing.NAME} and alike >= 95 else None

    def _misspelled(self, spoken: Spoken, key: str, at: int) -> Iterator[tuple[float, Finding]]:
        """Find a term for a long word of no dictionary, though a consonant differs."""
        term = self.prepare(spoken.rules).closest(key)
        if (
            not term
            or len(self._keys[term]) > 1
            or not key.isalpha()
            or _inflects([key], self._keys[term])
        ):
            return
        if self._judge(key, spoken.rules.language) is Standing.UNKNOWN:
            yield _LEAST_ALIKE, _finding(spoken, range(at, at + 1), term, "unknown_word")


def _inflects(words: Sequence[str], own: Sequence[str]) -> bool:
    """`Dockers`, `Nigerian` and Polish `Kowalskiego` are the term with another ending."""
    heard, term = letters_of("".join(words)), letters_of("".join(own))
    stem = term.rstrip("aeiouy")
    longer = heard != term and heard.startswith(stem) and len(words) == len(own)
    return longer or term in (f"{heard}s", f"{words[0]}s")


def _finding(spoken: Spoken, span: range, term: str, rule: str) -> Finding:
    text = with_possessive(term, spoken.parts[span[-1]].core)
    return Finding(span.start, span.stop, text, rule, "Glossary")
