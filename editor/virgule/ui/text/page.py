"""Shows a transcript, with the suggestions of the visible paragraphs in the line."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

from PySide6.QtCore import SIGNAL, QObject, QPoint, QPointF, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QPainter,
    QPaintEvent,
    QPalette,
    QPen,
    QResizeEvent,
    QTextBlock,
    QTextCursor,
)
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
from virgule.ui.text.geometry import box_in, by_line, characters_in, chip_box_in
from virgule.ui.text.gutter import Gutter
from virgule.ui.text.insets import Inset, leading_width, paint_insets
from virgule.ui.text.mirror import Mirror, qt_length
from virgule.ui.text.overlay import Laid, Overlay
from virgule.ui.theme import Theme

_MARGIN = 22
_OVERHANG = 4
"""How far a chip and its outline may reach over their line."""
_NARROWEST_LINE, _WIDEST_LINE = 30, 100
"""In average characters. A narrower page has no gutter, and a wider one wider margins."""
_PAUSE_MS = 200
_SCREENFUL = 10_000
"""In characters, at most."""


class Page(QTextEdit):
    """Draws a transcript. Nothing here may cost more in a long document than in a short one."""

    def __init__(self, history: History, worker: TaggingWorker, theme: Theme) -> None:
        super().__init__()
        # A background from the style sheet is not opaque, so each scroll would repaint everything.
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.worker, self.theme = worker, theme
        self.history, self.transcript = history, history.transcript
        self.current: Placed | None = None
        self._outlines: list[Chip] = []
        self._spoken: int | None = None
        self._visible = range(0)
        self._places: list[tuple[int, QTextBlock, QRectF]] | None = None
        self._laying = self._rewrapping = False
        self._changing: QTextBlock | None = None
        """The paragraph that Qt is about to lay out again, if it is the first to change."""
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
        self.doubt_map = DoubtMap(lambda: self.review, lambda: self.theme)
        self.setVerticalScrollBar(self.doubt_map)
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self.catch_up)
        self._after_pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._after_pause.timeout.connect(self.refresh)
        self.mirror.typing.connect(self._shift)
        self.mirror.changed.connect(self._outdate)
        layout = self.document().documentLayout()
        layout.documentSizeChanged.connect(self._resized)
        QObject.disconnect(layout, SIGNAL("update(QRectF)"), None, None)  # type: ignore[call-overload]
        layout.update.connect(self._laid_out)
        self._height = 0.0
        worker.first_visible = self.first_visible_word
        worker.changed.connect(self.catch_up)

    @property
    def review(self) -> Review | None:
        return self.worker.review

    @property
    def _margin(self) -> QWidget:
        return self.cue_margin or self.gutter

    def is_tagged(self) -> bool:
        """Tell whether the text in view has its suggestions, or will get none."""
        visible = self.visible_paragraphs()
        span = self.mirror.shown.word_range(visible.start, len(visible))
        return not self.worker.busy or bool(self.review and self.review.is_tagged(span))

    def set_look(self, theme: Theme, point_size: float) -> None:
        self.theme = theme
        font = self.font()
        font.setPointSizeF(point_size)
        with self._keeping_place():
            self.setFont(font)
            self.fit()

    def _shift(self, position: int, removed: int, added: int) -> None:
        self._changing = self.document().findBlock(position)
        self._overlay.shift(self._changing, position, removed, added)
        self._after_pause.start()  # Qt drops the formats of replaced text, even if it is the same.

    def _laid_out(self, area: QRectF) -> None:
        """Repaint what has changed. Qt would begin up to a few screens before the change."""
        block, self._changing, self._places = self._changing, None, None
        area = area.translated(0, -self.verticalScrollBar().value())
        if block is not None:
            whole = self.block_box(block)
            area.setTop(max(area.top(), whole.top() - whole.height() / block.layout().lineCount()))
            if line := self._overlay.lone_changed_line(block):
                area = line.translated(whole.topLeft())
        width, height = self.viewport().width(), self.viewport().height()
        top, bottom = max(area.top(), 0), min(area.bottom(), height)
        if top < bottom:
            self._update(QRectF(0, top, width, bottom - top))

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

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self._margin.scroll(0, dy)
        top, placed = self.verticalScrollBar().value(), self.mirror.in_step and self._placed()
        bottom = top + self.viewport().height()
        if not (placed and placed[0][2].top() <= top and bottom <= placed[-1][2].bottom()):
            self._lay(only_new=True)

    def _resized(self, size: QRectF) -> None:
        if size.height() != self._height:
            self._height = size.height()
            self._margin.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        with self._keeping_place():
            super().resizeEvent(event)
            self.fit()

    @contextmanager
    def _keeping_place(self) -> Iterator[None]:
        """Keep the same words in view as lines wrap anew. Qt keeps only the distance scrolled."""
        if self._rewrapping or not (self.mirror.in_step and self.verticalScrollBar().value()):
            yield
            return
        caret, height = self.cursorRect(), self.viewport().height()
        position = self.textCursor().position()
        if not 0 <= caret.center().y() < height:
            position = self.top_position()
        top, self._rewrapping = self.caret_box(position).top(), True
        try:
            yield
        finally:
            self._rewrapping = False
        self.scroll_to(position, top)

    def top_position(self) -> int:
        return self.cursorForPosition(QPoint(0, self.fontMetrics().height() // 2)).position()

    def scroll_to(self, position: int, top: int = 0) -> None:
        """Put a character's line this far below the top of the view."""
        # Qt lays a long text out bit by bit, and scrolls no further than it has come.
        self.caret_box(position + _SCREENFUL)
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + self.caret_box(position).top() - top)

    def fit(self) -> None:
        left = self.cue_margin.sizeHint().width() if self.cue_margin else self.gutter.wanted_width()
        letter = self.fontMetrics().averageCharWidth()
        if not self.cue_margin and self.width() - left < _NARROWEST_LINE * letter:
            left = 0
        spare = max(self.width() - left - _WIDEST_LINE * letter, 0) // 2
        if self.viewportMargins().left() != left + spare or self.viewportMargins().right() != spare:
            self.setViewportMargins(left + spare, 0, spare, 0)
        if self.document().textWidth() != self.viewport().width():
            # Qt drops a resize of the viewport that happens while it delivers the first one.
            self.setLineWrapColumnOrWidth(0)
        self._margin.setGeometry(spare, 0, left, self.height())
        self._margin.update()
        self._overlay.laid.clear()
        self._soon.start()

    def visible_paragraphs(self) -> range:
        corners = QPoint(0, 0), QPoint(0, self.viewport().height())
        first, last = (self.cursorForPosition(corner).blockNumber() for corner in corners)
        # In the top margin, Qt's hit test may answer with the last line laid out.
        first = 0 if self.verticalScrollBar().value() <= _MARGIN else min(first, last)
        return range(first, last + 1)

    def _first_lines(self, area: QRect) -> dict[int, QRect]:
        """Return where each paragraph in this part of the view begins."""
        near = self._paragraphs_in(area)
        lines = ((n, box_in(block, 0, 0).translated(corner)) for n, block, corner in near)
        return {
            number: line.adjusted(0, -1, 0, 1).toRect()
            for number, line in lines
            if line.bottom() + _OVERHANG > area.top()
        }

    def _placed(self) -> list[tuple[int, QTextBlock, QRectF]]:
        """Return the paragraphs that were last laid, with their places in the document."""
        if self._places is None:
            place_of = self.document().documentLayout().blockBoundingRect
            blocks = ((n, self.document().findBlockByNumber(n)) for n in self._visible)
            self._places = [(n, block, place_of(block)) for n, block in blocks if block.isValid()]
        return self._places

    def _paragraphs_in(self, area: QRect) -> list[tuple[int, QTextBlock, QPointF]]:
        """Return those that may paint in a part of the view, each with its corner there."""
        left, down = self.horizontalScrollBar().value(), self.verticalScrollBar().value()
        top, bottom = area.top() + down - _OVERHANG, area.bottom() + down + _MARGIN
        return [
            (number, block, QPointF(box.left() - left, box.top() - down))
            for number, block, box in (self._placed() if self.mirror.in_step else ())
            if top < box.bottom() and box.top() < bottom
        ]

    def first_visible_word(self) -> int:
        return self.mirror.shown.paragraph_starts[self.visible_paragraphs().start]

    def refresh(self) -> None:
        """Lay the visible paragraphs out anew, asking the decorators again."""
        if self.mirror.in_step and not self._laying:
            self._after_pause.stop()
            self._overlay.laid.clear()
            self.catch_up()
            self._margin.update()
            self.doubt_map.refresh()

    def refresh_unless_due(self) -> None:
        """Leave it to the refresh that follows an edit, so that typing is not held up."""
        if not self._after_pause.isActive():
            self.refresh()

    def catch_up(self) -> None:
        """Lay out those of the visible paragraphs whose suggestions are not as they are shown."""
        self._lay(only_new=False)

    def _lay(self, only_new: bool) -> None:
        if self._laying or not self.mirror.in_step:
            return
        self._laying = True
        try:
            visible = self.visible_paragraphs()
            if not only_new:
                self._soon.stop()
                if visible != self._visible:
                    self._margin.update()
            self._visible, self._places = visible, None
            laid = self._overlay.laid
            for number in [number for number in laid if number not in visible]:
                del laid[number]
            due = [number for number in visible if not (only_new and number in laid)]
            if self.review and len(due) > 1:  # Decoded one by one, each would pay for its context.
                self.review.refresh(self.mirror.shown.word_range(due[0], due[-1] - due[0] + 1))
            for block in map(self.document().findBlockByNumber, due):
                self._changing = block
                if self._overlay.lay(block, self.review):
                    self._update(self.block_box(block))
        finally:
            self._laying, self._changing = False, None

    def _update(self, box: QRectF) -> None:
        self.viewport().update(
            box.adjusted(-_MARGIN, -_OVERHANG, _MARGIN, _OVERHANG).toAlignedRect()
        )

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

    def chip_boxes(self, chip: Chip) -> list[QRectF]:
        """Return its place on each of its lines."""
        block, corner = self._block_at(chip.start)
        parts = self._parts_in(block, chip.moved(-block.position()))
        return [box.translated(corner) for _, box in parts]

    def _parts_in(self, block: QTextBlock, chip: Chip) -> list[tuple[Chip, QRectF]]:
        return [(part, self._chip_box_in(block, part)) for part in by_line(block, chip)]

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
        chips = sorted(self.chips, key=shading.layer, reverse=True)
        boxes = ((chip, box) for chip in chips for box in self.chip_boxes(chip))
        return next((c for c, box in boxes if box.adjusted(0, -2, 2, 2).contains(point)), None)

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
                for box in self.chip_boxes(chip):
                    self._update(box)
            self.current, self._outlines = placed, outlines

    def _chips_in(self, block: QTextBlock, laid: Laid, area: QRectF) -> list[tuple[Chip, QRectF]]:
        """Return the chips to paint in a part of a paragraph, with their places in that."""
        wanted, found = characters_in(block, area.adjusted(0, -_OVERHANG, 0, _OVERHANG)), []
        for at, chip in enumerate(laid.chips):
            if chip.start <= wanted.stop and wanted.start <= chip.end:
                if at not in laid.boxes:
                    laid.boxes[at] = self._parts_in(block, chip)
                found += laid.boxes[at]
        return found

    def _speaker_inset(self, index: int, word: Word) -> list[Inset]:
        """Name a speaker who begins inside a paragraph, as where turns were joined."""
        before = self.mirror.shown.words[index - 1]
        if not (index and word.speaker) or before.ends_paragraph or before.speaker == word.speaker:
            return []
        return [Inset(f"{word.speaker}:", self.gutter.colour_of(word.speaker), before=True)]

    def paintEvent(self, event: QPaintEvent) -> None:
        area, cursor = event.rect(), self.textCursor()
        selected = range(cursor.selectionStart(), cursor.selectionEnd())
        chips, covered = [], []
        with QPainter(self.viewport()) as painter:
            for number, block, corner in self._paragraphs_in(area):
                if laid := self._overlay.laid.get(number):
                    _paint_bands(painter, block, corner, laid)
                    if laid.has_insets:
                        paint_insets(painter, block, corner, laid.formats)
                    for chip, box in self._chips_in(block, laid, QRectF(area).translated(-corner)):
                        chips.append((chip, box.translated(corner)))
                        at = block.position() + (chip.end - 1 if chip.rewords else chip.start)
                        if chip.ghost and at in selected:
                            covered.append(chips[-1])
            spoken = self._spoken
            if spoken is not None and self.mirror.shown.paragraph_of(spoken) in self._visible:
                painter.fillRect(self.word_box(spoken).adjusted(-2, -1, 2, 1), self.theme["spoken"])
            shading.paint_chips(painter, chips, self.font(), self.theme)
        super().paintEvent(event)
        if self._outlines or covered:
            self._paint_over(covered)

    def _paint_over(self, covered: list[tuple[Chip, QRectF]]) -> None:
        """Repaint the marks that a selection has covered, and outline the current suggestion."""
        with QPainter(self.viewport()) as painter:
            for chip, box in covered:
                # The words that are to be replaced must stay legible.
                hidden = box.width() - shading.ghost_width(self.font(), chip.ghost)
                painter.setClipRect(box.adjusted(hidden if chip.rewords else -2, -2, 2, 2))
                shading.paint_chips(painter, [(chip, box)], self.font(), self.theme)
            painter.setClipping(False)
            boxes: list[QRectF] = []
            outlines = sorted(self._outlines, key=lambda chip: chip.start)
            for box in chain.from_iterable(map(self.chip_boxes, outlines)):
                near = boxes and boxes[-1].adjusted(0, 0, _MARGIN / 2, 0).intersects(box)
                boxes.append(boxes.pop().united(box) if near else box)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(self.theme["text"], 1.6))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for box in boxes:
                painter.drawRoundedRect(box.adjusted(-1, -1.5, 1, 1.5), 4, 4)


def _paint_bands(painter: QPainter, block: QTextBlock, corner: QPointF, laid: Laid) -> None:
    if laid.bands is None:
        laid.bands = [
            (box_in(block, each.start, each.start + each.length), colour)
            for each in laid.formats
            if (colour := each.format.property(shading.BAND))
        ]
    for box, colour in laid.bands:
        painter.fillRect(box.translated(corner).adjusted(0, -1, 0, 1).toAlignedRect(), colour)
