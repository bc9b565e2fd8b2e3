"""Offers the user's correction of a name or a term wherever the same words recur."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz

from virgule.transcript.edit import Edit, Origin, common_ends
from virgule.transcript.suggestion import Rewording
from virgule.transcript.tokens import split_word, word_key
from virgule.transcript.transcript import one_line
from virgule.transcript.word import Word
from virgule.wording.misheard.language_model import is_rare
from virgule.wording.misheard.usage import opens_sentence
from virgule.wording.near_misses import keys_of, with_possessive, without_possessive
from virgule.wording.rules import rules_of
from virgule.wording.sounds import letters_of, likeness
from virgule.wording.spoken import Finding, Spoken

_LONGEST = 5
_LEAST_ALIKE = 55
"""In per cent. Below it the user has edited the text, and not corrected what was heard."""


class Respelling(NamedTuple):
    """A correction, with both sides as written but for their outer marks."""

    heard: str
    meant: str
    off_record: bool = False


class Respellings:
    """Finds the words that the user has corrected, in this document or an earlier one."""

    def __init__(self, earlier: Iterable[tuple[str, str]] = ()) -> None:
        self._by_edit: dict[str, list[Respelling]] = {}
        self._earlier: list[Respelling] = []
        self._table: dict[tuple[str, ...], tuple[Respelling, str]] = {}
        self._openings: set[str] = set()
        self.remember(earlier)

    @property
    def terms(self) -> list[str]:
        return [each.meant for each, _ in self._table.values() if not each.off_record]

    def remember(self, earlier: Iterable[tuple[str, str]]) -> set[str]:
        """Take other documents' corrections, and return the keys whose suggestions may change."""
        listed = (Respelling(_trimmed(heard), _trimmed(meant)) for heard, meant in earlier)
        self._earlier = list(filter(_may_recur, listed))
        return self._tabulate()

    def follow(self, edit: Edit, stands: bool, words: Sequence[Word] = ()) -> set[str]:
        """Take an edit or its undoing, and return the keys whose suggestions may change.

        `words` are the transcript's, after the edit.
        """
        had = self._by_edit.pop(edit.id, None)
        made = list(_respellings_in(edit)) if stands else []
        found = list(filter(_may_recur, made))
        if len(made) == 1 and not found and _is_misheard(made[0]):
            found = list(_with_a_neighbour(made[0], edit, words))
        if found:
            self._by_edit[edit.id] = found
        return self._tabulate() if had or edit.id in self._by_edit else set()

    def _tabulate(self) -> set[str]:
        before, table = self._table, dict[tuple[str, ...], tuple[Respelling, str]]()
        for each in self._earlier:
            table[keys_of(each.heard)] = each, "corrected_before"
        for each in (each for found in self._by_edit.values() for each in found):
            heard = keys_of(each.heard)
            # A word that is corrected in two steps ends as the second left it.
            for keys in [keys for keys, (was, _) in table.items() if keys_of(was.meant) == heard]:
                table[keys] = each._replace(heard=table[keys][0].heard), "respelled"
            table[heard] = each, "respelled"
            table.pop(keys_of(each.meant), None)
        self._table, self._openings = table, {keys[0] for keys in table}
        changed = {keys[0] for keys, _ in before.items() ^ table.items()}
        return changed | {f"{key}'s" for key in changed}

    def __call__(self, spoken: Spoken) -> Iterator[Finding]:
        keys = list(map(without_possessive, spoken.keys)) if self._table else []
        for start in (at for at, key in enumerate(keys) if key in self._openings):
            for stop in range(start + 1, min(start + _LONGEST, len(keys)) + 1):
                found = self._table.get(tuple(keys[start:stop]))
                if found and spoken.is_phrase(start, stop) and _fits(found[0], spoken, start):
                    text = with_possessive(found[0].meant, spoken.parts[stop - 1].core)
                    if spoken.parts[start].core.istitle() and opens_sentence(spoken, start):
                        text = text.capitalize() if text.islower() else text
                    yield Finding(start, stop, text, found[1], "As you corrected it")


