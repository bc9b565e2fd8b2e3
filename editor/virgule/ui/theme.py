"""Light and dark colours, following the system unless the user chooses."""

import tomllib
from dataclasses import dataclass
from functools import cache
from string import Template
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from virgule.storage import bundled
from virgule.transcript.suggestion import Certainty


class Shade(NamedTuple):
    """The colours of the suggestions of one certainty."""

    ink: QColor
    fill: QColor


@dataclass(frozen=True)
class Theme:
    """A set of colours, by role."""

    name: str
    colours: dict[str, str]
    speakers: list[str]
    shades: dict[Certainty, Shade]
    finding: Shade
    """Of words that the recogniser surely got wrong. A lesser doubt is fainter."""

    def __getitem__(self, role: str) -> QColor:
        return QColor(self.colours[role])


@cache
def load_theme(name: str) -> Theme:
    values = tomllib.loads((bundled("resources") / f"themes/{name}.toml").read_text("utf-8"))
    shades = {each: Shade(*map(QColor, values.pop(each).values())) for each in Certainty}
    speakers, finding = values.pop("speakers"), Shade(*map(QColor, values.pop("finding").values()))
    return Theme(name, values, speakers, shades, finding)


class Themes(QObject):
    """Applies the chosen theme to a window and its dialogs."""

    changed = Signal()

    def __init__(self, window: QWidget, choice: str) -> None:
        super().__init__(window)
        self._window = window
        self.choose(choice)
        QApplication.styleHints().colorSchemeChanged.connect(self.follow_system)

    def choose(self, choice: str) -> None:
        """Take `light`, `dark` or `system`."""
        self._choice = choice
        self.follow_system(QApplication.styleHints().colorScheme())

    def follow_system(self, scheme: Qt.ColorScheme) -> None:
        system = "dark" if scheme == Qt.ColorScheme.Dark else "light"
        self.current = load_theme(self._choice if self._choice in ("light", "dark") else system)
        sheet = Template((bundled("resources") / "themes/widgets.qss").read_text("utf-8"))
        icons = (bundled("resources") / "icons").as_posix()
        QApplication.setPalette(_palette(self.current))
        self._window.setStyleSheet(sheet.substitute(self.current.colours, icons=icons))
        self.changed.emit()


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(theme["button"], theme["window"])
    texts = (role.WindowText, role.Text, role.ButtonText)
    for name, roles in {
        "page": (role.Base,),
        "window": (role.AlternateBase,),
        "text": (*texts, role.HighlightedText, role.ToolTipText),
        "muted": (role.PlaceholderText,),
        "selection": (role.Highlight,),
        "accent": (role.Link, role.Accent),
    }.items():
        for each in roles:
            palette.setColor(each, theme[name])
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, theme["muted"])
    return palette
