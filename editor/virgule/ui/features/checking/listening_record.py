"""Notes what the user listens to, and shows it under the seek bar and in the text."""

import time

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QTextCharFormat
from PySide6.QtWidgets import QVBoxLayout, QWidget

from virgule.formats.project_file import FORMAT as PROJECT
from virgule.interviews.listened import Listened
from virgule.transcript.word import Word
from virgule.ui.context import Context, Feature
from virgule.ui.features.checking.changes import CheckingPreferences
from virgule.ui.workspace.workspace import Workspace

_LATENESS_MS = 250
_SHOW_EVERY_MS = 1000
_WORTH_SAVING_MS = 10_000


class ListeningRecord(Feature):
    """Follows the playhead. What is skipped or wound past does not count."""

    def __init__(self, context: Context, workspace: Workspace) -> None:
        super().__init__(context, workspace)
        self._transport, self.listened = workspace.transport, Listened(self.session.transcript)
        self._preferences = context.preferences(CheckingPreferences)
        self._last: tuple[int, float] | None = None
        self._counted = self.listened.milliseconds
        self._faded = QTextCharFormat()
        self._band = _Band(workspace, self.listened)
        self._soon = QTimer(self, singleShot=True, interval=_SHOW_EVERY_MS)
        self._soon.timeout.connect(self._show)
        self._transport.ticked.connect(self._follow)
        self._transport.sought.connect(self._begin_again)
        self.editor.decorators.append(self._look)

    def restyle(self) -> None:
        colour = self.editor.theme["text"]
        colour.setAlphaF(0.5)
        self._faded.setForeground(colour)

    def status(self) -> str:
        if not ((player := self._transport.player) and self.listened.stretches):
            return ""
        percent = min(
            round(100 * self.listened.milliseconds / (player.recording.duration or 1)), 100
        )
        return f"{percent}% listened to" * (percent > 0)

    def _begin_again(self) -> None:
        self._last = None
        self._follow()

    def _follow(self) -> None:
        player = self._transport.player
        assert player
        position, now = player.position, time.monotonic()
        if self._last:
            start, then = self._last
            if 0 < position - start <= 1000 * (now - then) * player.speed + _LATENESS_MS:
                self.listened.add(start, position)
                if not self._soon.isActive():
                    self._soon.start()
        self._last = (position, now) if player.playing else None

    def _show(self) -> None:
        self._band.update()
        if self._preferences.fade_unplayed:
            self.editor.refresh()
        document = self.session.document
        is_news = self.listened.milliseconds - self._counted >= _WORTH_SAVING_MS
        if is_news and document.format is PROJECT:
            self._counted = self.listened.milliseconds
            document.history.mark_unsaved()

    def _look(self, _: int, word: Word) -> QTextCharFormat | None:
        fades = self._preferences.fade_unplayed and word.start is not None
        return self._faded if fades and not self.listened.covers(word) else None


class _Band(QWidget):
    def __init__(self, workspace: Workspace, listened: Listened) -> None:
        super().__init__()
        self._workspace, self._listened = workspace, listened
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFixedHeight(3)
        bar = workspace.transport.bar
        bar.setToolTip("The green line shows what you have listened to")
        column = QVBoxLayout(bar)
        column.setContentsMargins(0, bar.sizeHint().height() + 3, 0, 0)
        column.addWidget(self)
        bar.setMinimumHeight(bar.sizeHint().height() + 6)

    def paintEvent(self, _: QPaintEvent) -> None:
        if player := self._workspace.transport.player:
            scale = self.width() / max(player.recording.duration, 1)
            with QPainter(self) as painter:
                for start, end in self._listened.stretches:
                    box = QRectF(start * scale, 0, max((end - start) * scale, 1), self.height())
                    painter.fillRect(box, self._workspace.editor.theme["good"])
