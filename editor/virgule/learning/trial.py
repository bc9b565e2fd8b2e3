"""Scores a version on the corrections made since it took over, and goes back if it loses."""

import math
import time
from contextlib import suppress

import numpy as np

from virgule.errors import VirguleError
from virgule.learning import gate, store
from virgule.learning.database import opened
from virgule.learning.examples import Example
from virgule.learning.personal_pack import damage_of
from virgule.learning.versions import Shelf, Version
from virgule.suggest.packs.pack import Pack

_MOST_WORDS = 5000
_ANY_LOSS_COUNTS_FROM = 1000
"""With fewer words, the loss must exceed its standard error."""


def check_trial(base: Pack, profile: str) -> str | None:
    """Return a message if the version lost, and the model that beat it is now in use."""
    shelf = Shelf.of(profile, base.language)
    version, trial, began = shelf.current(), shelf.trial(), time.time()
    if not (version and trial and trial.version == version.id):
        return None
    if damage_of(shelf, base):
        shelf.note_trial(trial._replace(checked=began))
        return None
    examples, words = dict[str, Example](), 0
    with opened() as database:
        for row in store.read_passages(
            database, store.Filter(profile, base.language), version.time
        ):
            example = Example.of(row.passage, base.conventions)
            if words < _MOST_WORDS and example.judged.any() and example.key not in version.errors:
                examples[example.key], words = example, words + int(example.judged.sum())

    def errors(pack: Pack) -> list[int]:
        return [count for each in examples.values() for count in gate.errors_of(each, pack)]

    own, rivals = errors(shelf.pack(base, version)), list[tuple[list[int], Version | None]]()
    for each in dict.fromkeys([trial.former, None]):
        with suppress(VirguleError):  # The former version may be damaged.
            rivals.append((errors(shelf.pack(base, shelf.version(each))), shelf.version(each)))
    theirs, rival = min(rivals, key=lambda each: sum(each[0]))
    chance = 0 if words >= _ANY_LOSS_COUNTS_FROM else math.hypot(*np.subtract(own, theirs))
    lost = sum(own) - sum(theirs) > chance
    scored = trial._replace(words=words, wrong=sum(own), rival_wrong=sum(theirs), lost=lost)
    shelf.note_trial(scored._replace(checked=began), rival)
    if not lost:
        return None
    return (
        f"went back to {f'version {rival.number}' if rival else 'the base model'}: in the "
        f"{words:,} words corrected since, version {version.number} got {sum(own):,} wrong, "
        f"and that one {sum(theirs):,}"
    )
