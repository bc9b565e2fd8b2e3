"""Remembers where off-the-record words were deleted, and marks what is typed there."""

from collections.abc import Container, Mapping, Sequence
from itertools import pairwise

from virgule.transcript.edit import Edit, Origin, widened
from virgule.transcript.tokens import word_key
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word


def guarded(edit: Edit, transcript: Transcript) -> Edit:
    """Return the edit, which is about to be made, with the flags on each side of such a gap."""
    words, stop = transcript.words, edit.start + len(edit.old)
    before, after = words[max(edit.start - 1, 0) : edit.start], words[stop : stop + 1]
    old, new = [*before, *edit.old, *after], [*before, *edit.new, *after]
    if not any(word.near_secret for word in old):
        return edit
    was, kept = {word.id: word for word in old}, {word.id for word in new}
    gaps, new = _gaps(old, kept), without_gaps(new)
    edges = [-1, *(at for at, word in enumerate(new) if word.id in was), len(new)]
    for left, right in reversed(list(pairwise(edges))):
        is_gap = (new[left].id if left >= 0 else None) in gaps
        touches = left >= 0 and right < len(new) and new[right].off_record and not new[left].space
        typed = edit.origin is Origin.TYPING and (is_gap or touches)
        if (typed and _mark_typed(new, left, right, was, transcript)) or not is_gap:
            continue
        if right:
            new[right - 1] = new[right - 1]._replace(secret_after=True)
        if right < len(new):
            new[right] = new[right]._replace(secret_before=True)
    return widened(edit, before, new, after)


def without_gaps(words: Sequence[Word]) -> list[Word]:
    return [
        word._replace(secret_before=False, secret_after=False) if word.near_secret else word
        for word in words
    ]


def _gaps(old: Sequence[Word], kept: Container[int]) -> set[int | None]:
    """Give each gap as the id of the last word that is kept before it, if there is one."""
    gaps, left = set[int | None](), None
    for word in old:
        if word.secret_before or (word.near_secret and word.id not in kept):
            gaps.add(left)
        if word.id in kept:
            left = word.id
            if word.secret_after:
                gaps.add(left)
    return gaps


def _mark_typed(
    new: list[Word], left: int, right: int, was: Mapping[int, Word], transcript: Transcript
) -> bool:
    """Mark what was typed between two words, or onto either. Return whether there was any."""
    typed = [at for at in range(left + 1, right) if new[at].text]
    if left >= 0:
        key, former = word_key(new[left].text), word_key(was[new[left].id].text)
        typed += [left] * (key != former and key.startswith(former))
    if right < len(new):
        word, former = new[right], was[new[right].id].text
        added = word.text.removesuffix(former) if word.text.endswith(former) else ""
        if word_key(added):
            typed.append(right)
        if word_key(added) and former and not word.off_record:
            # The letters stay a word of their own, so that the next word stays on the record.
            letters = word._replace(id=transcript.new_id(), text=added, end=word.start)
            letters = letters._replace(estimated=word.start is not None)
            letters = letters._replace(space="", file_space=None, flowed=False)
            new[right : right + 1] = [letters, word._replace(text=former)]
    for at in typed:
        new[at] = new[at]._replace(off_record=True)
    return bool(typed)
