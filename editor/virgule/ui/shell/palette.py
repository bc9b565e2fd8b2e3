"""Runs any command by part of its name."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QAction,
    QKeyEvent,
)
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from virgule.ui.command import Menus, place_of
from virgule.ui.shell.keys.bindings import shown


class Palette(QDialog):
    """A dialog that finds a command as its name is typed."""

    def __init__(self, parent: QWidget, menus: Menus, actions: Mapping[str, QAction]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Commands")
        self.resize(620, 380)
        self._places = {c.name: place_of(t, c) for t, menu in menus.items() for c in menu if c}
        self._offered = [a for name, a in actions.items() if a.isEnabled() and name != "palette"]
        self._shown: list[QAction] = []
        self.field = QLineEdit(placeholderText="Type part of a command's name")
        self.field.setAccessibleName("Command")
        self._list = QTreeWidget(columnCount=3)
        self._list.setAccessibleName("Matching commands")
        self._list.setHeaderHidden(True)
        self._list.setRootIsDecorated(False)
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.header().setStretchLastSection(False)
        self._list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        column = QVBoxLayout(self)
        column.addWidget(self.field)
        column.addWidget(self._list)
        self.field.textChanged.connect(self._filter)
        self.field.returnPressed.connect(self.accept)
        self._list.itemClicked.connect(self.accept)
        self._list.currentItemChanged.connect(self._announce)
        self._filter("")

    @property
    def chosen(self) -> QAction | None:
        return self._shown[self._list.currentIndex().row()] if self._shown else None

    def _cells(self, action: QAction) -> list[str]:
        title, _, key = action.text().replace("&", "").partition("\t")
        key = key or shown(action.shortcut().toString())
        return [title, key, self._places[action.objectName()]]

    def _announce(self, row: QTreeWidgetItem | None) -> None:
        """The focus stays in the field, so a screen reader would not follow the list."""
        if row:
            text = f"{row.text(0)} {row.text(1)}"
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def _filter(self, typed: str) -> None:
        """A whole name comes first, then part of a name, and then a match by the menu's name."""

        def matches(text: str) -> bool:
            return all(part in text.lower() for part in typed.lower().split())

        def rank(action: QAction) -> tuple[bool, bool]:
            title = self._cells(action)[0]
            return title.lower().rstrip("…") != typed.lower().strip(), not matches(title)

        found = [each for each in self._offered if matches(" ".join(self._cells(each)[::2]))]
        self._shown = sorted(found, key=rank)
        self._list.clear()
        rows = [QTreeWidgetItem(self._list, self._cells(action)) for action in self._shown]
        if rows:
            self._list.setCurrentItem(rows[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if step and (row := self._list.topLevelItem(self._list.currentIndex().row() + step)):
            self._list.setCurrentItem(row)
        else:
            super().keyPressEvent(event)
