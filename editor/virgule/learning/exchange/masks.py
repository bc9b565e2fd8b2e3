"""Puts stand-ins in the place of names, numbers and addresses. Marks and case stay."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from text_to_num import text2num

from virgule.learning.corrections import Correction
from virgule.learning.passages import Seen
from virgule.learning.store import Row, StoredCorrection, StoredPassage
from virgule.suggest.packs.head import CASES, softmax
from virgule.suggest.packs.pack import Pack, installed_packs
from virgule.suggest.stretch import Stretch
from virgule.suggest.taggers.tagger import load_tagger
from virgule.tasks import Progress
from virgule.transcript.casing import Case, case_of
from virgule.transcript.conventions import conventions_of
from virgule.transcript.sentences import Place, is_name, place_of
from virgule.transcript.tokens import is_address, is_han, split_word, tokenize, with_core, word_key
from virgule.transcript.word import Word

# A name that is missed costs more than a plain word that is masked.
_LIKELY_FROM, _PLAIN_BELOW = 0.25, 0.01
_STAND_INS = {Case.LOWER: "name", Case.INITIAL: "Name", Case.UPPER: "NAME", Case.MIXED: "NaMe"}
_HAN_NUMERALS = frozenset("〇零一二两兩三四五六七八九十百千万萬亿億")
_JIEBA_NAMES = ("nr", "ns", "nt")  # People, places and organisations.


class _Names(NamedTuple):
    anywhere: set[str]
    """Masked in any case, as context that nobody reviewed has none."""
    in_capitals: set[str]
    """Mostly plain words, such as `will`."""

    def holds(self, core: str) -> bool:
        stems = {_stem(core), *map(_stem, core.split("-"))} - {
            "",
            *conventions_of("en").capitalised,
        }
        return bool(stems & self.anywhere or (stems & self.in_capitals and not core.islower()))


def masked(rows: Sequence[Row], progress: Progress) -> list[Row]:
    likely, met, packs = set[str](), set[str](), installed_packs()
    capitals, plain = set[str](), set[str]()
    for done, row in enumerate(rows):
        progress(done / len(rows))
        for text in _texts(row):
            words = [Word(0, *token) for token in tokenize(text)]
            capitals |= _capitalised(words)
            keys = {_stem(word.text) for word in words}
            if (pack := packs.get(row.source.language or "")) and not keys <= met:
                chances = _chances_of_a_name(words, pack)
                likely |= {key for key, chance in chances if chance >= _LIKELY_FROM}
                plain |= {key for key, chance in chances if chance < _PLAIN_BELOW}
                met |= keys
        if isinstance(row, StoredCorrection) and _gives_a_name(row.correction):
            likely.add(_stem(row.correction.after))
    names, chinese = _Names(likely | (capitals - plain), capitals), _chinese_names(rows)
    return [_masked_row(row, names, _characters_of(chinese, row)) for row in rows]


def caveats(rows: Sequence[Row]) -> list[str]:
    """Say where masking does worse in these rows' languages than it does in English."""
    languages = {row.source.language for row in rows}
    found = {
        "Chinese names are found by a dictionary, which misses many": any(
            _has_han(row.text) for row in rows
        ),
        "In German, every noun is masked": "de" in languages,
        "In a language without a pack, only names with a capital are found": bool(
            languages - installed_packs().keys()
        ),
    }
    return [text for text, applies in found.items() if applies]


def _chinese_names(rows: Sequence[Row]) -> set[str]:
    if not (texts := {text for row in rows for text in _in_chinese(row)}):
        return set()
    import rjieba

    tagged = (pair for text in texts for pair in rjieba.tag(text))
    return {word for word, kind in tagged if kind.startswith(_JIEBA_NAMES)}


def _has_han(text: str) -> bool:
    return not text.isascii() and any(map(is_han, text))


def _in_chinese(row: Row) -> list[str]:
    """A row's parts are joined by spaces, which may fall inside a name."""
    return [text.replace(" ", "") for text in _texts(row) if _has_han(text)]


def _characters_of(names: set[str], row: Row) -> set[str]:
    """Each character is a word, and most serve in plain words too, so only this row's are taken."""
    return {each for text in _in_chinese(row) for name in names if name in text for each in name}


def _texts(row: Row) -> list[str]:
    if isinstance(row, StoredPassage) or row.correction.aspect != "words":
        return [row.text]
    each = row.correction
    wordings = dict.fromkeys([each.after, each.before, each.suggested or each.after])
    return [row._replace(correction=each._replace(after=text)).text for text in wordings]


def _gives_a_name(correction: Correction) -> bool:
    return correction.aspect == "case" and is_name(correction.left_context, correction.after)


def _stem(text: str) -> str:
    return re.sub(r"'s$|^\w{1,2}'(?=\w{3})", "", word_key(text))


def _capitalised(words: Sequence[Word]) -> set[str]:
    """Where the text is in capitals, or a sentence opens, a capital says nothing."""
    return {
        _stem(word.text)
        for before, word in pairwise(words)
        if case_of(split_word(word.text).core) is not Case.LOWER
        and place_of(before.text + before.space, word.text) is not Place.OPENING
        and not (before.text.isupper() and word.text.isupper())
    }


def _chances_of_a_name(words: Sequence[Word], pack: Pack) -> list[tuple[str, float]]:
    stretch = Stretch(words, 0, range(len(words)))
    small = softmax(load_tagger(pack).score(stretch)[:, CASES].astype(float))[:, Case.LOWER]
    chances = ((_stem(words[at].text), 1 - small[at]) for at in stretch.speech.positions)
    # In a script without capitals, the model's scores for case mean nothing.
    return [(key, chance) for key, chance in chances if key != key.upper()]


@cache
def _is_number(key: str, language: str | None) -> bool:
    with suppress(ValueError, KeyError):  # Not a number, or not one of the library's languages.
        return key in _HAN_NUMERALS or text2num(key, language or "en") >= 0
    return False


def _masked_word(text: str, names: _Names, language: str | None) -> str:
    core = split_word(text).core
    if is_address(core) or core.startswith("@"):
        return with_core(text, "address")
    if names.holds(core):
        return with_core(text, _STAND_INS[case_of(core)])
    if _is_number(word_key(text), language):
        return with_core(text, "0")
    return re.sub(r"\d", "0", text)


def _masked_row(row: Row, names: _Names, characters: set[str]) -> Row:
    def word(text: str) -> str:
        if split_word(text).core in characters:
            return with_core(text, "某")
        return _masked_word(text, names, row.source.language)

    def line(text: str) -> str:
        return "".join(word(each) + space for each, space in tokenize(text))

    if isinstance(row, StoredPassage):
        old = row.passage
        words = [each._replace(text=word(each.text)) for each in old.words]
        # A stand-in must not be learned as a name.
        pairs = zip(old.words, words, old.cases, strict=True)
        cases = "".join(seen if was == now else Seen.UNSEEN for was, now, seen in pairs)
        return row._replace(passage=old._replace(words=words, cases=cases))
    was = row.correction
    return row._replace(
        correction=was._replace(
            before=line(was.before),
            after=line(was.after),
            left_context=line(was.left_context),
            right_context=line(was.right_context),
            suggested=was.suggested and line(was.suggested),
        )
    )
