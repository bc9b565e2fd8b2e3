import json
import random
import re
import sys

import pytest
from typer.testing import CliRunner

from pages import commands
from support import bare, interview, run_virgule, timed
from virgule.cli.convert import convert
from virgule.cli.main import app

SRT = "1\n00:00:01,000 --> 00:00:02,000\nwe are back\n"


def test_restore_reads_standard_input_and_writes_plain_text():
    result = run_virgule("restore", "-", input=SRT)
    assert (result.returncode, result.stdout, result.stderr) == (0, "We are back.\n", "")


def test_restore_to_jsonl_writes_a_line_for_each_line_with_confidence_for_each_change():
    lines = [{"text": text} for text in ("we", '"', "are", "back")]
    lines[2] |= {"start": 1.2, "note": "kept"}
    result = run_virgule("restore", "-", "--to", "jsonl", input="\n".join(map(json.dumps, lines)))
    words = [json.loads(line) for line in result.stdout.splitlines()]
    assert [list(word.pop("confidence", ())) for word in words] == [["case"], [], [], ["mark"]]
    assert words == [{"text": "We"}, *lines[1:3], {"text": "back."}]


def test_min_confidence_holds_suggestions_back():
    result = run_virgule("restore", "-", "--min-confidence", "1", input="we are back")
    assert result.stdout == "we are back"


def test_the_extension_picks_the_format_and_losses_are_named(tmp_path):
    (tmp_path / "a.jsonl").write_text(timed("we are back"))
    result = run_virgule("convert", "a.jsonl", "-o", "a.srt", cwd=tmp_path)
    assert (tmp_path / "a.srt").read_text() == "1\n00:00:00,000 --> 00:00:01,000\nwe are back\n\n"
    assert result.stderr == "virgule: a.srt: written without word times\n"


def test_a_bad_file_does_not_stop_a_folder_and_results_do_not_collide(tmp_path):
    (folder := tmp_path / "in").mkdir()
    for name, content in {
        "a.json": '{"segments": [',
        "b.srt": SRT,
        "b.txt": "it is cold",
        "c.wav": "",
    }.items():
        (folder / name).write_text(content)
    result = run_virgule("restore", "in", "-o", "out", "--to", "txt", cwd=tmp_path)
    assert result.returncode == 1
    assert "a.json: line 1: damaged JSON: the file is cut off" in result.stderr
    written = {file.name: file.read_text() for file in (tmp_path / "out").iterdir()}
    assert written == {"b.srt.txt": "We are back.\n", "b.txt": "It is cold."}


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (random.Random(0).randbytes(2000), [], "not a transcript"),
        (b'{"a":' * 50_000 + b"1" + b"}" * 50_000, [], "nested too deeply"),
        (b'{"name": "not speech", "items": []}', [], "no transcript layout"),
        (b'{"text": "a"}\n{"text": "b", "start": "soon"}', [], "line 2: “…” is not a time"),
        (b"a " * 1_000_001, [], "more than 1,000,000 words"),
        (b'```json\n{"segments": []}\n```', [], "line 1: remove the comment or code fence"),
        (b"no times here", [], "needs times"),
        (b"caf\xe9", ["--encoding", "utf-8"], "not in the encoding utf-8"),
        (b"hello", ["--to", "odt"], "cannot write the format 'odt'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line_and_the_output_is_left_alone(tmp_path, content, options, cause):
    (tmp_path / "in.txt").write_bytes(content)
    (tmp_path / "out.srt").write_text("earlier work")
    result = run_virgule("convert", "in.txt", "-o", "out.srt", *options, cwd=tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert cause in result.stderr
    assert (tmp_path / "out.srt").read_text() == "earlier work"


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.srt").open("wb") as file:
        file.truncate(300 << 20)
    assert "larger than 256 MB" in run_virgule("convert", tmp_path / "huge.srt").stderr


def test_a_recognisers_file_is_never_overwritten(tmp_path):
    (path := tmp_path / "a.json").write_text(content := '{"segments": [{"text": "hi"}]}')
    assert run_virgule("convert", path, "-o", path, "--to", "jsonl").returncode == 1
    assert path.read_text() == content


@pytest.mark.parametrize("command", commands())
def test_help_names_no_python_type(command):
    shown = CliRunner().invoke(app, [*command.split(), "--help"]).output
    assert "Options:" in shown and not re.search(r"<[\w\[\] ]+>|\[\[", shown)


def test_a_mistyped_command_or_file_is_named():
    assert "restor: no such file or command" in run_virgule("restor").stderr


@pytest.mark.parametrize(
    ("to", "printed"),
    [
        ("txt", "one\n\ntwo\n\nsix"),
        ("jsonl", '{"text": "one"}\n{"text": "two"}\n{"text": "six"}\n'),
    ],
)
def test_several_inputs_stay_apart_on_standard_output(tmp_path, capsys, to, printed):
    for name, content in {"a": "one", "b": "", "c": "two\n", "d": "six"}.items():
        (tmp_path / f"{name}.txt").write_text(content)
    convert([tmp_path], to=to)
    assert capsys.readouterr().out == printed


def test_a_first_word_that_is_taken_for_a_speaker_is_told(tmp_path, capsys):
    (path := tmp_path / "a.txt").write_text("Paris: We left.")
    convert([path], speakers=False)
    assert "is taken for a speaker" in capsys.readouterr().err
    path.write_text("[no speaker]:\nParis: We left.")
    convert([path], speakers=False)
    printed = capsys.readouterr()
    assert "Paris: We left." in printed.out and printed.err == ""


def test_a_batch_tells_someone_at_a_terminal_what_it_wrote(tmp_path, capsys, monkeypatch):
    (tmp_path / "a.txt").write_text("we are back")
    convert([tmp_path], str(tmp_path / "logged"))
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    convert([tmp_path], str(tmp_path / "out"))
    assert capsys.readouterr().err == f"virgule: 1 of 1 written to {tmp_path / 'out'}\n"


def test_eval_scores_the_pack_and_a_recogniser_and_writes_a_report(tmp_path):
    text = "\n\n".join(interview()) + " It is <b>old</b> & slow, is it not, well, yes?"
    (tmp_path / "truth.txt").write_text(text)
    (tmp_path / "heard.txt").write_text(bare(text).replace("clock", "flock"))
    options = ("--recognised", "heard.txt", "--json", "--report", "report.html")
    ours, theirs, as_it_comes, redone = json.loads(
        run_virgule("eval", "truth.txt", *options, cwd=tmp_path).stdout
    )
    assert ours["marks"]["f1"] > 70 and ours["case"]["f1"] > 82
    assert theirs["marks"]["f1"] == 0 < redone["marks"]["f1"]
    assert as_it_comes["name"].endswith("recogniser, restored as it comes")
    assert theirs["words"] < ours["words"]
    report = (tmp_path / "report.html").read_text()
    assert all(part in report for part in ("Confusion matrix", "<circle", "<ins>"))
    assert "<b>" not in report
