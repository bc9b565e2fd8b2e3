"""Times the real window on 1,000, 10,000 and 100,000 words with their audio, in one run.

    python tests/benchmarks/window_speed.py TRANSCRIPT [SIZE...]

The transcript's bare words are repeated to length, as one endless line with word times. Keys are
pressed while the tagger works and, if there is a sound device, the recording plays. Each counts
until the window has painted.
"""

import gc
import itertools
import json
import os
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

from material import write_tone
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

import virgule
from virgule.evaluation.comparison import Conditions, stripped
from virgule.ui.app import FEATURES, MENUS
from virgule.ui.dialogs import open_file
from virgule.ui.dialogs.save_file import close_document
from virgule.ui.shell.window import MainWindow
from virgule.ui.text.page import Page

WORD_S = 0.36
TYPED = "and then some more words " * 3
clock = time.perf_counter


def milliseconds(work):
    started = clock()
    work()
    QApplication.processEvents()
    return 1000 * (clock() - started)


def pause(length_ms):
    """`QTest.qWait` would keep the interpreter from the other threads."""
    loop = QEventLoop()
    QTimer.singleShot(length_ms, loop.quit)
    loop.exec()


def median(steps):
    times = []
    for step in steps:
        times.append(milliseconds(step))
        pause(30)
    return statistics.median(times)


def typing(widget):
    return median(lambda key=key: QTest.keyClick(widget, key) for key in TYPED)


def scrolling(widget, step):
    bar = widget.verticalScrollBar()
    bar.setValue(0)
    return median(
        lambda way=way: bar.setValue(bar.value() + way * step) for way in [1] * 8 + [-1] * 8
    )


def run_until(done):
    while not done():
        pause(2)


def total_and_stall(name, work):
    """Return the time that the work takes, and the longest that the window did not answer."""
    ticks, timer = [clock()], QTimer(interval=1)
    timer.timeout.connect(lambda: ticks.append(clock()))
    timer.start()
    total = milliseconds(work)
    ticks.append(clock())
    timer.stop()
    stall = 1000 * max(b - a for a, b in itertools.pairwise(ticks))
    return {name: total, "  longest stall": stall}.items()


class FirstSuggestion:
    """Notes when a suggestion is first on screen, in a long file's preview or in the editor."""

    def __init__(self, window):
        self._window, self._started, self._seen = window, clock(), None
        self._timer = QTimer(interval=1)
        self._timer.timeout.connect(self._look)
        self._timer.start()

    def _look(self):
        page = self._window.findChild(Page)
        if not self._seen and page and page.isVisible() and page.chips:
            page.viewport().repaint()
            self._seen = clock()
            self._timer.stop()

    def milliseconds(self):
        self._look()
        return 1000 * (self._seen - self._started)


def measure(window, path):
    def open_whole():
        open_file.open_paths(window.context, [path])
        run_until(lambda: window.workspace.editor.chips)

    def settle():
        run_until(lambda: not workspace.session.worker.busy)

    watch = FirstSuggestion(window)
    rows = [*total_and_stall("Open, to editing with suggestions", open_whole)]
    rows.insert(0, ("Open, to the first suggestion", watch.milliseconds()))
    workspace, editor = window.workspace, window.workspace.editor
    workspace.transport.toggle()
    run_until(lambda: len(editor.chips) > 40)
    accepts = [lambda: QTest.keyClick(editor, Qt.Key.Key_Tab)] * 40
    rows.append(("Accept, just after opening", median(accepts[:15])))
    # Peaks, the dictionary and the first autosave are made once, on threads of their own.
    pause(500 + len(editor.transcript.words) // 8)
    rows.append(("Accept", median(accepts)))
    rows.append(("Keystroke", typing(editor)))
    rows.append(("Scroll three lines", scrolling(editor, 3 * editor.fontMetrics().height())))

    rows += total_and_stall("Tag the rest", settle)
    workspace.transport.toggle()
    rows += total_and_stall("Accept all", lambda: workspace.bulk.above(0))
    settle()
    rows += total_and_stall("Undo that", editor.undo)
    settle()
    workspace.find_bar.field.setText("the")
    workspace.find_bar.replacement.setText("teh")
    rows += total_and_stall("Replace all", workspace.find_bar.replace_all)

    workspace.session.saving.warns_of_undecided = False
    rows += total_and_stall("Save", window.commands["save"].trigger)
    plain = QPlainTextEdit(editor.toPlainText(), font=editor.font())
    plain.resize(editor.viewport().size())
    close_document(window.context)
    plain.show()
    rows.append(("Keystroke in a bare QPlainTextEdit", typing(plain)))
    rows.append(("Scroll in a bare QPlainTextEdit", scrolling(plain, 3)))
    plain.close()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    return [*rows, ("Peak memory so far, MB", peak)]


def write_talk(path, texts, size):
    words = zip(range(size), itertools.cycle(texts))
    lines = [{"text": text, "start": WORD_S * n, "end": WORD_S * n + 0.3} for n, text in words]
    path.write_text("\n".join(map(json.dumps, lines)))
    write_tone(path.with_suffix(".wav"), int(WORD_S * size) + 1)


def main(source, *sizes):
    gc.set_threshold(50_000)  # As the `virgule` command does.
    sizes = list(map(int, sizes)) or [1_000, 10_000, 100_000]
    texts = [word.text for word in stripped(virgule.load(source), Conditions()).words]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["VIRGULE_HOME"] = folder
        app, window, columns = QApplication([]), MainWindow(FEATURES, MENUS), []
        window.show()
        # The first document loads the model, and is not counted.
        for number, size in enumerate([min(*sizes, 1_000), *sizes]):
            write_talk(path := Path(folder) / f"{number}.jsonl", texts, size)
            columns.append(measure(window, path))
        window.close()
        app.quit()
    print(f"{'Milliseconds at words':36}{''.join(f'{size:>10,}' for size in sizes)}   ratio")
    for row in zip(*columns[1:], strict=True):
        figures = "".join(f"{figure:10.1f}" for _, figure in row)
        print(f"{row[0][0]:36}{figures}{row[-1][1] / row[0][1]:8.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