def _fits(respelling: Respelling, spoken: Spoken, start: int) -> bool:
    """Keep a secret spelling off the record, and a name such as `Mark` from the ordinary word."""
    if respelling.off_record and not spoken.stretch.spoken[start].off_record:
        return False
    keys, core = keys_of(respelling.heard), spoken.parts[start].core
    if len(keys) > 1 or is_rare(keys[0]) or respelling.heard.islower():
        return True
    return not (
        core.islower() or (keys[0] in spoken.rules.common and opens_sentence(spoken, start))
    )


def _respellings_in(edit: Edit) -> Iterator[Respelling]:
    if edit.origin is Origin.DECISION:
        # What was accepted as a respelling is being followed already, and a figure is a style.
        if edit.decisions[0].suggestion.kind not in (Rewording.MISHEARD, Rewording.DOUBTED):
            return
    elif edit.origin is not Origin.TYPING or max(len(edit.old), len(edit.new)) > 4 * _LONGEST:
        return
    was, now = ([word for word in words if word_key(word.text)] for words in (edit.old, edit.new))
    head, tail = common_ends([word_key(w.text) for w in was], [word_key(w.text) for w in now])
    old, new = was[head : len(was) - tail], now[head : len(now) - tail]
    if len(old) == len(new):
        yield from (_respelling([one], [other]) for one, other in zip(old, new, strict=True))
    if old and new and 1 < max(len(old), len(new)) <= _LONGEST:
        yield _respelling(old, new)


def _with_a_neighbour(made: Respelling, edit: Edit, words: Sequence[Word]) -> Iterator[Respelling]:
    """An ordinary word is followed only beside the same telling word: `test pain`."""
    near = words[max(edit.start - 1, 0) : edit.start + len(edit.new) + 1]
    for first, second in pairwise(near):
        before, after = _trimmed(first.text), _trimmed(second.text)
        other = word_key(after if before == made.meant else before)
        telling = other.isalpha() and other not in rules_of("en").common
        if made.meant in (before, after) and telling and not split_word(first.text).after:
            heard = (made.heard, after) if before == made.meant else (before, made.heard)
            secret = made.off_record or first.off_record or second.off_record
            yield Respelling(" ".join(heard), f"{before} {after}", secret)


def _respelling(old: Sequence[Word], new: Sequence[Word]) -> Respelling:
    secret = any(word.off_record for word in (*old, *new))
    return Respelling(_trimmed(one_line(old)), _trimmed(one_line(new)), secret)


def _trimmed(text: str) -> str:
    return without_possessive(split_word(text).core)


def may_recur(heard: str, meant: str) -> bool:
    """Tell whether another document's correction would be offered again."""
    return _may_recur(Respelling(_trimmed(heard), _trimmed(meant)))


def _is_misheard(respelling: Respelling) -> bool:
    """Tell a correction of what was heard from editing, and from `there` for `their`."""
    heard, meant = keys_of(respelling.heard), keys_of(respelling.meant)
    if heard == meant or not all(0 < len(keys) <= _LONGEST for keys in (heard, meant)):
        return False
    first, second = (letters_of("".join(keys)) for keys in (heard, meant))
    rules = rules_of("en")
    if any(map(str.isdigit, first)) or rules.common.issuperset(heard):
        return False
    shorter, longer = sorted((first, second), key=len)
    if respelling.meant.islower():
        inflected = first != second and longer.startswith(shorter)
    else:
        inflected = longer == f"{shorter}s"
    alike = max(fuzz.ratio(first, second), likeness(heard, meant, rules))
    return not inflected and alike >= _LEAST_ALIKE


def _may_recur(respelling: Respelling) -> bool:
    """Tell a misheard name or term, which is likely to be misheard wherever it stands."""
    heard, meant = keys_of(respelling.heard), keys_of(respelling.meant)
    telling = heard if len(heard) == 1 else (*heard, *meant)
    is_term = not respelling.meant.islower() or any(map(is_rare, telling))
    return is_term and _is_misheard(respelling)
