"""Remembers the files that were open lately."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from virgule.preferences import Preferences
from virgule.ui import opening
from virgule.ui.command import always
from virgule.ui.feature import Feature
from virgule.ui.welcome import Welcome
from virgule.ui.widgets import ask_choice, tell
from virgule.ui.workspace import Workspace

if TYPE_CHECKING:
    from virgule.ui.window import MainWindow

_KEPT, _ON_THE_WELCOME_PAGE = 10, 4


@dataclass
class RecentFiles(Preferences):
    FILE = "recent.json"

    paths: list[str] = field(default_factory=list)


def _stored() -> list[Path]:
    return [Path(each) for each in RecentFiles.load().paths if isinstance(each, str)][:_KEPT]


def _titled(paths: list[Path]) -> dict[str, Path]:
    uses = Counter(path.name for path in paths)
    return {f"{p.name} — {p.parent}" if uses[p.name] > 1 else p.name: p for p in paths}


class Recent(Feature):
    MENUS = {
        "&File": [
            always("recent", "Open Recen&t", "", lambda w: w.feature(Recent).choose()),
            always(
                "clear_recent", "&Forget Recent Files", "", lambda w: w.feature(Recent).keep([])
            ),
        ]
    }

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._noted: Path | None = None
        self.menu = QMenu(window)
        recent, clear = window.commands["recent"], window.commands["clear_recent"]
        file_menu = next(each for each in recent.associatedObjects() if isinstance(each, QMenu))
        file_menu.removeAction(clear)
        file_menu.insertAction(window.commands["audio"], recent)
        recent.setMenu(self.menu)
        self._fill()

    def opened(self, workspace: Workspace) -> None:
        self._noted = None
        workspace.changed.connect(self._note)  # Save As gives the document another file.
        self._note()

    def _note(self) -> None:
        path = self.window.workspace.document.path if self.window.workspace else None
        if path and path != self._noted:
            self._noted = path
            self.keep([path, *(each for each in _stored() if each != path)])

    def keep(self, paths: list[Path]) -> None:
        RecentFiles([str(path) for path in paths[:_KEPT]]).store()
        self._fill()

    def _fill(self) -> None:
        self.menu.clear()
        actions = []
        for title, path in _titled(_stored()).items():
            actions.append(action := QAction(title.replace("&", "&&"), self.menu))
            # Opening fills the menu anew, which must wait until this action is out of use.
            later = partial(QTimer.singleShot, 0, self, partial(self._open, path))
            action.triggered.connect(lambda _=False, later=later: later())
        self.menu.addActions(actions)
        self.menu.addSeparator()
        self.menu.addAction(self.window.commands["clear_recent"])
        if welcome := self.window.findChild(Welcome):
            welcome.show_recent(actions[:_ON_THE_WELCOME_PAGE])

    def choose(self) -> None:
        """The way in from the palette, which has no submenus."""
        if not (paths := _titled(_stored())):
            tell(self.window, "No file has been opened lately.")
        elif title := ask_choice(self.window, "Open Recent", "Open:", list(paths)):
            self._open(paths[title])

    def _open(self, path: Path) -> None:
        opening.open_paths(self.window, [path])
        if not path.exists():
            self.keep([each for each in _stored() if each != path])
