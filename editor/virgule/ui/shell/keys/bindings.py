"""Which key runs which command: the defaults, with the user's changes over them."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

from virgule.preferences import Preferences
from virgule.ui.command import Command

IS_MAC = sys.platform == "darwin"
_CARET_KEYS = {"Up", "Down", "PgUp", "PgDown"} | {
    held + key for held in ("", "Ctrl+") for key in ("Left", "Right", "Home", "End")
}
_TYPING_KEYS = {"Space", "Tab", "Backtab", "Return", "Enter", "Backspace", "Del"}
# In Qt's spelling for macOS, Ctrl is Cmd, Alt is Option and Meta is Control.
_MAC_CARET_KEYS = {
    held + key for held in ("Ctrl+", "Alt+") for key in ("Left", "Right", "Up", "Down")
}
_MAC_SYSTEM_KEYS = {"Ctrl+H", "Ctrl+Alt+H", "Ctrl+M", "Ctrl+Space", "F11", "Shift+F11"}
_ON_A_MAC = {
    "Ctrl+H": "Meta+Ctrl+H",
    "Ctrl+M": "Meta+Ctrl+M",
    "Ctrl+Shift+Up": "Ctrl+Alt+Shift+Up",
    "Ctrl+Shift+Down": "Ctrl+Alt+Shift+Down",
    "F11": "Alt+F11",
    "Shift+F11": "Ctrl+Alt+[",
    "Shift+F12": "Ctrl+Alt+]",
}


@dataclass
class KeyPreferences(Preferences):
    """The keys that differ from the defaults, by command."""

    FILE = "keys.json"

    changed: dict[str, list[str]] = field(default_factory=dict)


def spelled(key: str) -> str:
    """Spell a key as Qt does, or return nothing if it is none."""
    sequence = QKeySequence(key)
    known = sequence.count() == 1 and sequence[0].key() != Qt.Key.Key_unknown  # type: ignore[index]
    return sequence.toString().replace("Num+", "") if known else ""


def shown(key: str) -> str:
    """A Mac has signs for the keys that are held."""
    formats = QKeySequence.SequenceFormat
    return QKeySequence(key).toString(formats.NativeText if IS_MAC else formats.PortableText)


def objection(command: Command[Any], key: str) -> str:
    """Say why the command cannot have this key, if it cannot."""
    bare, caret_keys = key.removeprefix("Shift+"), _CARET_KEYS
    if IS_MAC:
        if key in _MAC_SYSTEM_KEYS:
            return f"{shown(key)} belongs to macOS."
        caret_keys = _CARET_KEYS | _MAC_CARET_KEYS
    if key.replace("Shift+", "") in caret_keys:
        return f"{shown(key)} moves the caret."
    if (len(bare) == 1 or bare in _TYPING_KEYS) and not command.in_editor:
        return f"{shown(key)} is needed for typing."
    return ""


def _on_this_system(key: str) -> str:
    """On a Mac, Option alone moves the caret or types a character, so Cmd is added to it."""
    if not IS_MAC:
        return key
    return f"Ctrl+{key}" if key.startswith("Alt+") else _ON_A_MAC.get(key, key)


class Bindings:
    """No key ever has two commands: one that the user chose wins over a default."""

    def __init__(self, commands: Mapping[str, Command[Any]], changed: Mapping[str, object]) -> None:
        self.commands = commands
        self.keys = {name: self.defaults(name) for name in commands}
        for name, keys in changed.items():
            if name in commands and isinstance(keys, list):
                usable = (spelled(key) for key in keys if isinstance(key, str))
                self.give(name, [k for k in usable if k and not objection(commands[name], k)])

    def defaults(self, name: str) -> list[str]:
        return [spelled(_on_this_system(key)) for key in self.commands[name].keys.split()]

    def owner(self, key: str) -> str | None:
        return next((name for name, keys in self.keys.items() if key in keys), None)

    def give(self, name: str, keys: list[str]) -> None:
        self.keys = {other: [k for k in had if k not in keys] for other, had in self.keys.items()}
        self.keys[name] = list(dict.fromkeys(keys))

    @property
    def changed(self) -> dict[str, list[str]]:
        return {name: keys for name, keys in self.keys.items() if keys != self.defaults(name)}
