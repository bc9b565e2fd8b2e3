"""Puts the window together from its features, and starts it."""

import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QLocale, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from virgule.errors import VirguleError
from virgule.ui.dialogs import open_file
from virgule.ui.features import tool_sets
from virgule.ui.features.accessibility import Accessibility
from virgule.ui.features.captions import commands as captions
from virgule.ui.features.captions.feature import Captions
from virgule.ui.features.checking import commands as checking
from virgule.ui.features.checking.changes import Changes
from virgule.ui.features.checking.listening_record import ListeningRecord
from virgule.ui.features.interview import commands as interview
from virgule.ui.features.interview.feature import Interview
from virgule.ui.features.languages import commands as languages
from virgule.ui.features.languages.feature import Languages
from virgule.ui.features.learning import commands as learning
from virgule.ui.features.learning.feature import Learning
from virgule.ui.features.lone_label import LoneLabel
from virgule.ui.features.marks import commands as marks
from virgule.ui.features.marks.feature import Marks
from virgule.ui.features.playback import commands as playback
from virgule.ui.features.playback.feature import Playback
from virgule.ui.features.speech import commands as speech
from virgule.ui.features.speech.feature import Speech
from virgule.ui.features.speech.transcriber import Transcriber
from virgule.ui.features.spelling import commands as spelling
from virgule.ui.features.spelling.feature import Spelling
from virgule.ui.features.story import commands as story
from virgule.ui.features.story.feature import StoryFeature
from virgule.ui.features.story.review_note import ReviewNote
from virgule.ui.features.tool_sets import ToolSets
from virgule.ui.features.wording import commands as wording
from virgule.ui.features.wording.feature import Wording
from virgule.ui.features.wording.findings import Findings
from virgule.ui.shell import commands as shell
from virgule.ui.shell.error_report import ErrorReporter
from virgule.ui.shell.menu_bar import merged
from virgule.ui.shell.window import MainWindow

FEATURES = (
    Accessibility,
    Captions,
    ListeningRecord,
    Changes,
    Interview,
    Languages,
    LoneLabel,
    Speech,
    Transcriber,
    Spelling,
    Wording,
    Findings,
    Marks,
    Learning,
    Playback,
    ReviewNote,
    StoryFeature,
    ToolSets,
)
"""In the order of their tabs, and of their parts of the context menu and the status bar."""
MENUS = merged(
    shell.MENUS,
    speech.MENUS,
    captions.MENUS,
    interview.MENUS,
    story.MENUS,
    languages.MENUS,
    learning.MENUS,
    playback.MENUS,
    checking.MENUS,
    tool_sets.MENUS,
    marks.MENUS,
    spelling.MENUS,
    wording.MENUS,
    shell.CLOSING_MENUS,
)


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
    if sys.platform == "darwin":  # The Finder sets no locale, which decides the size of paper.
        os.environ.setdefault("LC_PAPER", QLocale.system().name())
    window = MainWindow(FEATURES, MENUS)
    ErrorReporter(window.context).install()
    app.asked_to_open.connect(lambda path: window.open_when_free([path]))
    window.show()
    QTimer.singleShot(0, window, lambda: begin(window, paths, demo, encoding))
    return app.exec()


def begin(window: MainWindow, paths: Sequence[Path], demo: bool, encoding: str | None) -> None:
    if demo:
        open_file.open_demo(window.context)
    elif paths:
        open_file.open_paths(window.context, paths, encoding)
    open_file.offer_recovery(window.context)
