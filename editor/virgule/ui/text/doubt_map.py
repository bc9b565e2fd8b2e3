"""A scroll bar that shows where the remaining doubts are."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QScrollBar

from virgule.suggest.review import Review
from virgule.transcript.suggestion import Certainty
from virgule.ui.theme import Theme

_TICK_HEIGHT = 3


class DoubtMap(QScrollBar):
    """A scroll bar with a tick for each doubtful suggestion."""

    def __init__(self, review: Callable[[], Review | None], theme: Callable[[], Theme]) -> None:
        super().__init__()
        self._review, self._theme = review, theme
        self._ticks: list[int] = []
        self._region = QRegion()

    def refresh(self) -> None:
        if (ticks := self.ticks()) != self._ticks:
            self._ticks, self._region = ticks, QRegion()
            for top in ticks:
                self._region += QRect(self.width() - 5, top, 4, _TICK_HEIGHT - 1)
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.refresh()

    def ticks(self) -> list[int]:
        """Return the top of each tick. Places go by words, so that no layout is needed."""
        if (review := self._review()) is None:
            return []
        rows = review.doubts() * (self.height() // _TICK_HEIGHT) // max(len(review.scores), 1)
        return [_TICK_HEIGHT * row for row in np.unique(rows).tolist()]

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colour = self._theme().shades[Certainty.DOUBTFUL].ink
        with QPainter(self) as painter:
            painter.setOpacity(0.55)
            painter.setClipRegion(self._region)
            painter.fillRect(self.rect(), colour)
