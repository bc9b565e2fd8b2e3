"""A long document's first page, shown with its suggestions while the rest is read."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QTextCursor, QWheelEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QVBoxLayout, QWidget

from virgule.session.worker import TaggingWorker
from virgule.transcript.history import History
from virgule.transcript.transcript import Transcript
from virgule.ui.text.editor import Editor
from virgule.ui.text.page import Page
from virgule.ui.theme import Theme
from virgule.ui.wait import paint_until
from virgule.ui.widgets import Panel, label
from virgule.ui.workspace.workspace import ROOM_IN_LINES, SIDE_IN_LINES

_LONGEST_WAIT_S, _SLOW_POLL_MS = 0.7, 50
_HELD_INPUT_MS = 20
"""Qt delivers all that was held in the first turn of its loop."""


class Preview(QWidget):
    """Covers the middle of the window. It has no file, autosave or session, and takes no keys.

    Keys and clicks are held while the file is read. The editor may then have its words in other
    places, so the preview stays until they are delivered, and passes each click on by its word.
    """

    def __init__(
        self, covered: QWidget, transcript: Transcript, name: str, theme: Theme, text_size: float
    ) -> None:
        super().__init__(covered, autoFillBackground=True)
        self._covered = covered
        self._editor: Editor | None = None
        self.page = page = Page(History(transcript), TaggingWorker(transcript, int), theme)
        page.setReadOnly(True)
        page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        page.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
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
        _wait_for_suggestions(page)

    def _fit(self) -> None:
        self.setGeometry(self._covered.rect())
        self._side.setVisible(self.width() >= ROOM_IN_LINES * self.fontMetrics().height())

    def hand_over(self, editor: Editor) -> None:
        self.raise_()
        _wait_for_suggestions(editor)
        self._editor = editor
        self.page.viewport().installEventFilter(self)
        QTimer.singleShot(_HELD_INPUT_MS, self, self.remove)
        editor.destroyed.connect(self.remove)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self._covered:
            if event.type() == QEvent.Type.Resize:
                self._fit()
        elif self._editor and isinstance(event, QWheelEvent):
            QApplication.sendEvent(self._editor.viewport(), event)
            return True
        elif self._editor and isinstance(event, QMouseEvent):
            self._pass_on(event, self._editor)
            return True
        return False

    def _pass_on(self, event: QMouseEvent, editor: Editor) -> None:
        """Move the caret, or select. Nothing is accepted by a click on the preview."""
        if not event.buttons() & Qt.MouseButton.LeftButton:
            return
        page = self.page
        position = page.cursorForPosition(event.position().toPoint()).position()
        index = page.mirror.word_at(position)
        word, words = page.transcript.words[index], editor.transcript.words
        # A reader that saw the whole file may have taken a few words for labels.
        at = min(
            range(len(words)),
            key=lambda n: (words[n].text != word.text, abs(words[n].id - word.id)),
        )
        position += editor.mirror.position_of(at) - page.mirror.position_of(index)
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        extends = shifted or event.type() == QEvent.Type.MouseMove
        anchor = editor.textCursor().anchor() if extends else position
        editor.move_caret(position)
        if event.type() == QEvent.Type.MouseButtonDblClick:
            (cursor := editor.textCursor()).select(QTextCursor.SelectionType.WordUnderCursor)
            anchor, position = cursor.anchor(), cursor.position()
        editor.select(anchor, position)

    def remove(self) -> None:
        if not self._timer.isActive():  # Both the delay and the editor's end call this.
            return
        self._editor = None
        self._timer.stop()
        self.page.worker.cancel()
        self.hide()
        self.deleteLater()


def _wait_for_suggestions(page: Page) -> None:
    """Hold the keys until the text in view is tagged, unless a model is slow to load."""
    paint_until(partial(_tag, page), _LONGEST_WAIT_S)


def _tag(page: Page) -> bool:
    if not page.is_tagged():
        page.worker.advance()
    return page.is_tagged()
