"""The training loop, with checkpoints that a later run resumes from."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from accelerate import Accelerator
from torch.utils.data import DataLoader, Dataset

from virgule.errors import VirguleError
from virgule.training.batches import Batch
from virgule.training.network import Network
from virgule.training.recipe import EncoderRecipe

_log = logging.getLogger(__name__)

_WARM_UP_STEPS = 80
_DECAY_SHARE = 0.6
_CHECKPOINT_EVERY, _GPU_CHECKPOINT_EVERY = 100, 1000
_REPORT_EVERY = 25


Teacher = Callable[[Batch], torch.Tensor]
"""Returns a vector for each word of a batch."""


class _Batches(Dataset[Batch]):
    def __init__(self, draw: Callable[[str], Batch], seed: int, process: int) -> None:
        self._draw, self._seed, self._process = draw, seed, process

    def __getitem__(self, step: int) -> Batch:
        return self._draw(f"{self._seed}/{step}/{self._process}")


@contextmanager
def accelerated() -> Iterator[Accelerator]:
    accelerator = Accelerator(mixed_precision="bf16" if _has_fast_bf16() else "no")
    yield accelerator
    # The distributed wrapper must go before its process group, or freeing it can deadlock.
    accelerator.free_memory()
    accelerator.end_training()


def as_teacher(accelerator: Accelerator, network: Network) -> Teacher:
    dtype = torch.bfloat16 if _has_fast_bf16() else torch.float32
    encoder = network.encoder.to(accelerator.device, dtype).eval().requires_grad_(False)
    return lambda batch: encoder(batch["ids"], batch["first"], batch["last"])


def fit(
    accelerator: Accelerator,
    network: Network,
    draw: Callable[[str], Batch],
    recipe: EncoderRecipe,
    checkpoint: Path,
    teacher: Teacher | None = None,
) -> None:
    """Train up to `recipe.steps`."""
    torch.compiler.reset()  # A teacher's graphs would count toward the limit on recompiling.
    network.to(accelerator.device).train()
    optimizer = _optimizer(network, recipe)
    peaks = [group["lr"] for group in optimizer.param_groups]
    done = _resume(network, optimizer, checkpoint) if checkpoint.exists() else 0
    model, stepper = accelerator.prepare(network, optimizer)
    on_gpu = accelerator.device.type == "cuda"
    steps = range(done + 1, recipe.steps + 1)
    # One core draws windows faster than the others can learn from them, but not than a GPU can.
    workers = on_gpu * ((os.cpu_count() or 1) - 1) // accelerator.num_processes
    batches = _Batches(draw, recipe.seed, accelerator.process_index)
    loader = DataLoader(batches, None, sampler=steps, num_workers=workers, pin_memory=on_gpu)
    losses, started = [], time.monotonic()
    for step, drawn in zip(steps, loader, strict=True):
        for group, peak in zip(optimizer.param_groups, peaks, strict=True):
            group["lr"] = peak * _rate_share(step, recipe.steps)
        batch = {
            name: each.to(accelerator.device, non_blocking=True) for name, each in drawn.items()
        }
        if teacher and recipe.distillation:
            batch["taught"] = teacher(batch)
        loss = model(batch)
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(model.parameters(), 1.0)
        stepper.step()
        stepper.zero_grad()
        losses.append(loss.detach())
        if step % _REPORT_EVERY == 0:
            pace, mean = (time.monotonic() - started) / len(losses), torch.stack(losses).mean()
            if accelerator.is_main_process:
                _log.info("Step %d of %d: loss %.4f, %.2f s a step", step, steps[-1], mean, pace)
            losses, started = [], time.monotonic()
        due = step % (_GPU_CHECKPOINT_EVERY if on_gpu else _CHECKPOINT_EVERY) == 0
        if accelerator.is_main_process and (due or step == recipe.steps):
            _save(network, optimizer, step, checkpoint)
    accelerator.unwrap_model(model, keep_fp32_wrapper=False).cpu()


def _has_fast_bf16() -> bool:
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported())
    return bool(torch.cpu._is_avx512_bf16_supported())


def _rate_share(step: int, steps: int) -> float:
    """Warm up, hold, then fall to zero. While it holds, a run can be resumed with more steps."""
    return min(step / _WARM_UP_STEPS, 1.0, (steps + 1 - step) / (steps * _DECAY_SHARE))


def _optimizer(network: Network, recipe: EncoderRecipe) -> torch.optim.Optimizer:
    body = [weights for weights in network.encoder.body.parameters() if weights.requires_grad]
    fresh = [*network.encoder.projection.parameters(), *network.heads.linear.parameters()]
    groups = [
        {"params": body, "lr": recipe.learning_rate},
        {"params": fresh, "lr": recipe.head_learning_rate},
        {"params": [network.heads.house_styles], "lr": recipe.head_learning_rate / 2},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=True)


def _save(network: Network, optimizer: torch.optim.Optimizer, step: int, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    state = {"step": step, "network": network.state_dict(), "optimizer": optimizer.state_dict()}
    unfinished = path.with_suffix(".partial")
    torch.save(state, unfinished)
    unfinished.replace(path)


def _resume(network: Network, optimizer: torch.optim.Optimizer, path: Path) -> int:
    try:
        state = torch.load(path, map_location="cpu")
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
    except (RuntimeError, ValueError) as error:
        raise VirguleError(
            f"{path}: this checkpoint is damaged or from another recipe; choose another folder"
        ) from error
    _log.info("Resuming after step %d", state["step"])
    return int(state["step"])
