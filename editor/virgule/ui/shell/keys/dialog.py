"""The dialog in which keys are changed."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from virgule.ui.command import Menus, place_of, plain_title
from virgule.ui.shell.keys.bindings import Bindings, objection, shown, spelled
from virgule.ui.widgets import answer_buttons, ask, button, label, run_dialog

_NAME = Qt.ItemDataRole.UserRole
_MODIFIERS = (
    Qt.Key.Key_Control,
    Qt.Key.Key_Shift,
    Qt.Key.Key_Alt,
    Qt.Key.Key_Meta,
    Qt.Key.Key_AltGr,
)


class KeyCatcher(QDialog):
    """Takes the next key, whichever it is: Tab, Enter and Esc can all have commands."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Change Key")
        self.key = ""
        text = f"Press the new key for {title}.\nTo keep things as they are, press an arrow key."
        self.setAccessibleDescription(text)
        column = QVBoxLayout(self)
        column.setContentsMargins(28, 24, 28, 24)
        column.addWidget(label(text))

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return super().event(event)
        event.accept()
        if event.type() == QEvent.Type.KeyPress and event.key() not in _MODIFIERS:
            key = spelled(QKeySequence(event.keyCombination()).toString())
            self.key = "" if key in ("Left", "Right", "Up", "Down") else key
            self.accept()
        return True


class KeysDialog(QDialog):
    """Lists every command with its keys, for the user to change."""

    def __init__(self, parent: QWidget, menus: Menus, bindings: Bindings) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        self.resize(QSize(680, 560).boundedTo(self.screen().availableSize() * 0.9))
        self.bindings = Bindings(bindings.commands, bindings.changed)
        self._menu_keys = {QKeySequence.mnemonic(title).toString(): title for title in menus}
        self.field = QLineEdit(placeholderText="Find a command or a key")
        self.field.setAccessibleName("Find a command or a key")
        self.field.textChanged.connect(self._filter)
        self.list = QTreeWidget()
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("Commands")
        self.list.setHeaderLabels(["Command", "Menu", "Keys"])
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._rows: dict[str, QTreeWidgetItem] = {}
        for menu, commands in menus.items():
            for command in filter(None, commands):
                row = QTreeWidgetItem(
                    self.list, [plain_title(command.title), place_of(menu, command)]
                )
                row.setData(0, _NAME, command.name)
                self._rows[command.name] = row
        self.list.itemDoubleClicked.connect(lambda: self._change())
        self.outcome = label(muted=True, wrap=True)
        self.change = button("&Change…", self._change)
        row_of_buttons = QHBoxLayout()
        column = QVBoxLayout(self)
        for widget in (self.field, self.list, self.outcome):
            column.addWidget(widget)
        column.addLayout(row_of_buttons)
        for each in (
            self.change,
            button("Re&move", lambda: self._give([])),
            button("&Reset", self._reset),
            button("Reset &All", self._reset_all),
        ):
            row_of_buttons.addWidget(each)
        row_of_buttons.addWidget(answer_buttons(self, "&Save"))
        self.change.setDefault(True)
        self._show_keys()
        self._filter("")

    @property
    def _current(self) -> str | None:
        row = self.list.currentItem()
        return row.data(0, _NAME) if row and not row.isHidden() else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows work from the field too."""
        if self.field.hasFocus() and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.list.setFocus()
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _filter(self, typed: str) -> None:
        for row in self._rows.values():
            text = " ".join(map(row.text, range(3))).lower()
            row.setHidden(not all(part in text for part in typed.lower().split()))
        if first := next((row for row in self._rows.values() if not row.isHidden()), None):
            self.list.setCurrentItem(first)

    def _show_keys(self) -> None:
        changed = self.bindings.changed
        for name, row in self._rows.items():
            row.setText(2, "   ".join(map(shown, self.bindings.keys[name])))
            font = row.font(2)
            font.setBold(name in changed)
            row.setFont(0, font)
            row.setFont(2, font)

    def _change(self) -> None:
        if not (name := self._current):
            return
        catcher = KeyCatcher(self, self._rows[name].text(0))
        key = catcher.key if run_dialog(catcher) else ""
        if key in self._menu_keys:
            self.outcome.setText(
                f"{shown(key)} opens the {plain_title(self._menu_keys[key])} menu."
            )
        elif key and (reason := objection(self.bindings.commands[name], key)):
            self.outcome.setText(reason)
        elif key:
            self._give([key])

    def _give(self, keys: list[str]) -> None:
        if not (name := self._current):
            return
        title = self._rows[name].text(0)
        for key in keys:
            if (owner := self.bindings.owner(key)) and owner != name:
                text = (
                    f"{shown(key)} is the key for {self._rows[owner].text(0)}. Give it to {title}?"
                )
                if not ask(self, text, "Give It"):
                    return
        self.bindings.give(name, keys)
        self.outcome.setText(f"{title}: {' or '.join(map(shown, keys)) or 'no key'}")
        self._show_keys()

    def _reset(self) -> None:
        if name := self._current:
            self._give(self.bindings.defaults(name))

    def _reset_all(self) -> None:
        self.bindings = Bindings(self.bindings.commands, {})
        self.outcome.setText("Every command has its original key.")
        self._show_keys()
