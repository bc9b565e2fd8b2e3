"""Proposes a document's names and unusual words for the glossary."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from virgule.transcript.casing import Case, case_of
from virgule.transcript.sentences import Place, place_of
from virgule.transcript.tokens import split_word, word_key
from virgule.transcript.word import Word
from virgule.wording.near_misses import without_possessive
from virgule.wording.rules import Rules
from virgule.wording.spelling import Judge, Standing

_LONGEST_NAME, _MOST_PROPOSALS = 4, 200


class Proposal(NamedTuple):
    """A name or an unusual word of the document, offered for the glossary."""

    text: str
    uses: int


def propose(
    words: Sequence[Word],
    cased: Mapping[int, str],
    rules: Rules,
    judge: Judge,
    known: Collection[str],
) -> list[Proposal]:
    """`cased` holds the suggested cores by position, and `known` the glossary in lower case.

    Nothing off the record is proposed.
    """
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for run, opens in _runs(words, cased, rules):
        standing = judge(word_key(run[0]), rules.language)
        if opens and case_of(run[0]) is Case.INITIAL and standing is Standing.WORD:
            run = run[1:]
        if run and len(run) <= _LONGEST_NAME and _is_notable(run, rules, judge):
            text = " ".join(run)
            forms[text.lower()][text] += 1
    found = [
        Proposal(max(uses, key=lambda form: (not form.islower(), uses[form])), uses.total())
        for key, uses in forms.items()
        if key not in known
    ]
    # A strange word that is said once, without a capital, is more likely a slip.
    found = [each for each in found if each.uses > 1 or not each.text.islower()]
    return sorted(found, key=lambda each: (-each.uses, each.text))[:_MOST_PROPOSALS]


def _is_notable(run: list[str], rules: Rules, judge: Judge) -> bool:
    """A dictionary's own words and names need no glossary."""
    if len(run) > 1:
        return not all(map(str.isupper, run))
    key = word_key(run[0])
    if len(key) < 3 or key in rules.months:
        return False
    standing = judge(key, rules.language)
    if standing is Standing.UNCHECKED:
        return run[0] != key and rules.language != "de"
    return standing is Standing.UNKNOWN or case_of(run[0]) is Case.MIXED


def _runs(
    words: Sequence[Word], cased: Mapping[int, str], rules: Rules
) -> Iterator[tuple[list[str], bool]]:
    """Yield each run of capitalised words, or other word alone, and if it opens a sentence."""
    run: list[str] = []
    preceding, run_opens = "", True
    for position, word in enumerate(words):
        before, core, after = split_word(word.text)
        whole = cased.get(position, core)
        core = without_possessive(whole)
        usable = not (word.off_record or word_key(core) in rules.common or "[" in before)
        usable &= core[:1].isalpha() and core.replace("-", "").replace("'", "").isalnum()
        named = usable and core != core.lower() and not core.endswith("-")
        if run and (before or not named):
            yield run, run_opens
            run = []
        if named:
            opens = place_of(preceding, word.text) is not Place.INSIDE
            run, run_opens = [*run, core], run_opens if run else opens
        elif usable and not core.endswith("-"):
            yield [core], False
        if run and (after or core != whole or word.has_hard_break):
            yield run, run_opens
            run = []
        preceding = word.text + word.space
    if run:
        yield run, run_opens
