"""Asks for a highlight's tags."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from virgule.interviews.tags import in_order, joined_tags, split_tags
from virgule.ui.widgets import answer_buttons, label

_TAGS_IN_VIEW = 9


class TagDialog(QDialog):
    """Takes tags that are typed, or ticked among those that the story has already."""

    def __init__(self, parent: QWidget, present: Sequence[str], known: Sequence[str]) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("Tags")
        self.setMinimumWidth(380)
        self._known = known
        self.field, self.list = QLineEdit(joined_tags(present) or ""), QListWidget()
        self.field.setAccessibleName("Tags")
        self.list.setAccessibleName("Tags in use")
        self.list.addItems(known)
        self.list.setHidden(not known)
        self.list.setMaximumHeight(_TAGS_IN_VIEW * self.fontMetrics().height())
        self._tick_typed()
        self.field.textChanged.connect(self._tick_typed)
        self.list.itemChanged.connect(self._type_ticked)
        buttons = answer_buttons(self, "OK")
        column = QVBoxLayout(self)
        for widget in (label("Tags, with commas between them:"), self.field, self.list, buttons):
            column.addWidget(widget)

    @property
    def tags(self) -> list[str]:
        """A tag that is in use keeps its spelling."""
        spelling = {tag.casefold(): tag for tag in self._known}
        return in_order(spelling.get(tag.casefold(), tag) for tag in split_tags(self.field.text()))

    def _tick_typed(self) -> None:
        typed, states = self.tags, (Qt.CheckState.Unchecked, Qt.CheckState.Checked)
        with QSignalBlocker(self.list):
            for item in map(self.list.item, range(self.list.count())):
                item.setCheckState(states[item.text() in typed])

    def _type_ticked(self, item: QListWidgetItem) -> None:
        others = [tag for tag in self.tags if tag != item.text()]
        ticked = [item.text()] * (item.checkState() == Qt.CheckState.Checked)
        self.field.setText(joined_tags(others + ticked) or "")
