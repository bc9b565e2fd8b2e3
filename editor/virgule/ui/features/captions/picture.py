"""A video's picture, with the caption of the moment."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from virgule.audio.video import Still

_LINES_A_PICTURE = 13
_BEHIND_TEXT = QColor(0, 0, 0, 190)


class Picture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.still: Still | None = None
        self.lines: list[str] = []
        self._image, self._time = QImage(), ""
        self.setAccessibleName("Video")
        self.setMinimumHeight(90)

    def sizeHint(self) -> QSize:
        return QSize(384, 216)

    def display(self, still: Still | None, lines: list[str], time: str) -> None:
        if still is not self.still or (lines, time) != (self.lines, self._time):
            self.still, self.lines, self._time, self._image = still, lines, time, QImage()
            if still:
                size = still.width, still.height, 3 * still.width
                self._image = QImage(still.rgb, *size, QImage.Format.Format_RGB888)
            self.setAccessibleDescription(" ".join(lines))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        frame = self.rect()
        with QPainter(self) as painter:
            painter.fillRect(frame, Qt.GlobalColor.black)
            if self.still:
                frame.setSize(
                    self._image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
                )
                frame.moveCenter(self.rect().center())
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(frame, self._image)
            painter.setPen(Qt.GlobalColor.white)
            box = self._box(painter, self._time)
            box.moveTopLeft(frame.topLeft())
            self._write(painter, box, self._time)
            painter.setFont(self._caption_font(frame))
            bottom = frame.bottom() - frame.height() // 16
            for line in reversed(self.lines):
                box = self._box(painter, line)
                box.moveCenter(frame.center())
                box.moveBottom(bottom)
                self._write(painter, box, line)
                bottom = box.top() - 1

    def _caption_font(self, frame: QRect) -> QFont:
        """Shrink the text only where a line would leave the picture."""
        font = QFont(self.font())
        font.setPixelSize(size := max(frame.height() // _LINES_A_PICTURE, 8))
        widest = max(map(QFontMetrics(font).horizontalAdvance, self.lines), default=0)
        font.setPixelSize(max(min(size, int(size * 0.92 * self.width() / max(widest, 1))), 6))
        return font

    def _box(self, painter: QPainter, text: str) -> QRect:
        metrics = painter.fontMetrics()
        return QRect(0, 0, metrics.horizontalAdvance(f" {text} "), metrics.height())

    def _write(self, painter: QPainter, box: QRect, text: str) -> None:
        painter.fillRect(box, _BEHIND_TEXT)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
