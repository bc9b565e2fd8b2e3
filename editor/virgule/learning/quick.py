"""Quick learning: a new head and the user's terms, in seconds and without torch."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from virgule.learning import gate, vectors
from virgule.learning.attempt import Attempt, Outcome, objection_to
from virgule.learning.examples import Example, WordVectors
from virgule.learning.heads import fitted_head
from virgule.learning.holdout import FOLDS, folds_by_document, folds_by_stretch
from virgule.learning.terms import collect_terms, kept, uses_in, write_terms
from virgule.suggest.decode.pauses import timing_features
from virgule.suggest.packs.head import WIDTH, Head
from virgule.suggest.packs.pack import ENCODER, HEAD, Pack
from virgule.suggest.stretch import Flags, Floats, Integers
from virgule.suggest.taggers.tagger import load_tagger
from virgule.tasks import Progress, unwatched
from virgule.training.labels import UNKNOWN

_MOST_WORDS = 30_000


def learn_quickly(base: Pack, profile: str, progress: Progress = unwatched) -> Outcome:
    """Every correction is held back in its turn, and the version then learns from them all."""
    attempt = Attempt.begin(base, profile, _MOST_WORDS)
    parent, known = attempt.tuned or attempt.inherited, attempt.known
    # What the encoder was tuned on can teach the head nothing.
    queued = [each for each in attempt.queued if each.example.key not in known]
    if all(attempt.recorded_errors(each.example) for each in queued):
        return attempt.refusal("there are no new corrections")
    start, examples = attempt.shelf.pack(base, parent), [each.example for each in queued]
    load_tagger(start)
    encoded = vectors.encoded(queued, start, profile, progress) if base.kind == "encoder" else None
    material, in_use = _Material(start, examples, encoded), attempt.in_use
    names, scores = gate.favouring(in_use.terms), material.scores(in_use.head)
    before = {
        example.key: attempt.recorded_errors(example)
        or gate.by_block(example, gate.mistakes(example, rows, in_use, names).wrong)
        for example, rows in zip(examples, scores, strict=True)
    }
    term_folds = folds_by_stretch(queued)
    held_back = material.scores_when_held_back(folds_by_document(queued))
    with_head = material.errors(held_back, term_folds, fitted=True)
    terms_alone = material.errors(material.scores(start.head), term_folds)
    # A head must earn its place: the gain from names would otherwise hide the harm that it does.
    earned = bool(encoded) and not objection_to(queued, terms_alone, with_head)
    judged = [example.judged for example in examples]
    head, after = (material.head(judged), with_head) if earned else (start.head, terms_alone)
    with attempt.shelf.draft() as draft:
        if earned or attempt.tuned:
            head.save(draft / HEAD)
        write_terms(material.terms(material.scores(head), judged), draft)
        if attempt.tuned:
            _share(start.file(ENCODER), draft / ENCODER)
        return attempt.judge(draft, "quick", queued, before, after, parent)


def _share(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)


class _Material:
    """Without vectors, as from an n-gram pack, only terms are learned."""

    def __init__(
        self, pack: Pack, examples: Sequence[Example], encoded: Sequence[WordVectors] | None
    ) -> None:
        self._pack, self._examples, self._encoded = pack, examples, encoded
        self._fixed = [] if encoded else [gate.tagged(example, pack) for example in examples]
        asked = [(each.stretch, each.stretch.asked) for each in examples]
        self._timing = np.concatenate([timing_features(s)[at.start : at.stop] for s, at in asked])

    def scores(self, head: Head) -> list[Floats]:
        return [each.scores(head) for each in self._encoded] if self._encoded else self._fixed

    def head(self, used: Sequence[Flags]) -> Head:
        if not self._encoded:
            return self._pack.head
        examples, rows = self._examples, np.concatenate(used)
        features, inside = map(np.concatenate, zip(*self._encoded, strict=True))
        marks = np.where(inside, UNKNOWN, np.concatenate([each.marks for each in examples]))
        cases = np.concatenate([each.cases for each in examples])
        features = features[rows].astype(np.float32)
        return fitted_head(self._pack.head, features, self._timing[rows], marks[rows], cases[rows])

    def terms(self, scores: Sequence[Floats], used: Sequence[Flags]) -> list[str]:
        uses = [
            use
            for example, rows, keep in zip(self._examples, scores, used, strict=True)
            for use in kept(uses_in(example, rows, self._pack), keep)
        ]
        return collect_terms(uses, self._pack.terms)

    def errors(
        self, scores: Sequence[Floats], term_folds: Sequence[Integers], fitted: bool = False
    ) -> dict[str, list[int]]:
        """A style must hold in other documents, but a name need only come up again in its own."""
        wrong = [np.zeros(len(each), dtype=bool) for each in term_folds]
        for fold in range(FOLDS):
            names = gate.favouring(self.terms(scores, [each != fold for each in term_folds]))
            for example, rows, own, found in zip(
                self._examples, scores, term_folds, wrong, strict=True
            ):
                if fold in own:
                    made = gate.mistakes(example, rows, self._pack, names, fitted)
                    found |= (own == fold) & made.wrong
        pairs = zip(self._examples, wrong, strict=True)
        return {example.key: gate.by_block(example, found) for example, found in pairs}

    def scores_when_held_back(self, folds: Sequence[Integers]) -> list[Floats]:
        found = [np.zeros((len(each), WIDTH), np.float32) for each in folds]
        for fold in np.unique(np.concatenate(folds)):
            head = self.head([each != fold for each in folds])
            for rows, scores, own in zip(found, self.scores(head), folds, strict=True):
                rows[own == fold] = scores[own == fold]
        return list(found)
