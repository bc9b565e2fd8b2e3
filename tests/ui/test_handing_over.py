"""Exporting, the clipboard, the first wording and listening, in the real window."""

import docx
import numpy as np
import pytest
import soundfile
from PySide6.QtGui import QGuiApplication

import virgule
from driver import exporting
from support import timed
from virgule.ui.dialogs import open_file
from virgule.ui.features.checking.listening_record import ListeningRecord
from virgule.ui.features.interview.feature import Interview

TALK = timed("Did you go?", "Host") + timed("Um, I did not. Quokka did.", "Mara", 2000)
OTTER = "Ana  0:03\nWe left.\n\nBo  0:09\nSo did we.\n\nTranscribed by https://otter.ai\n"
ZOOM = """WEBVTT

1
00:00:03.000 --> 00:00:05.000
Ana: We left.

2
00:00:09.000 --> 00:00:11.000
Bo: So did we.
"""


def select(app, first, last=None):
    texts = [word.text for word in app.words]
    app.editor.select_words(range(texts.index(first), texts.index(last or first) + 1))


def insets(app):
    makers = app.editor.inset_makers
    return [i.text for at, w in enumerate(app.words) for make in makers for i in make(at, w)]


def with_recording(app):
    soundfile.write(audio := app.folder / "talk.wav", np.full(40_000, 0.5), 8000)
    (path := app.folder / "talk.jsonl").write_text(TALK)
    open_file.open_paths(app.window.context, [path, audio])
    app.settle()


def test_export_is_one_dialog_that_remembers_and_replaces_nothing_unasked(app):
    def choose_pdf(dialog):
        assert dialog.path.name == "talk 2.docx"
        dialog.choice.setCurrentIndex(1)
        dialog.times.setCurrentText("At each paragraph, and every minute")
        dialog.export.click()

    def look(dialog):
        app.asked += [dialog.path.name, dialog.options.interval]
        dialog.file.setText("talk.docx")
        dialog.export.click()
        dialog.reject()

    app.open(TALK, "talk.jsonl")
    for answers in ([lambda dialog: dialog.export.click()], [choose_pdf], [look, "Cancel"]):
        app.will_answer(*answers)
        app.press("Ctrl+E")
    lines = [each.text for each in docx.Document(app.folder / "talk.docx").paragraphs]
    assert (lines[0], lines[2]) == ("talk", "Host: Did you go?")
    assert (app.folder / "talk.pdf").read_bytes().startswith(b"%PDF")
    assert app.asked == ["talk 2.pdf", 60, "talk.docx exists already. Replace it?"]


def test_a_deletion_is_shown_exported_when_asked_and_forgotten(app):
    def verbatim(dialog):
        dialog.wording.setCurrentIndex(1)
        exporting(app.folder / "verbatim.txt")(dialog)

    app.open(TALK, "talk.jsonl")
    select(app, "Um,")
    app.press("Delete")
    assert insets(app) == []
    app.press("Ctrl+D")
    assert insets(app) == ["Um,"]
    for answer in (verbatim, exporting(app.folder / "clean.txt")):
        app.will_answer(answer)
        app.press("Ctrl+E")
    assert "Mara: Um, I did" in (app.folder / "verbatim.txt").read_text()
    assert "Um" not in (app.folder / "clean.txt").read_text()
    app.will_answer("Erase")
    app.window.commands["forget"].trigger()
    assert insets(app) == []


def test_a_quote_is_checked_until_it_is_edited(app):
    def heading():
        panel = app.window.target(Interview).panel
        app.workspace.show_tab(panel.parent().parent())
        app.wait(lambda: not panel.outdated)
        return panel.list.row(0).spoken

    app.open(TALK, "talk.jsonl")
    select(app, "I", "not.")
    app.press("Ctrl+Shift+Space")
    assert "Checked" in heading()
    app.caret_after("I did")
    app.type("nt")
    assert "Checked" not in heading()


def test_copied_turns_have_speakers_and_times_but_no_secrets(app):
    app.open(TALK, "talk.jsonl")
    select(app, "Quokka")
    app.press("Ctrl+Shift+X", "Ctrl+A", "Ctrl+C")
    copied = "[00:00] Host: Did you go?\n\n[00:02] Mara: Um, I did not. […] did."
    assert QGuiApplication.clipboard().text() == copied


@pytest.mark.parametrize("text", [OTTER, ZOOM], ids=["Otter", "Zoom"])
def test_pasted_turns_keep_their_speakers_and_any_times_that_fit(app, text):
    app.open("")
    QGuiApplication.clipboard().setText(text)
    app.press("Ctrl+V", "Ctrl+V")
    turns = [(each.speaker, each.start, each.text) for each in app.session.transcript.paragraphs()]
    assert turns[:3] == [
        ("Ana", 3000, "We left."),
        ("Bo", 9000, "So did we."),
        ("Ana", None, "We left."),
    ]
    app.press("Ctrl+Z", "Ctrl+Z")
    assert app.text == ""


def test_joined_turns_name_the_second_speaker_in_the_line(app):
    app.open(TALK, "talk.jsonl")
    app.press("Ctrl+J")
    assert insets(app) == ["Mara:"]


def test_a_clip_and_the_recording_are_exported_with_silence(app):
    with_recording(app)
    select(app, "Quokka")
    app.press("Ctrl+Shift+X")
    select(app, "I", "not.")
    for command, seconds in (("export_clip", 1.6), ("export_recording", 5)):
        app.will_answer(path := app.folder / f"{command}.wav")
        app.window.commands[command].trigger()
        samples, rate = soundfile.read(path)
        assert len(samples) / rate == seconds and samples[0] and not samples.all()


def test_what_was_played_is_known_and_saved(sound_server, app):
    with_recording(app)
    listened = app.window.target(ListeningRecord).listened
    app.workspace.transport.play_from(2000)
    app.wait(lambda: listened.covers(app.words[4]))
    app.workspace.transport.pause()
    assert not any(map(listened.covers, app.words[:3]))
    app.will_answer(path := app.folder / "talk.virgule")
    app.press("Ctrl+Shift+S")
    assert type(listened)(virgule.load(path)).covers(app.words[4])
