"""English ways with numbers: `nineteen eighty four`, `five thirty`, `a hundred and five`."""

from collections.abc import Sequence

from virgule.wording.amounts import SMALLEST_FIGURE, amount, unit_at
from virgule.wording.numerals import number_word, read_number
from virgule.wording.rules import Rules
from virgule.wording.spoken import Finding, Spoken

_NOUGHTS = frozenset({"oh", "o"})
_ALSO_VERBS = ("may", "march")
_BEFORE_DATES = frozenset(
    "in on of by since until till from to through before after around about circa early late mid"
    " year fiscal is was monday tuesday wednesday thursday friday saturday sunday".split()
)
_BEFORE_TIMES = frozenset("at until till by from around before after".split())
_MEASURES = frozenset(
    "seconds minutes hours days weeks months years people times miles feet thousand".split()
)
_WEIGHING = frozenset("weigh weighs weighed weighing weight lose lost gain gained heavy".split())
_DECADES = "twenties thirties forties fifties sixties seventies eighties nineties".split()
_DAY_HALVES = {"am": "", "pm": "", "a.m": "", "p.m": "", "a m": " a.m.", "p m": " p.m."}
_CENTS = ("cent", "cents", "pence")


def noughts(rules: Rules) -> frozenset[str]:
    return _NOUGHTS if rules.language == "en" else frozenset()


def readings(spoken: Spoken, run: range) -> list[Finding] | None:
    """Return None where the run is for the rules that all languages share."""
    keys, rules = spoken.keys[run.start : run.stop], spoken.rules
    if spoken.keys[run.stop : run.stop + 3] == ["and", "a", "half"]:
        return []
    for read in (_date, _time, _year, _ordinal):
        if (found := read(spoken, run)) is not None:
            return found
    unit = unit_at(spoken, run.stop)[0] if spoken.joins(run.stop - 1) else ""
    if keys[:2] == ["one", "point"] and spoken.previous_key(run.start) == "at" and not unit:
        return None if keys[-1] in rules.scales else []
    if keys[0] in rules.vague:
        return _with_article(spoken, run, unit)
    return _sum(spoken, run, unit)


def _cardinal(keys: Sequence[str], rules: Rules) -> int | None:
    number = read_number(keys, rules)
    return number.value if number and number.ending is None else None


def _pair(keys: Sequence[str], rules: Rules) -> tuple[int, int] | None:
    """Read the two halves of a year or of a time of day."""
    first, *rest = "-".join(keys).split("-")
    head = _cardinal([first], rules)
    after_nought = len(rest) == 2 and rest[0] in _NOUGHTS
    tail = _cardinal(rest[after_nought:], rules)
    if head and tail and tail < 100 and (tail < 10) == after_nought:
        return head, tail
    return None


def _year_of(keys: Sequence[str], rules: Rules) -> int | None:
    if (pair := _pair(keys, rules)) and 13 <= pair[0] <= 20:
        return 100 * pair[0] + pair[1]
    value = _cardinal(keys, rules) if "thousand" in keys else None
    return value if value and 2000 <= value < 2100 else None


def _is_counted(spoken: Spoken, run: range) -> bool:
    following = spoken.next_key(run.stop - 1)
    return following in _MEASURES or bool(following and unit_at(spoken, run.stop)[1])


def _year(spoken: Spoken, run: range) -> list[Finding] | None:
    keys, following = spoken.keys[run.start : run.stop], spoken.next_key(run.stop - 1)
    if following in _DECADES and keys in (["eighteen"], ["nineteen"], ["twenty"]):
        decade = f"{_cardinal(keys, spoken.rules)}{_DECADES.index(following) + 2}0s"
        return [Finding(run.start, run.stop + 1, decade, "year", "Year")]
    if following in ("hundreds", "thousands", "tens"):
        return []
    before = spoken.previous_key(run.start)
    cued = before in _BEFORE_DATES or before in spoken.rules.months
    year = _year_of(keys, spoken.rules)
    if keys[1:] == ["hundred"] and keys[0] in ("eighteen", "nineteen") and before == "in":
        year = _cardinal(keys, spoken.rules)
    if year is None or _is_counted(spoken, run):
        return None
    # `twenty thirty` may be a guess at how many, and `two thousand` a count.
    if not cued and (year == 2000 or (year % 10 == 0 and not 1900 < year <= 2020)):
        return None
    return [Finding(run.start, run.stop, str(year), "year", "Year")]


