"""The panel at the left of the window while a story is open."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLineEdit,
    QSizePolicy,
    QStackedWidget,
    QTabWidget,
    QToolButton,
    QVBoxLayout,
)

from virgule.errors import counted
from virgule.story.story import Part, Story
from virgule.ui.features.story.lists import MARGIN, HitList, QuoteList
from virgule.ui.rows import Row, RowList, row_of_part
from virgule.ui.theme import Theme
from virgule.ui.widgets import Panel, button, label


class StoryPanel(Panel):
    """Lists a story's transcripts or its quotes or, while a phrase is typed, its hits."""

    chosen = Signal(Part)

    def __init__(self, theme: Callable[[], Theme], actions: Mapping[str, QAction]) -> None:
        super().__init__("story")
        self._story = Story(Path())
        self._open_row: int | None = None
        self._title, self.facts = label(scale=1.25), label(muted=True, wrap=True)
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        close = QToolButton()
        close.setText("✕")
        close.setToolTip("Close the Story")
        close.setAccessibleName("Close the Story")
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        close.clicked.connect(actions["close_story"].trigger)
        self.field = QLineEdit(placeholderText="Search all transcripts", clearButtonEnabled=True)
        self.field.setAccessibleName("Search the story")
        self.field.textChanged.connect(self._search)
        self.list = RowList("Transcripts and recordings", theme, lines=1, footer=True)
        self.list.chosen.connect(lambda number: self.chosen.emit(self._story.parts[number]))
        self.hits, self.quotes = HitList(theme), QuoteList(theme, actions["export_quotes"].trigger)
        self.transcribe = button("", actions["transcribe_story"].trigger)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setDrawBase(False)
        self.tabs.tabBar().setExpanding(True)
        self.tabs.addTab(self.list, "Transcripts")
        self.tabs.addTab(self.quotes, "Quotes")
        self._pages = QStackedWidget()
        self._pages.addWidget(self.tabs)
        self._pages.addWidget(self.hits)

        column, head, top = QVBoxLayout(self), QVBoxLayout(), QHBoxLayout()
        column.setSpacing(0)
        column.setContentsMargins(0, 0, 0, 0)
        head.setSpacing(6)
        head.setContentsMargins(MARGIN, 8, MARGIN, 8)
        top.addWidget(self._title, 1)
        top.addWidget(close)
        head.addLayout(top)
        head.addWidget(self.facts)
        head.addWidget(self.field)
        head.addWidget(self.transcribe)
        column.addLayout(head)
        column.addWidget(self._pages, 1)

    def show_story(self, story: Story, shown: Path | None, unsaved: set[Path]) -> None:
        """The paths are resolved ones."""

        def row(number: int) -> Row:
            made, path = row_of_part(part := story.parts[number]), part.path.resolve()
            return made._replace(title="• " * (path in unsaved) + made.title, is_open=path == shown)

        self._story = story
        self._title.setText(story.name)
        empty = "This folder has no transcript or recording."
        facts = (story.facts if story.parts else empty) if story.is_complete else "Reading…"
        self.facts.setText(facts)
        self.transcribe.setText(f"Transcribe {counted(len(story.untranscribed), 'Recording')}…")
        self.transcribe.setVisible(bool(story.untranscribed))
        self.list.show_rows(len(story.parts), row)
        paths = (part.path for part in story.parts)
        open_row = next((at for at, path in enumerate(paths) if path == shown), None)
        if open_row is not None and open_row != self._open_row:
            self.list.go_to(open_row)
        self._open_row = open_row
        self.quotes.show_story(story)
        self.tabs.setTabText(1, f"Quotes ({len(self.quotes.all):,})")
        self._search()

    def _search(self) -> None:
        self.hits.search(self._story, phrase := self.field.text().lstrip())
        self._pages.setCurrentWidget(self.hits if phrase else self.tabs)

    def begin_search(self, phrase: str) -> None:
        if phrase:
            self.field.setText(phrase)
        self.field.setFocus()
        self.field.selectAll()

    def show_list(self, quotes: bool) -> None:
        self.field.clear()
        self.tabs.setCurrentIndex(quotes)
        self.rows_in_view.take_focus()

    @property
    def rows_in_view(self) -> RowList:
        if self._pages.currentWidget() is self.hits:
            return self.hits.list
        return self.quotes.list if self.tabs.currentWidget() is self.quotes else self.list

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """From the field, Down goes to the list, and Enter plays the first hit."""
        is_enter, rows = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter), self.rows_in_view
        if not (self.field.hasFocus() and (is_enter or event.key() == Qt.Key.Key_Down)):
            super().keyPressEvent(event)
        elif rows.model().rowCount():
            rows.take_focus()
            if is_enter and rows is self.hits.list:
                rows.chosen.emit(rows.currentIndex().row())
