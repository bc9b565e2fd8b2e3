"""Keeps Python's garbage collector from stalling the window.

A collection holds up every thread, and a full one walks every word of a transcript: 0.3 s for
100,000 words. So young objects are collected in small batches, and all of them only once the user
has been away for a minute and nothing is left to work out. Closed documents are garbage until
then, so after long ones a few seconds do.
"""

import gc

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCursor

from virgule.ui.context import Context
from virgule.ui.wait import is_waiting
from virgule.ui.workspace.workspace import Workspace

_NEVER_IN_FULL = (4000, 1, 2**30)
_YOUNG_COLLECTIONS_BETWEEN = 25
_TICK_MS, _IDLE_TICKS = 5000, 12
_MANY_CLOSED_WORDS = 200_000


class GarbageCollector:
    """Takes over the full collections for as long as the window is open."""

    def __init__(self, context: Context) -> None:
        self._context, self._thresholds = context, gc.get_threshold()
        self._last_seen: object = None
        self._idle_ticks = self._closed_words = 0
        context.closing.connect(self._closing)
        gc.set_threshold(*_NEVER_IN_FULL)
        self.timer = QTimer(context.window, interval=_TICK_MS)
        self.timer.timeout.connect(self._collect_if_idle)
        self.timer.start()

    def close(self) -> None:
        self.timer.stop()
        gc.set_threshold(*self._thresholds)

    def _collect_if_idle(self) -> None:
        last, self._last_seen = self._last_seen, self._places()
        is_due = gc.get_count()[2] >= _YOUNG_COLLECTIONS_BETWEEN
        workspace = self._context.workspace
        is_busy = is_waiting() or (workspace and workspace.session.busy)
        self._idle_ticks = 0 if is_busy or last != self._last_seen else self._idle_ticks + 1
        enough = 1 if self._closed_words >= _MANY_CLOSED_WORDS else _IDLE_TICKS
        if is_due and self._idle_ticks >= enough:
            self._closed_words = 0
            gc.collect()

    def _closing(self, workspace: Workspace) -> None:
        self._closed_words += len(workspace.session.transcript.words)

    def _places(self) -> list[object]:
        """Return where the pointer, the caret, the page and the playhead are."""
        places: list[object] = [QCursor.pos()]
        if workspace := self._context.workspace:
            editor, player = workspace.editor, workspace.transport.player
            places += editor.textCursor().position(), editor.verticalScrollBar().value()
            places += editor.document().revision(), player and player.position
        return places
