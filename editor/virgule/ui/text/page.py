"""Shows a transcript, with the suggestions of the visible paragraphs in the line."""

from collections.abc import Callable, Sequence
from functools import cache

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QTextEdit

from virgule.restore.review import Review
from virgule.transcript.history import History
from virgule.transcript.suggestion import FOLLOWER_REACH, Placed
from virgule.transcript.word import Word
from virgule.ui.text import shading
from virgule.ui.text.chips import Chip, chips_of
from virgule.ui.text.doubt_map import DoubtMap
from virgule.ui.text.gutter import Gutter
from virgule.ui.text.mirror import Mirror, qt_length
from virgule.ui.theme import Theme

_MARGIN = 22
_WIDEST_LINE = 100
"""In average characters. A wider window gets wider margins."""


class Page(QTextEdit):
    def __init__(self, history: History, theme: Theme) -> None:
        super().__init__()
        self.setObjectName("page")
        self.history, self.transcript, self.theme = history, history.transcript, theme
        self.review: Review | None = None
        self.decorators: list[Callable[[int, Word], QTextCharFormat | None]] = []
        """Each is asked for a look for every visible word, with its position, at every refresh."""
        self.chips: list[Chip] = []
        self.current: Placed | None = None
        self._spoken: int | None = None
        self._refreshing = False
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAcceptRichText(False)
        self.setAccessibleName("Transcript")
        self.document().setDocumentMargin(_MARGIN)
        self.mirror = Mirror(history, self.document())
        self.gutter = Gutter(self)
        self.setVerticalScrollBar(DoubtMap(self))
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self.refresh)
        self.mirror.changed.connect(self._outdate)
        self.verticalScrollBar().valueChanged.connect(self.refresh)

    def set_look(self, theme: Theme, point_size: float) -> None:
        self.theme = theme
        font = self.font()
        font.setPointSizeF(point_size)
        self.setFont(font)
        self.fit()

    def _outdate(self) -> None:
        self.chips, self.current, self._spoken = [], None, None
        self._soon.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()

    def fit(self) -> None:
        left = self.gutter.wanted_width()
        widest = _WIDEST_LINE * self.fontMetrics().averageCharWidth()
        spare = max(self.width() - left - widest, 0) // 2
        if self.viewportMargins().left() != left + spare or self.viewportMargins().right() != spare:
            self.setViewportMargins(left + spare, 0, spare, 0)
        self.gutter.setGeometry(spare, 0, left, self.height())
        self._soon.start()

    def visible_paragraphs(self) -> range:
        corners = QPoint(0, 0), QPoint(0, self.viewport().height())
        first, last = (self.cursorForPosition(corner).blockNumber() for corner in corners)
        # In the top margin, Qt's hit test may answer with the last line laid out.
        first = 0 if self.verticalScrollBar().value() <= _MARGIN else min(first, last)
        return range(first, last + 1)

    def first_visible_word(self) -> int:
        return self.transcript.paragraph_starts[self.visible_paragraphs().start]

    def chips_for(self, suggestions: Sequence[Placed]) -> list[Chip]:
        transcript, edges = self.transcript, cache(self.mirror.word_edges)

        def position_of(index: int) -> int:
            paragraph = transcript.paragraph_of(index)
            return edges(paragraph)[index - transcript.paragraph_starts[paragraph]]

        return [
            chip for each in suggestions for chip in chips_of(each, transcript.words, position_of)
        ]

    def refresh(self) -> None:
        """Lay out the suggestions of the visible paragraphs alone, however long the document."""
        if self._refreshing or not self.mirror.in_step:
            return
        self._refreshing = True
        try:
            self._soon.stop()
            paragraphs = self.visible_paragraphs()
            words = self.transcript.word_range(paragraphs.start, len(paragraphs))
            wider = range(words.start - FOLLOWER_REACH, words.stop)
            self.chips = self.chips_for(list(self.review.suggestions(wider)) if self.review else [])
            for paragraph in paragraphs:
                self._format(paragraph)
        finally:
            self._refreshing = False
        self.viewport().update()
        self.gutter.update()
        self.verticalScrollBar().update()

    def _format(self, paragraph: int) -> None:
        block = self.document().findBlockByNumber(paragraph)
        layout, origin, formats = block.layout(), block.position(), []
        if layout.preeditAreaText():
            return
        span = self.transcript.word_range(paragraph)
        for index, start in zip(span, self.mirror.word_edges(paragraph), strict=False):
            word = self.transcript.words[index]
            for decorate in self.decorators:
                if (look := decorate(index, word)) is not None:
                    formats.append(shading.word_format(start - origin, word, look))
            if word.style:
                formats.append(
                    shading.style_format(start - origin, qt_length(word.text), word.style)
                )
            if word.is_unsure:
                formats.append(
                    shading.unsure_format(start - origin, qt_length(word.text), self.theme)
                )
        for chip in self.chips:
            if origin <= chip.start < origin + block.length():
                formats += shading.chip_formats(chip, origin, self.font(), self.theme)
        if formats != layout.formats():
            with self.mirror.writing():
                layout.setFormats(formats)
                self.document().markContentsDirty(origin, block.length())

    def caret_box(self, position: int) -> QRect:
        cursor = QTextCursor(self.document())
        cursor.setPosition(min(position, self.document().characterCount() - 1))
        return self.cursorRect(cursor)

    def box(self, start: int, end: int) -> QRectF:
        """Return the place of some characters in the viewport, as far as their first line goes."""
        first, last = self.caret_box(start), self.caret_box(end)
        right = last.left() if last.top() == first.top() else self.viewport().width() - _MARGIN
        return QRectF(
            first.left(), first.top() + 1, right - first.left(), first.height() - 2
        ).normalized()

    def chip_box(self, chip: Chip) -> QRectF:
        box = self.box(chip.start, chip.end)
        if chip.crowded:
            room = shading.ghost_width(self.font(), chip.ghost)
            if box.left() <= _MARGIN + 1 and chip.placed.suggestion.opener is None:
                # The line wraps here, so the room is at the end of the one before.
                box = self.box(chip.end - 1, chip.end - 1)
                letter = self.document().characterAt(chip.end - 1)
                box.translate(self.fontMetrics().horizontalAdvance(letter) + room + 1, 0)
            return box.adjusted(-room - 0.5, 0, -0.5, 0)
        if chip.ghost:
            inset = 1 if chip.start == chip.end else 0
            return box.adjusted(inset, 0, 1 + shading.ghost_width(self.font(), chip.ghost), 0)
        return box.adjusted(-1, 0, 0.5, 0)

    def word_box(self, index: int) -> QRectF:
        start = self.mirror.position_of(index)
        return self.box(start, start + qt_length(self.transcript.words[index].text))

    def chip_at(self, point: QPoint) -> Chip | None:
        boxes = ((chip, self.chip_box(chip).adjusted(0, -2, 2, 2)) for chip in self.chips)
        return next((chip for chip, box in boxes if box.contains(point)), None)

    def is_in_view(self, box: QRectF) -> bool:
        return box.top() >= 0 and box.bottom() <= self.viewport().height() - box.height()

    def bring_into_view(self, box: QRectF) -> None:
        """Scroll so that what follows can be read too."""
        if not self.is_in_view(box):
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + int(box.top()) - self.viewport().height() // 4)

    @property
    def spoken(self) -> int | None:
        return self._spoken

    def show_spoken(self, index: int | None) -> None:
        if index != self._spoken:
            visible = self.visible_paragraphs()
            for each in (self._spoken, index):
                if each is not None and self.transcript.paragraph_of(each) in visible:
                    box = self.word_box(each).adjusted(-3, -2, 3, 2)
                    self.viewport().update(box.toAlignedRect())
            self._spoken = index

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._spoken is not None:
                painter.fillRect(
                    self.word_box(self._spoken).adjusted(-2, -1, 2, 1), self.theme["spoken"]
                )
            area = QRectF(event.rect()).adjusted(-4, -4, 4, 4)
            for chip in self.chips:
                if (box := self.chip_box(chip)).intersects(area):
                    shading.paint_chip(painter, chip, box, self.font(), self.theme)
        super().paintEvent(event)
        self._paint_over()

    def _paint_over(self) -> None:
        """Outline the current suggestion, and repaint the marks that a selection has covered."""
        cursor = self.textCursor()
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for chip in self.chips:
                if chip.ghost and cursor.selectionStart() <= chip.start < cursor.selectionEnd():
                    shading.paint_chip(painter, chip, self.chip_box(chip), self.font(), self.theme)
            boxes = [self.chip_box(chip) for chip in self.chips if chip.placed == self.current]
            if boxes and boxes[0].top() == boxes[-1].top():
                boxes = [boxes[0].united(boxes[-1])]
            painter.setPen(QPen(self.theme["text"], 1.6))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for box in boxes:
                painter.drawRoundedRect(box.adjusted(-1, -1.5, 1, 1.5), 4, 4)
