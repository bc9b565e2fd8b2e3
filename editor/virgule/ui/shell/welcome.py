"""What the window shows while no document is open."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from virgule.ui.context import Context
from virgule.ui.rows import Row, RowList
from virgule.ui.settings import TOOL_SETS, Settings
from virgule.ui.widgets import Panel, button, label

_CENTRE = Qt.AlignmentFlag.AlignCenter
_WIDTH_IN_LINES, _ROOM_IN_LINES = 28, 34


class Welcome(Panel):
    """Offers ways to begin, and recent work. Beside an open story, it points to that."""

    shown = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__("welcome")
        self._context = context
        self._picture = label()
        self._picture.setPixmap(context.window.windowIcon().pixmap(72))
        self._heading, self._text = label(scale=1.9, wrap=True), label(wrap=True)
        self._buttons = QWidget()
        row = QHBoxLayout(self._buttons)
        row.setContentsMargins(0, 0, 0, 0)
        row.addStretch()
        offers = {"open": "Open a File…", "folder": "Open a Folder…", "demo": "Try the Demo"}
        for name, text in offers.items():
            row.addWidget(button(text, context.commands[name].trigger, primary=name == "open"))
        row.addStretch()
        self.tool_set = QComboBox()
        self.tool_set.setAccessibleName("Kind of work to show the tools for")
        for name, tools in TOOL_SETS.items():
            self.tool_set.addItem(f"Show Tools for {tools.title}", name)
        self.tool_set.activated.connect(self._choose_tools)
        self._show_tools()
        context.restyled.connect(self._show_tools)
        self._small_print = label(
            "Sound, video, text, Word, captions and speech-to-text files all open.\n"
            "A folder opens as a story, to search and quote as a whole.\n"
            "Nothing leaves this computer.",
            muted=True,
        )
        self._recent_title = label("Recent", muted=True)
        self.recent = RowList("Recent work", lambda: context.themes.current, lines=1, footer=True)
        self.recent.setFixedWidth(_WIDTH_IN_LINES * self.fontMetrics().height())

        column = QVBoxLayout(self)
        column.setSpacing(12)
        column.addStretch(2)
        texts = (self._picture, self._heading, self._text, self._small_print, self._recent_title)
        for each in texts:
            each.setAlignment(_CENTRE)
            column.addWidget(each)
        column.insertWidget(column.indexOf(self._small_print), self._buttons)
        column.insertWidget(column.indexOf(self._small_print), self.tool_set, 0, _CENTRE)
        column.addWidget(self.recent, 100, Qt.AlignmentFlag.AlignHCenter)
        column.addStretch(3)
        context.story_changed.connect(self._arrange)

    def _choose_tools(self) -> None:
        self._context.prefer(Settings, "tool_set", self.tool_set.currentData())

    def _show_tools(self) -> None:
        self.tool_set.setCurrentIndex(
            max(self.tool_set.findData(self._context.settings.tool_set), 0)
        )

    def show_recent(self, rows: Sequence[Row]) -> None:
        self.recent.show_rows(len(rows), rows.__getitem__)
        self.recent.setMaximumHeight(len(rows) * max(self.recent.sizeHintForRow(0), 0))
        self._arrange()

    def _arrange(self) -> None:
        story = self._context.story
        in_story = story is not None
        if not story:
            heading = "Drop a recording or a transcript here"
            text = "Virgule transcribes it, and suggests corrections for you to review."
        elif story.parts and len(story.untranscribed) == len(story.parts):
            heading = "Choose a recording"
            text = "Or transcribe them all, with the button at the left."
        else:
            heading, text = "Choose a transcript", "Or search them all, in the field at the left."
        self._heading.setText(heading)
        self._text.setText(text)
        lists = not in_story and self.recent.model().rowCount() > 0
        crowded = lists and self.height() < _ROOM_IN_LINES * self.fontMetrics().height()
        self._picture.setHidden(crowded)
        self._buttons.setHidden(in_story)
        self._small_print.setHidden(in_story or crowded)
        self.tool_set.setHidden(in_story or crowded)
        self._recent_title.setVisible(lists)
        self.recent.setVisible(lists)

    def resizeEvent(self, _: object) -> None:
        self._arrange()

    def showEvent(self, _: QShowEvent) -> None:
        self.shown.emit()
