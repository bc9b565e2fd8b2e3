"""Collects the words whose capitals follow no rule, such as `iPhone` and `NASA`."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from virgule.transcript.casing import Case, case_of
from virgule.transcript.conventions import PLAIN, Conventions
from virgule.transcript.tokens import is_address, split_word, tokenize

_FEWEST_DOCUMENTS = 2
_LEAST_SHARE = 0.7


def collect_lexicon(texts: Iterable[str], conventions: Conventions = PLAIN) -> list[str]:
    """List the upper-case and mixed forms that their word nearly always takes when not lower."""
    documents: Counter[str] = Counter()
    for text in texts:
        words = text.split() if conventions.spaced else (word for word, _ in tokenize(text))
        cores = (split_word(word).core for word in set(words) if word != word.lower())
        documents.update({conventions.split_elision(core.replace("’", "'"))[1] for core in cores})
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for core, count in documents.items():
        if case_of(core) is not Case.LOWER and not is_address(core) and "—" not in core:
            forms[core.lower()][core] = count
    lexicon = []
    for counts in forms.values():
        ((form, count),) = counts.most_common(1)
        usual = count >= max(_FEWEST_DOCUMENTS, _LEAST_SHARE * counts.total())
        if usual and case_of(form) is not Case.INITIAL:
            lexicon.append(form)
    return sorted(lexicon)


def with_borrowed(lexicon: list[str], foreign: list[str], texts: Iterable[str]) -> list[str]:
    """Add another language's mixed forms, but none that is a plain word here, as `llama` may be.

    Its acronyms are all left, as too many are plain words elsewhere, like `MIT` in German.
    """
    uses = Counter(word for text in (texts if foreign else ()) for word in text.split())
    borrowed = [f for f in foreign if case_of(f) is Case.MIXED and uses[f.lower()] <= uses[f]]
    return sorted({form.lower(): form for form in (*borrowed, *lexicon)}.values())
