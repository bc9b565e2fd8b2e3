"""The training loop, with checkpoints that a later run resumes from."""

import logging
import time
from collections.abc import Callable
from pathlib import Path

import torch
from accelerate import Accelerator

from virgule.errors import VirguleError
from virgule.training.batches import Batch
from virgule.training.network import Network
from virgule.training.recipe import EncoderRecipe

_log = logging.getLogger(__name__)

_WARM_UP_STEPS = 80
_DECAY_SHARE = 0.6
_CHECKPOINT_EVERY = 100
_REPORT_EVERY = 25


def fit(
    network: Network, draw: Callable[[str], Batch], recipe: EncoderRecipe, checkpoint: Path
) -> bool:
    """Train up to `recipe.steps`. Return whether this is the main one of the run's processes."""
    accelerator = Accelerator(mixed_precision="bf16" if _has_fast_bf16() else "no")
    _run_steps(accelerator, network, draw, recipe, checkpoint)
    # The distributed wrapper must go before its process group, or freeing it can deadlock.
    accelerator.free_memory()
    accelerator.end_training()
    return bool(accelerator.is_main_process)


def _run_steps(
    accelerator: Accelerator,
    network: Network,
    draw: Callable[[str], Batch],
    recipe: EncoderRecipe,
    checkpoint: Path,
) -> None:
    network.to(accelerator.device)
    optimizer = _optimizer(network, recipe)
    peaks = [group["lr"] for group in optimizer.param_groups]
    done = _resume(network, optimizer, checkpoint) if checkpoint.exists() else 0
    model, stepper = accelerator.prepare(network, optimizer)
    losses, started = [], time.monotonic()
    for step in range(done + 1, recipe.steps + 1):
        for group, peak in zip(optimizer.param_groups, peaks, strict=True):
            group["lr"] = peak * _rate_share(step, recipe.steps)
        batch = draw(f"{recipe.seed}/{step}/{accelerator.process_index}")
        loss = model({name: values.to(accelerator.device) for name, values in batch.items()})
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(model.parameters(), 1.0)
        stepper.step()
        stepper.zero_grad()
        losses.append(loss.item())
        if not accelerator.is_main_process:
            continue
        if step % _REPORT_EVERY == 0:
            pace, mean = (time.monotonic() - started) / len(losses), sum(losses) / len(losses)
            _log.info("Step %d of %d: loss %.4f, %.2f s a step", step, recipe.steps, mean, pace)
            losses, started = [], time.monotonic()
        if step % _CHECKPOINT_EVERY == 0 or step == recipe.steps:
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
    fresh = [*network.encoder.projection.parameters(), *network.heads.parameters()]
    groups = [
        {"params": body, "lr": recipe.learning_rate},
        {"params": fresh, "lr": recipe.head_learning_rate},
        {"params": [network.house_styles], "lr": recipe.head_learning_rate / 2},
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
