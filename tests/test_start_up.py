"""What a command loads, which is most of what a short one costs."""

import subprocess
import sys

import pytest

_COUNTING_MODELS = """
import atexit, onnxruntime
from virgule.cli.main import main

loads, load = [], onnxruntime.InferenceSession
onnxruntime.InferenceSession = lambda *given, **named: loads.append(1) or load(*given, **named)
atexit.register(lambda: print(len(loads)))
main()
"""


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True, **options)


@pytest.mark.parametrize("arguments", [["--help"], ["convert", "-", "--to", "jsonl"]])
def test_help_and_convert_import_nothing_heavy(arguments):
    report = python("-X", "importtime", "-m", "virgule", *arguments, input="a café").stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "typer" in imported
    assert not imported & {"PySide6", "onnxruntime", "numpy", "av", "chardet"}


def test_a_batch_loads_the_model_once(tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text("and so we are back")
    result = python("-c", _COUNTING_MODELS, "restore", tmp_path, "-o", tmp_path / "out")
    assert result.stdout.split() == ["1"]
    assert [path.read_text()[0] for path in (tmp_path / "out").iterdir()] == ["A"] * 3
