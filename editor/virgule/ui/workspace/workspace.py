"""One open document in the window: its text, side panel, notices and playback."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import (
    QMenu,
    QSizePolicy,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from virgule.session.parked import EditorPlace
from virgule.session.session import POLL_S, Session
from virgule.transcript.edit import Edit
from virgule.transcript.suggestion import Aspect, Rewording
from virgule.ui import wait
from virgule.ui.settings import Settings
from virgule.ui.text import speakers
from virgule.ui.text.editor import Editor
from virgule.ui.theme import Theme
from virgule.ui.widgets import scrolling
from virgule.ui.workspace.bulk_accept import BulkAccept
from virgule.ui.workspace.cue_blocks import CueBlocks
from virgule.ui.workspace.find_bar import FindBar
from virgule.ui.workspace.notices import Notices
from virgule.ui.workspace.review_panel import REPLACEMENTS, ReviewPanel
from virgule.ui.workspace.task_bar import TaskBar
from virgule.ui.workspace.transport import Transport

_BUSY_MS, _IDLE_MS = int(1000 * POLL_S), 200
SIDE_IN_LINES, ROOM_IN_LINES = 23, 48
"""The side panel's usual width, and the least width of a workspace that shows it."""


class Workspace(QWidget):
    """Shows a session, and advances it from a timer."""

    changed = Signal()
    said = Signal(str)
    """A passing message."""
    exported = Signal(object)
    """With the format of the file."""
    cues_changed = Signal()
    """The captions are to be drawn anew."""
    centred = Signal(int)
    """This moment is wanted in the middle of the waveform."""

    def __init__(self, session: Session, theme: Theme, settings: Settings, folder: Path) -> None:
        super().__init__()
        self.session, self.document = session, session.document
        self.folder, self._settings = folder, settings
        self.menu_fillers: list[Callable[[QMenu, int], None]] = []
        self.cue_blocks: CueBlocks | None = None
        self._problems: dict[str, str | None] = {}
        self.notices, self.task_bar = Notices(), TaskBar(session.tasks)
        self.editor = editor = Editor(session, theme)
        self.panel, self.find_bar = ReviewPanel(editor), FindBar(editor)
        self.transport, self.bulk = Transport(editor), BulkAccept(editor, settings)
        self.targets: list[object] = [self, editor, self.notices, self.find_bar]
        """What commands can be `on`."""
        self.targets += [self.transport, self.task_bar, self.bulk]

        self.tabs = QTabWidget(documentMode=True)
        self.tabs.setObjectName("side")
        self.tabs.tabBar().setDrawBase(False)
        self.tabs.tabBar().setExpanding(True)
        self.panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        self._sides = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._sides.addWidget(editor)
        self.side = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self.side.addWidget(self.tabs)
        self._sides.addWidget(self.side)
        self._sides.setStretchFactor(0, 1)
        self.add_tab(scrolling(self.panel), "Review")
        self.column = QVBoxLayout(self)
        self.column.setSpacing(0)
        self.column.setContentsMargins(0, 0, 0, 0)
        for widget in (self.notices, self.task_bar, self._sides, self.find_bar, self.transport):
            self.column.addWidget(widget, int(widget is self._sides))

        self._timer = QTimer(self, interval=_BUSY_MS)
        self._timer.timeout.connect(self._advance)
        self._timer.start()
        session.woken.connect(self._hurry)
        session.history.pacer = wait
        session.history.listeners.append(self._edited)
        session.worker.changed.connect(self.changed.emit)
        editor.word_clicked.connect(self._word_clicked)
        editor.customContextMenuRequested.connect(self._show_menu)
        editor.gutter.speaker_clicked.connect(partial(speakers.rename, editor))
        editor.refused.connect(self.said)
        self.transport.refused.connect(self.said)
        self.transport.changed.connect(self.changed)

    def release(self) -> None:
        """Stop the threads. The document itself is the caller's to close."""
        self._timer.stop()
        self.session.release()
        self.transport.release()
        self.editor.history.listeners.remove(self._edited)
        self.editor.mirror.detach()

    def _hurry(self) -> None:
        if self._timer.interval() != _BUSY_MS:
            self._timer.setInterval(_BUSY_MS)

    def _advance(self) -> None:
        if not wait.is_waiting():
            self.session.advance()
            self.task_bar.follow()
            self._timer.setInterval(_BUSY_MS if self.session.busy else _IDLE_MS)

    def _word_clicked(self, index: int) -> None:
        if self._settings.click_plays:
            self.transport.play_word(index)

    def add_tab(self, page: QWidget, title: str) -> None:
        self.tabs.addTab(page, title)
        self.size_side()

    def size_side(self, share: float = 0) -> None:
        """Give the side its usual width, or this share of the window if that is more."""
        # In a wide font, the titles need more than the usual room.
        usual = SIDE_IN_LINES * self.fontMetrics().height()
        wanted = max(usual, self.tabs.tabBar().sizeHint().width(), round(share * self.width()))
        self._sides.setSizes([max(self.width() - wanted, 1) if self.isVisible() else 1, wanted])

    def show_tab(self, page: QWidget) -> None:
        self.tabs.setCurrentWidget(page)
        self.side.show()

    def switch_focus(self) -> None:
        if self.editor.hasFocus():
            self.side.show()
            self.tabs.setFocus()
        else:
            self.editor.setFocus()
            self._fit_side()

    def report(self, what: str, problem: str | None) -> None:
        """Tell of a failure to write, once, for as long as it lasts."""
        if problem != self._problems.get(what):
            self._problems[what] = problem
            self.notices.dismiss(what)
            if problem:
                text = f"{what} cannot write to the disk: {problem}."
                self.notices.post(what, text, urgent=True)

    def _edited(self, _edit: Edit, _stands: bool) -> None:
        self.notices.dismiss("saved")
        self.changed.emit()

    def remember_place(self) -> None:
        self.session.transcript.caret = self.editor.caret_word()

    def place(self) -> EditorPlace:
        cursor = self.editor.textCursor()
        return EditorPlace(cursor.anchor(), cursor.position(), self.editor.top_position())

    def return_to(self, place: EditorPlace) -> None:
        self.editor.select(place.anchor, place.caret)
        if place.top:
            self.editor.scroll_to(place.top)
        else:
            self.editor.verticalScrollBar().setValue(0)

    def step(self, backward: bool = False, doubtful: bool = False) -> None:
        placed = self.editor.step(backward, doubtful)
        if placed is None:
            yet = " yet" * (self.session.worker.busy or self.session.findings.is_looking)
            self.said.emit(f"There is no {'doubtful ' * doubtful}suggestion{yet}.")
        elif doubtful:
            self.transport.play_doubt(placed.position)

    def escape(self) -> None:
        if self.find_bar.isVisible():
            self.find_bar.dismiss()
        else:
            self.transport.toggle()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._fit_side()

    def _fit_side(self) -> None:
        self.side.setVisible(self.width() >= ROOM_IN_LINES * self.fontMetrics().height())

    def _show_menu(self, point: QPoint) -> None:
        editor, menu = self.editor, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if current := editor.current:
            kind = current.suggestion.kind
            choices = {"Accept": current.suggestion.value, "Keep" if kind else "Reject": None}
            if kind is Rewording.DOUBTED:
                del choices["Accept"]
            if current.suggestion.aspect is Aspect.MARK:
                others = (mark for mark in REPLACEMENTS if mark is not current.suggestion.value)
                choices |= {f"Use {mark.label.title()}": mark for mark in others}
            for text, value in choices.items():
                menu.addAction(text).triggered.connect(lambda _=False, v=value: editor.choose(v))
            menu.addSeparator()
        if editor.transcript.words:
            position = editor.mirror.word_at(editor.cursorForPosition(point).position())
            for fill in self.menu_fillers:
                fill(menu, position)
                menu.addSeparator()
        for name in ("undo", "redo", "cut", "copy", "paste", "speaker"):
            if action := self.window().findChild(QAction, name):
                menu.addAction(action)
        menu.popup(editor.viewport().mapToGlobal(point))
