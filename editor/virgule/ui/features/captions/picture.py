"""A video's picture, with the captions of the moment as a player would show them."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter, QPaintEvent, QTextLayout
from PySide6.QtWidgets import QWidget

from virgule.audio.video import Still
from virgule.formats.subtitles.cues.places import BOTTOM, MIDDLE, TOP, row_of, side_of
from virgule.transcript.transcript import one_line
from virgule.transcript.word import Word
from virgule.ui.text.mirror import qt_length
from virgule.ui.text.shading import style_format

_LINES_A_PICTURE = 16
_SAFE_MARGIN = 0.06
_BEHIND_TEXT = QColor(0, 0, 0, 190)
_NO_VIDEO = QColor(52, 56, 62)
_WIDESCREEN = QSize(1600, 900)


class PictureLine(NamedTuple):
    """A line on screen. Its text is its words, after any speaker's label."""

    text: str
    words: Sequence[Word]


class Picture(QWidget):
    """Shows a still, or an empty screen where there is no video, under some lines of captions."""

    def __init__(self) -> None:
        super().__init__()
        self.still: Still | None = None
        self._lines: Sequence[PictureLine] = ()
        self._image, self._time = QImage(), ""
        self.setAccessibleName("Video")
        self.setMinimumHeight(90)

    @property
    def lines(self) -> list[str]:
        return [line.text for line in self._lines]

    def sizeHint(self) -> QSize:
        return QSize(384, 216)

    def display(self, still: Still | None, lines: Sequence[PictureLine], time: str) -> None:
        if still is not self.still or (lines, time) != (self._lines, self._time):
            self.still, self._lines, self._time, self._image = still, lines, time, QImage()
            if still:
                size = still.width, still.height, 3 * still.width
                self._image = QImage(still.rgb, *size, QImage.Format.Format_RGB888)
            self.setAccessibleDescription(" ".join(self.lines))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        frame, shape = self.rect(), self._image.size() if self.still else _WIDESCREEN
        frame.setSize(shape.scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        frame.moveCenter(self.rect().center())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
            painter.fillRect(frame, _NO_VIDEO)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(frame, self._image)
            painter.setPen(Qt.GlobalColor.white)
            box = painter.fontMetrics().boundingRect(f" {self._time} ").adjusted(0, 0, 8, 0)
            box.moveTopLeft(self.rect().topLeft())
            painter.fillRect(box, _BEHIND_TEXT)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self._time)
            self._paint_lines(painter, frame)

    def _paint_lines(self, painter: QPainter, frame: QRect) -> None:
        font = self._caption_font(frame)
        height, margin = QFontMetrics(font).height(), _SAFE_MARGIN * frame.height()
        safe = QRectF(frame).adjusted(margin, margin, -margin, -margin)
        for row, share in ((TOP, 0), (MIDDLE, 0.5), (BOTTOM, 1)):
            lines = [line for line in self._lines if row_of(line.words[0].place) == row]
            top = safe.top() + share * (safe.height() - height * len(lines))
            for number, line in enumerate(lines):
                layout = _laid_out(line, font)
                wide = layout.lineAt(0).naturalTextWidth()
                left = safe.left() + (safe.width() - wide) * (side_of(line.words[0].place) + 1) / 2
                box = QRectF(left, top + number * height, wide, height)
                painter.fillRect(box.adjusted(-height / 4, 0, height / 4, 0), _BEHIND_TEXT)
                layout.draw(
                    painter, QPointF(left - layout.lineAt(0).naturalTextRect().left(), box.top())
                )

    def _caption_font(self, frame: QRect) -> QFont:
        """Shrink the text only where a line would leave the picture."""
        font = QFont(self.font())
        font.setPixelSize(size := max(frame.height() // _LINES_A_PICTURE, 8))
        widest = max(map(QFontMetrics(font).horizontalAdvance, self.lines), default=0)
        font.setPixelSize(max(min(size, int(size * 0.9 * self.width() / max(widest, 1))), 6))
        return font


def _laid_out(line: PictureLine, font: QFont) -> QTextLayout:
    layout, formats = QTextLayout(line.text, font), []
    start = qt_length(line.text) - qt_length(one_line(line.words))
    for word in line.words:
        formats.append(look := style_format(start, qt_length(word.text), word.style))
        coloured = look.format
        coloured.setForeground(QColor(word.colour or "white"))
        look.format = coloured
        start += qt_length(word.text) + bool(word.space)
    layout.setFormats(formats)
    layout.beginLayout()
    layout.createLine().setNumColumns(qt_length(line.text))
    layout.endLayout()
    return layout
