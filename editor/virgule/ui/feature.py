"""What the window asks of each of its larger parts, such as the waveform or the glossary."""

from typing import TYPE_CHECKING, ClassVar

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from virgule.ui.command import Menus
from virgule.ui.workspace import Workspace

if TYPE_CHECKING:
    from virgule.ui.window import MainWindow


class Feature(QObject):
    """Lives as long as its window. `window.feature(Kind)` finds it."""

    MENUS: ClassVar[Menus] = {}
    """Commands to add to the menus of these titles."""
    RANK: ClassVar[int] = 0
    """In a menu that features share, the commands of a lower rank come first."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.window = window

    def opened(self, workspace: Workspace) -> None:
        """Add tabs, listeners and decorations to a document's workspace."""

    def closing(self, workspace: Workspace) -> None:
        """Stop what works on the document, and take listeners off its transcript and history."""

    def shut_down(self) -> None:
        """Stop all threads."""

    def restyle(self) -> None:
        """Follow a change of theme or of text size."""

    def status(self) -> str:
        """Return a few words for the status bar. This is asked often, so it must be quick."""
        return ""

    def fill_menu(self, menu: QMenu, position: int) -> None:
        """Add to the context menu of the word at this position."""
