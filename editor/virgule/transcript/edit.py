"""An edit: one run of words replaced by another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import compress
from operator import ne
from uuid import uuid4

from virgule.transcript.suggestion import Decision
from virgule.transcript.transcript import NO_CUEING, Cueing
from virgule.transcript.word import Word


class Origin(StrEnum):
    """How an edit came about, which decides what can be learned from it."""

    TYPING = "typing"
    DECISION = "decision"
    BULK = "bulk"
    """Suggestions accepted together, perhaps unread."""
    REPLACE_ALL = "replace all"
    """The user chose the new form, but need not have read each place."""
    COMMAND = "command"
    """Made without reading each place, such as a renaming, so not a correction to learn from."""


@dataclass(frozen=True)
class Edit:
    """One step that can be undone."""

    start: int
    old: Sequence[Word]
    new: Sequence[Word]
    origin: Origin
    decisions: Sequence[Decision] = ()
    id: str = field(default_factory=lambda: uuid4().hex)
    old_cueing: Cueing = NO_CUEING
    new_cueing: Cueing = NO_CUEING
    """Cues that change with the words. The words of each such cue are all part of the edit."""

    def touches(self, later: "Edit") -> bool:
        return self.start - len(later.old) <= later.start <= self.start + len(self.new)

    def merged(self, later: "Edit") -> "Edit":
        """Return one edit that does this one and then a later one that touches it."""
        lead = later.start - self.start
        tail = lead + len(later.old) - len(self.new)
        old_tail = later.old[len(later.old) - tail :] if tail > 0 else ()
        new_tail = self.new[len(self.new) + tail :] if tail < 0 else ()
        return replace(
            self,
            start=min(self.start, later.start),
            old=(*later.old[: max(-lead, 0)], *self.old, *old_tail),
            new=(*self.new[: max(lead, 0)], *later.new, *new_tail),
        )


def difference(start: int, old: Sequence[Word], new: Sequence[Word], origin: Origin) -> Edit | None:
    """Return the smallest edit from `old`, which begins at `start`, to `new`."""
    head, tail = common_ends(old, new)
    if head == len(old) == len(new):
        return None
    return Edit(start + head, old[head : len(old) - tail], new[head : len(new) - tail], origin)


def widened(edit: Edit, before: Sequence[Word], new: list[Word], after: Sequence[Word]) -> Edit:
    """Make the edit give `new` for its words and their neighbours, taking in as few as it can."""
    head = next((n for n, word in enumerate(before) if new[n] != word), len(before))
    tail = next((n for n, word in enumerate(reversed(after)) if new[-1 - n] != word), len(after))
    old = [*before[head:], *edit.old, *after[: len(after) - tail]]
    start = edit.start - len(before) + head
    return replace(edit, start=start, old=old, new=new[head : len(new) - tail])


def changed_runs(old: Sequence[Word], new: Sequence[Word]) -> Iterator[tuple[range, range]]:
    """Yield each place where the text differs, as a run of the old words and one of the new."""
    places = {(word.id, word.text): at for at, word in enumerate(new)}
    kept = ((at, places.get((word.id, word.text), -1)) for at, word in enumerate(old))
    first = new_first = 0
    for at, new_at in (*kept, (len(old), len(new))):
        if new_at >= new_first:
            if (at, new_at) != (first, new_first):
                yield range(first, at), range(new_first, new_at)
            first, new_first = at + 1, new_at + 1


def common_ends(
    old: Sequence[object], new: Sequence[object], most_head: int | None = None
) -> tuple[int, int]:
    """Count the items that both share at their start and, of the rest, at their end."""
    shortest = min(len(old), len(new))
    limit = shortest if most_head is None else min(shortest, most_head)
    head = next(compress(range(limit), map(ne, old, new)), limit)
    rest = shortest - head
    return head, next(compress(range(rest), map(ne, reversed(old), reversed(new))), rest)
