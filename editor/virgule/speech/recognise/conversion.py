"""Converts Whisper's published weights to CTranslate2's format, as its converter needs torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import safe_open
from tokenizers import Tokenizer

from virgule.speech.sound import Floats
from virgule.tasks import Progress

_TIMESTAMP_STEP_S = 0.02


def convert(source: Path, target: Path, progress: Progress) -> None:
    """Write an 8-bit model into `target`. Only one matrix at a time is held in floating point."""
    config, generation = (
        json.loads((source / name).read_bytes())
        for name in ("config.json", "generation_config.json")
    )
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    with safe_open(source / "model.safetensors", "numpy") as file:
        weights = _Weights(file, progress)
        weights.fill_stack(spec.encoder, "model.encoder")
        weights.fill_stack(spec.decoder, "model.decoder")
        weights.fill(spec.encoder.conv1, "model.encoder.conv1")
        weights.fill(spec.encoder.conv2, "model.encoder.conv2")
        for tied in (spec.decoder.embeddings, spec.decoder.projection):
            _quantize(tied, weights.array("model.decoder.embed_tokens.weight"))
    numbers = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    tokens = sorted(numbers, key=numbers.__getitem__)
    tokens += [
        f"<|{n * _TIMESTAMP_STEP_S:.2f}|>" for n in range(config["vocab_size"] - len(tokens))
    ]
    spec.register_vocabulary(tokens)
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize()
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


class _Weights:
    def __init__(self, file: Any, progress: Progress) -> None:
        self._file, self._progress = file, progress
        self._names, self._read = set(file.keys()), set[str]()

    def array(self, name: str) -> Floats:
        self._read.add(name)
        self._progress(len(self._read) / len(self._names))
        return np.asarray(self._file.get_tensor(name), np.float32)

    def fill_stack(self, spec: Any, name: str) -> None:
        spec.position_encodings.encodings = self.array(f"{name}.embed_positions.weight")
        self._fill_norm(spec.layer_norm, f"{name}.layer_norm")
        for number, layer in enumerate(spec.layer):
            at = f"{name}.layers.{number}"
            self._fill_attention(layer.self_attention, f"{at}.self_attn", "qkv")
            if hasattr(layer, "attention"):
                self._fill_attention(layer.attention, f"{at}.encoder_attn", "q", "kv")
            self._fill_norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
            self.fill(layer.ffn.linear_0, f"{at}.fc1")
            self.fill(layer.ffn.linear_1, f"{at}.fc2")

    def _fill_attention(self, spec: Any, name: str, *fused: str) -> None:
        self._fill_norm(spec.layer_norm, f"{name}_layer_norm")
        for linear, parts in zip(spec.linear, [*fused, ["out"]], strict=True):
            self.fill(linear, *(f"{name}.{part}_proj" for part in parts))

    def _fill_norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self.array(f"{name}.weight"), self.array(f"{name}.bias")

    def fill(self, spec: Any, *names: str) -> None:
        """Fuse the named layers into one. The keys' projection has no bias."""
        matrices = [self.array(f"{name}.weight") for name in names]
        _quantize(spec, np.concatenate(matrices))
        spec.bias = np.concatenate(
            [
                self.array(bias) if (bias := f"{name}.bias") in self._names else np.zeros(len(rows))
                for name, rows in zip(names, matrices, strict=True)
            ]
        )


def _quantize(spec: Any, weight: Floats) -> None:
    """CTranslate2's scheme: each row is scaled so that its largest value is 127."""
    rows = weight.reshape(len(weight), -1)
    spec.weight_scale = 127 / np.abs(rows).max(axis=1).clip(1e-20)
    spec.weight = np.rint(rows * spec.weight_scale[:, None]).astype(np.int8).reshape(weight.shape)
