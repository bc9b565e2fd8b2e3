"""Runs wav2vec2-base-960h in numpy, as its makers publish it for torch alone."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from safetensors.numpy import load_file

from virgule.speech.downloads import LETTERS
from virgule.speech.sound import Floats

RATE = 16_000
ALPHABET = "____ ETAONIHSRDLUMWCFGYPBVK'XJQZ"
"""What each output stands for. The first is the blank between letters."""
_STRIDES = (5, 2, 2, 2, 2, 2, 2)
_LAYERS, _HEADS, _GROUPS = 12, 12, 16


class Wav2Vec2:
    def __init__(self, path: Path) -> None:
        LETTERS.check(path)
        self._weights = {k.removeprefix("wav2vec2."): v for k, v in load_file(path).items()}
        self._filters = [
            np.ascontiguousarray(
                self._weights.pop(f"feature_extractor.conv_layers.{n}.conv.weight").T
            )
            for n in range(len(_STRIDES))
        ]
        direction = self._weights.pop("encoder.pos_conv_embed.conv.weight_v")
        length = self._weights["encoder.pos_conv_embed.conv.weight_g"]
        positions = direction * length / np.linalg.norm(direction, axis=(0, 1))
        self._positions = [np.ascontiguousarray(each.T) for each in np.split(positions, _GROUPS)]

    def log_probabilities(self, samples: Floats, between_layers: Callable[[], None]) -> Floats:
        """Return a row for every 20 ms, with a column for each of the alphabet."""
        x = ((samples - samples.mean()) / (samples.std() + 1e-7))[:, None]
        for number, (filters, stride) in enumerate(zip(self._filters, _STRIDES, strict=True)):
            x = _convolved(x, filters, stride)
            x = _gelu(x if number else self._norm("feature_extractor.conv_layers.0", x, axis=0))
        x = self._linear("feature_projection.projection", self._norm("feature_projection", x))
        reach = len(self._positions[0]) // 2
        groups = np.split(np.pad(x, ((reach, reach - 1), (0, 0))), _GROUPS, axis=1)
        around = np.hstack([_convolved(*p, 1) for p in zip(groups, self._positions, strict=True)])
        x += _gelu(around + self._weights["encoder.pos_conv_embed.conv.bias"])
        x = self._norm("encoder", x)
        for layer in (f"encoder.layers.{number}" for number in range(_LAYERS)):
            between_layers()
            x = self._norm(layer, x + self._attended(f"{layer}.attention", x))
            wide = _gelu(self._linear(f"{layer}.feed_forward.intermediate_dense", x))
            x += self._linear(f"{layer}.feed_forward.output_dense", wide)
            x = self._norm(layer, x, "final_layer_norm")
        return np.log(_softmax(self._linear("lm_head", x)))

    def _attended(self, name: str, x: Floats) -> Floats:
        queries, keys, values = (
            self._linear(f"{name}.{kind}_proj", x).reshape(len(x), _HEADS, -1).swapaxes(0, 1)
            for kind in "qkv"
        )
        shares = _softmax(queries * queries.shape[-1] ** -0.5 @ keys.swapaxes(1, 2))
        return self._linear(f"{name}.out_proj", (shares @ values).swapaxes(0, 1).reshape(x.shape))

    def _linear(self, name: str, x: Floats) -> Floats:
        result: Floats = x @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _norm(self, owner: str, x: Floats, name: str = "layer_norm", axis: int = 1) -> Floats:
        x -= x.mean(axis, keepdims=True)
        x /= np.sqrt((x * x).mean(axis, keepdims=True) + 1e-5)
        x *= self._weights[f"{owner}.{name}.weight"]
        x += self._weights[f"{owner}.{name}.bias"]
        return x


def _convolved(x: Floats, filters: Floats, stride: int) -> Floats:
    """Take time × channels, and filters as width × channels × outputs."""
    width, channels, outputs = filters.shape
    patches = sliding_window_view(x.ravel(), width * channels)[:: stride * channels]
    return np.ascontiguousarray(patches) @ filters.reshape(-1, outputs)


def _gelu(x: Floats) -> Floats:
    for rows in np.array_split(x, 1 + x.size // 50_000):  # Small enough to stay in the cache.
        rows *= 0.5 + 0.5 * np.tanh(rows * (0.7978846 + 0.0356774 * rows * rows))
    return x


def _softmax(x: Floats) -> Floats:
    x -= x.max(axis=-1, keepdims=True)
    np.exp(np.maximum(x, -40, out=x), out=x)
    x /= x.sum(axis=-1, keepdims=True)
    return x
