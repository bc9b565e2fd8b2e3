"""Chinese numerals. They also make up many ordinary words, so only clear cases are taken."""

import re
from collections.abc import Iterator

from virgule.wording.spoken import Finding, Spoken

_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_PLACES = {"十": 10, "百": 100, "千": 1000}
_ONE = "[一二三四五六七八九]"
_TENS = f"(?:{_ONE}?十{_ONE}?|{_ONE})"
_ANY = "[零〇一二两三四五六七八九十百千万亿几]"
# Each place is named, so neither `两三百` (a few hundred) nor `三百五` (350) is taken.
_HUNDREDS = f"(?:{_ONE}|两)百(?:{_ONE}十{_ONE}?|零{_ONE})?"
_WHOLE = f"(?:(?:{_ONE}|两)千(?:{_HUNDREDS}|零{_TENS})?|{_HUNDREDS}|{_TENS}|零)"
_DECIMALS = "(?:点[零一二三四五六七八九]+)"
_FIGURE = re.compile(
    f"百分之(?P<percent>百|{_WHOLE}{_DECIMALS}?)(?!{_ANY})"
    f"|(?<!{_ANY})(?:"
    f"(?P<year>(?:一[七八九]|二[零〇])[零〇一二三四五六七八九]{{2}})(?=年)"
    f"|(?P<date>{_TENS})(?=月份|月{_TENS}[日号])"
    f"|(?<=[一二三四五六七八九十]月)(?P<day>{_TENS})(?=[日号])"
    f"|(?<![点之第])(?P<number>{_WHOLE}(?:{_DECIMALS}(?=[万亿倍元米]))?)"
    f"(?![万亿]*[零〇一二两三四五六七八九十百千几]|点{_ANY}|分之)"
    ")"
)


def find(spoken: Spoken) -> Iterator[Finding]:
    text = "".join(key if len(key) == 1 else " " for key in spoken.keys)
    for match in _FIGURE.finditer(text):
        kind, (start, stop) = match.lastgroup or "", match.span()
        numeral = match[kind]
        if not spoken.is_phrase(start, stop):
            continue
        if kind == "percent":
            yield Finding(start, stop, f"{_figure(numeral)}%", kind, "Percentage")
        elif kind == "year":
            yield Finding(start, stop, _digits(numeral), kind, "Year")
        elif kind != "number":
            yield Finding(start, stop, _figure(numeral), "date", "Date")
        elif len(numeral) > 1:
            yield Finding(start, stop, _figure(numeral), "large", "Number")


def _digits(numeral: str) -> str:
    return "".join(str(_DIGITS[each]) for each in numeral)


def _figure(numeral: str) -> str:
    whole, _, decimals = numeral.partition("点")
    total = digit = 0
    for each in whole:
        if each in _PLACES:
            total, digit = total + (digit or 1) * _PLACES[each], 0
        else:
            digit = _DIGITS[each]
    return f"{total + digit}" + (f".{_digits(decimals)}" if decimals else "")
