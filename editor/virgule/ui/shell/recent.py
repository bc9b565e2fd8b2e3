"""Remembers the files that were open lately."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from virgule.preferences import Preferences
from virgule.ui.context import Context
from virgule.ui.dialogs.open_file import open_paths
from virgule.ui.shell.welcome import Welcome
from virgule.ui.widgets import ask_choice, tell
from virgule.ui.workspace.workspace import Workspace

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


class Recent(QObject):
    """Lists the recent files in their submenu and on the welcome page."""

    def __init__(self, context: Context, welcome: Welcome) -> None:
        super().__init__(context)
        self._context, self._welcome = context, welcome
        self._noted: Path | None = None
        self.menu = QMenu(context.window)
        recent, clear = context.commands["recent"], context.commands["clear_recent"]
        file_menu = next(each for each in recent.associatedObjects() if isinstance(each, QMenu))
        file_menu.removeAction(clear)
        recent.setMenu(self.menu)
        context.opened.connect(self._opened)
        self._fill()

    def _opened(self, workspace: Workspace) -> None:
        self._noted = None
        workspace.changed.connect(self._note)  # Save As gives the document another file.
        self._note()

    def forget(self) -> None:
        self.keep([])

    def _note(self) -> None:
        path = self._context.workspace.document.path if self._context.workspace else None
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
        self.menu.addAction(self._context.commands["clear_recent"])
        self._welcome.show_recent(actions[:_ON_THE_WELCOME_PAGE])

    def choose(self) -> None:
        """The way in from the palette, which has no submenus."""
        if not (paths := _titled(_stored())):
            tell(self._context.window, "No file has been opened lately.")
        elif title := ask_choice(self._context.window, "Open Recent", "Open:", list(paths)):
            self._open(paths[title])

    def _open(self, path: Path) -> None:
        open_paths(self._context, [path])
        if not path.exists():
            self.keep([each for each in _stored() if each != path])
