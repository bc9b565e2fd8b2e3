"""How bad it is to break after each word. The word lists are in `resources/captions/words`."""

import tomllib
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from virgule.storage import bundled
from virgule.transcript.marks import Mark, mark_after, mark_in
from virgule.transcript.times import pause
from virgule.transcript.tokens import is_han, split_word, word_key
from virgule.transcript.word import Word

NEVER = 1000.0
"""Paid only where no set of breaks within the limits can avoid it."""
AT_SENTENCE, AT_CLAUSE, AT_COMMA = 0.0, 1.5, 2.5
_BEFORE_CONJUNCTION, _BEFORE_PREPOSITION, _ANYWHERE, _IN_A_PHRASE = 10.0, 13.0, 17.0, 28.0
_IN_A_LIST = 8.0
_A_SECOND_OF_PAUSE = 7.0
_CHEVRONS = (">>", ">>>")
_OPENERS = frozenset("«“„¿¡([")
_LONGEST_NOTE = 8


class WordLists(NamedTuple):
    articles: frozenset[str] = frozenset()
    titles: frozenset[str] = frozenset()
    particles: frozenset[str] = frozenset()
    not_names: frozenset[str] = frozenset()
    conjunctions: frozenset[str] = frozenset()
    prepositions: frozenset[str] = frozenset()
    leaning: frozenset[str] = frozenset()
    trailing: frozenset[str] = frozenset()


@cache
def _word_lists() -> dict[str, WordLists]:
    return {
        path.stem: WordLists(
            **{k: frozenset(v.split()) for k, v in tomllib.loads(path.read_text("utf-8")).items()}
        )
        for path in sorted((bundled("resources") / "captions/words").glob("*.toml"))
    }


def signs_of_turns(words: Sequence[Word]) -> set[int]:
    """Find where captioners mark a new speaker: `>>`, or a dash that opens a sentence."""
    return {
        at
        for at, word in enumerate(words)
        if word.text in _CHEVRONS
        or (word.text[0] in "-–" and (not at or mark_after(words[at - 1].text).ends_sentence))
    }


def break_costs(words: Sequence[Word], language: str) -> list[float]:
    """Return a cost for each word, of which none is empty. The last costs nothing."""
    known, nothing = _word_lists(), WordLists()
    keys, joined = _whole_words(words)
    lists = [
        known.get("zh" if is_han(key) else word.language or language, nothing)
        for word, key in zip(words, keys, strict=True)
    ]
    joined |= _inside_names(words, keys, lists)
    joined |= {at for at in signs_of_turns(words) if not any(map(str.isalnum, words[at].text))}
    in_notes = _inside_notes(words)
    costs = []
    for at, (word, following) in enumerate(pairwise(words)):
        cost = _cost(word, following, keys[at], keys[at + 1], lists[at])
        if at in joined:
            cost = NEVER
        elif at in in_notes:
            cost = max(cost, _IN_A_PHRASE)
        elif AT_COMMA < cost < NEVER:
            cost -= _A_SECOND_OF_PAUSE * min(max(pause(word, following), 0) / 1000, 1)
        costs.append(cost)
    return [*costs, AT_SENTENCE]


def _cost(word: Word, following: Word, key: str, next_key: str, lists: WordLists) -> float:
    _, core, after = split_word(word.text)
    mark = mark_in(after)
    if word.text in _OPENERS:
        return NEVER
    if key in lists.titles and after in ("", ".") and following.text[0].isupper():
        return NEVER
    if following.text[0] in ",.?!:;…»”)%，。？！、" and not split_word(following.text).core:
        return NEVER
    if mark.ends_sentence or following.text in _CHEVRONS:
        return AT_SENTENCE
    if key in lists.articles:
        return NEVER
    if word.has_hard_break or after[-1:] in ("]", "♪") or following.text[0] in "[♪":
        return AT_CLAUSE
    if mark is not Mark.NONE:
        return {Mark.COMMA: AT_COMMA, Mark.LIST_COMMA: _IN_A_LIST}.get(mark, AT_CLAUSE)
    if word.space and is_han(key) and is_han(next_key):
        return AT_COMMA  # Chinese captions put a space for a comma.
    if core.endswith(".") and following.text[0].isupper():
        return _BEFORE_CONJUNCTION  # An abbreviation's dot may end the sentence too.
    leans = key in lists.leaning or key in lists.prepositions or key in lists.conjunctions
    if leans or next_key in lists.trailing or key[-1:].isdigit() or not next_key:
        return _IN_A_PHRASE
    if next_key in lists.conjunctions:
        return _BEFORE_CONJUNCTION
    return _BEFORE_PREPOSITION if next_key in lists.prepositions else _ANYWHERE


def _whole_words(words: Sequence[Word]) -> tuple[list[str], set[int]]:
    """Return each word's key, and those that the next continues: Chinese comes by the character."""
    keys = [word_key(word.text) for word in words]
    joined: set[int] = set()
    for unspaced, group in groupby(range(len(words)), lambda at: is_han(keys[at])):
        if not unspaced:
            continue
        import rjieba

        places = list(group)
        texts = [words[at].text + words[at].space for at in places]
        pieces = rjieba.cut("".join(texts))
        owners = [number for number, piece in enumerate(pieces) for _ in piece]
        last = None
        for at, offset in zip(places, accumulate(map(len, texts), initial=0), strict=False):
            owner = owners[offset + len(split_word(words[at].text).before)]
            if owner == last:
                joined.add(at - 1)
            keys[at], last = pieces[owner], owner
    return keys, joined


def _inside_names(
    words: Sequence[Word], keys: Sequence[str], lists: Sequence[WordLists]
) -> set[int]:
    """Find the words that a name runs on from: `Ada King`, `J. R. Smith`, `Bank of America`."""
    parts = [split_word(word.text) for word in words]
    capital = [
        part.core[:1].isupper() and key not in own.not_names
        for part, key, own in zip(parts, keys, lists, strict=True)
    ]
    inside: set[int] = set()
    for at, (_, core, after) in enumerate(parts[:-1]):
        is_initial = len(core) == 1 and after == "."
        if not capital[at] or (after and not is_initial) or words[at].has_hard_break:
            continue
        to = at + 1
        while to < min(at + 3, len(words) - 1) and words[to].text in lists[at].particles:
            to += 1
        # Where all is in capitals, they tell nothing.
        around = parts[max(at - 2, 0) : to + 3]
        if capital[to] and not all(part.core == part.core.upper() for part in around):
            inside.update(range(at, to))
    return inside


def _inside_notes(words: Sequence[Word]) -> set[int]:
    """Find the words that a sound note, such as `[door slams]`, runs on from."""
    inside: set[int] = set()
    opened = -_LONGEST_NOTE
    for at, word in enumerate(words):
        if word.text[0] in "[(":
            opened = at
        if ("]" in word.text or ")" in word.text) and at - opened < _LONGEST_NOTE:
            inside.update(range(opened, at))
    return inside
