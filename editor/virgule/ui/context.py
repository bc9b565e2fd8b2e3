"""What a command or a feature is given of the window."""

from pathlib import Path
from typing import TypeVar, cast

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QMenu

from virgule.preferences import Preferences
from virgule.project.document import Document
from virgule.session.parked import Parked, ParkedDocuments
from virgule.session.profile import Profile
from virgule.session.session import Session
from virgule.story.story import Story
from virgule.ui.command import Command
from virgule.ui.settings import Settings
from virgule.ui.theme import Themes
from virgule.ui.wait import in_turns
from virgule.ui.workspace.workspace import Workspace

_Kind = TypeVar("_Kind", bound=Preferences)


class Context(QObject):
    """The state of one window: its document and story, profile, preferences, theme and commands."""

    opened = Signal(Workspace)
    closing = Signal(Workspace)
    recordings_opened = Signal(list)
    """The user opened these recordings, which have no transcript."""
    story_changed = Signal()
    """A story was opened, read again or closed."""
    restyled = Signal()
    """The theme or a preference changed."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self.window = window
        """The parent for dialogs."""
        self.workspace: Workspace | None = None
        self.story: Story | None = None
        self.parked = ParkedDocuments()
        """The story's other open documents."""
        self.profile = Profile()
        self.folder = Path.home()
        """Where file dialogs begin."""
        self.commands: dict[str, QAction] = {}
        self._preferences: dict[type, Preferences] = {}
        self.settings = self.preferences(Settings)
        self.themes = Themes(window, self.settings.theme)
        self.themes.changed.connect(self.restyled)

    def preferences(self, kind: type[_Kind]) -> _Kind:
        """Return the window's one copy of these preferences."""
        if kind not in self._preferences:
            self._preferences[kind] = kind.load()
        return cast(_Kind, self._preferences[kind])

    def prefer(self, kind: type[Preferences], field: str, value: object) -> None:
        """Change a preference, store it, and have the features follow."""
        setattr(self.preferences(kind), field, value)
        self.preferences(kind).store()
        self.restyled.emit()

    def show(self, document: Document, covered: bool = False) -> Workspace:
        """While a preview covers the window, it may be painted half-way."""
        self.drop_workspace()
        self.folder = document.folder or self.folder
        session = Session(document, self.profile)
        workspace = Workspace(session, self.themes.current, self.settings, self.folder)
        if covered:
            in_turns([])
        self.workspace = workspace
        self.opened.emit(workspace)
        return workspace

    def drop_workspace(self) -> None:
        """Stop showing the document, which is the caller's to close."""
        if workspace := self.workspace:
            self.closing.emit(workspace)
            self.workspace = None
            workspace.release()
            workspace.deleteLater()

    def park_workspace(self) -> None:
        """Stop showing the document, but keep it open as it is."""
        assert self.workspace
        session, place = self.workspace.session, self.workspace.place()
        parked = Parked(session.document, place, session.worker.final_count)
        if session.review:  # So that it need not be tagged again.
            session.transcript.tagging = session.review.tagging()
        self.workspace.remember_place()
        self.drop_workspace()
        self.parked.add(parked)

    def open_documents(self) -> dict[Path, Document]:
        """Return the one that is shown and those that are parked, by their resolved paths."""
        documents = {path: each.document for path, each in self.parked.by_path.items()}
        if self.workspace and (path := self.workspace.document.path):
            documents[path.resolve()] = self.workspace.document
        return documents

    def show_story(self, story: Story | None) -> None:
        self.story = story
        self.story_changed.emit()


class WindowFeature(QObject):
    """A part of the window that is made once, and outlasts each document."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.context = context

    def close(self) -> None:
        """Stop threads, as the window closes."""


class Feature(QObject):
    """A larger part of the window, such as the waveform. Each open document gets its own.

    It adds its tabs, listeners and decorations to the workspace when it is made.
    """

    def __init__(self, context: Context, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.context, self.workspace = context, workspace
        self.session, self.editor = workspace.session, workspace.editor
        self.targets: list[object] = [self]
        """What commands can be `on`."""

    def close(self) -> None:
        """Stop threads, and take listeners off the transcript, the history and the profile."""

    def restyle(self) -> None:
        """Follow the theme and the preferences, at the start and after each change."""

    def status(self) -> str:
        """Return a few words for the status bar, and update what shows another thread's work.

        This is called five times a second and after each command, so it must be quick.
        """
        return ""

    def fill_menu(self, menu: QMenu, position: int) -> None:
        """Add to the context menu of the word at this position."""


def switch(name: str, title: str, kind: type[Preferences], field: str = "") -> Command[Context]:
    """Make the command that turns a preference on and off: by default, the one of its name."""

    def is_on(context: Context) -> bool:
        return bool(getattr(context.preferences(kind), field or name))

    def toggle(context: Context) -> None:
        context.prefer(kind, field or name, not is_on(context))

    return Command(name, title, on=Context, run=toggle, ticked=is_on)
