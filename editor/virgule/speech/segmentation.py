"""Runs pyannote's segmentation model: who of up to three people speaks when, in ten seconds."""

from functools import cache
from typing import Any

import numpy as np

from virgule.speech.sound import FRAME_MS, Floats
from virgule.storage import bundled

RATE = 16_000
FRAME_SAMPLES = RATE * FRAME_MS // 1000
CHUNK_FRAMES = 1000
_STEP_SAMPLES, _FIELD_SAMPLES = 270, 991
_SPEAKERS_OF_CLASS = np.array(
    [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], np.float32
)


@cache
def shipped_model(name: str) -> Any:
    """Load one of `models/speakers`. One thread is quickest, as both models are recurrent."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    path = bundled("models") / "speakers" / f"{name}.onnx"
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def activity(samples: Floats) -> tuple[Floats, Floats]:
    """Return each frame's probability of any voice, and of each of three voices.

    The three are in no fixed order, so they cannot be compared between chunks.
    """
    chunk = samples.reshape(1, 1, -1) / np.float32(samples.std() + 1e-6)
    classes = np.exp(shipped_model("segmentation").run(None, {"input_values": chunk})[0][0])
    middles = (np.arange(samples.size // FRAME_SAMPLES) + 0.5) * FRAME_SAMPLES
    steps = np.rint((middles - _FIELD_SAMPLES / 2) / _STEP_SAMPLES).astype(int)
    classes = classes[steps.clip(0, len(classes) - 1)]
    return 1 - classes[:, 0], classes @ _SPEAKERS_OF_CLASS
