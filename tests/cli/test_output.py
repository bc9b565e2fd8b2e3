import subprocess
import sys

import pytest
from typer.testing import CliRunner

from virgule.cli.main import app


@pytest.mark.parametrize("content", ["", " \n\n", "WEBVTT\n"])
def test_an_input_without_words_leaves_an_earlier_output_alone(tmp_path, content):
    source, output = tmp_path / "in.txt", tmp_path / "out.txt"
    source.write_text(content)
    arguments = ["convert", str(source), "-o", str(output)]
    assert CliRunner().invoke(app, arguments).exit_code == 0
    output.write_text("an hour of work")
    result = CliRunner().invoke(app, arguments)
    assert (result.exit_code, output.read_text()) == (1, "an hour of work")
    assert "holds no words" in result.output


def test_a_short_write_to_standard_output_is_a_failure(tmp_path):
    resource = pytest.importorskip("resource")
    (source := tmp_path / "in.txt").write_text("word " * 1000)
    with (tmp_path / "out.txt").open("wb") as output:
        done = subprocess.run(
            [sys.executable, "-B", "-u", "-m", "virgule", "convert", source],
            stdout=output,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
            check=False,
        )
    assert done.returncode == 1 and b"standard output" in done.stderr


@pytest.mark.parametrize("letters", ["x", "x.", "é-"])
def test_a_word_past_the_limit_is_refused(letters):
    result = CliRunner().invoke(app, ["convert", "-"], input=f"we left {letters * 500_000} at dawn")
    assert result.exit_code == 1 and "more than 10,000 characters" in result.output
