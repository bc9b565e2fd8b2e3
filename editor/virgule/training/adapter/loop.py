"""The loop that tunes the adapter, with a checkpoint that a later run resumes from."""

import io
import math
import pickle
import random
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn import functional

from virgule.suggest.packs.head import CASES, COLUMNS, MARKS
from virgule.suggest.packs.pack import ENCODER, HEAD, TOKENIZER, Pack
from virgule.suggest.stretch import Stretch
from virgule.suggest.taggers.pieces import PieceCutter
from virgule.tasks import Progress
from virgule.training.adapter.adapted import AdaptedNetwork
from virgule.training.adapter.windows import LabelledStretch, windows_of
from virgule.training.labels import UNKNOWN

ADAPTER = "adapter.npz"
METHOD = 2
"""Raise it with any change that a checkpoint would not survive."""
_LAYERS = 6
_LEARNING_RATE = 2e-3
_LOYALTY = 0.1
"""The weight of the base model's own answers, beside the user's."""
_WINDOWS_A_STEP = 4
_REHEARSED_EVERY = 4
_WARM_UP_SHARE = 0.08
_CHECKPOINT_EVERY_S = 10
_MOST_KEPT_WINDOWS = 1500


class Tuning:
    """`rehearsal` is general text, on which the base model's own answers are the only labels."""

    def __init__(
        self,
        pack: Pack,
        lessons: Sequence[LabelledStretch],
        rehearsal: Sequence[Stretch],
    ) -> None:
        torch.manual_seed(0)
        dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
        self.network = AdaptedNetwork(pack.file(ENCODER), pack.head, _LAYERS, dtype)
        self._optimizer = torch.optim.AdamW(
            self.network.parameters(), betas=(0.9, 0.98), fused=True
        )
        cutter = PieceCutter(Tokenizer.from_file(str(pack.file(TOKENIZER))))
        unlabelled = [
            LabelledStretch(each, *np.full((2, len(each.asked)), UNKNOWN)) for each in rehearsal
        ]
        own, general = (
            [window for lesson in group for window in windows_of(lesson, pack, cutter)]
            for group in (lessons, unlabelled)
        )
        self._windows = general + own
        self._batches = _batches(len(general), len(own))
        self._kept: dict[int, tuple[torch.Tensor, torch.Tensor]] = {}

    def run(self, checkpoint: Path, progress: Progress) -> None:
        steps, saved = len(self._batches), time.monotonic()
        for step in range(self._resume(checkpoint), steps):
            progress(step / steps)
            share = min((step + 1) / math.ceil(_WARM_UP_SHARE * steps), 1 - step / steps)
            self._optimizer.param_groups[0]["lr"] = share * _LEARNING_RATE
            self._loss(self._batches[step]).backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
            self._optimizer.step()
            self._optimizer.zero_grad()
            if time.monotonic() - saved >= _CHECKPOINT_EVERY_S or step + 1 == steps:
                self._save(step + 1, checkpoint)
                saved = time.monotonic()

    def _loss(self, numbers: list[int]) -> torch.Tensor:
        windows = [self._windows[number] for number in numbers]
        states, before = map(torch.cat, zip(*self._starts(numbers), strict=True))
        scores = self.network(states, windows)
        *_, marks, cases, timing = (
            torch.tensor(np.concatenate(x)) for x in zip(*windows, strict=True)
        )
        drift = {
            name: -(before[:, at].softmax(dim=1) * scores[:, at].log_softmax(dim=1)).sum(dim=1)
            for name, at in COLUMNS.items()
        }
        losses = []
        for name, logits, labels in (
            ("mark", scores[:, MARKS] + timing, marks),
            ("case", scores[:, CASES], cases),
        ):
            wrong = functional.cross_entropy(logits, labels, ignore_index=UNKNOWN, reduction="none")
            losses.append((1 - _LOYALTY) * wrong + _LOYALTY * drift.pop(name))
        losses += [_LOYALTY * each for each in drift.values()]
        return torch.stack(losses).sum() / (100 * _WINDOWS_A_STEP)

    @torch.no_grad()
    def _starts(self, numbers: list[int]) -> list[tuple[torch.Tensor, torch.Tensor]]:
        """Return each window's frozen states and the base model's scores, kept if there is room."""
        found = {number: self._kept[number] for number in numbers if number in self._kept}
        if missing := [number for number in numbers if number not in found]:
            windows = [self._windows[number] for number in missing]
            states = self.network.frozen_states(windows)
            scores = self.network(states, windows, adapted=False)
            found |= zip(
                missing,
                zip(
                    states.split([len(window.ids) for window in windows]),
                    scores.split([len(window.first) for window in windows]),
                    strict=True,
                ),
                strict=True,
            )
            if len(self._kept) < _MOST_KEPT_WINDOWS:
                self._kept |= found
        return [found[number] for number in numbers]

    def _save(self, done: int, path: Path) -> None:
        state = {"network": self.network.state_dict(), "optimizer": self._optimizer.state_dict()}
        # Written by Python, so that a full disk or an erased folder raises an OSError.
        torch.save(state | {"done": done}, content := io.BytesIO())
        (partial := path.with_suffix(".partial")).write_bytes(content.getbuffer())
        partial.replace(path)

    def _resume(self, path: Path) -> int:
        """A checkpoint that is missing or damaged only costs the time to start again."""
        with suppress(OSError, RuntimeError, EOFError, pickle.UnpicklingError):
            state = torch.load(path)
            self.network.load_state_dict(state["network"])
            self._optimizer.load_state_dict(state["optimizer"])
            return int(state["done"])
        return 0

    def write(self, folder: Path) -> None:
        self.network.write_encoder(folder / ENCODER)
        self.network.learned_head().save(folder / HEAD)
        learned = {name: values.numpy() for name, values in self.network.state_dict().items()}
        np.savez(folder / ADAPTER, **learned)


def _batches(general: int, own: int) -> list[list[int]]:
    """The order is fixed, so that a resumed run ends as an unbroken one would."""
    rng, passes = random.Random(0), 2 if own <= _MOST_KEPT_WINDOWS else 1
    order = [n for _ in range(passes) for n in rng.sample(range(general, general + own), own)]
    batches = [order[at : at + _WINDOWS_A_STEP] for at in range(0, len(order), _WINDOWS_A_STEP)]
    for batch in batches[::_REHEARSED_EVERY] if general else ():
        batch.append(rng.randrange(general))
    return batches
