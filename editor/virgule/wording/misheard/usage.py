"""Which words and pairs of words a document uses, as a term is seldom misheard every time."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import pairwise

from virgule.transcript.tokens import tokenize, word_key
from virgule.wording.misheard.language_model import is_rare, likelihood
from virgule.wording.misheard.phones import PhoneIndex, Phrase, phones_of
from virgule.wording.spoken import Spoken

_USES_OF_A_TERM = 4
"""A term of the user's counts as if the document had it this often."""
_TYPICAL_FROM = 2.5
"""How much likelier a phrase must be here than in English, as a logarithm."""
_PRIOR = 0.5
_MOST_TYPICAL = 10_000


class DocumentUsage:
    """A document's counts of phrases, and how it writes each word."""

    def __init__(self, spoken: Spoken, terms: Iterable[str] = ()) -> None:
        keys = spoken.keys
        self._length = len(keys)
        # What is off the record must not turn up as a suggestion for words that are on it.
        public = [at for at, word in enumerate(spoken.stretch.spoken) if not word.off_record]
        self.counts: Counter[Phrase] = Counter((keys[at],) for at in public)
        self.counts.update((keys[at], keys[to]) for at, to in pairwise(public) if to == at + 1)
        self._forms: dict[str, Counter[str]] = defaultdict(Counter)
        for at in public:
            core = spoken.parts[at].core
            if core.islower() or not opens_sentence(spoken, at) or not core[1:].islower():
                self._forms[keys[at]][core] += 1
        for term in terms:
            words = [word for word, _ in tokenize(term)]
            self.counts[tuple(map(word_key, words))] += _USES_OF_A_TERM
            for word in words:
                self._forms[word_key(word)][word] += _USES_OF_A_TERM

    def excess(self, phrase: Phrase, itself: int = 0) -> float:
        """Return the log of how much commoner a phrase is here than in English, `itself` aside.

        Unlike a count, it means the same in a short document as in a long one.
        """
        expected = self._length * _chance_of(phrase)
        return math.log((max(self.counts[phrase] - itself, 0) + _PRIOR) / (expected + _PRIOR))

    def add_form(self, core: str) -> None:
        """Take a recogniser's way of writing a word, for where the document has none."""
        if not self._forms[word_key(core)]:
            self._forms[word_key(core)][core] = 1

    def form(self, key: str) -> str | None:
        """Return the word as it is mostly written inside a sentence."""
        return forms.most_common(1)[0][0] if (forms := self._forms.get(key)) else None

    @cached_property
    def typical(self) -> PhoneIndex:
        """The names, terms and phrases that are much commoner here than in English."""
        excess = {
            phrase: math.log(count / self._length) - likelihood((), phrase)
            for phrase, count in self.counts.items()
            if (count > 1 or (len(phrase) == 1 and is_rare(phrase[0])))
            and "".join(phrase).replace("'", "").replace("-", "").isalpha()
        }
        typical = [phrase for phrase in excess if excess[phrase] > _TYPICAL_FROM]
        typical.sort(key=lambda phrase: -excess[phrase] * self.counts[phrase])
        return PhoneIndex((phones_of(phrase), phrase) for phrase in typical[:_MOST_TYPICAL])


@lru_cache(maxsize=1 << 16)
def _chance_of(phrase: Phrase) -> float:
    return math.exp(likelihood((), phrase))


def opens_sentence(spoken: Spoken, index: int) -> bool:
    return not spoken.goes_on(index - 1) or spoken.marks[index - 1].ends_sentence
