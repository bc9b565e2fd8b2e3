"""Starts the editor."""

import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from virgule.errors import VirguleError
from virgule.ui import opening
from virgule.ui.unexpected import Unexpected
from virgule.ui.window import MainWindow


class _Application(QApplication):
    asked_to_open = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):  # How macOS hands over a file.
            self.asked_to_open.emit(Path(event.file()))
        return super().event(event)


def run(paths: Sequence[Path], demo: bool, encoding: str | None) -> int:
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise VirguleError("there is no display for the window; virgule restore works without one")
    # Ctrl+C ends the program at once. The autosave has the work.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    app = _Application(["virgule"])
    app.setApplicationName("Virgule")
    app.setDesktopFileName("virgule")
    app.setStyle("Fusion")
    window = MainWindow()
    Unexpected(window).install()
    app.asked_to_open.connect(lambda path: opening.open_paths(window, [path]))
    window.show()
    QTimer.singleShot(0, window, lambda: begin(window, paths, demo, encoding))
    return app.exec()


def begin(window: MainWindow, paths: Sequence[Path], demo: bool, encoding: str | None) -> None:
    if demo:
        opening.open_demo(window)
    elif paths:
        opening.open_paths(window, paths, encoding)
    opening.offer_recovery(window)
