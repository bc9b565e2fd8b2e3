"""Collects the names and terms that the user cases otherwise than the model would."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from virgule.learning.examples import Example
from virgule.suggest.decode.forms import case_is_fixed, forms_of
from virgule.suggest.packs.head import CASES, softmax
from virgule.suggest.packs.pack import TERMS, Pack
from virgule.suggest.stretch import Flags, Floats
from virgule.training.labels import UNKNOWN
from virgule.transcript.tokens import word_key
from virgule.wording.rules import rules_of

_SURE = 0.9
_USUAL_SHARE = 0.8


class Use(NamedTuple):
    """One word in the case that the user gave it."""

    key: str
    form: str
    chance: float
    """That the model gives this form."""
    is_common: bool = False
    """It is a word such as `and`, whose capital is likelier a missing full stop than a name."""
    ends_phrase: bool = False


def uses_in(example: Example, scores: Floats, pack: Pack) -> list[Use | None]:
    """Describe each word. None where its case was not judged, or says nothing of the word."""
    uses: list[Use | None] = []
    chances = softmax(scores[:, CASES]).tolist()
    common = rules_of(pack.language).common
    labels = zip(example.cases.tolist(), example.marks.tolist(), strict=True)
    for key, form, (case, mark), shares in zip(
        example.keys, example.forms, labels, chances, strict=True
    ):
        if case == UNKNOWN or case_is_fixed(form, pack):
            uses.append(None)
            continue
        chance = shares[0]
        if not form.islower():
            offered = zip(forms_of(form, pack, keep_own=False), shares, strict=True)
            chance = sum(share for each, share in offered if each == form)
        uses.append(Use(key, form, chance, key in common or len(key) == 1, mark > 0))
    return uses


def kept(uses: Sequence[Use | None], keep: Flags) -> list[Use | None]:
    return [*(use if wanted else None for use, wanted in zip(uses, keep, strict=True)), None]


def collect_terms(uses: Sequence[Use | None], earlier: Iterable[str]) -> list[str]:
    """Take a word that is usually cased one way, and else a pair of words that is.

    The `earlier` terms stay, unless they are now usually cased otherwise.
    """
    singles = _usual_forms([[use] for use in uses if use])
    runs = [[a, b] for a, b in pairwise(uses) if a and b and not a.ends_phrase]
    pairs = _usual_forms(runs)
    terms, counts = set(), Counter(" ".join(use.form for use in run) for run in runs)
    for use in filter(None, uses):
        # Small letters are the rule, so only a real mistake makes a term of them.
        needed = use.chance < (0.5 if use.form.islower() else _SURE)
        if (
            needed
            and not (use.is_common and use.form.istitle())
            and singles.get((use.key,)) == use.form
        ):
            terms.add(use.form)
    forms = {word_key(term): term for term in terms}
    for run in runs:
        phrase = " ".join(use.form for use in run)
        named = not any(use.form.islower() for use in run)
        missed = any(use.chance < 0.5 and (named or use.form not in terms) for use in run)
        # The term `federal` must not spoil `Federal Reserve`.
        missed |= any(forms.get(use.key, use.form) != use.form for use in run)
        # `To Me` may be part of a name, but it has to recur to show that.
        plausible = not any(use.is_common for use in run) or (named and counts[phrase] > 1)
        if missed and plausible and pairs.get(tuple(use.key for use in run)) == phrase:
            terms.add(phrase)
    usual = singles | pairs
    standing = (t for t in earlier if usual.get(tuple(map(word_key, t.split())), t) == t)
    return merged(standing, sorted(terms))


def merged(earlier: Iterable[str], later: Iterable[str]) -> list[str]:
    """Where terms differ in case alone, the later one counts."""
    return sorted({term.lower(): term for term in (*earlier, *later)}.values())


def write_terms(terms: Iterable[str], folder: Path) -> None:
    (folder / TERMS).write_text("".join(f"{term}\n" for term in terms), encoding="utf-8")


def unvarying_names(examples: Sequence[Example], pack: Pack) -> list[str]:
    """Take the words that always have the same capitals. A tuned encoder weighs the others."""
    forms: dict[str, set[str]] = defaultdict(set)
    for example in examples:
        for key, form, case in zip(example.keys, example.forms, example.cases, strict=True):
            if case != UNKNOWN and not case_is_fixed(form, pack):
                forms[key].add(form)
    return sorted(form for form, *others in forms.values() if not (others or form.islower()))


def _usual_forms(runs: Sequence[Sequence[Use]]) -> dict[tuple[str, ...], str]:
    tallies: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for run in runs:
        tallies[tuple(use.key for use in run)][" ".join(use.form for use in run)] += 1
    return {
        keys: form
        for keys, tally in tallies.items()
        for form, count in tally.items()
        if count >= _USUAL_SHARE * tally.total()
    }
