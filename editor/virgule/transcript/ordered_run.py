"""The longest increasing subsequence, for times and places of which a few are out of order."""

from bisect import bisect_right
from collections.abc import Sequence


def longest_ordered_run(values: Sequence[int], distinct: bool = False) -> list[int]:
    """Return the indexes of the most values that never fall. `distinct` keeps a value's first."""
    tails: list[int] = []
    before: dict[int, int | None] = {}
    for index, value in enumerate(values):
        length = bisect_right(tails, value, key=values.__getitem__)
        if not (distinct and length and values[tails[length - 1]] == value):
            before[index] = tails[length - 1] if length else None
            tails[length : length + 1] = [index]
    run, link = [], tails[-1] if tails else None
    while link is not None:
        run.append(link)
        link = before[link]
    return run[::-1]
