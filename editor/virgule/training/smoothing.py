"""Evens out the inputs of each linear layer before they are rounded (after Xiao et al. 2023).

A window's inputs share one 8-bit scale. A few channels peak at tens of times the rest, and would
leave the rest a handful of steps, so the square root of each peak is moved into the weights.
"""

from collections.abc import Iterable

import torch
from torch import nn

from virgule.training.batches import Batch
from virgule.training.network import WordEncoder

Factors = dict[nn.Module, torch.Tensor]


@torch.no_grad()
def smoothing_factors(encoder: WordEncoder, samples: Iterable[Batch]) -> Factors:
    """Return what to multiply each layer's inputs by, and to divide its weights by."""
    peaks: Factors = {}

    def watch(layer: nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        peak = inputs[0].abs().flatten(0, -2).amax(dim=0)
        peaks[layer] = peak.maximum(peaks.get(layer, peak))

    layers = [each for each in encoder.modules() if isinstance(each, nn.Linear)]
    hooks = [layer.register_forward_pre_hook(watch) for layer in layers]
    with torch.compiler.set_stance("force_eager"):  # Layers compiled for a GPU skip new hooks.
        for batch in samples:
            encoder(batch["ids"], batch["first"], batch["last"])
    for hook in hooks:
        hook.remove()
    # A channel that was quiet in the samples may not be so in other text.
    return {layer: peak.clamp(min=peak.median()).rsqrt() for layer, peak in peaks.items()}
