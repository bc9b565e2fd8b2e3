"""Works the real window with keys, clicks and dialogs."""

from contextlib import closing
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox, QPushButton

from virgule.learning.database import connect
from virgule.ui.dialogs import open_file

PATIENCE_MS = 120_000


def entering(text):
    """Answer a dialog that asks for a text or a choice."""
    return lambda dialog: (dialog.setTextValue(text), dialog.accept())


def exporting(path, accept_all=False):
    """Answer the export dialog with a file, whose extension picks the format."""

    def answer(dialog):
        dialog.file.setText(str(path))
        dialog.accept_all.setChecked(accept_all)
        dialog.export.click()

    return answer


class OpenFeature:
    """Stands for a feature of whichever document is open."""

    def __init__(self, window, kind):
        self._window, self._kind = window, kind

    def __getattr__(self, name):
        return getattr(self._window.target(self._kind), name)


class Driver:
    def __init__(self, qtbot, window, folder):
        self.qtbot, self.window, self.folder = qtbot, window, folder
        self.asked = []
        self._answers, self._answering, self._failure = [], [], None
        self._watch = QTimer(interval=10)
        # Queued, so that the timer goes on while an answer opens a dialog of its own.
        self._watch.timeout.connect(self._answer_dialog, Qt.ConnectionType.QueuedConnection)
        self._watch.start()

    def stop(self):
        self._watch.stop()
        assert self._failure is None
        assert self._answers == []

    def will_answer(self, *answers):
        """Queue a button's text, a path for a file dialog, or a function of the dialog."""
        self._answers += answers

    def _answer_dialog(self):
        dialog = QApplication.activeModalWidget()
        if dialog is None or dialog.inherits("QProgressDialog") or dialog in self._answering:
            return
        self._answering.append(dialog)
        try:
            if isinstance(dialog, QMessageBox):
                self.asked.append(dialog.text())
            answer = self._answers.pop(0)
            if isinstance(answer, Path):
                assert isinstance(dialog, QFileDialog)
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(answer))
                dialog.accept()
            elif isinstance(answer, str):
                next(each for each in dialog.buttons() if each.text() == answer).click()
            else:
                answer(dialog)
        except Exception as error:
            self._failure = (error, self.asked)
            dialog.reject()
        finally:
            self._answering.pop()

    @property
    def workspace(self):
        return self.window.workspace

    @property
    def session(self):
        return self.workspace.session

    @property
    def editor(self):
        return self.workspace.editor

    @property
    def text(self):
        return self.editor.toPlainText()

    @property
    def words(self):
        return self.workspace.document.transcript.words

    @property
    def current(self):
        """The word of the current suggestion, and what is suggested."""
        placed = self.editor.current
        return placed and (self.words[placed.position].text, placed.suggestion.value)

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        QApplication.processEvents()
        self.wait(lambda: not self.workspace.session.worker.busy)

    def open(self, content, name="talk.txt"):
        (path := self.folder / name).write_text(content, encoding="utf-8")
        open_file.open_paths(self.window.context, [path])
        self.settle()
        return path

    def _focus(self):
        if not self.window.isActiveWindow():
            self.window.activateWindow()
            self.wait(self.window.isActiveWindow)
        return QApplication.focusWidget() or self.window

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(self._focus(), QKeySequence(key))

    def type(self, text):
        QTest.keyClicks(self._focus(), text)

    def caret_after(self, text):
        before = self.text[: self.text.index(text) + len(text)]
        self.editor.move_caret(len(before.encode("utf-16-le")) // 2)

    def click(self, box):
        QTest.mouseClick(
            self.editor.viewport(), Qt.MouseButton.LeftButton, pos=box.center().toPoint()
        )

    def push(self, text):
        buttons = self.window.findChildren(QPushButton)
        button = next(
            each for each in buttons if each.text() == text and each.isVisibleTo(self.window)
        )
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)

    def corrections(self, count, columns="outcome, before, after"):
        self.window.context.profile.queue.flush()
        size = self.window.context.profile.queue.sizes.total()
        assert size == count, size
        with closing(connect()) as database:
            return database.execute(f"SELECT {columns} FROM corrections ORDER BY id").fetchall()
