"""Writes a trained encoder as an int8 ONNX graph of onnxruntime's fused operators.

A traced export leaves attention unfused and the weights unnamed. Here each weight keeps the name
of its torch module, so that the network can be rebuilt from a pack.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, external_data_helper, helper, numpy_helper

from virgule.suggest.packs.pack import EMBEDDINGS
from virgule.suggest.taggers.pieces import MOST_PIECES
from virgule.training.batches import Batch
from virgule.training.network import WordEncoder
from virgule.training.pack_weights import NIBBLE_PAIRS, paired, quantized
from virgule.training.smoothing import Factors, smoothing_factors

_FUSED = "com.microsoft"
_EMBEDDINGS = "word_embeddings.weight"
# Without VNNI, sums of products of full bytes overflow.
_WEIGHT_BITS = 7


def _array(weights: torch.Tensor) -> np.ndarray:
    return weights.detach().float().numpy()


class _Graph:
    def __init__(self, smoothing: Factors) -> None:
        self._smoothing = smoothing
        self._smoothed: dict[str, str] = {}
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: Any, name: str | None = None) -> str:
        name = name or f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def linear(self, name: str, values: str, layer: Any) -> str:
        weights = _array(layer.weight)
        if layer in self._smoothing:
            factors = _array(self._smoothing[layer])
            # Query, key and value have one input, and so the same factors.
            if values not in self._smoothed:
                stored = self.constant(factors, f"{name}.smoothing")
                self._smoothed[values] = self.add("Mul", values, stored)
            values, weights = self._smoothed[values], weights / factors
        weights, scales = quantized(weights, _WEIGHT_BITS)
        return self.add(
            "DynamicQuantizeMatMul",
            values,
            self.constant(weights.T, f"{name}.weight"),
            self.constant(scales[:, 0], f"{name}.scale"),
            "",
            self.constant(_array(layer.bias), f"{name}.bias"),
            domain=_FUSED,
        )

    def normalised_sum(self, name: str, values: str, skip: str, norm: Any) -> str:
        weight = self.constant(_array(norm.weight), f"{name}.LayerNorm.weight")
        bias = self.constant(_array(norm.bias), f"{name}.LayerNorm.bias")
        # onnxruntime's fused SkipLayerNormalization is several times slower than these two.
        total = self.add("Add", values, skip)
        return self.add("LayerNormalization", total, weight, bias, epsilon=norm.eps)

    def looked_up(self, embeddings: Any, bits: int) -> str:
        table, scales = quantized(_array(embeddings.weight), bits)
        stored = self.constant(paired(table) if bits == 4 else table, _EMBEDDINGS)
        rows = self.add("Gather", stored, "ids")
        if bits == 4:
            rows = self.add("Cast", rows, to=TensorProto.INT64)
            rows = self.add("Flatten", self.add("Gather", self.constant(NIBBLE_PAIRS), rows))
        else:
            rows = self.add("Cast", rows, to=TensorProto.FLOAT)
        scale = self.add("Gather", self.constant(scales, "word_embeddings.scale"), "ids")
        return self.add("Mul", rows, scale)

    def embedded(self, embeddings: Any, longest: int, bits: int) -> str:
        words = self.looked_up(embeddings.word_embeddings, bits)
        # RoBERTa counts positions from after its padding id, and has a single token type.
        positions = embeddings.position_embeddings.weight[embeddings.padding_idx + 1 :][:longest]
        positions = _array(positions + embeddings.token_type_embeddings.weight[0])
        zero = self.constant(np.array([0], np.int64))
        placed = self.add(
            "Slice", self.constant(positions, "position_embeddings"), zero, self.add("Shape", "ids")
        )
        words, placed = (self.add("Unsqueeze", values, zero) for values in (words, placed))
        return self.normalised_sum("embeddings", words, placed, embeddings.LayerNorm)

    def layer(self, name: str, states: str, layer: Any, heads: int) -> str:
        attention, output = layer.attention.self, layer.attention.output
        projections = [
            self.linear(f"{name}.attention.self.{part}", states, getattr(attention, part))
            for part in ("query", "key", "value")
        ]
        mixed = self.add("MultiHeadAttention", *projections, num_heads=heads, domain=_FUSED)
        mixed = self.linear(f"{name}.attention.output.dense", mixed, output.dense)
        states = self.normalised_sum(f"{name}.attention.output", mixed, states, output.LayerNorm)
        wide = self.linear(f"{name}.intermediate.dense", states, layer.intermediate.dense)
        wide = self.add("Gelu", wide, domain=_FUSED)
        narrow = self.linear(f"{name}.output.dense", wide, layer.output.dense)
        return self.normalised_sum(f"{name}.output", narrow, states, layer.output.LayerNorm)

    def word_vectors(self, states: str, projection: Any) -> str:
        states = self.add("Squeeze", states, self.constant(np.array([0], np.int64)))
        following = self.add("Add", "last", self.constant(np.int64(1)))
        around = [self.add("Gather", states, index) for index in ("first", "last", following)]
        projected = self.linear("projection", self.add("Concat", *around, axis=1), projection)
        return self.add("Gelu", projected, domain=_FUSED)


def export_encoder(
    encoder: WordEncoder, window: int, embedding_bits: int, path: Path, samples: Iterable[Batch]
) -> None:
    """The graph takes one window at a time, so no padding is computed or can sway the rounding."""
    graph, body = _Graph(smoothing_factors(encoder, samples)), encoder.body
    states = graph.embedded(body.embeddings, window + 2 * MOST_PIECES, embedding_bits)
    for number, layer in enumerate(body.encoder.layer):
        states = graph.layer(f"layer.{number}", states, layer, body.config.num_attention_heads)
    vectors = graph.word_vectors(states, encoder.projection)
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, [length])
        for name, length in (("ids", "pieces"), ("first", "words"), ("last", "words"))
    ]
    shape: list[str | int] = ["words", encoder.projection.out_features]
    outputs = [helper.make_tensor_value_info(vectors, TensorProto.FLOAT, shape)]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    # Training leaves the embeddings as they are, so a later pack can share this file.
    (table,) = (each for each in model.graph.initializer if each.name == _EMBEDDINGS)
    path.with_name(EMBEDDINGS).write_bytes(table.raw_data)
    external_data_helper.set_external_data(table, EMBEDDINGS)
    table.ClearField("raw_data")
    onnx.save(model, path)
