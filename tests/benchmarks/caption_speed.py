"""The caption view on two minutes and on two hours: `python tests/benchmarks/caption_speed.py`.

Each figure is milliseconds of the window's thread, until it has painted, once tagging is over.
"""

import os
import statistics
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from virgule.formats.timestamps import write_stamp
from virgule.storage import bundled
from virgule.ui.app import FEATURES, MENUS
from virgule.ui.dialogs import open_file
from virgule.ui.shell.window import MainWindow

STEPS = {
    "a letter": ["X"],
    "next caption": ["Alt+Down"],
    "split and merge": ["Ctrl+Right", "Ctrl+T", "Alt+Up", "Ctrl+M"],
    "italics": ["Ctrl+/"],
    "delete and undo": ["Ctrl+Shift+Del", "Ctrl+Z"],
    "switch the view": ["Ctrl+Shift+V", "Ctrl+Shift+V"],
}


def film(count):
    script = (bundled("resources") / "demo/script.txt").read_text().splitlines()
    words = cycle(word for line in script for word in line.split()[1:])
    return "".join(
        f"{n + 1}\n{write_stamp(3600 * n, ',')} --> {write_stamp(3600 * n + 3000, ',')}\n"
        f"{' '.join(islice(words, 4))}\n{' '.join(islice(words, 4))}\n\n"
        for n in range(count)
    )


def pressing(editor, keys):
    began = time.thread_time()
    for key in keys:
        QTest.keySequence(editor, QKeySequence(key))
        QApplication.processEvents()
    return 1000 * (time.thread_time() - began) / len(keys)


def measure(window, path):
    open_file.open_paths(window.context, [path])
    workspace = window.workspace
    workspace.session.settle()
    editor = workspace.editor
    assert QTest.qWaitForWindowActive(window)
    pressing(editor, ["Ctrl+Shift+V"])
    assert editor.cue_margin
    editor.move_caret(editor.mirror.position_of(len(editor.transcript.words) // 16 * 8))
    QTest.qWait(500)
    while workspace.session.worker.busy or workspace.session.tasks.busy:
        QTest.qWait(100)
    figures = [
        statistics.median(pressing(editor, keys) for _ in range(7)) for keys in STEPS.values()
    ]
    workspace.document.history.mark_saved()
    return figures


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["VIRGULE_HOME"] = folder
        application, window = QApplication(), MainWindow(FEATURES, MENUS)
        window.resize(1400, 860)
        window.show()
        window.activateWindow()
        columns = []
        for count in (33, 2000):
            (path := Path(folder) / f"{count}.srt").write_text(film(count))
            columns.append(measure(window, path))
        window.close()
    for name, short, long in zip(STEPS, *columns, strict=True):
        print(f"{name}: {short:.1f} and {long:.1f} ms, {long / short:.1f} times")
