"""No sequence of keys may raise an error, or part the page from the transcript."""

import random

import pytest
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
