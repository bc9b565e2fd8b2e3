"""Writes a plain amount: a whole number or a decimal, with its millions and its unit."""

from collections.abc import Sequence

from virgule.wording.numerals import number_word, read_number, written
from virgule.wording.rules import Rules
from virgule.wording.spoken import Finding, Spoken

SMALLEST_FIGURE = 10
"""Smaller numbers stay words, unless they have a unit."""
_YEARS = range(1100, 2100)


def unit_at(spoken: Spoken, index: int) -> tuple[str, int]:
    """Return how a figure is written with the unit that begins here, and the unit's length."""
    units, key = spoken.rules.units, spoken.key(index)
    pair = f"{key} {spoken.key(index + 1)}"
    if pair in units and spoken.joins(index):
        return units[pair], 2
    return (units[key], 1) if key in units else ("", 0)


def amount(spoken: Spoken, run: range, keeps_unit: bool = False) -> Finding | None:
    rules, keys = spoken.rules, spoken.keys[run.start : run.stop]
    layout, length = unit_at(spoken, run.stop) if spoken.joins(run.stop - 1) else ("", 0)
    if len(keys) == 1 and (keys[0] in rules.articles or keys[0] in rules.scales):
        return None
    if keys[-1] in rules.articles and keys[-2] not in rules.connectors:
        return None  # `dos mil un grupo`
    scaled = keys[-1] in rules.scales and rules.scales.isdisjoint(keys[:-1])
    if scaled and keys[0] in rules.articles and len(keys) == 2:
        return None
    figure, rule = figure_of(keys[: len(keys) - scaled], rules)
    if not figure or (len(keys) == 1 and keys[0] in rules.vague and not layout):
        return None
    if rule == "year" and (layout or scaled):
        figure, rule = written(int(figure), rules), "large"
    if layout.strip("{}") and not keeps_unit:
        scale = f" {spoken.parts[run.stop - 1].core}" if scaled else ""
        kind = "percent" if "%" in layout else "money"
        reason = "Percentage" if kind == "percent" else "Money"
        return Finding(run.start, run.stop + length, layout.format(figure + scale), kind, reason)
    if rule == "small" and not (layout or scaled):
        return None
    rule = "millions" if scaled else "unit" if layout else rule
    return Finding(
        run.start, run.stop - scaled, figure, rule, "Year" if rule == "year" else "Number"
    )


def figure_of(keys: Sequence[str], rules: Rules) -> tuple[str, str]:
    """Return the figure, if the words make one, and its kind."""
    point = next((at for at, key in enumerate(keys) if key in rules.points), len(keys))
    number = read_number(keys[:point], rules)
    if number is None:
        return "", ""
    value = number.value
    if number.ending is not None:
        # Polish says its years as ordinals.
        return (str(value), "year") if value in _YEARS and not number.ending else ("", "")
    if point < len(keys):
        digits = _decimals(keys[point + 1 :], rules)
        return digits and written(value, rules) + rules.decimal_mark + digits, "decimal"
    if value in _YEARS and value % 100 and value < rules.grouped_from:
        return str(value), "year"
    size = "small" if value < SMALLEST_FIGURE else "tens" if value < 100 else "large"
    return written(value, rules), size


def _decimals(keys: Sequence[str], rules: Rules) -> str:
    """Read `oh five`, `one four` and `twenty five` after a point."""
    numbers = [number_word("zero" if key in ("oh", "o") else key, rules) for key in keys]
    if all(each and each.value < 10 and each.ending is None for each in numbers):
        return "".join(str(each.value) for each in numbers if each)
    number = read_number(keys, rules)
    return str(number.value) if number and number.value < 100 and number.ending is None else ""
