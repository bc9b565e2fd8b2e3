"""Puts stand-ins in the place of names, numbers and addresses. Marks and case stay."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise

from text_to_num import text2num

from virgule.learning.passages import Seen
from virgule.learning.store import Row, StoredPassage
from virgule.restore.head import CASES, softmax
from virgule.restore.pack import Pack, installed_packs
from virgule.restore.stretch import Stretch
from virgule.restore.tagger import load_tagger
from virgule.transcript.casing import FORMS_OF_I, Case, case_of
from virgule.transcript.marks import mark_after
from virgule.transcript.tokens import is_address, split_word, tokenize, with_core, word_key
from virgule.transcript.word import Word

# A name that is missed costs more than a plain word that is masked.
_LEAST_CHANCE_OF_A_NAME = 0.25
_STAND_INS = {Case.LOWER: "name", Case.INITIAL: "Name", Case.UPPER: "NAME", Case.MIXED: "NaMe"}
_HAN_NUMERALS = frozenset("〇零一二两兩三四五六七八九十百千万萬亿億")


def masked(rows: Sequence[Row], progress: Callable[[int, int], None]) -> list[Row]:
    """A word that is a name anywhere is masked everywhere, as unreviewed context has no case."""
    names, met, packs = set[str](), set[str](), installed_packs()
    for done, row in enumerate(rows):
        progress(done, len(rows))
        texts = [row.text] if isinstance(row, StoredPassage) else [row.text, _as_it_was(row)]
        for text in texts:
            words = [Word(0, *token) for token in tokenize(text)]
            names |= _capitalised(words)
            keys = {_stem(word.text) for word in words}
            if (pack := packs.get(row.source.language or "")) and not keys <= met:
                names |= _likely_names(words, pack)
                met |= keys
    names -= {"", *FORMS_OF_I}
    return [_masked_row(row, names) for row in rows]


def _as_it_was(row: Row) -> str:
    assert not isinstance(row, StoredPassage)
    return row._replace(correction=row.correction._replace(after=row.correction.before)).text


def _stem(text: str) -> str:
    return re.sub(r"'s$|^\w{1,2}'(?=\w{3})", "", word_key(text))


def _capitalised(words: Sequence[Word]) -> set[str]:
    """Where the text is in capitals, or a sentence opens, a capital says nothing."""
    return {
        _stem(word.text)
        for before, word in pairwise(words)
        if case_of(split_word(word.text).core) is not Case.LOWER
        and not (mark_after(before.text).ends_sentence or "\n" in before.space)
        and not (before.text.isupper() and word.text.isupper())
    }


def _likely_names(words: Sequence[Word], pack: Pack) -> set[str]:
    stretch = Stretch(words, 0, range(len(words)))
    small = softmax(load_tagger(pack).score(stretch)[:, CASES].astype(float))[:, Case.LOWER]
    likely = (at for at in stretch.speech.positions if 1 - small[at] >= _LEAST_CHANCE_OF_A_NAME)
    return {_stem(words[at].text) for at in likely}


@cache
def _is_number(key: str, language: str | None) -> bool:
    with suppress(ValueError):
        return key in _HAN_NUMERALS or text2num(key, language or "en") >= 0
    return False


def _masked_word(text: str, names: set[str], language: str | None) -> str:
    core = split_word(text).core
    if is_address(core) or core.startswith("@"):
        return with_core(text, "address")
    if not names.isdisjoint((_stem(text), *map(_stem, core.split("-")))):
        return with_core(text, _STAND_INS[case_of(core)])
    if _is_number(word_key(text), language):
        return with_core(text, "0")
    return re.sub(r"\d", "0", text)


def _masked_row(row: Row, names: set[str]) -> Row:
    def word(text: str) -> str:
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
