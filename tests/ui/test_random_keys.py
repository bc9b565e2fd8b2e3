"""No sequence of keys may raise an error, or part the page from the transcript."""

import random

import pytest
from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtWidgets import QApplication

from support import bare, interview, shown

KEYS = (
    "Tab Tab Del Backspace Return Space A , F7 Shift+F7 Up Left End Shift+Down Ctrl+Shift+Right "
    "Ctrl+Del Ctrl+Del Ctrl+Backspace Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Y Ctrl+X Ctrl+V Ctrl+Return "
    "Ctrl+End Ctrl+End Ctrl+Shift+Left Ctrl+Left Ctrl+J Ctrl+T Ctrl+M"
).split()
LINES = ["um we we paid twenty five dollars", *map(bare, interview()[:6]), "where did you go"]
TEXTS = {
    "talk.txt": "\n\n".join(LINES),
    "film.srt": "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{line}\n\n" for n, line in enumerate(LINES, 1)
    ),
}


@pytest.mark.parametrize("name", TEXTS)
def test_random_keys(app, name):
    app.window.resize(560, 420)  # So that edits scroll the page.
    app.open(TEXTS[name], name)
    for option in ("clean_read", "figures"):
        app.window.commands[option].trigger()
    QApplication.clipboard().clear()
    app.press("Ctrl+End")
    rng = random.Random(3)
    for _ in range(150):
        app.press(rng.choice(KEYS))
        if rng.random() < 0.15:
            app.session.worker._resume_at = 0
            app.session.settle()
            QApplication.processEvents()
        assert app.text == shown(app.session.transcript)
    QApplication.clipboard().clear()


@pytest.mark.parametrize("view", ["text", "captions"])
def test_what_is_repainted_in_parts_looks_as_if_painted_whole(app, view):
    app.window.resize(640, 480)
    turns = enumerate(map(bare, interview()[:9]), 1)
    cues = (f"00:0{n}.000 --> 00:0{n}.900\n<v {'AB'[n % 2]}>{line}" for n, line in turns)
    app.open("WEBVTT\n\n" + "\n\n".join(cues), "talk.vtt")
    if view == "captions":
        app.window.commands["caption_view"].trigger()
    app.session.settle()
    editor, bar, rng = app.editor, app.editor.verticalScrollBar(), random.Random(5)
    editor.setCursorWidth(0)
    keys = [*"WWWWWWii,", *"Space Space Backspace Backspace Return Tab Down End Ctrl+Z".split()]
    for _ in range(200):
        if rng.random() < 0.25:
            bar.setValue(bar.value() + rng.randint(-70, 80))
        else:
            app.press(rng.choice(keys))
        for _ in range(3):
            QApplication.processEvents()
        text = QRect(editor.mapTo(app.window, QPoint()), editor.size() - QSize(bar.width(), 0))
        on_screen = app.window.screen().grabWindow(app.window.winId()).toImage().copy(text)
        whole = app.window.grab(text).toImage().convertToFormat(on_screen.format())
        assert on_screen == whole


@pytest.mark.parametrize("view", ["text", "captions"])
@pytest.mark.parametrize("word", [0, -1])
def test_typing_at_either_end_of_a_paragraph_decodes_nothing(app, monkeypatch, view, word):
    cues = (f"00:0{n}.000 --> 00:0{n}.900\n<v {n}>{line}" for n, line in enumerate(LINES))
    app.open("WEBVTT\n\n" + "\n\n".join(cues), "talk.vtt")
    if view == "captions":
        app.window.commands["caption_view"].trigger()
    app.session.settle()
    mirror, decoded = app.editor.mirror, []
    app.editor.move_caret(mirror.position_of(mirror.shown.word_range(2)[word]) + 1)
    monkeypatch.setattr(app.session.review, "_decode", lambda span: decoded.append(span) or 1 / 0)
    app.editor._after_pause.setInterval(60_000)
    monkeypatch.setattr(app.session.worker, "advance", int)
    app.type("x")
    QApplication.processEvents()
    assert decoded == []
    monkeypatch.undo()


def test_the_page_follows_a_review_that_is_replaced_between_two_keys(app):
    app.open("ich glaube dass die straße nach berlin gesperrt ist wir nehmen den zug " * 6)
    app.press("Ctrl+A", "Del", "Left")
    app.editor.insertPlainText("the storm did a lot of damage and the town has been rebuilt")
    app.settle()
    app.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Home")
    for _ in range(60):
        app.press("Ctrl+Del")
        app.qtbot.wait(10)
        assert all(chip.placed.position < len(app.words) for chip in app.editor.chips)
