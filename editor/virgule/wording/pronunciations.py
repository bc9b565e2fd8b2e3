"""The ways in which a written English word may be said: numbers and unknown names too."""

import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from itertools import chain, islice, product
from pathlib import Path

from unicode_rbnf import RbnfEngine

from virgule.storage import bundled

Phones = tuple[str, ...]

_MOST_WAYS, _MOST_LETTERS, _LONGEST_NUMBER, _SHORTEST_PART = 6, 60, 12, 4
_ANY_SPEECH: Phones = ("+SPN+", "+SPN+")
_SYMBOLS = {"%": "percent", "&": "and", "+": "plus", "@": "at", "=": "equals", "°": "degrees"}
_MONEY = {"$": "dollars", "£": "pounds", "€": "euros"}
_PIECE = re.compile(r"[$£€]?\d+(?:,\d{3})*(?:\.\d+)?(?:st|nd|rd|th|'?s)?|[a-z][a-z']*|[%&+@=°]")
_NUMBER = re.compile(r"(\D?)([\d,]+)\.?(\d*)(.*)")
# Each spelling is tried in this order, where no word of the dictionary fits.
_SPELLINGS = [
    (re.compile(letters), tuple(phones.split()))
    for letters, _, phones in (
        rule.strip().rpartition("=")
        for rule in """
        tion=SH AH N, sion=ZH AH N, igh=AY, t?ch=CH, sch=SH, sh=SH, th=TH, ph=F, zh=ZH, kh=K,
        ng=NG, ck=K, qu=K W, wh=W, gh=G, ee|ea|ie=IY, oo=UW, ou=AW, ow|oa=OW, oi|oy=OY,
        ai|ay|ei|ey=EY, au|aw=AO, ar=AA R, or=AO R, [eiu]r=ER, a(?=[^aeiou]e$)=EY,
        i(?=[^aeiou]e$)=AY, o(?=[^aeiou]e$)|o$=OW, (?<=...)e$=, a$|u=AH, [iy]$=IY, y(?=[aeiou])=Y,
        a=AE, e=EH, [iy]=IH, o=AA, c(?=[eiy])=S, c+|k+|q=K, x=K S, j=JH, h=HH, b+=B, d+=D, f+=F,
        g+=G, l+=L, m+=M, n+=N, p+=P, r+=R, s+=S, t+=T, v+=V, w=W, z+=Z, .=
        """.split(",")
    )
]


def model_folder() -> Path:
    """The folder of CMU Sphinx's US English dictionary and models."""
    return bundled("models") / "sphinx"


@cache
def dictionary() -> dict[str, tuple[str, ...]]:
    """Tuples are smaller than lists, and the garbage collector does not walk them."""
    entries: dict[str, tuple[str, ...]] = defaultdict(tuple)
    with (model_folder() / "cmudict-en-us.dict").open(encoding="utf-8") as lines:
        for line in lines:
            word, _, phones = line.rstrip().partition(" ")
            entries[word.partition("(")[0]] += (phones,)
    return dict(entries)


@lru_cache(maxsize=1 << 15)
def pronunciations(text: str) -> tuple[Phones, ...]:
    """Take a word as written, and return at least one way, the likeliest first."""
    plain = re.sub(r"(?<=[a-z]{2})\.(?=[a-z]{2})", " dot ", _plain(text))
    plain = re.sub(r"(?<=\d):00\b", "", plain)
    ways = _joined([_piece(piece) for piece in _PIECE.findall(plain)])
    return tuple(dict.fromkeys(way for way in ways if way)) or (_ANY_SPEECH,)


def _plain(text: str) -> str:
    parts = unicodedata.normalize("NFKD", text[:_MOST_LETTERS].replace("’", "'")).lower()
    return "".join(letter for letter in parts if not unicodedata.combining(letter))


def _joined(pieces: list[list[Phones]]) -> list[Phones]:
    return [tuple(chain(*each)) for each in islice(product(*pieces), _MOST_WAYS)]


def _piece(piece: str) -> list[Phones]:
    if number := _NUMBER.fullmatch(piece):
        readings = (re.findall("[a-z]+", each) for each in _readings(*number.groups()))
        return [tuple(chain(*(_word(word)[0] for word in words))) for words in readings]
    return _word(_SYMBOLS.get(piece, piece))


def _readings(sign: str, whole: str, fraction: str, ending: str) -> list[str]:
    digits = whole.replace(",", "")
    one_by_one = _digit_by_digit(digits)
    if len(digits) > _LONGEST_NUMBER:
        return [one_by_one]
    value = int(digits)
    if ending and not ending.endswith("s"):
        return [_spelled(value, "ordinal")]
    full = _spelled(value)
    ways = [full.replace(" and ", " "), full, re.sub("^one (?=[ht])", "a ", full)]
    if 100 < value < 10_000:
        ways.insert(0 if 1100 <= value < 2100 else 2, _in_hundreds(value))
    if ending:
        return [re.sub("y$", "ie", way) + "s" for way in ways]
    unit = _MONEY.get(sign, "")
    if fraction:
        cents = _spelled(int(fraction[:2]))
        tails = [f"point {_digit_by_digit(fraction)} {unit}", f"{unit} {cents}", cents]
        return [f"{ways[0]} {tail}" for tail in tails]
    bare = [ways[0]] if unit else [one_by_one.replace("zero", "oh"), one_by_one]
    return list(dict.fromkeys([*(f"{way} {unit}".strip() for way in ways), *bare]))


@cache
def _speller() -> RbnfEngine:
    return RbnfEngine.for_language("en")


def _spelled(value: int, kind: str = "cardinal") -> str:
    return _speller().format_number(value, ruleset_names=[f"spellout-{kind}-verbose"]).text


def _in_hundreds(value: int) -> str:
    """Read a number as a year or a room is read: `nineteen oh five`, `one ten`."""
    hundreds, rest = divmod(value, 100)
    if value % 1000 < 10:
        return _spelled(value)
    return f"{_spelled(hundreds)} {'oh ' * (0 < rest < 10)}{_spelled(rest) if rest else 'hundred'}"


def _digit_by_digit(digits: str) -> str:
    return " ".join(_spelled(int(digit)) for digit in digits)


def _word(word: str) -> list[Phones]:
    known = dictionary()
    if entries := known.get(word) or known.get(word.rstrip("'")):
        return [tuple(entry.split()) for entry in entries]
    letters = word.replace("'", "")
    ways = [_sounded_out(letters), _sounded_out(letters, by_parts=False)]
    if len(letters) <= 5:
        ways.append(tuple(chain(*(known[letter][-1].split() for letter in letters))))
    return ways


def _sounded_out(word: str, by_parts: bool = True) -> Phones:
    known, at = dictionary(), 0
    phones: list[str] = []
    while at < len(word):
        stops = range(len(word), at + _SHORTEST_PART - 1, -1) if by_parts else ()
        if stop := next((stop for stop in stops if word[at:stop] in known), None):
            phones += known[word[at:stop]][0].split()
            at = stop
        else:
            found, sounds = next((m, s) for rule, s in _SPELLINGS if (m := rule.match(word, at)))
            phones += sounds
            at = found.end()
    return tuple(phones)
