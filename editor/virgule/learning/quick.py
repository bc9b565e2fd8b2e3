"""Quick learning: a new head and the user's terms, in seconds and without torch."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from virgule.learning import gate, vectors
from virgule.learning.attempt import Attempt, Outcome, Progress, write_terms
from virgule.learning.examples import BLOCK, Encoded, Example, digest
from virgule.learning.heads import fitted_head
from virgule.learning.terms import collect_terms, kept, uses_in
from virgule.restore.head import Head
from virgule.restore.pack import ENCODER, HEAD, Pack
from virgule.restore.stretch import Flags, Floats, Integers
from virgule.restore.tagger import load_tagger
from virgule.restore.timing import timing_features
from virgule.training.labels import UNKNOWN

_MOST_WORDS = 30_000
_FOLDS = 4


def learn_quickly(base: Pack, profile: str, progress: Progress = lambda *_: None) -> Outcome:
    """Every correction is held back in its turn, and the version then learns from them all."""
    attempt = Attempt.begin(base, profile, _MOST_WORDS)
    current = attempt.current
    deep = attempt.shelf.version(current.deep) if current and current.kind == "quick" else current
    # The encoder knows by heart what it was tuned on, so that can teach the head nothing.
    known = set(deep.tuned_on if deep else ())
    queued = [each for each in attempt.queued if each.example.key not in known]
    if all(attempt.recorded_errors(each.example) for each in queued):
        return attempt.refusal("nothing new is queued")
    start, examples = attempt.shelf.pack(base, deep), [each.example for each in queued]
    load_tagger(start)
    encoded = vectors.encoded(queued, start, progress) if base.kind == "encoder" else None
    material, in_use = _Material(start, examples, encoded), attempt.in_use
    names, scores = gate.favouring(in_use.terms), material.scores(in_use.head)
    before = {
        example.key: attempt.recorded_errors(example)
        or gate.by_block(example, gate.mistakes(example, rows, base, names).wrong)
        for example, rows in zip(examples, scores, strict=True)
    }
    after = material.errors_when_held_back()
    with attempt.shelf.draft() as draft:
        head, terms = material.fit([example.judged for example in examples])
        head.save(draft / HEAD)
        write_terms(terms, draft)
        if deep:
            _share(start.file(ENCODER), draft / ENCODER)
        return attempt.judge(draft, "quick", queued, before, after, deep)


def _share(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)


class _Material:
    """Without vectors, as from an n-gram pack, only terms are learned."""

    def __init__(
        self, pack: Pack, examples: Sequence[Example], encoded: Sequence[Encoded] | None
    ) -> None:
        self._pack, self._examples, self._encoded = pack, examples, encoded
        self._fixed = [] if encoded else [gate.tagged(example, pack) for example in examples]
        asked = [(each.stretch, each.stretch.asked) for each in examples]
        self._timing = np.concatenate([timing_features(s)[at.start : at.stop] for s, at in asked])

    def scores(self, head: Head) -> list[Floats]:
        return [each.scores(head) for each in self._encoded] if self._encoded else self._fixed

    def fit(self, used: Sequence[Flags]) -> tuple[Head, list[str]]:
        head, examples, rows = self._pack.head, self._examples, np.concatenate(used)
        if self._encoded:
            features, inside = map(np.concatenate, zip(*self._encoded, strict=True))
            marks = np.where(inside, UNKNOWN, np.concatenate([each.marks for each in examples]))
            cases = np.concatenate([each.cases for each in examples])
            features = features[rows].astype(np.float32)
            head = fitted_head(head, features, self._timing[rows], marks[rows], cases[rows])
        uses = [
            use
            for example, scores, keep in zip(examples, self.scores(head), used, strict=True)
            for use in kept(uses_in(example, scores, self._pack), keep)
        ]
        # Where terms differ in case alone, the later one counts.
        terms = {term.lower(): term for term in (*self._pack.terms, *collect_terms(uses))}
        return head, sorted(terms.values())

    def errors_when_held_back(self) -> dict[str, list[int]]:
        folds = _folds(self._examples)
        wrong = [np.zeros(len(each), dtype=bool) for each in folds]
        for fold in range(_FOLDS):
            head, terms = self.fit([each != fold for each in folds])
            names = gate.favouring(terms)
            for example, scores, own, found in zip(
                self._examples, self.scores(head), folds, wrong, strict=True
            ):
                if fold in own:
                    found |= (own == fold) & gate.mistakes(example, scores, self._pack, names).wrong
        pairs = zip(self._examples, wrong, strict=True)
        return {example.key: gate.by_block(example, found) for example, found in pairs}


def _folds(examples: Sequence[Example]) -> list[Integers]:
    """Give each word a fold. Blocks of the same words share one, so that none tests its twin."""
    numbers: dict[str, int] = {}
    folds = []
    for example in examples:
        keys = example.keys
        blocks = [digest(keys[at : at + BLOCK]) for at in range(0, len(keys), BLOCK)]
        own = [numbers.setdefault(block, len(numbers)) % _FOLDS for block in blocks]
        folds.append(np.array(own)[example.blocks])
    return folds
