"""Takes the manual's pictures of the demo, with a data folder of its own.

python packaging/make_screenshots.py [FOLDER]    by default, docs/images

It needs a sound output, or the window says that it has none.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from virgule.ui.app import FEATURES, MENUS
from virgule.ui.dialogs import open_file
from virgule.ui.shell.window import MainWindow

SIZE = (1280, 860)


class Studio:
    def __init__(self, folder):
        self.folder, self.window = folder, MainWindow(FEATURES, MENUS)
        self.window.resize(*SIZE)
        self.window.show()
        open_file.open_demo(self.window.context)
        self.workspace, self.editor = self.window.workspace, self.window.workspace.editor
        self.workspace.notices.dismiss(open_file.DEMO_NOTICE)
        self.settle()

    def settle(self):
        QTest.qWait(600)
        session = self.workspace.session
        while session.worker.busy or session.tasks.busy:
            time.sleep(0.05)  # Other threads get little time during qWait.
            QTest.qWait(5)

    def run(self, *names, answer=None):
        if answer:
            QTimer.singleShot(0, lambda: answer(QApplication.activeModalWidget()))
        for name in names:
            self.window.commands[name].trigger()
        self.settle()

    def select(self, first, last):
        self.editor.move_caret(0)
        self.editor.find(first)
        start = self.editor.textCursor().selectionStart()
        self.editor.find(last)
        cursor = self.editor.textCursor()
        end = cursor.selectionEnd()
        cursor.setPosition(start)
        cursor.setPosition(end, cursor.MoveMode.KeepAnchor)
        self.editor.setTextCursor(cursor)

    def show_tab(self, title):
        tabs = self.workspace.tabs
        tabs.setCurrentIndex([tabs.tabText(n) for n in range(tabs.count())].index(title))

    def take(self, name, widget=None):
        self.window.status.clearMessage()
        self.settle()
        reduced((widget or self.window).grab().toImage()).save(str(self.folder / f"{name}.png"))


def reduced(image):
    """Keep 256 colours, for a third of the size: the commonest of each of the fullest bins."""
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    colours, counts = np.unique(np.frombuffer(image.constBits(), np.uint32), return_counts=True)
    colours = colours[np.argsort(-counts)]
    _, firsts = np.unique(colours & 0xF0F0F0, return_index=True)
    kept = dict.fromkeys([*colours[:32].tolist(), *colours[np.sort(firsts)].tolist()])
    flags = Qt.ImageConversionFlag.AvoidDither
    return image.convertToFormat(QImage.Format.Format_Indexed8, list(kept)[:256], flags)


def review(studio):
    studio.run("light", *["accept"] * 5)
    studio.take("light")
    studio.run(*["accept"] * 4, "reject", *["accept"] * 3)
    studio.select("wonderful", "but")
    studio.editor.move_caret(studio.editor.textCursor().selectionEnd())
    studio.run("dark", "next_doubt")
    studio.workspace.transport.pause()
    studio.take("dark")
    studio.run("light", "accept")
    studio.workspace.transport.pause()
    studio.workspace.transport.seek(0)


def corrections(studio):
    def take(dialog):
        dialog.resize(SIZE[0], 400)
        studio.take("corrections", dialog)
        dialog.reject()

    studio.run("corrections", answer=take)


def interview(studio):
    studio.workspace.bulk.above(0)
    studio.select("I was working", "hated it.")
    studio.run("highlight")
    studio.select("I had three", "over,")
    studio.run("note", answer=lambda box: (box.setTextValue("For the opening"), box.accept()))
    studio.select("A year later", "trade.")
    studio.run("off_record")
    studio.editor.move_caret(0)
    studio.show_tab("Interview")
    studio.take("interview")
    studio.run("undo", "undo", "undo")


def captions(studio):
    studio.editor.move_caret(0)
    studio.run("caption_recut", answer=lambda form: form.accept())
    studio.show_tab("Captions")
    studio.editor.move_caret(0)
    studio.run("caption_next")
    studio.take("captions")


def main(folder):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    application.setStyle("Fusion")
    with tempfile.TemporaryDirectory() as home:
        os.environ["VIRGULE_HOME"] = home
        studio = Studio(folder)
        for scene in (review, corrections, interview, captions):
            scene(studio)
        studio.workspace.document.history.mark_saved()
        studio.window.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[1] / "docs/images")
