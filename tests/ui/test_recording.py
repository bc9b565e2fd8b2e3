import pytest
from PySide6.QtWidgets import QLineEdit

from recordings import on_time, text_of, tiny_whisper, write_drowned, write_recording
from virgule.ui.features.speech.feature import Speech


@pytest.fixture
def words(app):
    return write_recording(app.folder / "talk.wav", 0, 1)


def finish(app):
    app.wait(lambda: not app.window.target(Speech).bar.is_busy())


def test_alignment_is_offered_and_is_one_step_that_spares_what_was_typed_meanwhile(app, words):
    app.open(text_of(words))
    app.push("Align Words")
    app.editor.textCursor().insertText("so ")
    typed = list(app.words)
    finish(app)
    assert app.text == "so " + text_of(words)
    assert on_time(app.words[1:], words) > 0.9
    app.press("Ctrl+Z")
    assert app.words == typed


def test_cancelling_changes_nothing(app, words):
    app.open(text_of(words))
    app.window.commands["align"].trigger()
    app.push("Cancel")
    bar = app.window.target(Speech).bar
    assert not bar.is_busy()
    app.wait(lambda: bar._task.wait(0))
    app.session.advance()
    assert not app.workspace.document.history.can_undo


def test_text_that_is_not_in_the_recording_is_marked_and_can_be_reached(app, words):
    app.open(text_of(words) + " nobody has paid the electricity bill yet")
    app.press("Ctrl+Shift+W")
    finish(app)
    assert "could not be found" in app.workspace.notices.texts["recording"]
    app.push("Show")
    word = app.words[at := app.editor.caret_word()]
    assert word.unheard
    assert any(decorate(at, word) is not None for decorate in app.editor.decorators)


def test_the_wrong_recording_is_said(app, words):
    app.open("nobody has paid the electricity bill yet and we drove to the coast on sunday")
    app.press("Ctrl+Shift+W")
    finish(app)
    assert "right recording" in app.workspace.notices.texts["recording"]
    assert not app.workspace.document.history.can_undo


def choosing(folder):
    def choose(dialog):
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(folder))
        dialog.accept()

    return choose


def test_a_noisy_recording_is_aligned_with_the_speech_model_that_is_offered(app):
    words, folder = write_drowned(app.folder / "talk.wav"), tiny_whisper()
    app.open(text_of(words))
    app.press("Ctrl+Shift+W")
    finish(app)
    app.will_answer("Choose Folder…", choosing(folder))
    app.push("Get a Speech Model…")
    finish(app)
    assert on_time(app.words, words) > 0.8


def test_speakers_are_found_in_one_step(app, words):
    app.open(text_of(words))
    app.will_answer(lambda dialog: dialog.accept())
    app.press("Ctrl+Shift+D")
    app.wait(lambda: app.words[0].speaker)
    assert app.workspace.document.transcript.speakers == ["Speaker 1", "Speaker 2"]
    assert app.text.count("\n") == 1
    app.press("Ctrl+Z")
    assert (app.text, app.words[0].speaker, app.words[0].start) == (text_of(words), None, None)
