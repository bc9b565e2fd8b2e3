"""Cuts text into words, and a word into its opening marks, its core and its closing marks."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

# German closes with the quotation marks that others open with, and the other way round.
_OPENERS = "\"'“‘„«»‹›¿¡([{*_♪-–—…（《〈「『【\u00a0\u202f"
_CLOSERS = "\"'”’“‘»«›‹)]}*♪）》〉」』】"
_MARK_CHARACTERS = ",.?!:;…—–-，。？！、；：،؟\u00a0\u202f"
_CLOSER = re.compile(f"[\u00a0\u202f]»|[{re.escape(_CLOSERS)}]")
UNITS = frozenset("%‰€£$°")
"""Many languages set these apart from their number, and a mark then follows the unit."""
QUOTES = frozenset('"“”„«»「」')

_HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_IS_HAN = re.compile(f"[{_HAN}]")
UNSPACED_SCRIPTS = _HAN + "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\uff00-\uff9f"
"""Ranges for a pattern: Chinese, Thai, Lao, Burmese, Khmer, Japanese, and full-width forms."""
_IS_UNSPACED = re.compile(f"[{UNSPACED_SCRIPTS}]")
_WIDE_MARKS, _WIDE_OPENERS = "，。？！、；：", "（《〈「『【“‘"
# Without spaces to go by, each character is a word, as is each run of other letters or digits.
_WORD_AMONG_HAN = re.compile(
    rf"[{_WIDE_OPENERS}(\[]*(?:[{_HAN}]|[^{_HAN}{_WIDE_MARKS}{_WIDE_OPENERS}]+)"
    rf"[^\w{_WIDE_OPENERS}(\[]*|[^\w]+"
)
_SOUND = re.compile(r"\[[^\]]{1,12}\]")
# French and Polish tie some marks to their word with a space that does not break.
_RUN = re.compile(r"((?:«[\u00a0\u202f])?\S+(?:[\u00a0\u202f][?!:;–»]\S*)*)(\s*)")

# A dash or ellipsis typed between two words, with no space, still ends the first of them.
_TOKEN = re.compile(r"(\S+?(?<=\w)(?:—|--|…|\.\.\.)(?=[^\W\d_])|\S+)(\s*)")
_ADDRESS = re.compile(r"://|^www\.|\w@\w+\.\w|\w\.[a-z]{2,}/|\w\.(?:com|org|net|edu|gov|io)\b")
_DOTTED_LETTERS = re.compile(r"(?:[^\W\d_]\.)+[^\W\d_]")
_ABBREVIATIONS = frozenset(
    "approx corp dept dr etc gov inc jr ltd messrs mr mrs ms mt ph.d prof sen sr st vs".split()
)
"""Their dot is part of the word, in a text of any language."""


class Parts(NamedTuple):
    """`before + core + after` is the word as written. Only `core` holds letters or digits."""

    before: str
    core: str
    after: str


def tokenize(text: str) -> Iterator[tuple[str, str]]:
    """Yield each word with the white space that follows it."""
    for run in _RUN.finditer(text):
        word, space = run.groups()
        if not word.isascii() and _IS_HAN.search(word) and not _SOUND.fullmatch(word):
            *leading, final = _WORD_AMONG_HAN.findall(word)
            yield from ((each, "") for each in leading)
            yield final, space
        elif word.isalnum() or is_address(word) or len(word.split()) > 1:
            yield word, space
        else:
            yield from _TOKEN.findall(run.group())


def runs(text: str) -> list[str]:
    """Split at white space, as `str.split` does, except where it ties a mark to its word."""
    return text.split() if text.isascii() else [run for run, _ in _RUN.findall(text)]


def is_han(text: str) -> bool:
    """Tell whether the text begins with a Chinese character, which is a word of its own.

    Packs are trained on words that are cut by this rule, so it cannot change without them.
    """
    return _IS_HAN.match(text) is not None


def is_wide_mark(character: str) -> bool:
    """Tell a Chinese mark, whose own width is the space after it."""
    return character in _WIDE_MARKS


def in_unspaced_script(text: str) -> bool:
    """Tell whether the text begins in a script that puts no spaces between words."""
    return _IS_UNSPACED.match(text) is not None


def script_joins(text: str, following: str) -> bool:
    """Tell whether two words have no space between them, where their file does not say."""
    return in_unspaced_script(text[-1:]) and in_unspaced_script(following[:1])


def is_address(text: str) -> bool:
    """Tell web and e-mail addresses, whose every character matters."""
    return _ADDRESS.search(text) is not None


@lru_cache(maxsize=1 << 16)
def split_word(text: str) -> Parts:
    """Split off the marks. An abbreviation's dot and a cut-off word's hyphen stay in the core."""
    stem = text.rstrip(_MARK_CHARACTERS + _CLOSERS)
    core = stem.lstrip(_OPENERS)
    if not core:
        return Parts("", "", text)
    before, after = stem[: len(stem) - len(core)], text[len(stem) :]
    if after[:1] != after[1:2] and (
        after.startswith("-") or (after.startswith(".") and _is_abbreviation(core))
    ):
        core, after = core + after[0], after[1:]
    return Parts(before, core, after)


def _is_abbreviation(core: str) -> bool:
    return core.lower() in _ABBREVIATIONS or _DOTTED_LETTERS.fullmatch(core) is not None


@lru_cache(maxsize=1 << 16)
def word_key(text: str) -> str:
    """Return the word without marks or case: what stays the same when it is restored."""
    return split_word(text).core.lower().replace("’", "'").rstrip(".")


def without_marks(closing: str) -> str:
    """Keep only the quotes and brackets among a word's closing marks."""
    return "".join(_CLOSER.findall(closing))


def with_core(text: str, core: str) -> str:
    before, _, after = split_word(text)
    return before + core + after
