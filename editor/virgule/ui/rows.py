"""A list of transcripts, hits or passages, whose rows are made only when they come into view."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPointF,
    QRect,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QFont, QKeyEvent, QPainter, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from virgule.story.story import Part
from virgule.transcript.word import Word
from virgule.ui.text.mirror import qt_length
from virgule.ui.text.shading import format_range
from virgule.ui.theme import Theme
from virgule.ui.widgets import ModelIndex, capital_first

_PADDING, _BAR_WIDTH = 8, 56
_ROOM_FOR_DOTS = 3
"""In characters."""
_RIGHT = Qt.AlignmentFlag.AlignRight


class TextRun(NamedTuple):
    """A stretch of a row's text."""

    text: str
    found: bool = False
    off_record: bool = False


class Row(NamedTuple):
    """What a list shows of one thing."""

    title: str
    aside: str = ""
    """At the end of the title's line."""
    body: Sequence[TextRun] = ()
    footer: str = ""
    share: float | None = None
    """Drawn as a bar at the end of the footer's line."""
    is_open: bool = False
    tip: str = ""

    @property
    def spoken(self) -> str:
        body = "".join(run.text for run in self.body)
        return ". ".join(filter(None, [self.title, self.aside, body, self.footer]))


def footer_of(word: Word) -> str:
    """Show the tags and the note of the highlight that begins with this word."""
    return " · ".join(filter(None, [word.tags, word.note]))


def row_of_part(part: Part) -> Row:
    """Show a transcript's length, its speakers and how far it is reviewed."""
    reading = part.reading
    speakers = (", ".join(reading.speakers) or "No speakers named") if reading else ""
    state = capital_first(part.state)
    tip = [str(part.path), speakers, state]
    if reading:
        tip.append(f"Recording: {part.recording.name}" if part.recording else "No recording")
    if part.copies:
        tip.append("Stands for " + ", ".join(copy.name for copy in part.copies))
    share = part.progress.share if part.progress and not part.problem else None
    body, footer = (speakers, state) if reading else (state, "")
    return Row(
        part.name, part.length, [TextRun(body)], footer, share, tip="\n".join(filter(None, tip))
    )


class _Model(QAbstractListModel):
    count = 0
    row: Callable[[int], Row]

    def rowCount(self, parent: ModelIndex = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else self.count

    def data(self, index: ModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return self.row(index.row()).spoken
        if role == Qt.ItemDataRole.ToolTipRole and (tip := self.row(index.row()).tip):
            return f"<p style='white-space:pre-wrap'>{escape(tip)}</p>"
        return None


class RowList(QListView):
    """Rows of one height: a title, some lines of text and perhaps a footer."""

    chosen = Signal(int)
    """By a click or by Enter."""

    def __init__(self, name: str, theme: Callable[[], Theme], lines: int, footer: bool) -> None:
        super().__init__(uniformItemSizes=True)
        self.setMouseTracking(True)
        self.setObjectName("rows")
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self, theme, lines, footer))
        self.clicked.connect(lambda index: self.chosen.emit(index.row()))

    @property
    def rows(self) -> list[Row]:
        return [self.row(number) for number in range(self._model.count)]

    def row(self, number: int) -> Row:
        return self._model.row(number)

    def show_rows(self, count: int, row: Callable[[int], Row], keep_place: bool = True) -> None:
        current, scrolled = self.currentIndex().row(), self.verticalScrollBar().value()
        self._model.row = lru_cache(maxsize=256)(row)
        if keep_place and count == self._model.count:
            self.viewport().update()
            return
        self._model.beginResetModel()
        self._model.count = count
        self._model.endResetModel()
        self.doItemsLayout()
        if keep_place:
            self.go_to(min(current, count - 1))
        self.verticalScrollBar().setValue(scrolled * keep_place)

    def go_to(self, number: int) -> None:
        self.setCurrentIndex(self._model.index(number))

    def take_focus(self) -> None:
        self.go_to(max(self.currentIndex().row(), 0))
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.activated.emit(self.currentIndex())
            self.chosen.emit(self.currentIndex().row())
        else:
            super().keyPressEvent(event)


