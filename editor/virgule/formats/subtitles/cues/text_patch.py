"""Changes the words in a stretch of marked-up text, leaving its tags and line breaks alone."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby, pairwise

from virgule.formats.subtitles.cues.markup import Dialect
from virgule.transcript.casing import lower
from virgule.transcript.edit import common_ends
from virgule.transcript.tokens import runs, word_key

_MOST_COMPARISONS = 250_000


@dataclass(slots=True)
class _Cell:
    """One shown character, or markup that shows none."""

    shown: str
    raw: str | None
    """As the file spells it. None once it is changed."""

    def set(self, shown: str) -> None:
        if shown != self.shown:
            self.shown, self.raw = shown, None


def reworded(
    marked_up: str, new: Sequence[str], line_starts: Collection[int], dialect: Dialect
) -> str:
    """Return the text with these words in place of its own, of which it has one at least.

    A word that is added at a line break goes below it if it is at one of `line_starts`.
    """
    cells = list(_cells(marked_up, dialect))
    shown = [cell for cell in cells if cell.shown]
    masked = "".join(cell.shown for cell in shown)
    for run in runs(masked):
        masked = masked.replace(run, "x" * len(run)) if len(run.split()) > 1 else masked
    pairs = groupby(zip(shown, masked, strict=True), key=lambda pair: pair[1].isspace())
    groups = [[cell for cell, _ in group] for _, group in pairs]
    groups = groups[groups[0][0].shown.isspace() :]
    words, gaps = groups[::2], groups[1::2]
    old = ["".join(cell.shown for cell in word) for word in words]
    kept: list[int] = []
    for i, i_stop, j, j_stop in _blocks(old, new):
        paired = min(i_stop - i, j_stop - j)
        kept += range(i, i + paired)
        for index in range(i, i_stop):
            _respell(words[index], old[index], new[j + index - i] if index < i + paired else "")
        added = range(j + paired, j_stop)
        below = j_stop if i_stop else added.start
        if 0 < i_stop < len(words) and j_stop not in line_starts:
            below = max((at for at in added if at in line_starts), default=j_stop)
        if trailing := " ".join(new[added.start : below]):
            last = next(cell for cell in reversed(words[i_stop - 1]) if cell.shown)
            last.set(f"{last.shown} {trailing}")
        if leading := " ".join(new[below:j_stop]):
            first = next(n for n, cell in enumerate(cells) if cell is words[i_stop][0])
            cells.insert(first, _Cell(leading + " ", None))
    _close_gaps(gaps, kept, len(words))
    text = "".join(dialect.escape(cell.shown) if cell.raw is None else cell.raw for cell in cells)
    return text if runs(dialect.shown(text)) == new else _escaped_anew(cells, dialect)


def _cells(text: str, dialect: Dialect) -> Iterator[_Cell]:
    position = 0
    for run in dialect.runs(text, 0, len(text)):
        if run.start > position:
            yield _Cell("", text[position : run.start])
        raw, position = text[run.start : run.end], run.end
        if len(run.text) == 1:
            yield _Cell(run.text, raw)
        else:
            yield from (_Cell(shown, shown if run.literal else None) for shown in run.text)
    yield _Cell("", text[position:])


def _blocks(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int, int, int]]:
    """Yield the ranges of old and new words that correspond."""
    was, now = ([word_key(word) or word for word in words] for words in (old, new))
    head, tail = common_ends(was, now)
    old_stop, new_stop = len(old) - tail, len(new) - tail
    yield 0, head, 0, head
    if (old_stop - head) * (new_stop - head) > _MOST_COMPARISONS:
        yield head, old_stop, head, new_stop
    else:
        matcher = SequenceMatcher(None, was[head:old_stop], now[head:new_stop])
        for _, i, i_stop, j, j_stop in matcher.get_opcodes():
            yield head + i, head + i_stop, head + j, head + j_stop
    yield old_stop, len(old), new_stop, len(new)


def _respell(cells: Sequence[_Cell], was: str, now: str) -> None:
    """Change as few letters as will do, so that a tag inside the word stays between the same."""
    if was == now:
        return
    head, tail = common_ends(lower(was), lower(now))
    middle = now[head : len(now) - tail]
    letters = [*now[:head], *[""] * (len(was) - head - tail), *now[len(now) - tail :]]
    if head + tail < len(was) or not head:
        letters[head] = middle + letters[head]
    else:
        letters[head - 1] += middle
    for cell, shown in zip(cells, letters, strict=True):
        cell.set(shown)


def _close_gaps(gaps: Sequence[Sequence[_Cell]], kept: Sequence[int], count: int) -> None:
    """Of the spaces around deleted words keep one, a line break if there is any."""
    for left, right in pairwise([-1, *kept, count]):
        spare = list(gaps[max(left, 0) : min(right, count - 1)])
        if left >= 0 and right < count:
            breaks = [any(cell.shown in "\r\n" for cell in gap) for gap in spare]
            del spare[breaks.index(True) if any(breaks) else -1]
        for gap in spare:
            for cell in gap:
                cell.set("")


def _escaped_anew(cells: Sequence[_Cell], dialect: Dialect) -> str:
    """Escape old and new characters together, where they have combined into markup."""

    def is_text(cell: _Cell) -> bool:
        return cell.raw is None or bool(cell.shown.strip())

    return "".join(
        dialect.escape("".join(cell.shown for cell in group))
        if text
        else "".join(cell.raw or "" for cell in group)
        for text, group in groupby(cells, key=is_text)
    )
