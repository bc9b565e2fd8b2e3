"""The caption view: the text as a list of captions, with their figures beside them."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QEvent, QObject, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from virgule.captions.checks import columns_a_character
from virgule.captions.cue_rows import CueRows
from virgule.formats.subtitles.cues.places import MIDDLE, TOP, row_of, side_of
from virgule.formats.subtitles.cues.rules import lines_of, width
from virgule.transcript.word import Role, Word
from virgule.ui.features.captions import dialogs
from virgule.ui.features.captions.cue_list import figures_of
from virgule.ui.features.captions.model import CaptionModel
from virgule.ui.text.mirror import CUE_GAP
from virgule.ui.wait import off_thread

_PAD, _BAR = 10, 3
_SIDE_SHARE = 0.44
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_TYPICAL = "It is a line of the usual sort, I think."
_ROLES = {Role.SIGN: "sign", Role.LYRIC: "lyric"}


def _tags(word: Word) -> str:
    row = {TOP: "top", MIDDLE: "middle"}.get(row_of(word.place))
    side = {-1: "left", 1: "right"}.get(side_of(word.place))
    return " ".join(filter(None, (row, side, _ROLES.get(word.role))))


class CaptionView(QWidget):
    """The margin of the caption view. It also paints each caption's row under the editor's text."""

    def __init__(self, model: CaptionModel) -> None:
        super().__init__(model.editor, visible=False, autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self._model, self._editor, self._viewport = model, model.editor, model.editor.viewport()
        self._row = -1
        self.setAccessibleName("Caption times")
        model.changed.connect(self._changed)
        self._editor.cursorPositionChanged.connect(self._caret_moved)

    @property
    def is_on(self) -> bool:
        return self._editor.cue_margin is self

    def set_on(self, on: bool) -> None:
        rows = off_thread(partial(CueRows, self._model.transcript)) if on else None
        for watched in (self._viewport, self._model.workspace):
            (watched.installEventFilter if on else watched.removeEventFilter)(self)
        self.setVisible(on)
        player = self._model.workspace.transport.player
        # A playhead that is still at the very start goes to the caption at the caret.
        self._row = -1 if player and not player.position else self._model.row
        self._editor.show_cues(self if on else None, rows, partial(self._size_picture, on))
        self._editor.setFocus()
        self._caret_moved()

    def _size_picture(self, on: bool) -> None:
        """The picture takes what the list leaves, as a line that wraps would look like two."""
        workspace = self._model.workspace
        spare = 1 - (sum(self._columns()) + self._text_width()) / max(workspace.width(), 1)
        workspace.size_side(min(_SIDE_SHARE, spare) * on)

    def _changed(self) -> None:
        if not self.is_on:
            return
        editor = self._editor
        if not editor.mirror.in_step:  # The user types. The other rows catch up at the next pause.
            box = editor.block_box(editor.textCursor().block()).toAlignedRect()
            self.update(0, box.top() - CUE_GAP // 2, self.width(), box.height() + CUE_GAP)
            return
        self.update()
        if self.width() != self.sizeHint().width():
            editor.fit()

    def _caret_moved(self) -> None:
        """While nothing plays, the picture follows the caret from caption to caption."""
        model, player = self._model, self._model.workspace.transport.player
        if not (self.is_on and self._editor.mirror.in_step and len(model.track)):
            return
        if (row := model.row) != self._row:
            self._row, cue = row, model.track.cue(row)
            self.update()
            self._viewport.update()
            if not row:  # Qt would scroll to the caret alone, and clip the first caption's times.
                self._editor.verticalScrollBar().setValue(0)
            if player and not player.playing and not cue.start <= player.position < cue.end:
                model.workspace.transport.seek(cue.start)

    def _font(self, bold: bool = False) -> QFont:
        font = QFont(self._editor.font())
        font.setPointSizeF(font.pointSizeF() * 0.72)
        font.setBold(bold)
        return font

    def _columns(self) -> list[int]:
        """Return the widths of the number, times, figures, line lengths, and speaker and place."""
        model, metrics = self._model, QFontMetrics(self._font(bold=True))
        number, time = "0" * len(str(len(model.track))), model.time_text(0)
        samples = number, time, "00.0 char/s ", "000 char", "top sign"
        return [metrics.horizontalAdvance(sample) + _PAD // 2 for sample in samples]

    def _text_width(self) -> int:
        """Return the room in which the longest line that the preset allows does not wrap."""
        letter = self._editor.fontMetrics().horizontalAdvance(_TYPICAL) / len(_TYPICAL)
        return round(letter * self._model.rules.line_length) + 6 * _PAD

    def sizeHint(self) -> QSize:
        """In a narrow window the last columns give way to the text."""
        columns = self._columns()
        while len(columns) > 2 and sum(columns) + self._text_width() > self._editor.width():
            columns.pop()
        return QSize(_BAR + _PAD // 2 + sum(columns), 0)

    def _rows(self, area: QRect) -> Iterator[tuple[int, QRectF]]:
        """Yield each caption in a part of the view, with the band that it has in the viewport."""
        editor = self._editor
        visible = editor.visible_paragraphs() if editor.mirror.in_step else None
        # A band reaches into the gaps, so it may be in view when its text is not.
        for row in range(visible.start - 1, visible.stop + 1) if visible else ():
            if 0 <= row < len(self._model.track):
                box = editor.block_box(editor.document().findBlockByNumber(row))
                band = QRectF(0, box.top() - CUE_GAP / 2, editor.width(), box.height() + CUE_GAP)
                if band.top() <= area.bottom() and area.top() <= band.bottom():
                    yield row, band

    def _paint_band(self, painter: QPainter, row: int, band: QRectF) -> None:
        theme = self._editor.theme
        if row == self._model.row:
            tint = QColor(theme["accent"])
            tint.setAlpha(18)
            painter.fillRect(band, tint)
        painter.fillRect(QRectF(0, round(band.bottom()), band.width(), 1), theme["border"])

    def _write(self, painter: QPainter, box: QRect, text: str, ink: QColor, bold: bool) -> None:
        painter.setFont(self._font(bold))
        painter.setPen(ink)
        elided = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width())
        painter.drawText(box, _LEFT, elided)

    def paintEvent(self, event: QPaintEvent) -> None:
        model, theme, columns = self._model, self._editor.theme, self._columns()
        line = QFontMetrics(self._font()).height()
        with QPainter(self) as painter:
            for row, band in self._rows(event.rect()):
                self._paint_band(painter, row, band)
                kinds = {problem.kind for problem in model.problems(row)}
                entry, first = model.track.entry(row), model.track.words(row)[0]
                if kinds:
                    bar = QRectF(0, band.top() + 1, _BAR, band.height() - 1)
                    painter.fillRect(bar, theme["problem"])
                cells = [
                    [(str(row + 1), bool(kinds))],
                    [
                        (model.time_text(entry.start), False),
                        (model.time_text(entry.end), "gap" in kinds),
                    ],
                    list(figures_of(entry, kinds).items()),
                ]
                left, top = _BAR + _PAD // 2, round(band.center().y()) - line
                for column, texts in zip(columns, cells, strict=False):
                    for number, (text, bad) in enumerate(texts):
                        box = QRect(left, top + number * line, column, line)
                        self._write(painter, box, text, theme["problem" if bad else "muted"], bad)
                    left += column
                self._paint_lengths(painter, row, left, columns[3])
                box = QRect(left + columns[3], top, columns[4], line)
                if first.speaker:
                    ink = self._editor.gutter.colour_of(first.speaker)
                    self._write(painter, box, first.speaker, ink, True)
                self._write(painter, box.translated(0, line), _tags(first), theme["muted"], False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is not self._viewport:
            if isinstance(event, QResizeEvent) and event.size().width() != event.oldSize().width():
                self._size_picture(True)
        elif isinstance(event, QPaintEvent):
            with QPainter(self._viewport) as painter:
                for row, band in self._rows(event.rect()):
                    self._paint_band(painter, row, band)
        return False

    def _paint_lengths(self, painter: QPainter, row: int, left: int, room: int) -> None:
        model, editor = self._model, self._editor
        words, texts = model.track.words(row), model.track.entry(row).lines
        start, unit = model.track.span(row).start, columns_a_character(texts)
        for line, text in zip(lines_of(words), texts, strict=True):
            bad = width(text) > model.rules.line_length
            box = editor.word_box(start + words.index(line[0])).toRect()
            place, ink = QRect(left, box.top(), room, box.height()), "problem" if bad else "muted"
            self._write(painter, place, f"{width(text) / unit:g} char", editor.theme[ink], bad)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for row, band in self._rows(self.rect()):
            if band.top() <= event.position().y() < band.bottom():
                self._model.go_to(range(row, row + 1))
                return

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        dialogs.retime(self._model)
