"""The second opinion in the window: when it starts, and where its findings are kept."""

import json
import shutil

import pytest
from typer.testing import CliRunner

import virgule
from driver import exporting
from recordings import install_tiny_whisper, write_recording
from virgule.cli.main import app as command_line
from virgule.interviews.passages import marking
from virgule.project.recovery import unsaved_work
from virgule.speech.recognise.models import Model
from virgule.speech.recognise.recogniser import Recogniser
from virgule.transcript.suggestion import Rewording
from virgule.transcript.transcript import RECOGNISER_FACT
from virgule.ui.dialogs import open_file

pytestmark = pytest.mark.real_model
MISHEARD = "Did you manage to put it black together?"
MENDED = [("black", "back")]


@pytest.fixture
def app(app):
    app.window.commands["misheard"].trigger()
    install_tiny_whisper()
    write_recording(app.folder / "talk.wav", 2)
    return app


@pytest.fixture
def loaded(monkeypatch):
    """Lists the speech models that are loaded."""
    names, load = [], Recogniser.__init__
    monkeypatch.setattr(
        Recogniser, "__init__", lambda *given: (names.append(given[1].name), load(*given))[1]
    )
    return names


def run(*arguments):
    return CliRunner().invoke(command_line, list(map(str, arguments)))


def open_recognised(app):
    lines = (json.dumps({"text": word, "confidence": 0.99}) for word in MISHEARD.split())
    return app.open("\n".join(lines), "talk.jsonl")


def offered(app):
    app.wait(lambda: not app.session.busy)
    found = app.session.review.wordings()
    return [(app.words[at].text, s.value) for at, s in found if s.kind is Rewording.MISHEARD]


def reopen(app, path):
    app.press("Ctrl+W")
    unsaved_work()  # As at the next start, which deletes autosaves that have expired.
    open_file.open_paths(app.window.context, [path])
    app.settle()


def test_a_persons_text_is_checked_only_when_asked(app, loaded):
    app.open(MISHEARD)
    assert (offered(app), loaded) == ([], [])
    app.push("Check Words Against the Recording")
    assert offered(app) == MENDED
    app.press("F8", "Tab")
    assert app.text.strip() == "Did you manage to put it back together?"


def test_a_recognisers_text_is_checked_unasked_and_once_though_it_is_never_saved(app, loaded, home):
    path = open_recognised(app)
    assert offered(app) == MENDED and not app.session.history.modified
    reopen(app, path)
    assert (offered(app), loaded) == (MENDED, ["whisper-tiny"])
    app.press("Ctrl+W")
    (autosave,) = (home / "autosaves").glob("*.sqlite")
    assert b"black" in autosave.read_bytes() and b"manage" not in autosave.read_bytes()
    assert run("corrections", "forget", path, "--yes").exit_code == 0
    assert not list((home / "autosaves").iterdir())


def test_it_can_be_kept_from_starting(app, loaded):
    app.window.commands["listen_unasked"].trigger()
    open_recognised(app)
    assert (offered(app), loaded) == ([], [])


def test_it_downloads_nothing_and_asks_nothing_by_itself(app, home, monkeypatch):
    fetched = []
    monkeypatch.setattr(Model, "fetch", lambda model, *_: fetched.append(model))
    shutil.rmtree(home / "downloads")
    open_recognised(app)
    assert (offered(app), fetched, app.asked) == ([], [], [])


def test_another_recording_or_another_text_is_listened_to_afresh(app, loaded):
    path = open_recognised(app)
    offered(app)
    path.write_text(path.read_text().replace("black", "back").replace("manage", "marriage"))
    reopen(app, path)
    assert offered(app) == [("marriage", "manage")]
    app.press("Ctrl+W")
    write_recording(app.folder / "talk.wav", 2, 0)
    reopen(app, path)
    assert offered(app) and len(loaded) == 3


def test_a_saved_project_holds_the_findings_and_an_exported_one_does_not(app, home):
    open_recognised(app)
    offered(app)
    app.will_answer(exporting(exported := app.folder / "exported.virgule"))
    app.press("Ctrl+E")
    assert b"back" not in exported.read_bytes()
    app.session.saving.save(project := app.folder / "saved.virgule")
    app.press("Ctrl+W")
    shutil.rmtree(home / "downloads")
    reopen(app, project.rename(project.with_stem("moved")))
    assert offered(app) == MENDED


def test_what_was_heard_beside_words_that_go_off_the_record_is_neither_shown_nor_saved(app):
    open_recognised(app)
    offered(app)
    app.session.history.apply(marking(app.session.transcript, range(5, 6), off_record=True))
    assert offered(app) == []
    app.session.saving.save(project := app.folder / "saved.virgule")
    assert b"back" not in project.read_bytes()


def test_forgetting_in_the_window_is_not_undone_by_closing(app, home):
    open_recognised(app)
    offered(app)
    app.will_answer("Erase, with Autosaves")
    app.window.commands["forget"].trigger()
    app.press("Ctrl+W")
    assert not any(b"black" in path.read_bytes() for path in (home / "autosaves").iterdir())


def test_the_model_that_wrote_the_text_is_not_asked_and_a_better_one_is_offered(app, loaded):
    project = app.folder / "talk.virgule"
    run("transcribe", app.folder / "talk.wav", "--size", "tiny", "--no-speakers", "-o", project)
    assert virgule.load(project).facts[RECOGNISER_FACT] == "whisper-tiny"
    assert "--yes downloads openai/whisper-small" in (
        run("check", project, "--audio", app.folder / "talk.wav").output
    )
    reopen(app, project)
    offered(app)
    app.will_answer("Cancel")
    app.window.commands["second_opinion"].trigger()
    assert "openai/whisper-small" in app.asked[-1] and loaded == ["whisper-tiny"]
