"""Shows a transcript, with the suggestions of the visible paragraphs in the line."""

from collections.abc import Iterator

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent, QTextBlock, QTextCursor
from PySide6.QtWidgets import QFrame, QTextEdit, QWidget

from virgule.session.worker import TaggingWorker
from virgule.suggest.review import Review
from virgule.transcript.history import History
from virgule.transcript.suggestion import Placed
from virgule.transcript.transcript import Change
from virgule.transcript.word import Word
from virgule.ui.text import shading
from virgule.ui.text.chips import Chip
from virgule.ui.text.doubt_map import DoubtMap
from virgule.ui.text.geometry import box_in, chip_box_in
from virgule.ui.text.gutter import Gutter
from virgule.ui.text.insets import Inset, leading_width, paint_insets
from virgule.ui.text.mirror import Mirror, qt_length
from virgule.ui.text.overlay import Overlay
from virgule.ui.theme import Theme

_MARGIN = 22
_WIDEST_LINE = 100
"""In average characters. A wider window gets wider margins."""
_PAUSE_MS = 200


class Page(QTextEdit):
    """Draws a transcript. Nothing here may cost more in a long document than in a short one."""

    def __init__(self, history: History, worker: TaggingWorker, theme: Theme) -> None:
        super().__init__()
        self.setObjectName("page")
        self.worker, self.theme = worker, theme
        self.history, self.transcript = history, history.transcript
        self.current: Placed | None = None
        self._outlines: list[Chip] = []
        self._spoken: int | None = None
        self._visible = range(0)
        self._laying = False
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAcceptRichText(False)
        self.setAccessibleName("Transcript")
        self.document().setDocumentMargin(_MARGIN)
        self.mirror = Mirror(self.history, self.document())
        # With the caret left at the end, Qt would lay out the whole text before showing any.
        self.setTextCursor(QTextCursor(self.document()))
        self._overlay = Overlay(self.mirror, self.font, lambda: self.theme)
        self.decorators = self._overlay.decorators
        """Each is asked for a look for every visible word, with its position, at every refresh."""
        self.inset_makers = self._overlay.inset_makers
        """Each is asked in the same way for texts to draw beside the word."""
        self.inset_makers.append(self._speaker_inset)
        self.chips_for = self._overlay.chips_for
        self.gutter = Gutter(self, self.transcript, lambda: self.theme, self._first_lines)
        self.cue_margin: QWidget | None = None
        """Takes the gutter's place, as wide as its size hint, while each block is a caption."""
        self.setVerticalScrollBar(DoubtMap(lambda: self.review, lambda: self.theme))
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self.catch_up)
        self._after_pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._after_pause.timeout.connect(self.refresh)
        self.mirror.typing.connect(self._shift)
        self.mirror.changed.connect(self._outdate)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.document().documentLayout().documentSizeChanged.connect(self._resized)
        self._height = 0.0
        worker.first_visible = self.first_visible_word
        worker.changed.connect(self.catch_up)

    @property
    def review(self) -> Review | None:
        return self.worker.review

    def is_tagged(self) -> bool:
        """Tell whether the text in view has its suggestions, or will get none."""
        visible = self.visible_paragraphs()
        span = self.mirror.shown.word_range(visible.start, len(visible))
        return not self.worker.busy or bool(self.review and self.review.is_tagged(span))

    def set_look(self, theme: Theme, point_size: float) -> None:
        self.theme = theme
        font = self.font()
        font.setPointSizeF(point_size)
        self.setFont(font)
        self.fit()

    def _shift(self, position: int, removed: int, added: int) -> None:
        self._overlay.shift(self.document().findBlock(position), position, removed, added)
        self._after_pause.start()  # Qt drops the formats of replaced text, even if it is the same.

    def _outdate(self, change: Change) -> None:
        if self._outlines:  # Their places are those of the text as it was.
            self.viewport().update()
        self.current, self._outlines = None, []
        if self._spoken is not None and len(change.old) != len(change.new):
            self._spoken = None
            self.viewport().update()
        if self._overlay.follow(change):
            self._soon.start()
        self._after_pause.start()
        if change.retexted is None and self.gutter.follow(change.old, change.new):
            self.fit()

    def _scrolled(self) -> None:
        self.catch_up()
        self.gutter.update()

    def _resized(self, size: QRectF) -> None:
        if size.height() != self._height:
            self._height = size.height()
            self.gutter.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()

    def fit(self) -> None:
        margin = self.cue_margin or self.gutter
        left = self.cue_margin.sizeHint().width() if self.cue_margin else self.gutter.wanted_width()
        widest = _WIDEST_LINE * self.fontMetrics().averageCharWidth()
        spare = max(self.width() - left - widest, 0) // 2
        if self.viewportMargins().left() != left + spare or self.viewportMargins().right() != spare:
            self.setViewportMargins(left + spare, 0, spare, 0)
        if self.document().textWidth() != self.viewport().width():
            # Qt drops a resize of the viewport that happens while it delivers the first one.
            self.setLineWrapColumnOrWidth(0)
        margin.setGeometry(spare, 0, left, self.height())
        margin.update()
        self._overlay.laid.clear()
        self._soon.start()

    def visible_paragraphs(self) -> range:
        corners = QPoint(0, 0), QPoint(0, self.viewport().height())
        first, last = (self.cursorForPosition(corner).blockNumber() for corner in corners)
        # In the top margin, Qt's hit test may answer with the last line laid out.
        first = 0 if self.verticalScrollBar().value() <= _MARGIN else min(first, last)
        return range(first, last + 1)

    def _first_lines(self) -> dict[int, QRect]:
        """Return where each paragraph in view begins."""
        numbers = self.visible_paragraphs() if self.mirror.in_step else ()
        return {n: self.caret_box(self.document().findBlockByNumber(n).position()) for n in numbers}

    def first_visible_word(self) -> int:
        return self.mirror.shown.paragraph_starts[self.visible_paragraphs().start]

    def refresh(self) -> None:
        """Lay the visible paragraphs out anew, asking the decorators again."""
        if self.mirror.in_step and not self._laying:
            self._after_pause.stop()
            self._overlay.laid.clear()
            self.catch_up()
            self.gutter.update()
            self.verticalScrollBar().update()

    def refresh_unless_due(self) -> None:
        """Leave it to the refresh that follows an edit, so that typing is not held up."""
        if not self._after_pause.isActive():
            self.refresh()

    def catch_up(self) -> None:
        """Lay out those of the visible paragraphs whose suggestions are not as they are shown."""
        if self._laying or not self.mirror.in_step:
            return
        self._laying = True
        try:
            self._soon.stop()
            self._visible = visible = self.visible_paragraphs()
            laid = self._overlay.laid
            for number in [number for number in laid if number not in visible]:
                del laid[number]
            for block in map(self.document().findBlockByNumber, visible):
                if self._overlay.lay(block, self.review):
                    self._update(self.block_box(block))
        finally:
            self._laying = False

    def _update(self, box: QRectF) -> None:
        self.viewport().update(box.adjusted(-_MARGIN, -4, _MARGIN, 4).toAlignedRect())

    @property
    def chips(self) -> list[Chip]:
        """The chips in view."""
        self.catch_up()
        origins = {n: self.document().findBlockByNumber(n).position() for n in self._overlay.laid}
        return [c.moved(origins[n]) for n in sorted(origins) for c in self._overlay.laid[n].chips]

    def caret_box(self, position: int) -> QRect:
        cursor = QTextCursor(self.document())
        cursor.setPosition(min(position, self.document().characterCount() - 1))
        return self.cursorRect(cursor)

    def block_box(self, block: QTextBlock) -> QRectF:
        scrolled = QPointF(self.horizontalScrollBar().value(), self.verticalScrollBar().value())
        return self.document().documentLayout().blockBoundingRect(block).translated(-scrolled)

    def _block_at(self, position: int) -> tuple[QTextBlock, QPointF]:
        block = self.document().findBlock(min(position, self.document().characterCount() - 1))
        return block, self.block_box(block).topLeft()

    def box(self, start: int, end: int) -> QRectF:
        """Return the place of some characters in the viewport, as far as their first line goes."""
        block, corner = self._block_at(start)
        origin = block.position()
        return box_in(block, start - origin, end - origin).translated(corner)

    def chip_box(self, chip: Chip) -> QRectF:
        block, corner = self._block_at(chip.start)
        inside = chip.moved(-block.position())
        return self._chip_box_in(block, inside).translated(corner)

    def _chip_box_in(self, block: QTextBlock, chip: Chip) -> QRectF:
        """A suggested mark stays with its word, ahead of an inset that leads the next."""
        box, laid = (
            chip_box_in(block, chip, self.font()),
            self._overlay.laid.get(block.blockNumber()),
        )
        if laid and laid.has_insets and chip.ghost and chip.start == chip.end:
            box.translate(-leading_width(laid.formats, chip.end), 0)
        return box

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
            for each in (self._spoken, index):
                if each is not None and self.mirror.shown.paragraph_of(each) in self._visible:
                    self._update(self.word_box(each))
            self._spoken = index

    def show_current(self, placed: Placed | None) -> None:
        if placed != self.current:
            # The word's other suggestions are laid out too, as they may push this one's chip along.
            outlines = []
            if placed and self.review:
                beside = self.review.suggestions(range(placed.position, placed.position + 1))
                outlines = [chip for chip in self.chips_for(list(beside)) if chip.placed == placed]
            for chip in (*self._outlines, *outlines):
                self._update(self.chip_box(chip))
            self.current, self._outlines = placed, outlines

    def _chips_in(self, area: QRect) -> Iterator[tuple[int, Chip, QRectF]]:
        """Yield the chips to paint, each with its paragraph's position and its place."""
        near = QRectF(area).adjusted(-_MARGIN, -4, _MARGIN, 4)
        for number, laid in self._overlay.laid.items():
            block = self.document().findBlockByNumber(number)
            if laid.chips and (whole := self.block_box(block)).intersects(near):
                unplaced = laid.chips[len(laid.boxes) :]
                laid.boxes += [self._chip_box_in(block, chip) for chip in unplaced]
                origin, corner = block.position(), whole.topLeft()
                for chip, box in zip(laid.chips, laid.boxes, strict=True):
                    if (box := box.translated(corner)).intersects(near):
                        yield origin, chip, box

    def _speaker_inset(self, index: int, word: Word) -> list[Inset]:
        """Name a speaker who begins inside a paragraph, as where turns were joined."""
        before = self.mirror.shown.words[index - 1]
        if not (index and word.speaker) or before.ends_paragraph or before.speaker == word.speaker:
            return []
        return [Inset(f"{word.speaker}:", self.gutter.colour_of(word.speaker), before=True)]

    def _paint_insets(self, painter: QPainter) -> None:
        for number, laid in self._overlay.laid.items():
            if laid.has_insets:
                block = self.document().findBlockByNumber(number)
                paint_insets(painter, block, self.block_box(block).topLeft(), laid.formats)

    def _paint_bands(self, painter: QPainter) -> None:
        for number, laid in self._overlay.laid.items():
            if laid.bands == []:
                continue
            block = self.document().findBlockByNumber(number)
            corner = self.block_box(block).topLeft()
            if laid.bands is None:
                laid.bands = [
                    (box_in(block, each.start, each.start + each.length), colour)
                    for each in laid.formats
                    if (colour := each.format.property(shading.BAND))
                ]
            for box, colour in laid.bands:
                painter.fillRect(
                    box.translated(corner).adjusted(0, -1, 0, 1).toAlignedRect(), colour
                )

    def paintEvent(self, event: QPaintEvent) -> None:
        chips, font = list(self._chips_in(event.rect())), self.font()
        with QPainter(self.viewport()) as painter:
            self._paint_bands(painter)
            self._paint_insets(painter)
            spoken = self._spoken
            if spoken is not None and self.mirror.shown.paragraph_of(spoken) in self._visible:
                painter.fillRect(self.word_box(spoken).adjusted(-2, -1, 2, 1), self.theme["spoken"])
            shading.paint_chips(painter, (each[1:] for each in chips), font, self.theme)
        super().paintEvent(event)
        cursor = self.textCursor()
        if self._outlines or cursor.hasSelection():
            selected = range(cursor.selectionStart(), cursor.selectionEnd())
            self._paint_over(
                [(c, box) for at, c, box in chips if c.ghost and at + c.start in selected]
            )

    def _paint_over(self, covered: list[tuple[Chip, QRectF]]) -> None:
        """Repaint the marks that a selection has covered, and outline the current suggestion."""
        with QPainter(self.viewport()) as painter:
            shading.paint_chips(painter, covered, self.font(), self.theme)
            boxes: list[QRectF] = []
            for box in map(self.chip_box, sorted(self._outlines, key=lambda chip: chip.start)):
                near = boxes and boxes[-1].adjusted(0, 0, _MARGIN / 2, 0).intersects(box)
                boxes.append(boxes.pop().united(box) if near else box)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(self.theme["text"], 1.6))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for box in boxes:
                painter.drawRoundedRect(box.adjusted(-1, -1.5, 1, 1.5), 4, 4)
