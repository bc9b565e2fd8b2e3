"""A secret follows its document through saving, exporting, moving and reopening."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from PySide6.QtCore import QMimeData
from typer.testing import CliRunner

import virgule
from driver import exporting
from habits import stored
from virgule.cli.main import app as command_line
from virgule.ui.dialogs import open_file
from virgule.ui.features.interview.feature import Interview

TALK = (
    "the storm did a lot of damage and then Quillfeather told us where the money went so we "
    "drove to the harbour that night and waited for the boats to come in\n"
)


def run(*arguments):
    return CliRunner().invoke(command_line, list(map(str, arguments)))


def reopen(app, path):
    app.workspace.document.history.mark_saved()
    open_file.open_paths(app.window.context, [path])
    app.settle()


def correct(app):
    app.caret_after("damage")
    app.type(",")
    app.window.context.profile.flush()


def mark(app, name="Quillfeather"):
    app.caret_after(name)
    app.press("Ctrl+Shift+Left", "Ctrl+Shift+X")
    assert [word.text for word in app.words if word.off_record] == [name]


def exported(app):
    app.window.context.profile.flush()
    result = run("corrections", "export", "--show")
    assert result.exit_code == 0 or "no corrections" in str(result.exception)
    return result.output.lower()


@pytest.fixture
def project(app):
    """`a.txt`, corrected, has a name taken off the record, and so is saved as a project."""
    app.open(TALK, "a.txt")
    correct(app)
    mark(app)
    app.will_answer("Save as a Project…", path := app.folder / "kept.virgule")
    app.press("Ctrl+S")
    return path


def test_forgetting_in_the_window_erases_the_originals_autosave(app, project, home):
    app.will_answer("Erase, with Autosaves")
    app.window.commands["forget"].trigger()
    assert b"a.txt" not in (home / "documents.sqlite").read_bytes()
    assert b"quillfeather" not in stored(home)
    assert [path.name for path in (home / "autosaves").glob("*.sqlite")] == [
        app.workspace.document.autosave.file.name
    ]


@pytest.mark.parametrize("change", ["none", "moved", "deleted", "no catalogue"])
def test_so_does_the_command_with_the_originals_rows(app, project, home, change):
    project.rename(hidden := project.with_suffix(".hidden"))
    reopen(app, app.folder / "a.txt")
    correct(app)
    assert "quillfeather" in exported(app)
    app.workspace.document.history.mark_saved()
    app.press("Ctrl+W")
    if change != "deleted":
        project = hidden.rename(project.with_stem("moved") if change == "moved" else project)
    if change == "no catalogue":  # As release 0.1.0 left things.
        (home / "documents.sqlite").unlink()
    assert run("corrections", "forget", project, "--yes").exit_code == 0
    assert b"quillfeather" not in stored(home) and not list((home / "autosaves").iterdir())


@pytest.mark.parametrize("made_by", ["export", "convert", "an earlier release"])
def test_a_mark_in_a_project_reaches_what_its_original_queued(app, made_by):
    original, path = app.open(TALK, "t.txt"), app.folder / "elsewhere.virgule"
    correct(app)
    if made_by == "export":
        app.will_answer(exporting(path))
        app.press("Ctrl+E")
    else:
        run("convert", original, "-o", path)
    if made_by == "an earlier release":
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("DELETE FROM facts WHERE name = 'identity'")
            database.execute("UPDATE words SET id = id + 100, text = replace(text, 'Qui', 'Kwi')")
    reopen(app, path)
    assert "quillfeather" in exported(app)
    mark(app, "Kwillfeather" if made_by == "an earlier release" else "Quillfeather")
    assert "quillfeather" not in exported(app)


def test_the_original_offers_its_project_and_is_not_learned_from(app, project):
    moved = shutil.move(app.folder / "a.txt", app.folder / "download.txt")
    assert "learn from that instead" in run("learn", moved).output
    reopen(app, moved)
    assert (
        "kept.virgule is a project of this document, with words off the record"
        in (app.workspace.notices.texts["project"])
    )
    correct(app)
    assert "quillfeather" not in exported(app)
    app.workspace.document.history.mark_saved()
    app.push("Open the Project")
    assert app.workspace.document.path == project and not app.workspace.notices.texts


def test_another_text_under_the_same_name_is_another_document(app, project, home):
    app.caret_after("boats")
    app.type(",")
    app.workspace.document.history.mark_saved()
    path = app.open("a lot of damage was done to the roof of the old school last winter", "a.txt")
    assert not app.workspace.notices.texts
    correct(app)
    app.workspace.document.history.mark_saved()
    app.press("Ctrl+W")
    run("corrections", "forget", path, "--yes")
    assert "school" not in exported(app) and "boats" in exported(app)


def test_a_name_typed_anew_is_not_exported_and_the_gap_is_shown(app, project):
    app.caret_after("Quillfeather")
    app.press(*["Backspace"] * len("Quillfeather"))
    app.type("Quilfeather")
    app.will_answer(exporting(path := app.folder / "out.txt"))
    app.press("Ctrl+E")
    assert "then […] told" in virgule.load(path).text and "feather" not in exported(app)


def test_a_highlight_in_the_tab_shows_the_gap(app, project):
    app.press("Ctrl+A", "Ctrl+H", "Ctrl+I")
    rows = app.window.target(Interview).panel.list
    app.wait(lambda: len(rows.rows) == 2)
    assert "then […] told" in rows.row(0).spoken


def test_a_word_past_the_limit_is_not_pasted(app):
    app.open(TALK)
    (data := QMimeData()).setText("x" * 10_001)
    app.editor.insertFromMimeData(data)
    assert "xx" not in app.text and "10,000" in app.window.statusBar().currentMessage()
