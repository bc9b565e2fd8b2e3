"""How bad it is to break a caption or a line after each word."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from virgule.formats.subtitles.cues.phrases import Edges, WordLists, phrase_counts, word_lists
from virgule.formats.subtitles.cues.unspaced import whole_words
from virgule.transcript.line_ends import ends_line
from virgule.transcript.marks import Mark, mark_in
from virgule.transcript.roles import DASHES, NOTES, Contents
from virgule.transcript.times import pause
from virgule.transcript.tokens import is_han, split_word, word_key
from virgule.transcript.word import Role, Word

NEVER = 1000.0
"""Paid only where no set of breaks within the limits can avoid it."""
AT_SENTENCE, AT_CLAUSE, AT_COMMA = 0.0, 1.5, 2.5
_BEFORE_CONJUNCTION, _BEFORE_PREPOSITION, _ANYWHERE, _IN_A_PHRASE = 10.0, 11.0, 20.0, 26.0
_IN_A_LIST = 8.0
_LEAST_WITHOUT_A_MARK = 5.0
_A_SECOND_OF_PAUSE, _LONGEST_PAUSE = 7.0, 4
# Fitted to a film's subtitles with tests/benchmarks/caption_breaks.py.
_CLOSES, _OPENS, _A_SET_PHRASE, _A_PAIR_OF_NOUNS, _BESIDE_A_MARK = 4.0, 1.0, 16.0, 17.0, 10.0
_OPENERS = frozenset("«“„¿¡([")
_CLOSERS = ",.?!:;…»”)%，。？！、" + DASHES
_LEAST_ATTRACTION, _LEANS = 30, -1.2


def break_costs(words: Sequence[Word], language: str, contents: Contents) -> list[float]:
    """Return a cost for each word, of which none is empty. The last costs nothing."""
    wholes, joined = whole_words(words, language)
    keys = [wholes.get(at) or word_key(word.text) for at, word in enumerate(words)]
    languages = [
        "zh" if is_han(key) and language != "ja" else word.language or language
        for word, key in zip(words, keys, strict=True)
    ]
    lists = list(map(word_lists, languages))
    joined |= _inside_names(words, keys, lists)
    marked = [
        _cost_at_a_mark(words, at, keys[at], lists[at], contents) for at in range(len(words) - 1)
    ]
    phrases, costs = _Phrases(keys, languages), []
    for at, cost in enumerate(marked):
        if cost is None:
            cost = _cost_by_lists(keys[at], keys[at + 1], lists[at]) + phrases.cost(at)
            # One word is not left alone on the far side of a mark.
            beside = (marked[n] for n in (at - 1, at + 1) if 0 <= n < len(marked))
            cost += _BESIDE_A_MARK * any(each is not None and each <= AT_COMMA for each in beside)
            silence = min(max(pause(words[at], words[at + 1]), 0) / 1000, _LONGEST_PAUSE)
            cost = max(cost - _A_SECOND_OF_PAUSE * silence, _LEAST_WITHOUT_A_MARK)
        costs.append(NEVER if at in joined else cost)
    return [*costs, AT_SENTENCE]


def _cost_at_a_mark(
    words: Sequence[Word], at: int, key: str, lists: WordLists, contents: Contents
) -> float | None:
    """Return None where no mark, sign or rule settles the cost."""
    word, following = words[at], words[at + 1]
    role, next_role = contents.roles[at : at + 2]
    _, core, after = split_word(word.text)
    if at + 1 in contents.turns:
        return AT_SENTENCE
    if role is Role.TURN or word.text in _OPENERS:
        return NEVER
    if role is next_role is Role.LYRIC:
        return _cost_in_a_song(word, following)
    if key in lists.titles and after in ("", ".") and following.text[0].isupper():
        return NEVER
    if following.text[0] in _CLOSERS and not split_word(following.text).core:
        return NEVER
    if role is next_role is Role.SOUND and not after:
        return _IN_A_PHRASE
    if (mark := mark_in(after)).ends_sentence:
        return AT_SENTENCE
    if key in lists.articles and mark is Mark.NONE:
        return NEVER
    if word.has_hard_break or role is not next_role or role is Role.SOUND:
        return AT_CLAUSE
    if mark is not Mark.NONE:
        # What lists things in Chinese is the ordinary comma of Japanese.
        listing = AT_COMMA if lists.clause_endings else _IN_A_LIST
        return {Mark.COMMA: AT_COMMA, Mark.LIST_COMMA: listing}.get(mark, AT_CLAUSE)
    if word.space and is_han(core) and is_han(split_word(following.text).core):
        return AT_COMMA  # Chinese captions put a space for a comma.
    if core.endswith(".") and following.text[0].isupper():
        return _BEFORE_CONJUNCTION  # An abbreviation's dot may end the sentence too.
    return None


def _cost_in_a_song(word: Word, following: Word) -> float | None:
    """A note stays with its line, and the song's own lines are the best places."""
    if ends_line(word) or word.cue != following.cue:
        return AT_SENTENCE
    alone = [not each.text.strip(NOTES + "#") for each in (word, following)]
    return AT_SENTENCE if all(alone) else NEVER if any(alone) else None


