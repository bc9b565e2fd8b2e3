"""Remembers the files and the stories that were open lately."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from virgule.preferences import Preferences
from virgule.story.folder import Files
from virgule.story.reader import StoryReader
from virgule.story.story import Part
from virgule.tasks import Progress
from virgule.ui.context import Context, WindowFeature
from virgule.ui.dialogs.open_file import open_paths
from virgule.ui.rows import Row, TextRun, row_of_part
from virgule.ui.shell.welcome import Welcome
from virgule.ui.wait import WindowTasks
from virgule.ui.widgets import ask_choice, tell
from virgule.ui.workspace.workspace import Workspace

_KEPT, _ON_THE_WELCOME_PAGE = 10, 4


@dataclass
class RecentFiles(Preferences):
    """The stored list."""

    FILE = "recent.json"

    paths: list[str] = field(default_factory=list)
    stories: dict[str, Any] = field(default_factory=dict)
    """By folder: its totals, its state and its share reviewed, as reading it all would be slow."""


def _stored() -> list[Path]:
    return [Path(each) for each in RecentFiles.load().paths if isinstance(each, str)][:_KEPT]


def _titled(paths: list[Path]) -> dict[str, Path]:
    uses = Counter(path.name for path in paths)
    return {f"{p.name} — {p.parent}" if uses[p.name] > 1 else p.name: p for p in paths}


def _row_of_story(folder: Path, summary: object) -> Row:
    row = Row(folder.name, "Story", tip=str(folder))
    match summary:
        case [str(facts), str(state), int(share) | float(share)]:
            return row._replace(body=[TextRun(facts)], footer=state, share=min(max(share, 0), 1))
    return row


def _parts(paths: Sequence[Path], progress: Progress) -> Iterator[tuple[Path, Part]]:
    for path in paths:
        for part in StoryReader(path.parent).read(progress, files=Files([path], [])).parts:
            yield path, part


class Recent(WindowFeature):
    """Lists recent files and stories in their submenu and on the welcome page."""

    def __init__(self, context: Context, welcome: Welcome) -> None:
        super().__init__(context)
        self._welcome, self._tasks = welcome, WindowTasks(self)
        self._rows: dict[Path, Row] = {}
        self._summary: tuple[Path, list[object]] | None = None
        self._noted: Path | None = None
        self.menu = QMenu(context.window)
        recent, clear = context.commands["recent"], context.commands["clear_recent"]
        file_menu = next(each for each in recent.associatedObjects() if isinstance(each, QMenu))
        file_menu.removeAction(clear)
        recent.setMenu(self.menu)
        context.opened.connect(self._opened)
        context.story_changed.connect(self._note_story)
        # Queued, as the page also shows for a moment between two documents.
        welcome.shown.connect(self._fill_page, Qt.ConnectionType.QueuedConnection)
        welcome.recent.chosen.connect(lambda number: self._open(list(self._rows)[number]))
        self._fill()

    def close(self) -> None:
        self._tasks.cancel()

    def _opened(self, workspace: Workspace) -> None:
        self._noted = None
        self._tasks.cancel()
        workspace.changed.connect(self._note)  # Save As gives the document another file.
        self._note()

    def forget(self) -> None:
        self.keep([])

    def _note(self) -> None:
        path = self.context.workspace.document.path if self.context.workspace else None
        if path and path != self._noted:
            self._noted = path
            if not (self.context.story and self.context.story.holds(path)):
                self._put_first(path)

    def _note_story(self) -> None:
        if (story := self.context.story) is None:
            self._summary = None
            self._fill_page()
        elif story.is_complete:
            summary = story.folder, [story.facts, story.state, round(story.share_reviewed, 2)]
            if summary != self._summary:
                self._summary = summary
                self._put_first(story.folder)

    def _put_first(self, path: Path) -> None:
        self.keep([path, *(each for each in _stored() if each != path)])

    def keep(self, paths: list[Path]) -> None:
        names, stories = [str(path) for path in paths[:_KEPT]], RecentFiles.load().stories
        if self._summary:
            stories[str(self._summary[0])] = self._summary[1]
        RecentFiles(names, {name: stories[name] for name in names if name in stories}).store()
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
        self.menu.addAction(self.context.commands["clear_recent"])
        self._fill_page()

    def _fill_page(self) -> None:
        """Files are read anew, so that no speaker's name has to be stored."""
        self._tasks.cancel()
        if self.context.workspace or self.context.story or not self._welcome.isVisible():
            return
        paths, stories = _stored()[:_ON_THE_WELCOME_PAGE], RecentFiles.load().stories
        self._rows = {
            path: _row_of_story(path, stories[str(path)])
            if str(path) in stories
            else Row(path.name)
            for path in paths
        }
        self._welcome.show_recent(list(self._rows.values()))
        if files := [path for path in paths if str(path) not in stories]:
            self._tasks.start(partial(_parts, files), each=self._describe)

    def _describe(self, described: tuple[Path, Part]) -> None:
        """A project takes the place of its original."""
        path, part = described
        self._rows = {part.path if each == path else each: row for each, row in self._rows.items()}
        self._rows[part.path] = row_of_part(part)._replace(title=part.path.name)
        self._welcome.show_recent(list(self._rows.values()))

    def choose(self) -> None:
        """The way in from the palette, which has no submenus."""
        if not (paths := _titled(_stored())):
            tell(self.context.window, "No file has been opened lately.")
        elif title := ask_choice(self.context.window, "Open Recent", "Open:", list(paths)):
            self._open(paths[title])

    def _open(self, path: Path) -> None:
        open_paths(self.context, [path])
        if not path.exists():
            self.keep([each for each in _stored() if each != path])
