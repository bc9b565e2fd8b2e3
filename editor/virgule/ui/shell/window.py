"""The main window."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

from PySide6.QtCore import QAbstractEventDispatcher, QByteArray, QSize, QTimer
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from virgule.storage import bundled
from virgule.tasks import WINDOW_TURN
from virgule.ui.command import Command, Menus, commands_in
from virgule.ui.context import Context, Feature, WindowFeature
from virgule.ui.dialogs.open_file import close_everything, open_paths
from virgule.ui.shell.garbage import GarbageCollector
from virgule.ui.shell.keys.shortcuts import Shortcuts
from virgule.ui.shell.menu_bar import fill_menu_bar
from virgule.ui.shell.palette import Palette
from virgule.ui.shell.recent import Recent
from virgule.ui.shell.status_bar import StatusBar
from virgule.ui.shell.tool_bar import ToolBar
from virgule.ui.shell.welcome import Welcome
from virgule.ui.wait import is_waiting, off_thread, when_free
from virgule.ui.widgets import run_dialog
from virgule.ui.workspace.workspace import Workspace

_MESSAGE_MS = 4000
_WATCH_MS = 200
_Target = TypeVar("_Target")


class MainWindow(QMainWindow):
    """Shows one document at a time with the features that it is given, and runs the commands."""

    def __init__(
        self, features: Sequence[type[Feature] | type[WindowFeature]], menus: Menus
    ) -> None:
        super().__init__()
        # By default, each call from Qt into Python may wait 5 ms for a worker to release the GIL.
        sys.setswitchinterval(0.0001)
        events = QAbstractEventDispatcher.instance()
        events.awake.connect(self._woke)
        events.aboutToBlock.connect(self._rests)
        self._kinds = [kind for kind in features if issubclass(kind, Feature)]
        self._menus, self._table = menus, commands_in(menus)
        self._features: list[Feature] = []
        self._described: object = None
        self.context = context = Context(self)
        self.garbage = GarbageCollector(context)
        self.setWindowIcon(QIcon(str(bundled("resources") / "icons/virgule.svg")))
        self.setAcceptDrops(True)
        self.setMinimumSize(560, 420)
        self.resize(QSize(1180, 760).boundedTo(self.screen().availableSize()))
        self.restoreGeometry(QByteArray.fromBase64(context.settings.geometry.encode()))

        self.commands = context.commands
        self.commands |= {name: self._action(command) for name, command in self._table.items()}
        fill_menu_bar(self.menuBar(), menus, self.commands)
        themes = QActionGroup(self)
        for name in ("system", "light", "dark"):
            themes.addAction(self.commands[name])
        self.tools, self.status = ToolBar(context), StatusBar()
        self.addToolBar(self.tools)
        self.setStatusBar(self.status)
        self._pages = QStackedWidget()
        self._pages.addWidget(welcome := Welcome(context))
        self.setCentralWidget(self._pages)

        context.opened.connect(self._opened)
        context.closing.connect(self._closing)
        context.restyled.connect(self._restyle)
        context.story_changed.connect(self._describe)
        context.profile.learner.ended.connect(self._learned)
        lasting = (kind(context) for kind in features if issubclass(kind, WindowFeature))
        self._window_features = [Recent(context, welcome), *lasting]
        parts = (self.tools, Shortcuts(context, menus), *self._window_features)
        self._lasting = {type(each): each for each in (self, context, context.profile, *parts)}
        self._targets: dict[type, object] = dict(self._lasting.items())
        # The autosave and the queue write on other threads, and are only ever looked at.
        self._watch = QTimer(self, interval=_WATCH_MS)
        self._watch.timeout.connect(context.profile.learner.advance)
        self._watch.timeout.connect(self._describe)
        self._watch.start()
        self._describe()

    @property
    def workspace(self) -> Workspace | None:
        return self.context.workspace

    def target(self, kind: type[_Target]) -> _Target | None:
        """Return the object that the commands `on` this kind are given."""
        return cast(_Target | None, self._targets.get(kind))

    def _woke(self) -> None:
        WINDOW_TURN.begin()

    def _rests(self) -> None:
        WINDOW_TURN.end()

    def _action(self, command: Command[Any]) -> QAction:
        action = QAction(command.title, self, checkable=bool(command.ticked))
        action.setObjectName(command.name)
        action.setIconVisibleInMenu(False)
        action.triggered.connect(lambda: when_free(self, partial(self._run, command)))
        return action

    def _run(self, command: Command[Any]) -> None:
        if (target := self.target(command.on)) is not None:
            command.run(target)
        self._describe()

    def choose_command(self) -> None:
        palette = Palette(self, self._menus, self.commands)
        if run_dialog(palette) and (chosen := palette.chosen):
            chosen.trigger()

    def _opened(self, workspace: Workspace) -> None:
        workspace.changed.connect(self._changed)
        # A key that follows a step at once must find the suggestion's commands enabled.
        workspace.editor.current_changed.connect(self._enable_commands)
        workspace.said.connect(lambda text: self.status.showMessage(text, _MESSAGE_MS))
        workspace.transport.audio_wanted.connect(self.commands["audio"].trigger)
        self._features = [kind(self.context, workspace) for kind in self._kinds]
        workspace.menu_fillers += [feature.fill_menu for feature in self._features]
        for targets in (workspace.targets, *(feature.targets for feature in self._features)):
            self._targets |= {type(each): each for each in targets}
        self._restyle()
        self._pages.addWidget(workspace)
        self._pages.setCurrentWidget(workspace)
        workspace.editor.setFocus()
        QTimer.singleShot(0, workspace.editor, workspace.editor.resume)

    def _closing(self, workspace: Workspace) -> None:
        for feature in self._features:
            feature.close()
        self._features, self._targets = [], dict(self._lasting.items())
        self._pages.removeWidget(workspace)
        self._describe()

    def _learned(self) -> None:
        message = self.context.profile.learner.message
        self.status.showMessage(message.replace("\n", " "), 2 * _MESSAGE_MS)

    def _restyle(self) -> None:
        if editor := self.workspace and self.workspace.editor:
            editor.set_look(self.context.themes.current, self.context.settings.text_size)
        for feature in self._features:
            feature.restyle()
        self._describe()

    def _changed(self) -> None:
        """A keystroke need not pay for the counts and the menus, which the watch keeps up."""
        if workspace := self.workspace:
            session, player = workspace.session, workspace.transport.player
            history = session.history
            state = (
                (history.modified, history.can_undo, history.can_redo, session.worker.busy),
                player and (player.playing, player.speed),
            )
            if state != self._described:
                self._described = state
                self._describe()

    def _enable_commands(self) -> None:
        for command in self._table.values():
            action, target = self.commands[command.name], self.target(command.on)
            exists = target is not None
            action.setEnabled(exists and (command.enabled is None or command.enabled(target)))
            if command.ticked:
                action.setChecked(exists and command.ticked(target))

    def _describe(self) -> None:
        workspace = self.target(Workspace)
        # `[*]` is Qt's place for the mark of unsaved work, and is doubled to stay text.
        name = workspace and workspace.document.name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] — Virgule" if name else "Virgule[*]")
        self.setWindowModified(bool(workspace and workspace.document.history.modified))
        self._enable_commands()
        self.tools.describe(workspace)
        self.status.describe(workspace, [feature.status() for feature in self._features])
        if workspace:
            workspace.editor.doubt_map.refresh()
            workspace.panel.follow_count()
            workspace.report("Autosave", workspace.document.autosave.problem)
            workspace.report("The store of your corrections", self.context.profile.queue.problem)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        # Opening may ask a question, and the program that the files came from should not wait.
        QTimer.singleShot(0, self, partial(self.open_when_free, paths))

    def open_when_free(self, paths: Sequence[Path]) -> None:
        when_free(self, partial(open_paths, self.context, paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        if is_waiting() or not close_everything(self.context):
            event.ignore()
            return
        self._watch.stop()
        self.garbage.close()
        for feature in self._window_features:
            feature.close()
        settings = self.context.settings
        settings.geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        settings.store()
        off_thread(self.context.profile.queue.flush)
        self.context.profile.close()
