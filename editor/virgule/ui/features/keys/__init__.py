"""Gives every command its keys, and lets the user choose others."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence

from virgule.ui.command import always, plain_title
from virgule.ui.feature import Feature
from virgule.ui.features.keys.bindings import Bindings, KeyPreferences, shown
from virgule.ui.features.keys.dialog import KeysDialog
from virgule.ui.opening import DEMO_NOTICE, introduce_demo
from virgule.ui.workspace import Workspace

if TYPE_CHECKING:
    from virgule.ui.window import MainWindow

_KNOWN_TO_TEXT_FIELDS = ("undo", "redo", "cut", "copy", "paste", "select_all")


class Keys(Feature):
    MENUS = {"&Tools": [always("keys", "&Keys…", "Ctrl+,", lambda w: w.feature(Keys).choose())]}
    RANK = 1

    def __init__(self, window: "MainWindow") -> None:
        from virgule.ui.actions import COMMANDS, MENUS  # That table is built from the features.

        super().__init__(window)
        self._menus = MENUS
        self.bindings = Bindings(COMMANDS, KeyPreferences.load().changed)
        self._taken_from_the_editor: set[str] = set()
        self._apply()

    def key_of(self, name: str) -> str:
        """Return the command's key as the user reads it, if it has one."""
        return next(map(shown, self.bindings.keys.get(name, ())), "")

    def choose(self) -> None:
        dialog = KeysDialog(self.window, self._menus, self.bindings)
        if dialog.exec():
            self.bindings = dialog.bindings
            KeyPreferences(self.bindings.changed).store()
            self._apply()
        dialog.deleteLater()

    def _apply(self) -> None:
        bindings = self.bindings
        for name, command in bindings.commands.items():
            action, key = self.window.commands[name], self.key_of(name)
            action.setToolTip(plain_title(command.title) + (key and f" ({key})"))
            if command.in_editor:
                action.setText(command.title + (key and f"\t{key}"))
            else:
                action.setShortcuts([QKeySequence(each) for each in bindings.keys[name]])
        self._taken_from_the_editor = {
            key
            for name in _KNOWN_TO_TEXT_FIELDS
            for key in bindings.defaults(name)
            if bindings.owner(key) != name
        }
        if self.window.workspace:
            self.opened(self.window.workspace)

    def opened(self, workspace: Workspace) -> None:
        own = (name for name, command in self.bindings.commands.items() if command.in_editor)
        workspace.editor.bound = {key: name for name in own for key in self.bindings.keys[name]}
        workspace.editor.setTabChangesFocus("Tab" not in workspace.editor.bound)
        for name, sign in workspace.panel.keys.items():
            sign.setText(self.key_of(name))
        if DEMO_NOTICE in workspace.notices.texts:
            introduce_demo(workspace)
        if self._taken_from_the_editor:
            workspace.editor.installEventFilter(self)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        """Qt's text field claims keys such as Ctrl+X, whatever command has them now."""
        if not isinstance(event, QKeyEvent):
            return False
        key = QKeySequence(event.keyCombination()).toString()
        owner = self.bindings.owner(key) if key in self._taken_from_the_editor else ""
        return owner is None or bool(owner and not self.bindings.commands[owner].in_editor)
