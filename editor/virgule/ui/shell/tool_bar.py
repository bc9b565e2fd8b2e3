"""The toolbar."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSizePolicy, QSpinBox, QToolBar, QToolButton, QWidget

from virgule.errors import counted
from virgule.ui.context import Context
from virgule.ui.shell.icons import icon
from virgule.ui.widgets import button, label
from virgule.ui.workspace.workspace import Workspace


class ToolBar(QToolBar):
    """The most used commands, and the threshold for accepting in bulk."""

    def __init__(self, context: Context) -> None:
        super().__init__("Tools", movable=False, iconSize=QSize(20, 20))
        self._context, self._actions = context, context.commands
        self._drawn: tuple[str, bool] | None = None
        self.toggleViewAction().setVisible(False)
        self._speed = label()
        self._speed.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._speed.setMinimumWidth(self._speed.fontMetrics().horizontalAdvance("1.75× "))
        self.threshold = QSpinBox(suffix="%", minimum=0, maximum=99, singleStep=5)
        self.threshold.setAccessibleName("Least confidence to accept")
        self.threshold.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.threshold.setValue(context.settings.threshold)
        self.threshold.valueChanged.connect(self._keep_threshold)
        self.threshold.editingFinished.connect(self._return_to_text)
        self.accept = button("", self._accept_above)
        self._add("open", "save", "export", titled=True)
        self.addSeparator()
        self._add("back", "play", "forward", "slower")
        self.addWidget(self._speed)
        self._add("faster")
        self.addSeparator()
        for widget in (self.accept, label(" at least "), self.threshold, label(" likely")):
            self.addWidget(widget)
        self.addWidget(gap := QWidget())
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._actions["find"].setIconText("Find")
        self._add("find", titled=True)

    def _add(self, *names: str, titled: bool = False) -> None:
        for name in names:
            self.addAction(self._actions[name])
            tool = self.widgetForAction(self._actions[name])
            if titled and isinstance(tool, QToolButton):
                tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def _keep_threshold(self, percent: int) -> None:
        self._context.settings.threshold = percent
        self._context.settings.store()
        self.describe(self._context.workspace)

    def _accept_above(self) -> None:
        """The button shows the count; while that is still growing, the whole count is asked."""
        if workspace := self._context.workspace:
            workspace.bulk.above_threshold(confirm=workspace.session.worker.progress < 1)
            self._return_to_text()

    def _return_to_text(self) -> None:
        if workspace := self._context.workspace:
            workspace.editor.setFocus()

    def has_threshold(self) -> bool:
        return self._context.workspace is not None

    def go_to_threshold(self) -> None:
        self.threshold.setFocus()
        self.threshold.selectAll()

    def describe(self, workspace: Workspace | None) -> None:
        theme = self._context.themes.current
        count = workspace.session.worker.count(self.threshold.value() / 100) if workspace else 0
        self.accept.setText(
            f"Accept {counted(count, 'Suggestion')}" if count else "Accept Suggestions"
        )
        self.accept.setToolTip("Accepts marks and capitals alone, and never changes a word")
        self.accept.setEnabled(count > 0)
        self.threshold.setEnabled(workspace is not None)
        player = workspace.transport.player if workspace else None
        self._speed.setText(f"{player.speed if player else 1.0}×")
        playing = bool(player and player.playing)
        if self._drawn != (theme.name, playing):
            self._drawn = theme.name, playing
            if more := self.findChild(QToolButton, "qt_toolbar_ext_button"):
                more.setIcon(icon("more", theme))
            for name in ("open", "save", "export", "back", "forward", "slower", "faster", "find"):
                self._actions[name].setIcon(icon(name, theme))
            self._actions["play"].setIcon(icon("pause" if playing else "play", theme))
