import pytest
from PySide6.QtWidgets import QDialogButtonBox, QRadioButton

import virgule
from recordings import install_tiny_whisper, write_recording
from virgule.formats.registry import format_named
from virgule.project.document import Document
from virgule.session.transcription import LiveTranscription, Unfinished
from virgule.speech.recognise.job import Instalment, TranscriptionJob
from virgule.transcript.word import Word
from virgule.ui.dialogs.open_file import open_paths, show
from virgule.ui.features.speech.transcriber import Transcriber


def with_tiny(dialog):
    next(b for b in dialog.findChildren(QRadioButton) if b.text().startswith("Tiny")).click()
    dialog.accept()


def part(text, start, speaker):
    words = [
        Word(0, word, " ", start + 300 * n, start + 300 * n + 250, speaker=speaker, confidence=0.9)
        for n, word in enumerate(text.split())
    ]
    return Instalment(words, "en", words[-1].end)


@pytest.fixture
def audio(app):
    write_recording(app.folder / "talk.wav", 0, 1)
    return app.folder / "talk.wav"


def test_the_first_recording_is_transcribed_into_the_window_and_the_next_beside_itself(app, audio):
    install_tiny_whisper()
    write_recording(second := app.folder / "later.wav", 2)
    app.will_answer(with_tiny)
    open_paths(app.window.context, [audio, second])
    app.wait(lambda: "queue" in app.workspace.notices.texts)
    assert app.session.transcript.speakers == ["Speaker 1", "Speaker 2"]
    assert app.editor.toPlainText() == app.text and app.editor.textCursor().position() == 0
    assert app.session.history.modified and not Unfinished.of(app.session.transcript)
    assert virgule.load(app.folder / "later.virgule").words
    assert not app.window.target(Transcriber).has_queue()


def test_the_offer_says_what_is_downloaded_and_can_be_declined_to_type_along(app, audio):
    def decline(dialog):
        buttons = {b.text(): b for b in dialog.findChild(QDialogButtonBox).buttons()}
        assert set(buttons) == {"Download and Transcribe", "Type Along"}
        buttons["Type Along"].click()

    app.will_answer(decline)
    open_paths(app.window.context, [audio])
    assert app.workspace.transport.player and app.workspace.document.name == "talk"
    app.editor.textCursor().insertText("hello")
    assert app.text == "hello"


def test_a_dot_in_a_recording_s_name_stays_in_the_names_that_are_proposed(app, audio):
    app.will_answer(lambda dialog: dialog.reject())
    open_paths(app.window.context, [audio.rename(app.folder / "Dr. Ames 4.1.wav")])
    proposed = app.session.saving.proposed_path(format_named("docx"), app.folder)
    assert proposed.name == "Dr. Ames 4.1.docx"


def test_new_gives_an_empty_transcript(app):
    app.press("Ctrl+N")
    assert (app.text, app.workspace.document.name) == ("", "Untitled")


def test_words_that_arrive_leave_undo_alone_and_follow_a_renaming(app, audio):
    app.press("Ctrl+N")
    live = LiveTranscription(app.workspace.document, TranscriptionJob(audio, audio))
    live.take(part("Good morning.", 0, "Speaker 1"))
    transcript = app.session.transcript
    transcript.splice(0, 2, [word._replace(speaker="Ana") for word in transcript.words])
    app.editor.textCursor().insertText("too")
    live.take(part("Hello.", 1000, "Speaker 2"))
    live.take(part("Sit down.", 2000, "Speaker 1"))
    assert [word.speaker for word in transcript.words[-3:]] == ["Speaker 2", "Ana", "Ana"]
    app.press("Ctrl+Z")
    assert app.text.split() == "Good morning. Hello. Sit down.".split()


def test_after_a_kill_the_words_are_recovered_and_the_rest_is_offered(app, audio):
    from virgule.project.recovery import unsaved_work

    install_tiny_whisper()
    document = Document.untitled(virgule.Transcript(audio=audio), "talk")
    first = part("Kept words.", 9000, "Ana")
    LiveTranscription(document, TranscriptionJob(audio, audio)).take(first)
    document.autosave.close()
    show(app.window.context, Document.recover(next(iter(unsaved_work()))))
    assert "transcribed up to 00:09" in app.workspace.notices.texts["transcription"]
    app.will_answer(with_tiny)
    app.push("Go On…")
    app.wait(lambda: not Unfinished.of(app.session.transcript))
    assert app.text.startswith("Kept words.") and len(app.words) > 20
    assert app.words[2].start >= first.until
