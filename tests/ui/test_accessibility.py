import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QInputMethodEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QWidget

from support import timed
from virgule.ui.features.accessibility import Accessibility

RAW = "we left at dawn and the road was empty why did you wait so long"


def nameless(root):
    found = []
    for widget in root.findChildren(QWidget):
        inner = isinstance(widget.parent(), QAbstractSpinBox | QComboBox) or widget.focusProxy()
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.isVisible() and not inner:
            face = QAccessible.queryAccessibleInterface(widget)
            if not any(map(str.isalpha, face.text(QAccessible.Text.Name))):
                found.append(f"{type(widget).__name__} in {type(widget.parent()).__name__}")
    return found


@pytest.fixture
def heard(app, monkeypatch):
    monkeypatch.setattr(QAccessible, "isActive", lambda: True)
    texts = []
    app.window.context.opened.connect(
        lambda: app.window.target(Accessibility).announced.connect(texts.append)
    )
    return texts


def test_everything_that_takes_the_focus_has_a_name(app):
    found = nameless(app.window)
    app.open(timed(RAW, "Ana"), "talk.jsonl")
    app.press("Ctrl+F")
    for number in range(app.workspace.tabs.count()):
        app.workspace.tabs.setCurrentIndex(number)
        found += nameless(app.window)
    for name in ("keys", "export", "palette", "note", "speaker", "rename", "versions"):
        app.will_answer(lambda dialog: (found.extend(nameless(dialog)), dialog.reject()))
        app.window.commands[name].trigger()
    assert set(found) == set()


def test_suggestions_marks_speakers_and_messages_are_announced(app, heard):
    app.open(timed(RAW, "Ana") + timed("I was asleep.", "Bo", 9000), "talk.jsonl")
    app.press("Ctrl+Home")
    assert "Capital in “We”" in heard[-1] and "In: we left at dawn and" in heard[-1]
    app.press("F7")
    assert "% likely. After: " in heard[-1] and app.current[0] in heard[-1]
    app.press("Ctrl+End", "Ctrl+Shift+X")
    assert "Bo" in heard and "3 words off the record, and out of every export" in heard
    app.workspace.notices.post("test", "The disk is full.")
    app.wait(lambda: "The disk is full." in heard)
    app.window.commands["notice"].setEnabled(True)
    app.window.commands["notice"].trigger()
    app.press("Space")
    assert "test" not in app.workspace.notices.texts


def test_suggestions_cover_no_other_word_in_text_of_two_directions(app):
    app.open(f"{RAW}\n\nאמרתי לו {RAW} ואז הלכנו")
    editor, start = app.editor, len(RAW) + 1
    chips = [chip for chip in editor.chips if chip.start >= start]
    assert any(chip.ghost for chip in chips)
    for chip in chips:
        box = editor.chip_boxes(chip)[0].adjusted(2, 0, -2, 0)
        covered = [at for at in range(len(app.words)) if editor.word_box(at).intersects(box)]
        assert covered == ([editor.mirror.word_at(chip.start)] if chip.letters else [])


def test_an_input_method_composes_without_changing_the_words_until_it_commits(app):
    def send(composing, committed=""):
        event = QInputMethodEvent(composing, [])
        event.setCommitString(committed)
        QApplication.sendEvent(app.editor, event)
        app.editor.refresh()
        app.editor.grab()

    app.open(timed(RAW), "talk.jsonl")
    before = list(app.words)
    app.caret_after("dawn ")
    for composing in ("b", "bei", "bei jing"):
        send(composing)
    assert app.words == before and not app.window.isWindowModified()
    assert app.editor.document().firstBlock().layout().preeditAreaText() == "bei jing"
    send("", "北京 ")
    assert app.text == RAW.replace("dawn ", "dawn 北京 ")
    assert [word for word in app.words if word.text.isascii()] == before
    app.press("Ctrl+Z")
    assert app.words == before
