"""What only shows under a real window manager: maximising, scale factors and dragging."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from support import interview, timed
from virgule.ui.app import FEATURES, MENUS
from virgule.ui.dialogs.open_file import open_paths
from virgule.ui.shell.window import MainWindow

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("xvfb-run", "openbox", "xdotool"))),
    reason="needs Xvfb, openbox and xdotool",
)


def on_a_desktop(check, screen, scale):
    """Run a function of this module in a process of its own, with a maximised window."""
    code = f"import runpy; module = runpy.run_path({__file__!r}); module['main']({check!r})"
    result = subprocess.run(
        ["xvfb-run", "-a", "-s", f"-screen 0 {screen}x24", sys.executable, "-c", code],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"QT_QPA_PLATFORM": "xcb", "QT_SCALE_FACTOR": scale},
        capture_output=True,
        timeout=180,
    )
    assert (result.returncode, b"Traceback" in result.stderr) == (0, False), result.stderr.decode()


def pause(milliseconds=100):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def until(condition):
    for _ in range(300):
        pause()
        if condition():
            return
    raise AssertionError(f"gave up waiting at line {condition.__code__.co_firstlineno}")


def main(check):
    _application, ready = QApplication([]), Path(tempfile.mkdtemp()) / "ready"
    with subprocess.Popen(["openbox", "--startup", f"touch {ready}"]) as manager:
        window = MainWindow(FEATURES, MENUS)
        try:
            until(ready.exists)
            window.showMaximized()
            until(lambda: window.width() == window.screen().availableSize().width())
            globals()[check](window, ready.with_name("talk.jsonl"))
        finally:
            if window.workspace:
                window.workspace.document.history.mark_saved()
            window.close()
            manager.kill()
            shutil.rmtree(ready.parent)


def lines_fit(window, path):
    path.write_text(timed(" ".join(interview()), "Ana"))
    open_paths(window.context, [path])
    editor = window.workspace.editor
    for change in (int, window.commands["larger"].trigger, window.showNormal, window.showMaximized):
        change()
        pause(250)
        assert editor.document().size().width() <= editor.viewport().width()


def dragged_words_stay_secret(window, path):
    path.write_text(timed("We know the mayor signed it on the last day.", "Ana"))
    open_paths(window.context, [path])
    editor, words = window.workspace.editor, window.workspace.session.transcript.words

    def drag(start, end):
        (x, y), (to_x, to_y) = (
            editor.viewport().mapToGlobal(editor.caret_box(at).center()).toTuple()
            for at in (start, end)
        )
        moves = "".join(f" sleep 0.2 mousemove {to_x} {to_y + by}" for by in (30, 2, 0))
        order = f"xdotool mousemove {x} {y} mousedown 1{moves} sleep 0.2 mouseup 1"
        with subprocess.Popen(order.split()) as mouse:
            until(lambda: mouse.poll() is not None)
        pause(400)

    def select(start, end):
        cursor = editor.textCursor()
        cursor.setPosition(start)
        cursor.setPosition(end, cursor.MoveMode.KeepAnchor)
        editor.setTextCursor(cursor)

    def struck():
        formats = editor.document().firstBlock().layout().formats()
        return [editor.toPlainText()[f.start :][:5] for f in formats if f.format.fontStrikeOut()]

    pause()
    select(12, 18)
    window.commands["off_record"].trigger()
    editor.selectAll()
    drag(3, 30)
    until(lambda: struck() == ["mayor"])
    select(12, 18)
    drag(14, 3)
    until(lambda: editor.toPlainText().startswith("We mayor know the signed"))
    assert next((word.text, word.start) for word in words if word.off_record) == ("mayor", 1050)
    editor.undo()
    assert editor.toPlainText().startswith("We know the mayor signed")
    assert [word.text for word in words if word.off_record] == ["mayor"]
    editor.redo()
    assert editor.toPlainText().startswith("We mayor know the signed")


@pytest.mark.parametrize(("screen", "scale"), [("1440x900", "1"), ("2560x1440", "1.5")])
def test_no_line_is_cut_off_in_a_window_that_was_maximised_before_opening(screen, scale):
    on_a_desktop("lines_fit", screen, scale)


def test_dragging_keeps_words_off_the_record_and_struck_through():
    on_a_desktop("dragged_words_stay_secret", "1280x800", "1")