def _cost_by_lists(key: str, next_key: str, lists: WordLists) -> float:
    leans = key in lists.leaning or key in lists.prepositions or key in lists.conjunctions
    leans = leans or key[-1:] in lists.leaning_endings
    if leans or next_key in lists.trailing or key[-1:].isdigit() or not next_key:
        return _IN_A_PHRASE
    if next_key in lists.conjunctions or key.endswith(tuple(lists.clause_endings)):
        return _BEFORE_CONJUNCTION
    return _BEFORE_PREPOSITION if next_key in lists.prepositions else _ANYWHERE


class _Phrases:
    """What counts of the language, and of this text itself, add to a break between two words."""

    def __init__(self, keys: Sequence[str], languages: Sequence[str]) -> None:
        self._keys, self._languages = keys, languages
        self._uses, self._pairs = Counter(keys), Counter(pairwise(keys))
        kinds = set(zip(keys, languages, strict=True))
        known = {(key, language): phrase_counts(language).edges(key) for key, language in kinds}
        self._edges = [*map(known.__getitem__, zip(keys, languages, strict=True)), Edges()]

    def cost(self, at: int) -> float:
        key, following = self._keys[at : at + 2]
        cost = -_CLOSES * self._edges[at].closes - _OPENS * self._edges[at + 1].opens
        if self._is_term(key, following) or phrase_counts(self._languages[at]).is_set_phrase(
            key, following
        ):
            # A word that leans on the next has paid for that already.
            cost += _A_SET_PHRASE * (1 if self._edges[at].closes > _LEANS else 0.4)
        # `arts and crafts`, where no clause begins after the conjunction.
        third = self._edges[at + 2]
        if (
            following in word_lists(self._languages[at]).coordinators
            and third.opens <= 0 <= third.closes
        ):
            cost += _A_PAIR_OF_NOUNS
        return cost

    def _is_term(self, key: str, following: str) -> bool:
        """Tell two words that this text keeps using together."""
        count = self._pairs[key, following]
        by_chance = self._uses[key] * self._uses[following] / len(self._keys)
        return count > 1 and count >= _LEAST_ATTRACTION * by_chance and key != following


def _inside_names(
    words: Sequence[Word], keys: Sequence[str], lists: Sequence[WordLists]
) -> set[int]:
    """Find the words that a name runs on from: `Ada King`, `J. R. Smith`, `Bank of America`."""
    parts = [split_word(word.text) for word in words]
    capital = [
        part.core[:1].isupper() and key not in own.not_names
        for part, key, own in zip(parts, keys, lists, strict=True)
    ]
    initial = [len(core) == 1 and core.isupper() and after == "." for _, core, after in parts]
    inside: set[int] = set()
    for at, (_, _, after) in enumerate(parts[:-1]):
        if initial[at] and initial[at + 1] and not words[at].has_hard_break:
            inside.add(at)  # Spelled letters, of which `I.` is no name.
        if not capital[at] or (after and not initial[at]) or words[at].has_hard_break:
            continue
        to = at + 1
        while to < min(at + 3, len(words) - 1) and words[to].text in lists[at].particles:
            to += 1
        # Where all is in capitals, they tell nothing.
        around = parts[max(at - 2, 0) : to + 3]
        if capital[to] and not all(part.core == part.core.upper() for part in around):
            inside.update(range(at, to))
    return inside
