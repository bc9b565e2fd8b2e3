"""The list of what was learned, with a tick box for each thing."""

from collections.abc import Callable, Sequence
from html import escape
from itertools import groupby

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from virgule.learning.lessons import Lesson

_KEY = Qt.ItemDataRole.UserRole


class LessonList(QTreeWidget):
    """Habits, mishearings and names under their headings. Unticking one switches it off."""

    def __init__(self, switch: Callable[[str, bool], None]) -> None:
        super().__init__()
        self.setAccessibleName("What Virgule has learned. Space switches one off or on")
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(self.fontMetrics().height())
        self.setMinimumHeight(8 * self.fontMetrics().height())
        self._switch, self._keys = switch, list[str]()
        self.itemChanged.connect(self._toggled)

    def show_lessons(self, lessons: Sequence[Lesson]) -> None:
        """A change of ticks alone is the user's own, so the list then stays as it is."""
        if (keys := [each.key + each.text for each in lessons]) == self._keys:
            return
        self._keys, scrolled = keys, self.verticalScrollBar().value()
        with QSignalBlocker(self):
            self.clear()
            for topic, group in groupby(lessons, lambda each: each.topic):
                own = list(group)
                heading = QTreeWidgetItem(self, [f"{topic} ({len(own):,})"])
                # Rows are uniform, so the first one's height serves for all.
                heading.setSizeHint(0, QSize(0, self.fontMetrics().height() + 7))
                for lesson in own:
                    item = QTreeWidgetItem(heading, [lesson.text])
                    item.setData(0, _KEY, lesson.key)
                    item.setToolTip(0, f"<p>{escape(lesson.text)}</p>")
                    item.setCheckState(0, Qt.CheckState(2 * lesson.on))
        self.expandAll()
        self.verticalScrollBar().setValue(scrolled)

    def _toggled(self, item: QTreeWidgetItem) -> None:
        self._switch(item.data(0, _KEY), item.checkState(0) is Qt.CheckState.Checked)
