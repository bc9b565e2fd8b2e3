"""One open document in the window: its editor, tagger, playback and corrections."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import (
    QMenu,
    QSizePolicy,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from virgule.project.document import Document
from virgule.transcript.edit import Edit
from virgule.transcript.suggestion import Aspect
from virgule.ui.accepting import Accepting
from virgule.ui.find_bar import FindBar
from virgule.ui.notices import Notices
from virgule.ui.review_panel import REPLACEMENTS, ReviewPanel
from virgule.ui.speakers import rename_speaker
from virgule.ui.tagging import TaggingWorker
from virgule.ui.text.editor import Editor
from virgule.ui.theme import Theme
from virgule.ui.transport import Transport
from virgule.ui.waiting import breathe, off_thread
from virgule.ui.widgets import scrolling

_TABS = ("Review", "Captions", "Interview", "Glossary", "Learning")
_SIDE_IN_LINES, _ROOM_IN_LINES = 23, 48


class Workspace(QWidget):
    changed = Signal()
    said = Signal(str)
    """A passing message."""

    def __init__(self, document: Document, theme: Theme) -> None:
        super().__init__()
        self.document = document
        self.menu_fillers: list[Callable[[QMenu, int], None]] = []
        self._problems: dict[str, str | None] = {}
        self.asks_before_saving = self.warns_of_paragraphs = True
        self.notices = Notices()
        self.editor = editor = Editor(document.history, theme)
        self.panel, self.find_bar = ReviewPanel(editor), FindBar(editor)
        self.transport = Transport(editor)
        self.worker = TaggingWorker(document.transcript, editor.first_visible_word)
        self.accepting = Accepting(editor, self.worker)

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
        for widget in (self.notices, self._sides, self.find_bar, self.transport):
            self.column.addWidget(widget, int(widget is self._sides))

        document.history.listeners.append(self._edited)
        document.history.breathe = breathe
        self.worker.changed.connect(self._tagged)
        self.worker.failed.connect(self._tagged)
        editor.customContextMenuRequested.connect(self._show_menu)
        editor.gutter.speaker_clicked.connect(partial(rename_speaker, editor))
        editor.refused.connect(self.said)
        self.transport.refused.connect(self.said)
        self.transport.changed.connect(self.changed)

    def release(self) -> None:
        """Stop the threads. The document itself is the caller's to close."""
        self.worker.cancel()
        self.transport.release()
        self.editor.history.listeners.remove(self._edited)
        self.editor.mirror.detach()

    def _tagged(self) -> None:
        self.editor.review = self.worker.review
        self.editor.catch_up()
        self.changed.emit()

    def add_tab(self, page: QWidget, title: str) -> None:
        earlier = _TABS[: _TABS.index(title)]
        place = sum(self.tabs.tabText(number) in earlier for number in range(self.tabs.count()))
        self.tabs.insertTab(place, page, title)
        # In a wide font, the titles need more than the usual room.
        usual = _SIDE_IN_LINES * self.fontMetrics().height()
        self._sides.setSizes([1, max(usual, self.tabs.tabBar().sizeHint().width())])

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
                self.notices.post(what, f"{what} cannot write to the disk: {problem}.")

    def _edited(self, edit: Edit, _stands: bool) -> None:
        self.notices.dismiss("saved")
        if self.editor.gutter.follow(edit.old, edit.new):
            self.editor.fit()
        self.changed.emit()

    def remember_place(self) -> None:
        """Put into the transcript what a project stores beside the words."""
        transcript = self.document.transcript
        transcript.caret = self.editor.caret_word()
        if self.worker.review:
            transcript.tagging = off_thread(self.worker.review.tagging)

    def count(self, least_confidence: float = 0) -> int:
        return self.worker.review.count(least_confidence) if self.worker.review else 0

    def step(self, backward: bool = False, doubtful: bool = False) -> None:
        placed = self.editor.step(backward, doubtful)
        if placed is None:
            self.said.emit(f"There is no {'doubtful ' * doubtful}suggestion.")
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
        self.side.setVisible(self.width() >= _ROOM_IN_LINES * self.fontMetrics().height())

    def _show_menu(self, point: QPoint) -> None:
        editor, menu = self.editor, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if current := editor.current:
            choices = {"Accept": current.suggestion.value, "Reject": None}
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