class _Painter(QStyledItemDelegate):
    def __init__(self, rows: RowList, theme: Callable[[], Theme], lines: int, footer: bool) -> None:
        super().__init__(rows)
        self._rows, self._theme, self._lines, self._footer = rows, theme, lines, footer

    def sizeHint(self, option: QStyleOptionViewItem, _: ModelIndex) -> QSize:
        lines = 1 + self._lines + self._footer
        return QSize(10 * _PADDING, lines * (option.fontMetrics.height() + 1) + 2 * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        row, theme, state = self._rows.row(index.row()), self._theme(), option.state
        painter.save()
        painter.setClipRect(option.rect)
        if state & QStyle.StateFlag.State_Selected and state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(option.rect, theme["selection"])
        elif state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            painter.fillRect(option.rect, theme["hover"])
        if row.is_open:
            painter.fillRect(QRect(option.rect.topLeft(), QSize(3, 999)), theme["accent"])
        painter.fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), theme["border"])
        line = option.rect.adjusted(_PADDING + 4, _PADDING, -_PADDING - 2, 0)
        line.setHeight(option.fontMetrics.height() + 1)

        bold, aside = QFont(option.font), option.fontMetrics.horizontalAdvance(row.aside + "  ")
        bold.setWeight(QFont.Weight.DemiBold)
        self._write(painter, bold, "text", line.adjusted(0, 0, -aside, 0), row.title, middle=True)
        painter.setFont(option.font)
        painter.setPen(theme["muted"])
        painter.drawText(line, _RIGHT, row.aside)
        line.translate(0, line.height())
        self._paint_body(painter, option, line, row.body)
        line.translate(0, self._lines * line.height())
        if row.share is not None:
            bar = QRectF(line.right() - _BAR_WIDTH, line.center().y() - 1, _BAR_WIDTH, 4)
            painter.fillRect(bar, theme["border"])
            bar.setWidth(_BAR_WIDTH * row.share)
            painter.fillRect(bar, theme["good" if row.share == 1 else "accent"])
            line.setRight(line.right() - _BAR_WIDTH - _PADDING)
        self._write(painter, option.font, "muted", line, row.footer)
        painter.restore()

    def _write(
        self, painter: QPainter, font: QFont, ink: str, box: QRect, text: str, middle: bool = False
    ) -> None:
        painter.setFont(font)
        painter.setPen(self._theme()[ink])
        mode = Qt.TextElideMode.ElideMiddle if middle else Qt.TextElideMode.ElideRight
        text = painter.fontMetrics().elidedText(text, mode, box.width())
        painter.drawText(box, Qt.TextFlag.TextSingleLine, text)

    def _paint_body(
        self, painter: QPainter, option: QStyleOptionViewItem, line: QRect, body: Sequence[TextRun]
    ) -> None:
        theme, metrics, runs = self._theme(), option.fontMetrics, list(body)

        def width_before_the_hit() -> int:
            first = next((at for at, run in enumerate(runs) if run.found), 0)
            return metrics.horizontalAdvance("".join(run.text for run in runs[:first]))

        while width_before_the_hit() > 0.7 * line.width():
            del runs[0]
        layout = self._laid_out(runs, option.font, line)
        if layout.lineCount() > self._lines:
            room, kept = layout.lineAt(self._lines).textStart() - _ROOM_FOR_DOTS, []
            for run in runs:
                kept.append(run._replace(text=run.text[: max(room, 0)]))
                room -= qt_length(run.text)
            layout = self._laid_out([*kept, TextRun("…")], option.font, line)
        painter.setPen(theme["text"])
        layout.draw(painter, QPointF(line.topLeft()))

    def _laid_out(self, runs: Sequence[TextRun], font: QFont, box: QRect) -> QTextLayout:
        theme, formats, start = self._theme(), [], 0
        for run in runs:
            look = QTextCharFormat()
            if run.off_record:
                look.setFontStrikeOut(True)
                look.setForeground(theme["muted"])
            if run.found or run.off_record:
                look.setBackground(theme["found" if run.found else "off_record"])
            formats.append(format_range(start, qt_length(run.text), look))
            start += formats[-1].length
        layout, wrapping = QTextLayout("".join(run.text for run in runs), font), QTextOption()
        wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(wrapping)
        layout.setFormats(formats)
        layout.beginLayout()
        while layout.lineCount() <= self._lines and (line := layout.createLine()).isValid():
            line.setLineWidth(box.width())
            line.setPosition(QPointF(0, line.lineNumber() * box.height()))
        layout.endLayout()
        return layout
