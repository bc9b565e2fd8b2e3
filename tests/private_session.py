"""A sitting at the real editor, which test_privacy.py watches from outside.

python private_session.py TRANSCRIPT RECORDING
"""

import os
import sys
import time
import traceback
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from driver import Driver, exporting
from virgule.cli.main import main
from virgule.ui import app as starting

BEGIN = starting.begin


class Waiter:
    """All that the driver needs of qtbot. pytest would catch what the editor prints and logs."""

    def waitUntil(self, condition, timeout):
        deadline = time.monotonic() + timeout / 1000
        while not condition():
            assert time.monotonic() < deadline, "gave up waiting"
            QApplication.processEvents()
            time.sleep(0.01)


def work(app):
    app.wait(lambda: app.workspace)
    app.settle()
    app.press("Tab", "Delete", "Escape")
    app.will_answer(exporting(app.folder / "window.docx", accept_all=True))
    app.press("Ctrl+E")
    app.wait((app.folder / "window.docx").exists)
    app.window.commands["learn"].trigger()
    learner = app.window.context.profile.learner
    app.wait(lambda: learner.message)
    assert learner.completed
    app.will_answer("Carry On")
    QTimer.singleShot(0, lambda: {}[app.text])  # A fault whose message is the whole text.
    app.wait(lambda: any("went wrong" in text for text in app.asked))
    app.stop()


def sit(window, paths, *others):
    def run():
        try:
            work(Driver(Waiter(), window, Path(paths[0]).parent))
        except Exception:
            traceback.print_exc(file=sys.stdout)
            sys.stdout.flush()
            os._exit(1)
        window.workspace.document.history.mark_saved()
        window.close()

    BEGIN(window, paths, *others)
    QTimer.singleShot(0, run)


if __name__ == "__main__":
    starting.begin = sit
    main()