def _date(spoken: Spoken, run: range) -> list[Finding] | None:
    """Read `march third`, `june the first` and `may five twenty twenty`."""
    rules, month = spoken.rules, run.start - 1 - (spoken.previous_key(run.start) == "the")
    if spoken.key(month) not in rules.months or not spoken.is_phrase(month, run.start + 1):
        return None
    if _year_of(spoken.keys[run.start : run.stop], rules):
        return None
    for stop in reversed(range(run.start + 1, min(run.start + 2, run.stop) + 1)):
        day = read_number(spoken.keys[run.start : stop], rules)
        year = _year_of(spoken.keys[stop : run.stop], rules) if stop < run.stop else None
        if not day or not 1 <= day.value <= 31 or (stop < run.stop and not year):
            continue
        cued = year or spoken.previous_key(month) in _BEFORE_DATES
        plain = day.value > 2 and day.ending
        if not (cued or plain) and (spoken.keys[month] in _ALSO_VERBS or day == (1, None)):
            return None
        if _is_counted(spoken, run):
            return None
        found = [Finding(run.start, stop, f"{day.value}{day.ending or ''}", "date", "Date")]
        return [*found, Finding(stop, run.stop, str(year), "year", "Year")] if year else found
    return None


def _time(spoken: Spoken, run: range) -> list[Finding] | None:
    keys, following = spoken.keys[run.start : run.stop], spoken.next_key(run.stop - 1)
    letters = f"{following} {spoken.next_key(run.stop)}"
    half = _DAY_HALVES.get(letters, _DAY_HALVES.get(following))
    if letters == "am i":
        return None
    hour, minutes = _pair(keys, spoken.rules) or (_cardinal(keys, spoken.rules), 0)
    cued = spoken.previous_key(run.start) in _BEFORE_TIMES and not _is_counted(spoken, run)
    if not hour or hour > 12 or minutes > 59 or (half is None and not (cued and minutes)):
        return None
    text = (f"{hour}:{minutes:02}" if minutes else str(hour)) + (half or "")
    return [Finding(run.start, run.stop + 2 * bool(half), text, "time", "Time")]


def _ordinal(spoken: Spoken, run: range) -> list[Finding] | None:
    keys, following = spoken.keys[run.start : run.stop], spoken.next_key(run.stop - 1)
    number = read_number(keys, spoken.rules)
    if number is None or number.ending is None:
        return [] if following.endswith("ths") or following == "thirds" else None
    if following == "of" and spoken.next_key(run.stop) in spoken.rules.months:
        return None
    # Not `a twentieth`, `one hundredth` or `a thirty second clip`.
    part = spoken.previous_key(run.start) in ("a", "an") or keys[0] == "one"
    duration = keys[-1].endswith("second") and spoken.previous_key(run.start) != "the"
    if number.value < SMALLEST_FIGURE or part or duration or keys[0].startswith("hundred"):
        return []
    return [Finding(run.start, run.stop, f"{number.value}{number.ending}", "ordinal", "Number")]


def _with_article(spoken: Spoken, run: range, unit: str) -> list[Finding]:
    """Read `a hundred and five`, but not `half a million` or `a few hundred`."""
    article = run.start - 1
    fraction = spoken.previous_key(article) in ("half", "of") and len(run) == 1
    if spoken.previous_key(run.start) != "a" or fraction or not (unit or len(run) > 1):
        return []
    counted = spoken.with_key(article, "one")
    return _sum(counted, range(article, run.stop), unit) or []


def _sum(spoken: Spoken, run: range, unit: str) -> list[Finding] | None:
    """Read an amount, and the cents after it. Pounds may be a weight."""
    rules, after = spoken.rules, run.stop + 1
    near = spoken.keys[max(run.start - 5, 0) : after + 3]
    weight = "£" in unit and (spoken.next_key(run.stop) == "of" or not _WEIGHING.isdisjoint(near))
    following = spoken.next_key(run.stop) if unit else ""
    runs_on = bool(following and "%" not in unit and number_word(following, rules))
    finding = amount(spoken, run, keeps_unit=weight)
    if finding is None or finding.rule != "money":
        return [finding] if finding else None
    first = after + (following == "and")
    for stop in (first + 2, first + 1) if finding.text[1:].replace(",", "").isdigit() else ():
        cents = _cardinal(spoken.keys[first:stop], rules) or 0
        if not (0 < cents < 100 and stop <= len(spoken.keys) and spoken.is_phrase(run.stop, stop)):
            continue
        named = (last := spoken.next_key(stop - 1)) in _CENTS
        counts = _is_counted(spoken, range(first, stop)) or (last and number_word(last, rules))
        if named or (runs_on and cents >= SMALLEST_FIGURE and not counts):
            return [finding._replace(stop=stop + named, text=f"{finding.text}.{cents:02}")]
    finding = amount(spoken, run, keeps_unit=True) if runs_on else finding
    return [finding] if finding else None
