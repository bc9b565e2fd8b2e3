"""A folder as a story, in the window."""

import time

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QRadioButton

from recordings import install_tiny_whisper, write_recording
from sounds import write_scale
from stories import chatter, save_project, save_text, talk
from virgule.project import catalogue
from virgule.ui.dialogs import open_file
from virgule.ui.features.speech.transcriber import Transcriber
from virgule.ui.features.story.feature import StoryFeature
from virgule.ui.shell.welcome import Welcome


@pytest.fixture
def panel(app):
    return app.window.target(StoryFeature).panel


def open_story(app):
    open_file.open_paths(app.window.context, [app.folder])
    app.wait(lambda: app.window.context.story.is_complete)


def click(rows, number):
    middle = rows.visualRect(rows.model().index(number)).center()
    QTest.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton, pos=middle)


def spoken(rows):
    return [row.spoken for row in rows.rows]


def test_switching_keeps_the_place_the_undo_and_asks_only_on_closing(app, panel):
    long = save_text(app.folder / "a.txt", *(f"Ana: Line {n} is here." for n in range(300)))
    save_text(app.folder / "b.txt", "Bob: We left at dawn.")
    open_story(app)
    click(panel.list, 0)
    app.settle()
    app.caret_after("Line 250")
    app.type("b")
    app.press("Shift+Left")
    bar = app.editor.verticalScrollBar()
    bar.setValue(bar.value() - 900)
    place = app.workspace.place()
    app.press("Ctrl+PgDown")
    app.settle()
    assert app.text == "We left at dawn." and panel.list.row(0).title == "• a.txt"
    assert panel.list.currentIndex().row() == 1
    app.type("So ")
    app.press("Ctrl+PgUp")
    app.settle()
    assert app.workspace.place() == place
    app.press("Ctrl+Z")
    assert "250b" not in app.text
    app.press("Ctrl+Shift+Z")
    app.will_answer("Don't Save", "Cancel")
    assert not app.window.close() and app.text.startswith("So We")
    app.will_answer("Don't Save")
    app.window.commands["close_story"].trigger()
    assert app.workspace is None and not panel.isVisible() and "250b" not in long.read_text()


def test_a_hit_is_played_and_a_secret_is_marked(app, panel):
    turns = f"Ana: {chatter(1, 9)}", "Bob: the Harbour, master was KOWALSKI"
    save_project(app.folder / "a.virgule", talk(*turns))
    save_text(app.folder / "a.txt", *turns)
    save_text(app.folder / "b.txt", "Eve: no harbour master came")
    write_scale(app.folder / "a.wav")
    open_story(app)
    app.press("Ctrl+Shift+F")
    app.type("kowal")
    (row,) = panel.hits.list.rows
    assert row.aside.startswith("Off the record")
    assert [piece.text for piece in row.body if piece.off_record] == ["Kowalski"]
    app.press("Ctrl+Shift+F")
    app.type("harbour mas")
    assert panel.hits.outcome.text() == "2 hits in 2 transcripts"
    app.press("Return")
    app.wait(lambda: app.editor.textCursor().selectedText() == "Harbour, master")
    assert 3000 <= app.workspace.transport.player.position < 5000
    app.press("Down", "Return")
    app.wait(lambda: app.editor.textCursor().selectedText() == "harbour master")
    app.editor.setFocus()
    app.type("pilot")
    app.wait(lambda: panel.hits.outcome.text() == "1 hit in 1 transcript")


def test_a_transcript_that_another_program_changed_meanwhile_is_read_again(app, panel):
    first = save_text(app.folder / "a.txt", "Ana: We left.")
    save_text(app.folder / "c.txt", "Bob: We stayed.")
    open_story(app)
    app.press("Ctrl+PgDown", "Ctrl+PgDown")
    save_text(first, "Ana: We left at dawn.")
    save_text(app.folder / "d.txt", "Eve: At dawn?")
    app.press("Ctrl+Shift+F")
    app.type("dawn")
    app.wait(lambda: len(panel.hits.list.rows) == 2)
    app.press("Return")
    app.wait(lambda: app.editor.textCursor().selectedText() == "dawn.")


