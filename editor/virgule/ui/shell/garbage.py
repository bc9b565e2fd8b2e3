"""Keeps Python's garbage collector from stalling the window.

A collection holds up every thread, and a full one walks every word of a transcript: 0.2 s for
100,000 words. So young objects are collected in small batches, and all only while nobody works.
"""

import gc

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCursor

from virgule.ui.context import Context
from virgule.ui.wait import is_waiting

_NEVER_IN_FULL = (10_000, 1, 2**30)
_YOUNG_COLLECTIONS_BETWEEN = 10
_IDLE_MS = 10_000


class GarbageCollector:
    """Takes over the full collections for as long as the window is open."""

    def __init__(self, context: Context) -> None:
        self._context, self._thresholds = context, gc.get_threshold()
        self._last_seen: object = None
        gc.set_threshold(*_NEVER_IN_FULL)
        self.timer = QTimer(context.window, interval=_IDLE_MS)
        self.timer.timeout.connect(self._collect_if_idle)
        self.timer.start()

    def close(self) -> None:
        self.timer.stop()
        gc.set_threshold(*self._thresholds)

    def _collect_if_idle(self) -> None:
        last, self._last_seen = self._last_seen, self._places()
        is_due = gc.get_count()[2] >= _YOUNG_COLLECTIONS_BETWEEN
        if is_due and last == self._last_seen and not is_waiting():
            gc.collect()

    def _places(self) -> list[object]:
        """Return where the pointer, the caret, the page and the playhead are."""
        places: list[object] = [QCursor.pos()]
        if workspace := self._context.workspace:
            editor, player = workspace.editor, workspace.transport.player
            places += editor.textCursor().position(), editor.verticalScrollBar().value()
            places += editor.document().revision(), player and player.position
        return places
