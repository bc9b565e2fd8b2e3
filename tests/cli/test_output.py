import subprocess
import sys
from contextlib import closing

import pytest
from typer.testing import CliRunner

import virgule
from support import interview
from virgule.cli.main import app
from virgule.interviews.passages import marking
from virgule.project.document import Document


def invoke(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def reviewed(original, project, **marks):
    """Mark the first words of a file in the editor, and save a project."""
    original.parent.mkdir(exist_ok=True)
    original.write_text("Quokka told me. " + " ".join(interview()))
    with closing(Document.open(original)) as document:
        document.history.apply(marking(document.transcript, range(3), **marks))
        document.save_as(project)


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


@pytest.mark.parametrize("project", ["in/a.virgule", "elsewhere.virgule"])
def test_a_folder_s_original_does_not_give_away_its_project_s_secrets(tmp_path, project):
    reviewed(original := tmp_path / "in/a.txt", tmp_path / project, off_record=True)
    (tmp_path / "in/b.txt").write_text("another interview")
    result = invoke("convert", tmp_path / "in", "-o", tmp_path / "out", "--to", "txt")
    written = "".join(path.read_text() for path in (tmp_path / "out").iterdir())
    assert "another interview" in written and "Quokka" not in written
    assert result.exit_code == 1 and "a.txt: skipped" in result.output
    named = invoke("convert", original)
    assert "Quokka" in named.stdout and "with words off the record" in named.stderr


def test_running_a_command_again_replaces_its_result_but_not_a_review_of_it(tmp_path):
    reviewed(tmp_path / "in/a.txt", project := tmp_path / "a.virgule", highlighted=True)
    saved = project.read_bytes()
    for text in ("first", "second"):
        (tmp_path / "in/b.txt").write_text(text)
        result = invoke("convert", tmp_path / "in", "-o", tmp_path, "--to", "virgule")
        assert "a.virgule: holds your work" in result.output and project.read_bytes() == saved
        assert invoke("convert", tmp_path / "b.virgule").stdout.strip() == text
    assert invoke("convert", tmp_path / "in/a.txt", "-o", project).exit_code == 1


def test_a_result_never_replaces_a_recording(tmp_path):
    (audio := tmp_path / "a.mp3").write_bytes(b"sound")
    (source := tmp_path / "a.txt").write_text("we left")
    result = invoke("convert", source, "-o", audio, "--to", "txt")
    assert (result.exit_code, audio.read_bytes()) == (1, b"sound")


@pytest.mark.parametrize("command", ["convert", "restore"])
def test_a_word_file_with_notes_says_so(tmp_path, command):
    reviewed(tmp_path / "a.txt", project := tmp_path / "a.virgule", note="Doubt this")
    for options, has_notes in (([], True), (["--no-notes"], False)):
        result = invoke(command, project, "-o", output := tmp_path / "a.docx", *options)
        assert ("holds your notes" in result.output) == has_notes
        assert (b"word/comments.xml" in output.read_bytes()) == has_notes


def test_a_report_never_replaces_what_is_scored(tmp_path):
    (reference := tmp_path / "a.txt").write_text("We left.")
    result = invoke("eval", reference, "--report", reference)
    assert (result.exit_code, reference.read_text()) == (1, "We left.")


@pytest.mark.parametrize(("source", "options"), [("b.txt", ["--to", "txt"]), ("b.virgule", [])])
def test_neither_another_format_nor_another_document_replaces_a_review(tmp_path, source, options):
    reviewed(tmp_path / "a.txt", project := tmp_path / "a.virgule", highlighted=True)
    saved = project.read_bytes()
    (tmp_path / "b.txt").write_text("another interview")
    invoke("convert", tmp_path / "b.txt", "-o", tmp_path / "b.virgule")
    result = invoke("convert", tmp_path / source, "-o", project, *options)
    assert "holds your work" in result.output and project.read_bytes() == saved


def test_a_project_replaces_itself_and_its_export_but_not_the_other_way_round(tmp_path):
    reviewed(tmp_path / "a.txt", project := tmp_path / "a.virgule", off_record=True)
    for output in (project, tmp_path / "b.virgule", tmp_path / "b.virgule"):
        assert invoke("convert", project, "-o", output).exit_code == 0
    result = invoke("convert", tmp_path / "b.virgule", "-o", project)
    assert "holds your work" in result.output and b"Quokka" in project.read_bytes()


def test_a_project_of_the_first_release_is_not_replaced_though_it_has_no_identity(tmp_path):
    (source := tmp_path / "a.txt").write_text("we left at dawn")
    (transcript := virgule.load(source)).caret = 2
    virgule.save(transcript, project := tmp_path / "a.virgule")
    assert "holds your work" in invoke("convert", source, "-o", project).output
