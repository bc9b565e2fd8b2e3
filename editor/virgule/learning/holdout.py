"""Chooses the words that test a version. Near what it learned from, they would flatter it."""

from collections import defaultdict
from collections.abc import Callable, Container, Sequence

import numpy as np

from virgule.learning.attempt import Queued, count_judged
from virgule.learning.examples import BLOCK, digest
from virgule.suggest.stretch import Integers

FOLDS = 4
_FEWEST_DOCUMENTS = 3
_HELD_BACK_SHARE, _MOST_HELD_BACK, _LEEWAY = 0.1, 6000, 1.5


def folds_by_document(queued: Sequence[Queued]) -> list[Integers]:
    """Give each word its document's fold, unless the documents are too few or too unequal."""
    documents = sorted(_documents(queued), key=count_judged, reverse=True)
    if len(documents) < _FEWEST_DOCUMENTS or 2 * count_judged(documents[0]) > count_judged(queued):
        return folds_by_stretch(queued)
    sizes, folds = [0] * FOLDS, {}
    for passages in documents:
        folds[passages[0].document] = smallest = sizes.index(min(sizes))
        sizes[smallest] += count_judged(passages)
    return _folds(queued, lambda each, _: folds[each.document])


def folds_by_stretch(queued: Sequence[Queued]) -> list[Integers]:
    """Give each word the fold of its quarter of the document."""
    folds: dict[tuple[int, int], int] = {}
    for number, passages in enumerate(_documents(queued)):
        blocks = [(each.passage, at) for each in passages for at in range(len(_blocks(each)))]
        # Each document begins in another fold, or the short ones would all share the first.
        folds |= {b: (FOLDS * at // len(blocks) + number) % FOLDS for at, b in enumerate(blocks)}
    return _folds(queued, lambda each, block: folds[each.passage, block])


def _folds(queued: Sequence[Queued], fold_of: Callable[[Queued, int], int]) -> list[Integers]:
    """Blocks of the same words share a fold, so that none tests its twin."""
    folds, found = dict[str, int](), []
    for each in queued:
        own = [folds.setdefault(block, fold_of(each, at)) for at, block in enumerate(_blocks(each))]
        found.append(np.array(own)[each.example.blocks])
    return found


def split(queued: Sequence[Queued], known: Container[str]) -> tuple[list[Queued], list[Queued]]:
    """Return what to learn, and a tenth to hold back: whole documents, or else their openings.

    `known` has the examples that the encoder in use was tuned on, which cannot test it.
    """
    wanted = min(_HELD_BACK_SHARE * count_judged(queued), _MOST_HELD_BACK)
    known = known if any(each.example.key not in known for each in queued) else ()
    documents = sorted(_documents(queued), key=lambda passages: _opening(passages[0]))
    whole = [d for d in documents if not any(each.example.key in known for each in d)]
    held = _taken(whole, wanted, _LEEWAY * wanted)
    if count_judged(held) < wanted:
        places = [(at / len(d), each) for d in documents for at, each in enumerate(d)]
        ranked = (each for _, each in sorted(places, key=lambda place: place[0]))
        held = _taken([[each] for each in ranked if each.example.key not in known], wanted, np.inf)
    openings, ordered = set(map(_opening, held)), sorted(queued, key=_opening)
    return (
        [each for each in ordered if _opening(each) not in openings],
        [each for each in ordered if _opening(each) in openings],
    )


def _taken(groups: Sequence[list[Queued]], wanted: float, most: float) -> list[Queued]:
    taken, words = [], 0
    for group in groups:
        if words < wanted and words + count_judged(group) <= most:
            taken += group
            words += count_judged(group)
    return taken


def _documents(queued: Sequence[Queued]) -> list[list[Queued]]:
    """Return each document's passages in the order of its text."""
    documents = defaultdict(list)
    for each in sorted(queued, key=lambda each: (each.example.stretch.words[0].id, each.passage)):
        documents[each.document].append(each)
    return list(documents.values())


def _blocks(each: Queued) -> list[str]:
    keys = each.example.keys
    return [digest(keys[at : at + BLOCK]) for at in range(0, len(keys), BLOCK)]


def _opening(each: Queued) -> str:
    return digest(each.example.keys[:BLOCK])
