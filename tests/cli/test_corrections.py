import json
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

import virgule
from habits import dump, house_style, learned_earlier, queue_text, stored
from support import read, replace_text, run_virgule
from virgule.cli.main import app
from virgule.formats.project_file import project_bytes
from virgule.learning.corrections import Scene
from virgule.learning.profiles import profile_named
from virgule.learning.queue import CorrectionQueue
from virgule.project.document import Document


def correct(path, text):
    path.write_text(f"we met at the {text}")
    document = Document.open(path)
    with closing(CorrectionQueue()) as queue:
        transcript, name = document.transcript, str(path.resolve())
        document.history.listeners.append(
            lambda edit, _: queue.record(Scene.after(edit, transcript), name, "Default", None)
        )
        replace_text(transcript, "we", "We", document.history)
    return document


def test_forgetting_a_document_erases_its_text_from_the_bytes(tmp_path, home):
    correct(tmp_path / "a.txt", "lighthouse").close()
    correct(tmp_path / "b.txt", "windmill").close()
    assert run_virgule("corrections", "forget", "a.txt", cwd=tmp_path, input="n\n").returncode == 1
    assert b"lighthouse" in stored(home)
    assert run_virgule("corrections", "forget", "a.txt", "--yes", cwd=tmp_path).returncode == 0
    assert b"lighthouse" not in stored(home) and b"a.txt" not in stored(home)
    counts = json.loads(run_virgule("corrections", "stats", "--json").stdout)
    assert counts == {str((tmp_path / "b.txt").resolve()): {"typed": 1}}


def test_forgetting_never_deletes_unsaved_work(tmp_path):
    correct(tmp_path / "a.txt", "lighthouse").autosave.close()
    result = run_virgule("corrections", "forget", "--all", "--yes")
    assert (result.returncode, "unsaved work" in result.stderr) == (1, True)
    with closing(Document.open(tmp_path / "a.txt")) as document:
        assert document.transcript.text.startswith("We")


def test_from_a_finished_file_to_a_colleague_and_back_to_nothing(tmp_path, home, monkeypatch):
    def virgule(*arguments):
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    def in_use():
        listed = json.loads(virgule("models", "list", "--json"))
        return [each["name"] for each in listed if each["in_use"] and "en" in each["name"]]

    monkeypatch.chdir(tmp_path)
    (tmp_path / "done.txt").write_text(house_style(30))
    assert "version 1 is in use" in virgule("learn", "done.txt")
    virgule("models", "reset")
    assert in_use() == ["en"]
    virgule("models", "use", "en-1")
    assert in_use() == ["en-1"]
    assert "ZorBlat" in virgule("corrections", "export", "--show")
    assert "ZorBlat" not in virgule("corrections", "export", "out", "--contributor", "desk")
    assert "1 rows added" in virgule("corrections", "import", "out", "--profile", "Other")
    virgule("corrections", "forget", "done.txt", "--yes")
    assert in_use() == ["en"]
    (imported,) = json.loads(virgule("corrections", "stats", "--json"))
    virgule("corrections", "forget", imported, "--yes")
    assert b"zorblat" not in stored(home)


def invoke(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)


@pytest.mark.parametrize("kept", [0, 100, 5000])
def test_a_damaged_queue_and_autosave_can_be_erased(tmp_path, home, kept):
    correct(tmp_path / "a.txt", "lighthouse").autosave.close()
    for path in home.rglob("*.sqlite"):
        data = path.read_bytes()
        path.write_bytes(data[:kept] + b"lighthouse" * 500 + data[kept + 5000 :])
    assert "forget --all" in run_virgule("corrections", "stats").stderr
    assert invoke("corrections", "forget", "--all", "--yes").exit_code == 0
    assert b"lighthouse" not in stored(home) and invoke("corrections", "stats").exit_code == 0


def test_stats_and_forget_go_by_profile():
    for profile in ("Default", "Museum"):
        queue_text(house_style(10), "a", profile_named(profile, create=True))
    words = len(house_style(10).split())
    assert (
        f"Profile Museum: 0 corrections, and {words} words read"
        in invoke("corrections", "stats").output
    )
    invoke("corrections", "forget", "--profile", "museum", "--yes")
    assert invoke("corrections", "stats").output == (
        f"Profile Default: 0 corrections, and {words} words read, in 1 document\n"
        f"  a: {words} read\n"
    )


def test_an_upgrade_erases_the_secrets_that_an_original_had_queued(tmp_path, home):
    learned_earlier(home)
    with closing(sqlite3.connect(home / "corrections.sqlite")) as database, database:
        database.execute("UPDATE passages SET document = ?", (str(tmp_path / "a.txt"),))
    project = read(house_style(16))
    project.words = [word._replace(off_record=word.text == "ZorBlat") for word in project.words]
    (tmp_path / "kept.virgule").write_bytes(project_bytes(project))
    assert "ZorBlat" not in run_virgule("corrections", "export", "--show").stdout
    assert not dump(home / "corrections.sqlite", "SELECT * FROM passages")


def test_forgetting_a_file_takes_the_first_wording_out_of_its_project(tmp_path):
    (original := tmp_path / "a.txt").write_text("we met Quokka there " + house_style(10))
    with closing(Document.open(original)) as document:
        replace_text(document.transcript, "Quokka", "him", document.history)
        document.save_as(project := tmp_path / "kept.virgule")
    assert b"Quokka" in project.read_bytes()
    assert "first wording" in invoke("corrections", "forget", str(original), "--yes").output
    assert b"Quokka" not in project.read_bytes()
    assert virgule.load(project).text.startswith("we met him there")


def test_a_damaged_project_does_not_keep_the_autosaves_from_being_forgotten(tmp_path, home):
    (original := tmp_path / "a.txt").write_text("we met Quokka there " + house_style(10))
    with closing(Document.open(original)) as document:
        replace_text(document.transcript, "Quokka", "him", document.history)
        document.save_as(project := tmp_path / "kept.virgule")
    project.write_bytes(project.read_bytes()[:5000])
    assert "kept.virgule" in invoke("corrections", "forget", str(original), "--yes").output
    assert not list((home / "autosaves").iterdir())
