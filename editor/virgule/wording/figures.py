"""Finds spoken numbers, dates and sums of money, and writes them as figures.

A run of number words is read whole or left alone: half of `two three hundred` would be a lie.
"""

from collections.abc import Iterator

from virgule.wording import chinese_figures, english_figures
from virgule.wording.amounts import SMALLEST_FIGURE, amount, unit_at
from virgule.wording.numerals import is_reliable, number_word, read_number
from virgule.wording.spoken import Finding, Spoken

_LONGEST_RUN = 20


def find_figures(spoken: Spoken) -> Iterator[Finding]:
    if spoken.rules.language == "zh":
        yield from chinese_figures.find(spoken)
        return
    resume = 0
    for run in _runs(spoken) if is_reliable(spoken.rules) else ():
        if run.start >= resume and _stands_alone(spoken, run):
            for finding in _readings(spoken, run):
                yield from _in_range(spoken, finding)
                resume = finding.stop


def _runs(spoken: Spoken) -> Iterator[range]:
    """Yield each run of number words, with the `and` and `point` inside it."""
    rules, start, stop = spoken.rules, 0, 0
    noughts = english_figures.noughts(rules)
    inner = rules.connectors | rules.points | noughts
    for at, key in enumerate(spoken.keys):
        in_decimals = key in noughts and not rules.points.isdisjoint(spoken.keys[start:stop])
        if not (key in rules.scales or (in_decimals and at == stop) or number_word(key, rules)):
            continue
        if unit_at(spoken, at - 1)[1] > 1:  # The `cent` of `pour cent`.
            continue
        between = spoken.keys[stop:at] if at - stop < 4 else [""]
        if not (stop and inner.issuperset(between) and spoken.is_phrase(stop - 1, at + 1)):
            if stop:
                yield range(start, stop)
            start = at
        stop = at + 1
    if stop:
        yield range(start, stop)


def _stands_alone(spoken: Spoken, run: range) -> bool:
    """Not the end of `point five` or `20 five`, nor the start of `twenty five-year-olds`."""
    before, after = spoken.previous_key(run.start), spoken.next_key(run.stop - 1)
    rules = spoken.rules
    return not (
        len(run) > _LONGEST_RUN
        or (before in rules.points and _is_small(spoken, run.start))
        or before[-1:].isdigit()
        or ("-" in after and number_word(after.partition("-")[0], rules))
    )


def _is_small(spoken: Spoken, index: int) -> bool:
    number = number_word(spoken.key(index), spoken.rules) if spoken.key(index) else None
    return number is not None and number.ending is None and number.value < SMALLEST_FIGURE


def _readings(spoken: Spoken, run: range) -> list[Finding]:
    rules = spoken.rules
    if rules.language == "en" and (found := english_figures.readings(spoken, run)) is not None:
        return found
    if finding := _day(spoken, run) or amount(spoken, run):
        return [finding]
    if len(run) > 1 and read_number(spoken.keys[run.start : run.stop], rules):
        return []
    return [finding for part in _parts(spoken, run) for finding in _readings(spoken, part)]


def _parts(spoken: Spoken, run: range) -> tuple[range, ...]:
    """Split a run that is not one number: at an `and`, or after an ordinal or an article."""
    rules, keys = spoken.rules, spoken.keys
    if joints := [at for at in run[1:-1] if keys[at] in rules.connectors]:
        at = next((j for j in joints if not read_number(keys[j - 1 : j + 2], rules)), joints[-1])
        return range(run.start, at), range(at + 1, run.stop)
    for at in reversed(run[:-1]):
        number = number_word(keys[at], rules)
        if (number and number.ending is not None) or (
            at == run.start and keys[at] in rules.articles
        ):
            return range(run.start, at + 1), range(at + 1, run.stop)
    return ()


def _day(spoken: Spoken, run: range) -> Finding | None:
    """Find the day in `cinco de mayo` or `am dritten Mai`."""
    rules, last = spoken.rules, run.stop - 1
    last += spoken.next_key(last) in rules.day_links
    if spoken.next_key(last) not in rules.months:
        return None
    keys = spoken.keys[run.start : run.stop]
    number = read_number(keys, rules)
    if number is None or not 1 <= number.value <= 31 or keys[0] in rules.articles:
        return None
    ending = rules.ordinal_marks.get(number.ending or "", number.ending or "")
    return Finding(run.start, run.stop, f"{number.value}{ending}", "date", "Date")


def _in_range(spoken: Spoken, finding: Finding) -> Iterator[Finding]:
    """Write both ends of `five to ten percent` alike, and neither of `two or three hundred`."""
    first, rules = finding.start - 2, spoken.rules
    if spoken.previous_key(finding.start) in rules.ranges and spoken.joins(first):
        low = number_word(spoken.keys[first], rules)
        if low and low.ending is None and low.value < SMALLEST_FIGURE and finding.rule != "year":
            if spoken.key(finding.start + 1) in rules.vague - rules.scales:
                return
            alone = not (spoken.previous_key(first) and number_word(spoken.keys[first - 1], rules))
            alone &= spoken.previous_key(first) not in rules.points | rules.connectors
            if alone and spoken.keys[first] not in rules.articles:
                yield Finding(first, first + 1, str(low.value), finding.rule, "Number")
    yield finding
