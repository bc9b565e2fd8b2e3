"""Finds a phrase in a text whatever its marks, accents and line ends.

The text is first folded, one character for one, so a match has the same place in the original.
"""

import re
import unicodedata
from functools import cache

from virgule.transcript.tokens import UNSPACED_SCRIPTS, in_unspaced_script

_MARK, _ACCENT = "'", "\u0300"
"""What every punctuation mark, and every combining accent, is folded to."""
_READ_ALOUD = "%‰&#@§"
"""Unicode counts these as punctuation, but they stand for words."""
_IS_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u0655\u0670\u200b-\u200f\u00ad]")
_WITH_A_STROKE = str.maketrans("łŁøØđĐħĦıς", "lLoOdDhHiσ")
_LIGATURES = {"ss": "ß", "ae": "æ", "oe": "œ"}
_LETTER = rf"(?:[^\W{UNSPACED_SCRIPTS}]|{_ACCENT})"
_PIECE = re.compile(rf"([\s{_MARK}]*)({'|'.join(_LIGATURES)}|[^\s{_MARK}])")
_THOUSANDS = re.compile(rf"(?:{_MARK}?\d{{3}})+(?!\d)")


@cache
def _folded_character(character: str) -> str:
    if _IS_ACCENT.match(character):
        return _ACCENT
    is_mark = unicodedata.category(character)[0] == "P" and character not in _READ_ALOUD
    if is_mark or character in "ʼ´`":
        return _MARK
    base, *accents = list(unicodedata.normalize("NFKD", character))
    return (base if all(map(_IS_ACCENT.match, accents)) else character).translate(_WITH_A_STROKE)


def folded(text: str, match_case: bool = False) -> str:
    """Return the text that a `phrase_pattern` is matched against."""
    table = {ord(each): _folded_character(each) for each in set(text)}
    if not match_case:
        table = {code: each.lower()[0] for code, each in table.items()}
    return text.translate(table)


def phrase_pattern(
    phrase: str, starts_word: bool = False, ends_word: bool = False, match_case: bool = False
) -> re.Pattern[str] | None:
    """Return None for a phrase of nothing but marks. A space at either end asks for a word's edge.

    Marks never count, but spaces do: `email` finds `e-mail`, and `therapist` not `the rapist`.
    """
    text = folded(unicodedata.normalize("NFC", phrase), match_case).replace(_ACCENT, "")
    for letters, ligature in _LIGATURES.items():
        text = text.replace(ligature, letters)
    pattern, last = "", ""
    for piece in _PIECE.finditer(text.rstrip(f"{_MARK} ")):
        gap, letters = piece.groups()
        own, rest = re.escape(letters), ""
        if ligature := _LIGATURES.get(letters, ""):
            own = f"[{letters[0]}{ligature}]"
            rest = f"(?:(?<={ligature})|[{_MARK}{_ACCENT}]*+{letters[1]})"
        if last:
            own = _between(last, gap, text[piece.start(2) :]) + own
        elif (starts_word or text[0].isspace()) and not in_unspaced_script(letters):
            own += f"(?<!{_LETTER}.)"  # After the letter, as that is several times as fast.
        pattern, last = pattern + own + rest, letters[-1]
    if not pattern:
        return None
    ends_word = (ends_word or text[-1].isspace()) and not in_unspaced_script(last)
    return re.compile(f"{pattern}{_ACCENT}*+" + f"(?!{_LETTER})" * ends_word)


def _between(letter: str, gap: str, rest: str) -> str:
    """Return what may stand between two letters, which the phrase parts by this gap."""
    any_gap = rf"[\s{_MARK}{_ACCENT}]"
    if in_unspaced_script(letter) or in_unspaced_script(rest):
        return f"{any_gap}*+"
    if letter.isdigit() and rest[0].isdigit() and not _THOUSANDS.match(rest):
        return f"{any_gap}++" if gap else ""  # 3.9 is not 39.
    if any(map(str.isspace, gap)):
        return f"{any_gap}++"
    return f"{any_gap}*+" if gap else f"[{_MARK}{_ACCENT}]*+"
