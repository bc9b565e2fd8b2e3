import sys
import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from virgule.project.journal import Journal
from virgule.suggest.review import Job
from virgule.ui.shell.error_report import ErrorReporter


@pytest.fixture
def fail(app, monkeypatch):
    """Return a function that raises an error full of the user's words."""
    for module, hook in ((sys, "excepthook"), (sys, "unraisablehook"), (threading, "excepthook")):
        monkeypatch.setattr(module, hook, getattr(module, hook))
    app.open("the informant is marguerite")
    app.type("so ")
    text = app.text

    def fail():
        try:
            int(text)
        except ValueError as error:
            raise KeyError(text) from error

    return fail


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("on_a_thread", [False, True])
def test_an_error_is_told_once_and_without_the_text(app, fail, home, capsys, on_a_thread):
    ErrorReporter(app.window.context).install()
    app.will_answer("Copy Details")
    for _ in range(2):
        threading.Thread(target=fail).start() if on_a_thread else QTimer.singleShot(0, fail)
    app.wait(lambda: app.asked)
    log = (home / "errors.log").read_text()
    assert "Your work is safe" in app.asked[0]
    assert log.count("KeyError") == log.count("ValueError") == 1
    assert "in fail" in QApplication.clipboard().text()
    assert "marguerite" not in log + capsys.readouterr().err + QApplication.clipboard().text()
    autosave = app.workspace.document.autosave
    assert autosave.version(autosave.versions()[0].id).text.startswith("so the")


@pytest.mark.qt_no_exception_capture
def test_work_that_could_not_be_stored_is_not_called_safe(app, fail, monkeypatch):
    ErrorReporter(app.window.context).install()
    app.workspace.document.autosave.flush()
    monkeypatch.setattr(Journal, "add_version", lambda *_: fail())
    app.will_answer("Save As…", app.folder / "rescued.virgule")
    QTimer.singleShot(0, fail)
    app.wait((app.folder / "rescued.virgule").exists)
    assert "Save your work now" in app.asked[0]


@pytest.mark.qt_no_exception_capture
def test_a_tagger_that_fails_does_not_keep_the_user_waiting(app, fail, monkeypatch):
    ErrorReporter(app.window.context).install()
    monkeypatch.setattr(Job, "run", lambda _: fail())
    app.will_answer("Copy Details")
    app.type("then ")
    app.wait(lambda: app.asked)
    app.wait(lambda: not app.session.worker.busy)
    assert app.text.startswith("so then the")
