"""A long document's first page, shown with its suggestions while the rest is read."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from virgule.session.worker import TaggingWorker
from virgule.transcript.history import History
from virgule.transcript.transcript import Transcript
from virgule.ui.text.page import Page
from virgule.ui.theme import Theme
from virgule.ui.wait import paint_until
from virgule.ui.widgets import Panel, label
from virgule.ui.workspace.workspace import ROOM_IN_LINES, SIDE_IN_LINES

_LONGEST_WAIT_S, _SLOW_POLL_MS = 0.7, 50


class Preview(QWidget):
    """Covers the middle of the window. It has no file, autosave or session, and takes no keys."""

    def __init__(
        self, covered: QWidget, transcript: Transcript, name: str, theme: Theme, text_size: float
    ) -> None:
        super().__init__(covered, autoFillBackground=True)
        self._covered = covered
        self.page = page = Page(History(transcript), TaggingWorker(transcript, int), theme)
        page.setReadOnly(True)
        page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        page.set_look(theme, text_size)
        self._side = Panel("preview")
        self._side.setFixedWidth(SIDE_IN_LINES * self.fontMetrics().height() + 1)
        column = QVBoxLayout(self._side)
        column.setContentsMargins(18, 20, 18, 12)
        column.addWidget(label("Opening…", scale=1.25))
        column.addWidget(label(name, muted=True, wrap=True))
        column.addStretch()
        row = QHBoxLayout(self)
        row.setSpacing(0)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(page)
        row.addWidget(self._side)
        covered.installEventFilter(self)
        self._fit()
        self.show()
        page.bring_into_view(page.word_box(min(transcript.caret, len(transcript.words) - 1)))
        self._timer = QTimer(self, interval=_SLOW_POLL_MS)
        self._timer.timeout.connect(partial(_tag, page))
        self._timer.start()
        wait_for_suggestions(page)

    def _fit(self) -> None:
        self.setGeometry(self._covered.rect())
        self._side.setVisible(self.width() >= ROOM_IN_LINES * self.fontMetrics().height())

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def remove(self) -> None:
        self._timer.stop()
        self.page.worker.cancel()
        self.hide()
        self.deleteLater()


def wait_for_suggestions(page: Page) -> None:
    """Hold the keys until the text in view is tagged, unless a model is slow to load."""
    paint_until(partial(_tag, page), _LONGEST_WAIT_S)


def _tag(page: Page) -> bool:
    if not page.is_tagged():
        page.worker.advance()
    return page.is_tagged()
