"""What quick and deep learning share: the material, and the way a candidate becomes a version."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from virgule.learning import gate, store
from virgule.learning.database import opened
from virgule.learning.examples import Example
from virgule.learning.personal_pack import damage_of
from virgule.learning.versions import Shelf, Version, fingerprint
from virgule.suggest.packs.pack import Pack

_LATEST_SHARE = 0.25
"""The newest corrections are the most like the next text."""
_LATEST_LEEWAY = 2


class Queued(NamedTuple):
    """A passage of the queue, as an example."""

    passage: int
    document: str
    example: Example


class Outcome(NamedTuple):
    """The version that learning made, if any, and what to tell the user."""

    version: Version | None
    message: str


@dataclass
class Attempt:
    """One run of learning, from reading the queue to publishing a version."""

    base: Pack
    shelf: Shelf
    lineage: list[Version]
    """The current version, and those that it builds on."""
    queued: list[Queued]
    """The newest come first."""
    erasures: int
    began: float

    @classmethod
    def begin(cls, base: Pack, profile: str, most_words: int) -> "Attempt":
        began, queued, words = time.time(), dict[str, Queued](), 0
        with opened() as database:
            erasures = store.erasures(database)
            rows = []
            for row in store.read_passages(database, store.Filter(profile, base.language)):
                rows.append(row)
                if (words := words + len(row.passage.span)) >= most_words:
                    break
        for row in rows:
            example = Example.of(row.passage, base.conventions)
            if example.judged.any():
                queued.setdefault(example.key, Queued(row.id, row.source.document, example))
        shelf = Shelf.of(profile, base.language)
        if damage_of(shelf, base):
            shelf.use(None)
        return cls(base, shelf, shelf.lineage(), list(queued.values()), erasures, began)

    @property
    def in_use(self) -> Pack:
        return self.shelf.pack(self.base, next(iter(self.lineage), None))

    @property
    def tuned(self) -> Version | None:
        """The deep version whose encoder is in use."""
        return next((each for each in self._on_this_pack if each.kind == "deep"), None)

    @property
    def known(self) -> set[str]:
        """The examples that the encoder in use knows by heart."""
        return set(self.tuned.tuned_on if self.tuned else ())

    @property
    def inherited(self) -> Version | None:
        """The version for an earlier pack whose terms are in use."""
        return next(iter(self.lineage[len(self._on_this_pack) :]), None)

    @property
    def _on_this_pack(self) -> list[Version]:
        return list(takewhile(lambda version: version.base == self.base.id, self.lineage))

    def recorded_errors(self, example: Example) -> list[int] | None:
        """What the current version has learned cannot test it, but it was once held back."""
        return self.lineage[0].errors.get(example.key) if self._on_this_pack else None

    def refusal(self, reason: str) -> Outcome:
        self.shelf.note_try(self.base, self.began)
        return Outcome(None, f"no new version: {reason}")

    def judge(
        self,
        draft: Path,
        kind: str,
        learned: Sequence[Queued],
        before: Mapping[str, list[int]],
        after: Mapping[str, list[int]],
        parent: Version | None = None,
        tuned_on: Iterable[str] = (),
    ) -> Outcome:
        """Put the draft through the gate, given each held-back example's errors."""
        candidate = replace(self.base, id=f"{self.base.id}+{draft.name}", learned=draft)
        held = [each for each in learned if each.example.key in after]
        was, now = ([n for key in after for n in errors[key]] for errors in (before, after))
        objection = objection_to(held, before, after)
        if objection := objection or gate.general_objection(self.base, candidate):
            return self.refusal(objection)
        documents = {fingerprint(each.document) for each in learned}
        version = Version(
            kind=kind,
            base=self.base.id,
            words=count_judged(learned),
            held_back=count_judged(held),
            wrong_before=sum(was),
            wrong_after=sum(now),
            documents=sorted(documents.union(parent.documents if parent else ())),
            errors=dict(after),
            tuned_on=list(tuned_on),
            has_head=candidate.has_learned_head,
            deep=parent.id if parent else None,
        )
        with opened() as database:
            database.execute("BEGIN IMMEDIATE")  # The lock keeps any erasure waiting.
            if store.erasures(database) != self.erasures:
                return Outcome(None, "no new version: text was erased meanwhile; learn again")
            version = self.shelf.publish(draft, version)
        self.shelf.note_try(self.base, self.began)
        return Outcome(version, f"version {version.number} is in use: {version.result}")


def objection_to(
    held: Sequence[Queued], before: Mapping[str, list[int]], after: Mapping[str, list[int]]
) -> str | None:
    """Compare two models by their errors in each block of the held-back examples."""
    was, now = ([n for e in held for n in errors[e.example.key]] for errors in (before, after))
    gains, words = Counter[str](), Counter[str]()
    latest_gain, latest = 0, count_judged(held) * _LATEST_SHARE
    for each in sorted(held, key=lambda each: -each.passage):
        gain = sum(before[each.example.key]) - sum(after[each.example.key])
        latest_gain += gain * (words.total() < latest)
        gains[each.document] += gain
        words[each.document] += count_judged([each])
    if objection := gate.held_back_objection(was, now) or gate.one_sided_objection(gains, words):
        return objection
    return "it does worse on the latest corrections" if latest_gain < -_LATEST_LEEWAY else None


def count_judged(queued: Iterable[Queued]) -> int:
    return sum(int(each.example.judged.sum()) for each in queued)
