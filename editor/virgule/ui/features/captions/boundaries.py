"""Marks in the text where each caption and each of its lines begins."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QRectF
from PySide6.QtGui import QPainter

from virgule.formats.subtitles.cue_rules import ends_line
from virgule.ui.features.captions.session import Session


class Boundary(NamedTuple):
    position: int
    """In the editor's document."""
    row: int | None
    """None where only a line begins."""


class Boundaries(QObject):
    """Paints under the text, which is then not laid out again when a cut moves."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._viewport = session, session.editor.viewport()

    def set_shown(self, shown: bool) -> None:
        (self._viewport.installEventFilter if shown else self._viewport.removeEventFilter)(self)
        self._viewport.update()

    def in_view(self) -> Iterator[Boundary]:
        editor, track = self._session.editor, self._session.track
        if not (len(track) and editor.mirror.in_step):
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
            editor = self._session.editor
            with QPainter(self._viewport) as painter:
                for position, row in self.in_view():
                    box = editor.caret_box(position)
                    mark = QRectF(box.left() - 3, box.top(), 2, box.height())
                    if row is None:
                        mark.adjust(0.5, 0.65 * box.height(), -0.5, 0)
                    faulty = row is not None and self._session.is_faulty(row)
                    painter.fillRect(mark, editor.theme["problem" if faulty else "wave"])
                    if faulty:  # A flag, so that colour is not the only sign.
                        painter.fillRect(QRectF(mark.x(), mark.y(), 8, 2), editor.theme["problem"])
        return False
