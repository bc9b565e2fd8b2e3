"""Rebuilds `models/speakers` from its publishers' files. Needs the `train` extra.

pip download --no-deps resemblyzer==0.1.4
python packaging/make_speaker_models.py Resemblyzer-0.1.4-py3-none-any.whl
"""

import io
import shutil
import sys
import zipfile
from pathlib import Path

import numpy as np
import onnx
import torch
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper

FOLDER = Path(__file__).resolve().parents[1] / "models" / "speakers"
LAYERS, UNITS, MELS = 3, 256, 40


def in_onnx_order(gates):
    """Torch orders the gates input, forget, cell, output; ONNX input, output, forget, cell."""
    enter, forget, cell, leave = np.split(gates, 4)
    return np.concatenate([enter, leave, forget, cell])[None]


def voice_encoder(state):
    """Take frames × pieces × mels, and each piece's length; give a vector for each piece."""
    weights = {"linear": state["linear.weight"].T, "bias": state["linear.bias"]}
    nodes = []
    for n in range(LAYERS):
        w, r, *biases = (
            in_onnx_order(state[f"lstm.{name}_l{n}"])
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        weights |= {f"w{n}": w, f"r{n}": r, f"b{n}": np.hstack(biases)}
        inputs = [f"x{n - 1}" if n else "mels", f"w{n}", f"r{n}", f"b{n}", "lengths"]
        nodes.append(helper.make_node("LSTM", inputs, [f"y{n}", f"h{n}"], hidden_size=UNITS))
        nodes.append(helper.make_node("Squeeze", [f"y{n}"], [f"x{n}"], axes=[1]))
    nodes[-1] = helper.make_node("Squeeze", [f"h{LAYERS - 1}"], ["last"], axes=[0])
    nodes.append(helper.make_node("Gemm", ["last", "linear", "bias"], ["raw"]))
    nodes.append(helper.make_node("Relu", ["raw"], ["vectors"]))
    casts = [helper.make_node("Cast", [f"{n}/16"], [n], to=TensorProto.FLOAT) for n in weights]
    graph = helper.make_graph(
        casts + nodes,
        "voices",
        [
            helper.make_tensor_value_info("mels", TensorProto.FLOAT, ["frames", "pieces", MELS]),
            helper.make_tensor_value_info("lengths", TensorProto.INT32, ["pieces"]),
        ],
        [helper.make_tensor_value_info("vectors", TensorProto.FLOAT, ["pieces", UNITS])],
        [numpy_helper.from_array(w.astype(np.float16), f"{n}/16") for n, w in weights.items()],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 12)], ir_version=8)


def main(wheel):
    with zipfile.ZipFile(wheel) as archive:
        checkpoint = io.BytesIO(archive.read("resemblyzer/pretrained.pt"))
    state = torch.load(checkpoint, "cpu", weights_only=True)["model_state"]
    onnx.save(voice_encoder({n: t.numpy() for n, t in state.items()}), FOLDER / "voices.onnx")
    published = hf_hub_download(
        "onnx-community/pyannote-segmentation-3.0", "onnx/model_quantized.onnx"
    )
    shutil.copyfile(published, FOLDER / "segmentation.onnx")


if __name__ == "__main__":
    main(sys.argv[1])
