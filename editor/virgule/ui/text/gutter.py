"""The time and the speaker beside each paragraph."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
)
from PySide6.QtWidgets import QWidget

from virgule.transcript.times import clock
from virgule.transcript.transcript import Paragraph, Transcript
from virgule.transcript.word import Word
from virgule.ui.theme import Theme
from virgule.ui.widgets import scaled

_PADDING = 16
_WIDEST_NAME = 18


class Gutter(QWidget):
    """Paints the time and the speaker of each paragraph in view."""

    time_clicked = Signal(int)
    speaker_clicked = Signal(str)

    def __init__(
        self,
        page: QWidget,
        transcript: Transcript,
        theme: Callable[[], Theme],
        first_lines: Callable[[QRect], Mapping[int, QRect]],
    ) -> None:
        super().__init__(page, autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self._page, self._transcript = page, transcript
        self._theme, self._first_lines = theme, first_lines
        self._speakers = transcript.speakers
        self._latest = max((w.start for w in transcript.words if w.start is not None), default=None)

    def follow(self, old: Sequence[Word], new: Sequence[Word]) -> bool:
        """Take in an edit or its undoing. Return whether the width may have changed."""
        before, times = (self._speakers, self._latest), (self._latest, *(w.start for w in new))
        self._latest = max((time for time in times if time is not None), default=None)
        if {w.speaker for w in old} != {w.speaker for w in new}:
            self._speakers = self._transcript.speakers
        return before != (self._speakers, self._latest)

    def colour_of(self, speaker: str) -> QColor:
        number = self._speakers.index(speaker) if speaker in self._speakers else 0
        colours = self._theme().speakers
        return QColor(colours[number % len(colours)])

    def _font(self, bold: bool = False) -> QFont:
        return scaled(self._page.font(), 0.78, bold)

    def _time_width(self) -> int:
        if self._latest is None:
            return 0
        return QFontMetrics(self._font()).horizontalAdvance(clock(self._latest)) + _PADDING * 3 // 4

    def wanted_width(self) -> int:
        metrics = QFontMetrics(self._font(bold=True))
        names = max((metrics.horizontalAdvance(name) + 4 for name in self._speakers), default=0)
        return _PADDING + self._time_width() + min(names, _WIDEST_NAME * metrics.averageCharWidth())

    def _rows(self, area: QRect) -> list[tuple[QRect, Paragraph]]:
        transcript, rows = self._transcript, []
        for number, line in self._first_lines(area).items():
            span = transcript.word_range(number)
            if words := [w for w in transcript.words[span.start : span.stop] if w.text]:
                rows.append(
                    (QRect(0, line.top() + 1, self.width(), line.height()), Paragraph(words))
                )
        return rows

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (rows := self._rows(event.rect())):
            return
        theme, middle = self._theme(), Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            for row, paragraph in rows:
                if paragraph.start is not None:
                    painter.setFont(self._font())
                    painter.setPen(theme["muted"])
                    painter.drawText(
                        row.adjusted(_PADDING, 0, 0, 0), middle, clock(paragraph.start)
                    )
                if name := paragraph.speaker:
                    place = row.adjusted(_PADDING + self._time_width(), 0, 0, 0)
                    painter.setFont(self._font(bold=True))
                    painter.setPen(self.colour_of(name))
                    elide = Qt.TextElideMode.ElideRight
                    text = painter.fontMetrics().elidedText(name, elide, place.width())
                    painter.drawText(place, middle, text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        for row, paragraph in self._rows(self.rect()):
            if not row.contains(point):
                continue
            if point.x() < _PADDING + self._time_width():
                if paragraph.start is not None:
                    self.time_clicked.emit(paragraph.start)
            elif paragraph.speaker:
                self.speaker_clicked.emit(paragraph.speaker)
