"""Gives every command its keys, and lets the user choose others."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence

from virgule.ui.command import Menus, commands_in, plain_title
from virgule.ui.context import Context
from virgule.ui.dialogs.open_file import DEMO_NOTICE, introduce_demo
from virgule.ui.shell.keys.bindings import Bindings, KeyPreferences, shown
from virgule.ui.shell.keys.dialog import KeysDialog
from virgule.ui.widgets import run_dialog
from virgule.ui.workspace.workspace import Workspace

_KNOWN_TO_TEXT_FIELDS = ("undo", "redo", "cut", "copy", "paste", "select_all")


class Shortcuts(QObject):
    """Gives the actions and the editor the keys that are in force."""

    def __init__(self, context: Context, menus: Menus) -> None:
        super().__init__(context)
        self._context, self._menus = context, menus
        self.bindings = Bindings(commands_in(menus), KeyPreferences.load().changed)
        self._taken_from_the_editor: set[str] = set()
        context.opened.connect(self._bind_editor)
        self._apply()

    def key_of(self, name: str) -> str:
        """Return the command's key as the user reads it, if it has one."""
        return next(map(shown, self.bindings.keys.get(name, ())), "")

    def choose(self) -> None:
        dialog = KeysDialog(self._context.window, self._menus, self.bindings)
        if run_dialog(dialog):
            self.bindings = dialog.bindings
            KeyPreferences(self.bindings.changed).store()
            self._apply()

    def _apply(self) -> None:
        bindings = self.bindings
        for name, command in bindings.commands.items():
            action, key = self._context.commands[name], self.key_of(name)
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
        if self._context.workspace:
            self._bind_editor(self._context.workspace)

    def _bind_editor(self, workspace: Workspace) -> None:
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
