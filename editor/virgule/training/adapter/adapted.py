"""A pack's int8 encoder rebuilt in torch, with a low-rank float adapter on its upper layers."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import nn
from torch.nn import functional

from virgule.suggest.packs.head import Head
from virgule.training.adapter.windows import TuningWindow
from virgule.training.pack_weights import (
    Arrays,
    arrays_of,
    embeddings,
    linear_weights,
    read_encoder,
    step_sizes,
)

_RANK = 16
_PARTS = ("query", "key", "value")


class _Linear(nn.Module):
    def __init__(self, arrays: Arrays, name: str, dtype: torch.dtype) -> None:
        super().__init__()
        self.name = name
        self.weight = torch.tensor(linear_weights(arrays, name), dtype=dtype)
        self.bias = torch.tensor(arrays[f"{name}.bias"], dtype=dtype)
        self.adapts = False

    def add_adapter(self) -> None:
        outputs, inputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(_RANK, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, _RANK))
        self.adapts = True

    def forward(self, values: torch.Tensor, adapted: bool) -> torch.Tensor:
        values = values.to(self.weight.dtype)
        result = functional.linear(values, self.weight, self.bias)
        if not (adapted and self.adapts):
            return result
        narrow = functional.linear(values, self.down.to(values.dtype))
        return torch.addmm(result, narrow, self.up.to(values.dtype).T)


def _attended(*projections: torch.Tensor) -> torch.Tensor:
    query, key, value = (each.transpose(0, 1) for each in projections)
    shares = (query * query.shape[-1] ** -0.5 @ key.mT).softmax(dim=-1)
    return torch.bmm(shares, value).transpose(0, 1).flatten(1)


class AdaptedNetwork(nn.Module):
    """Takes windows laid end to end, with no padding. Only what it learns is a parameter."""

    def __init__(self, encoder: Path, head: Head, layers: int, dtype: torch.dtype) -> None:
        super().__init__()
        self._model = read_encoder(encoder)
        graph = self._model.graph
        self._arrays = arrays_of(self._model)
        settings = {each.name: each for node in graph.node for each in node.attribute}
        self._heads, self._epsilon = settings["num_heads"].i, settings["epsilon"].f
        self._depth = sum(node.op_type == "MultiHeadAttention" for node in graph.node)
        self._frozen = max(self._depth - layers, 0)
        names = [name.removesuffix(".scale") for name in self._arrays if name.endswith(".scale")]
        names.remove("word_embeddings")
        names.remove("projection")
        self._named = {name: _Linear(self._arrays, name, dtype) for name in names}
        self._named["projection"] = _Linear(self._arrays, "projection", torch.float32)
        self._dtype = dtype
        self.linears = nn.ModuleList(self._named.values())
        for name, linear in self._named.items():
            if name == "projection" or int(name.split(".")[1]) >= self._frozen:
                linear.add_adapter()
        self._norms = {
            name: torch.tensor(values) for name, values in self._arrays.items() if "Norm" in name
        }
        self._head = head
        self.weights = nn.Parameter(torch.zeros(head.weights.shape))
        self.bias = nn.Parameter(torch.zeros(head.bias.shape))

    @torch.no_grad()
    def frozen_states(self, windows: Sequence[TuningWindow]) -> torch.Tensor:
        """Run the layers that never change, so that the caller can keep their result."""
        arrays, ids = self._arrays, np.concatenate([window.ids for window in windows])
        words = embeddings(arrays, ids)
        places = np.concatenate([np.arange(len(window.ids)) for window in windows])
        placed = torch.tensor(words + arrays["position_embeddings"][places])
        states = self._normalised("embeddings", placed)
        for number in range(self._frozen):
            states = self._layer(f"layer.{number}", states, windows, adapted=False)
        return states.half()

    def forward(
        self, states: torch.Tensor, windows: Sequence[TuningWindow], adapted: bool = True
    ) -> torch.Tensor:
        """Return each word's scores: with `adapted` off, those of the pack as it was."""
        states = states.float()
        for number in range(self._frozen, self._depth):
            states = self._layer(f"layer.{number}", states, windows, adapted)
        parts = zip(states.split([len(window.ids) for window in windows]), windows, strict=True)
        around = torch.cat([torch.hstack([s[w.first], s[w.last], s[w.last + 1]]) for s, w in parts])
        vectors = functional.gelu(self._named["projection"](around, adapted))
        weights, bias = (torch.tensor(a).float() for a in (self._head.weights, self._head.bias))
        if adapted:
            weights, bias = weights + self.weights, bias + self.bias
        return vectors @ weights + bias

    def _layer(
        self, name: str, states: torch.Tensor, windows: Sequence[TuningWindow], adapted: bool
    ) -> torch.Tensor:
        def linear(part: str, values: torch.Tensor) -> torch.Tensor:
            result: torch.Tensor = self._named[f"{name}.{part}"](values, adapted)
            return result

        lengths, narrowed = [len(window.ids) for window in windows], states.to(self._dtype)
        projections = (
            linear(f"attention.self.{part}", narrowed)
            .unflatten(1, (self._heads, -1))
            .split(lengths)
            for part in _PARTS
        )
        mixed = torch.cat(list(map(_attended, *projections)))
        mixed = linear("attention.output.dense", mixed)
        states = self._normalised(f"{name}.attention.output", states + mixed)
        wide = functional.gelu(linear("intermediate.dense", states))
        return self._normalised(f"{name}.output", states + linear("output.dense", wide))

    def _normalised(self, name: str, values: torch.Tensor) -> torch.Tensor:
        weight, bias = (self._norms[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(values, weight.shape, weight, bias, self._epsilon)

    def learned_head(self) -> Head:
        weights, bias = self.weights.detach().numpy(), self.bias.detach().numpy()
        return Head(self._head.weights + weights, self._head.bias + bias, self._head.timing)

    def write_encoder(self, path: Path) -> None:
        """Add the adapter to the pack's weights, and quantize them again."""
        rng, changed = np.random.default_rng(0), {}
        for name, linear in self._named.items():
            if linear.adapts:
                change = (linear.up @ linear.down).detach().numpy().T
                steps, scales = self._arrays[f"{name}.weight"], step_sizes(self._arrays, name)
                # On the pack's own grid and at random, as rounding to the nearest step would
                # drop every update smaller than half of one.
                moved = np.floor(steps + change / scales + rng.random(change.shape, np.float32))
                limit = np.abs(steps).max()  # Export scales the weights to fill their range.
                changed[f"{name}.weight"] = moved.clip(-limit, limit).astype(np.int8)
        for each in self._model.graph.initializer:
            if each.name in changed:
                each.CopyFrom(numpy_helper.from_array(changed[each.name], each.name))
        onnx.save(self._model, path)
