"""Marks in the text where each caption and each of its lines begins."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QRect, Qt
from PySide6.QtGui import QPainter, QPen

from virgule.transcript.line_ends import ends_line
from virgule.ui.features.captions.model import CaptionModel


class Boundary(NamedTuple):
    """Where a caption or one of its lines begins in the text."""

    position: int
    """In the editor's document."""
    row: int | None
    """None where only a line begins."""


class Boundaries(QObject):
    """Paints under the text, which is then not laid out again when a cut moves."""

    def __init__(self, model: CaptionModel) -> None:
        super().__init__(model)
        self._model, self._viewport = model, model.editor.viewport()
        self._shown = False
        model.changed.connect(self._repaint)

    def _repaint(self) -> None:
        if self._shown and not self._model.editor.mirror.rows:
            self._viewport.update()

    def set_shown(self, shown: bool) -> None:
        self._shown = shown
        (self._viewport.installEventFilter if shown else self._viewport.removeEventFilter)(self)
        self._viewport.update()

    def in_view(self) -> Iterator[Boundary]:
        editor, track = self._model.editor, self._model.track
        if editor.mirror.rows or not (len(track) and editor.mirror.in_step):
            return
        words = editor.transcript.words
        for paragraph in editor.visible_paragraphs():
            span = editor.transcript.word_range(paragraph)
            edges = editor.mirror.word_edges(paragraph)
            for row in range(track.row_of(span.start), track.row_of(span.stop - 1) + 1):
                own = track.span(row)
                for at in range(max(own.start, span.start), min(own.stop, span.stop)):
                    if at == own.start or ends_line(words[at - 1]):
                        yield Boundary(edges[at - span.start], row if at == own.start else None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            editor = self._model.editor
            with QPainter(self._viewport) as painter:
                for position, row in self.in_view():
                    self._paint(painter, editor.caret_box(position), row)
        return False

    def _paint(self, painter: QPainter, caret: QRect, row: int | None) -> None:
        """Every mark is a line's full height, so that none is taken for punctuation."""
        theme, left = self._model.editor.theme, caret.left() - 3
        if row is None:
            painter.setPen(QPen(theme["wave"], 1, Qt.PenStyle.DotLine))
            painter.drawLine(left, caret.top(), left, caret.bottom())
        elif self._model.is_faulty(row):
            painter.fillRect(left, caret.top(), 2, caret.height(), theme["problem"])
            painter.fillRect(left, caret.top(), 8, 2, theme["problem"])
        else:
            painter.fillRect(left, caret.top(), 2, caret.height(), theme["wave"])