def test_switching_asks_before_it_stops_a_long_task(app, panel):
    for name in "ab":
        save_text(app.folder / f"{name}.txt", f"Ana: {name}.")
    open_story(app)
    click(panel.list, 0)

    def endless(progress):
        while True:
            progress(0)
            time.sleep(0.01)

    app.workspace.task_bar.run("Aligning", endless, print, failed=print)
    for answer, text in (("Cancel", "a."), ("Stop and Switch", "b.")):
        app.will_answer(answer)
        click(panel.list, 1)
        assert app.text == text


def test_tagged_quotes_are_filtered_and_exported(app, panel, tmp_path_factory):
    save_project(app.folder / "a.virgule", talk("Ana: *We *paid. Twice."), tags="Money")
    save_project(app.folder / "b.virgule", talk("Bob: They owe Olga. *It *rained."))
    open_story(app)
    click(panel.list, 1)
    app.settle()

    def tag(dialog):
        dialog.field.setText("debt")
        dialog.list.item(0).setCheckState(Qt.CheckState.Checked)
        dialog.accept()

    app.will_answer(tag)
    app.press("Ctrl+Shift+Y")
    app.caret_after("They")
    app.type(" still")
    assert {word.tags for word in app.words[:4]} == {"debt, Money"}
    app.press("Ctrl+Shift+I")
    app.wait(lambda: len(panel.quotes.shown) == 3 and "still" in spoken(panel.quotes.list)[1])
    panel.quotes.tag.setCurrentText("Money")
    panel.quotes.speaker.setCurrentText("Bob")
    assert spoken(panel.quotes.list) == ["Bob · b. 00:00. They still owe Olga. . debt, Money"]
    panel.quotes.speaker.setCurrentIndex(0)
    app.editor.select_words(range(2, 3))
    app.press("Ctrl+Shift+X")
    app.will_answer(out := tmp_path_factory.mktemp("out") / "quotes.html")
    app.push("Export 2 Quotes…")
    page = out.read_text("utf-8")
    assert "We paid." in page and "They still […] Olga." in page and "rained" not in page


def test_the_welcome_page_shows_how_far_recent_work_is_reviewed(app, panel, home):
    save_text(app.folder / "a.txt", "Ana: so we left at dawn the road was empty", "Bob: yes it was")
    open_story(app)
    click(panel.list, 0)
    app.settle()
    app.press("F7", "Tab")
    app.settle()
    left = app.session.worker.final_count
    app.will_answer("Save Without Accepting")
    app.press("Ctrl+S")
    app.window.commands["close_story"].trigger()
    recent = app.window.findChild(Welcome).recent
    app.wait(lambda: recent.isVisible())
    assert recent.row(0).body[0].text == "1 transcript · 2 speakers"
    open_file.open_paths(app.window.context, [app.folder / "a.txt"])
    app.press("Ctrl+W")
    state = f"a.txt. 12 words. Ana, Bob. {100 // (left + 1)}% reviewed, {left} left"
    app.wait(lambda: spoken(recent)[0] == state)
    assert "Ana" not in (home / "recent.json").read_text()
    catalogue.remove(catalogue.family([catalogue.stored_name(app.folder / "a.txt")], None))
    click(recent, 1)
    app.wait(lambda: [row.footer for row in panel.list.rows] == ["Not reviewed"])


def test_recordings_are_transcribed_together_and_can_then_be_searched(app, panel):
    def with_tiny(dialog):
        next(b for b in dialog.findChildren(QRadioButton) if b.text().startswith("Tiny")).click()
        dialog.accept()

    install_tiny_whisper()
    write_recording(app.folder / "Dr. Ames.wav", 0)
    write_recording(app.folder / "later.wav", 2)
    open_story(app)
    assert panel.transcribe.text() == "Transcribe 2 Recordings…"
    app.will_answer(with_tiny)
    panel.transcribe.click()
    for row in (0, 1):  # Neither stops the work, asks anything or is transcribed twice.
        click(panel.list, row)
    app.wait(lambda: not panel.transcribe.isVisible())
    parts = app.window.context.story.parts
    assert [part.name for part in parts] == ["Dr. Ames.virgule", "later.virgule"]
    assert all(part.reading.count for part in parts) and not app.session.history.modified
    app.wait(lambda: "queue" in app.workspace.notices.texts)
    app.press("Ctrl+PgDown")
    app.settle()
    app.window.target(Transcriber).status()
    assert "queue" not in app.workspace.notices.texts
