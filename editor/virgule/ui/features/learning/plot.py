"""The share of suggestions that the user accepted, over time."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from datetime import datetime

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QWidget

from virgule.learning.summary import Rate
from virgule.learning.versions import Version

_Align = Qt.AlignmentFlag


class AcceptancePlot(QWidget):
    """Each point is an equal number of decisions. A dotted line is a new version."""

    def __init__(self) -> None:
        super().__init__()
        self.rates: Sequence[Rate] = []
        self._versions: Sequence[Version] = []
        self.setAccessibleName("Suggestions accepted over time")
        self.setFixedHeight(6 * self.fontMetrics().height())

    def show_rates(self, rates: Sequence[Rate], versions: Sequence[Version]) -> None:
        self.rates, self._versions = rates, versions
        ends = [f"{rate.accepted:.0%}" for rate in (*rates[:1], *rates[-1:])]
        self.setAccessibleDescription(f"From {ends[0]} to {ends[1]}" if rates else "No data yet")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, palette, line = QPainter(self), self.palette(), self.fontMetrics().height()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        muted = palette.color(QPalette.ColorRole.PlaceholderText)
        painter.setPen(muted)
        if len(self.rates) < 2:
            text = "The plot begins once you have decided 40 suggestions one by one."
            painter.drawText(self.rect(), _Align.AlignTop | Qt.TextFlag.TextWordWrap, text)
            return
        left = self.fontMetrics().horizontalAdvance("100%") + 8
        area = QRectF(self.rect()).adjusted(left, line / 2, -4, -1.5 * line)
        floor = min(math.floor(5 * min(rate.accepted for rate in self.rates)) / 5, 0.8)
        self._draw_axes(painter, area, floor)
        step, times = area.width() / (len(self.rates) - 1), [rate.time for rate in self.rates]
        painter.setPen(QPen(muted, 1, Qt.PenStyle.DotLine))
        for place in {bisect_left(times, version.time) for version in self._versions} - {0}:
            x = min(area.left() + (place - 0.5) * step, area.right())
            painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
        points = [
            area.topLeft() + QPointF(at * step, area.height() * (1 - rate.accepted) / (1 - floor))
            for at, rate in enumerate(self.rates)
        ]
        painter.setPen(QPen(palette.color(QPalette.ColorRole.Accent), 2))
        painter.setBrush(palette.color(QPalette.ColorRole.Accent))
        painter.drawPolyline(points)
        for point in points:
            painter.drawEllipse(point, 1.5, 1.5)

    def _draw_axes(self, painter: QPainter, area: QRectF, floor: float) -> None:
        muted, line = painter.pen().color(), self.fontMetrics().height()
        faint = painter.pen().color()
        faint.setAlpha(60)
        for share in (0, 0.5, 1):
            y = area.bottom() - share * area.height()
            painter.setPen(faint)
            painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
            painter.setPen(muted)
            box = QRectF(0, y - line / 2, area.left() - 8, line)
            painter.drawText(box, _Align.AlignRight, f"{floor + share * (1 - floor):.0%}")
        first, last = (datetime.fromtimestamp(self.rates[at].time) for at in (0, -1))
        form = "%H:%M" if first.date() == last.date() else "%Y-%m-%d"
        box = QRectF(area.left(), area.bottom() + line / 2, area.width(), line)
        painter.drawText(box, _Align.AlignLeft, first.strftime(form))
        painter.drawText(box, _Align.AlignRight, last.strftime(form))
