"""How a pack stores its weights as integers, and reads them back by the names from `export`."""

import re
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from virgule.suggest.packs.pack import EMBEDDINGS

Arrays = dict[str, np.ndarray]

_NIBBLE_ZERO = 8
NIBBLE_PAIRS = (np.c_[np.divmod(np.arange(256), 16)] - _NIBBLE_ZERO).astype(np.float32)
"""The two 4-bit weights that each byte stands for."""


def quantized(weights: np.ndarray, bits: int) -> tuple[np.ndarray, np.ndarray]:
    """Return int8 rows, and the scale of each as a column."""
    scales = np.maximum(np.abs(weights).max(axis=1, keepdims=True), 1e-8) / (2 ** (bits - 1) - 1)
    return np.round(weights / scales).astype(np.int8), scales.astype(np.float32)


def paired(rows: np.ndarray) -> np.ndarray:
    """Store 4-bit weights two to a byte."""
    nibbles = (rows + _NIBBLE_ZERO).astype(np.uint8)
    return np.asarray(16 * nibbles[:, ::2] + nibbles[:, 1::2])


def read_encoder(path: Path) -> onnx.ModelProto:
    """Read the embeddings in as well. onnx itself refuses a hard link, which uv installs."""
    model = onnx.load(path, load_external_data=False)
    for each in model.graph.initializer:
        if each.external_data:
            each.raw_data = path.with_name(EMBEDDINGS).read_bytes()
            each.ClearField("external_data")
            each.ClearField("data_location")
    return model


def arrays_of(model: onnx.ModelProto) -> Arrays:
    return {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}


def linear_weights(arrays: Arrays, name: str) -> np.ndarray:
    """Return them as torch lays them out."""
    return np.ascontiguousarray((arrays[f"{name}.weight"] * step_sizes(arrays, name)).T)


def step_sizes(arrays: Arrays, name: str) -> np.ndarray:
    """Return what one step of each stored weight is worth. Not every pack smooths its inputs."""
    shared = re.sub(r"(key|value)$", "query", name)
    return np.outer(arrays.get(f"{shared}.smoothing", np.float32(1)), arrays[f"{name}.scale"])


def embeddings(arrays: Arrays, ids: np.ndarray | slice) -> np.ndarray:
    rows = arrays["word_embeddings.weight"][ids]
    if rows.dtype == np.uint8:
        rows = NIBBLE_PAIRS[rows].reshape(*rows.shape[:-1], -1)
    return np.asarray(rows * arrays["word_embeddings.scale"][ids])
