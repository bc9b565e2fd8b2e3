"""Deep learning: tunes the encoder itself. It needs the `train` extra, and can be resumed."""

import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from virgule.errors import VirguleError
from virgule.learning import gate
from virgule.learning.attempt import Attempt, Outcome, Queued, count_judged
from virgule.learning.examples import Example
from virgule.learning.heads import tempered
from virgule.learning.holdout import split
from virgule.learning.terms import merged, unvarying_names, write_terms
from virgule.learning.versions import UNFINISHED
from virgule.storage import GET_TRAINING, write_atomically
from virgule.suggest.packs.pack import HEAD, Pack
from virgule.suggest.taggers.tagger import load_tagger
from virgule.tasks import Progress, unwatched

FEWEST_WORDS = 1000
_MOST_WORDS = 500_000
_PLAN, _CHECKPOINT = "plan.json", "checkpoint.pt"


def require_extra() -> None:
    if not (find_spec("torch") and find_spec("onnx")):
        raise VirguleError(f"deep learning needs the train extra: {GET_TRAINING}")


def learn_deeply(base: Pack, profile: str, progress: Progress = unwatched) -> Outcome:
    """Always starts from the base model, so that no rounding or drift adds up."""
    require_extra()
    from virgule.training.adapter.loop import METHOD, Tuning
    from virgule.training.adapter.windows import LabelledStretch

    attempt = Attempt.begin(base, profile, _MOST_WORDS)
    if base.kind != "encoder":
        return Outcome(None, "this pack has no encoder to tune")
    load_tagger(base)
    folder = attempt.shelf.folder / UNFINISHED
    resumed = _resumed(attempt, folder, METHOD)
    learned, held_back = parts = resumed or split(attempt.queued, attempt.known)
    queued = [*learned, *held_back]
    if count_judged(queued) < FEWEST_WORDS or not learned:
        return Outcome(None, f"deep learning needs at least {FEWEST_WORDS:,} corrected words")
    if not resumed:
        shutil.rmtree(folder, ignore_errors=True)
        plan = [base.id, METHOD, *([each.example.key for each in part] for part in parts)]
        write_atomically(attempt.shelf.made(UNFINISHED) / _PLAN, json.dumps(plan).encode())
    examples = [each.example for each in learned]
    lessons = [LabelledStretch(each.stretch, each.marks, each.cases) for each in examples]
    rehearsal = [each.stretch for each in gate.general_text(base, "rehearsal")]
    tuning = Tuning(base, lessons, rehearsal)
    tuning.run(folder / _CHECKPOINT, progress)
    parent = attempt.inherited
    earlier = attempt.shelf.pack(base, parent).terms
    with attempt.shelf.draft() as draft:
        tuning.write(draft)
        write_terms(merged(earlier, unvarying_names(examples, base)), draft)
        candidate = replace(base, id=f"{base.id}+{draft.name}", learned=draft)
        tests, in_use = [each.example for each in held_back], attempt.in_use
        _calibrate(replace(candidate, id=f"{candidate.id}-uncalibrated"), tests)
        before = {e.key: attempt.recorded_errors(e) or gate.errors_of(e, in_use) for e in tests}
        after = {e.key: gate.errors_of(e, candidate) for e in tests}
        # Once they have tested it, the held-back documents give it their names too.
        write_terms(merged(earlier, unvarying_names([*examples, *tests], base)), draft)
        keys = [example.key for example in examples]
        outcome = attempt.judge(draft, "deep", queued, before, after, parent, keys)
    shutil.rmtree(folder, ignore_errors=True)
    return outcome


def _calibrate(pack: Pack, tests: Sequence[Example]) -> None:
    """Going over the same words twice leaves a model surer than it is right."""
    scores = np.concatenate([gate.tagged(example, pack) for example in tests])
    marks = np.concatenate([example.marks for example in tests])
    cases = np.concatenate([example.cases for example in tests])
    tempered(pack.head, scores, marks, cases).save(pack.file(HEAD))


def _resumed(
    attempt: Attempt, folder: Path, method: int
) -> tuple[list[Queued], list[Queued]] | None:
    """Return what an unfinished run was learning and holding back, if all of it is still queued."""
    present = {each.example.key: each for each in attempt.queued}
    with suppress(OSError, ValueError, KeyError, TypeError):
        *made_for, learned, held_back = json.loads((folder / _PLAN).read_bytes())
        if made_for == [attempt.base.id, method]:
            return [present[key] for key in learned], [present[key] for key in held_back]
    return None
