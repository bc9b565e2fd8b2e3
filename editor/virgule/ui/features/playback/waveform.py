"""The waveform under the mouse: seeking, selecting, zooming and retiming."""

from html import escape
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from virgule.formats.timestamps import write_stamp
from virgule.transcript.time_edits import retimed
from virgule.transcript.word import Word
from virgule.ui.features.playback.strip import Strip
from virgule.ui.workspace.workspace import Workspace

_GRIP = 4
_ZOOM_A_NOTCH, _NOTCH = 1.3, 120


class Edge(NamedTuple):
    """The start or the end of a word or a caption, which can be dragged."""

    word: int
    is_start: bool
    moment: int
    of_cue: bool
    """The edge is that of the word's caption."""


class Waveform(Strip):
    """The strip, with what the mouse does on it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(editor := workspace.editor, workspace.transport)
        self._workspace = workspace
        self.setMouseTracking(True)
        self._pressed: QPointF | None = None
        self._edge: Edge | None = None
        self._dragging = False
        editor.mirror.changed.connect(self._let_go)
        editor.selectionChanged.connect(self._unselect)

    def _let_go(self) -> None:
        """The words have changed, so their positions are void until they are drawn again."""
        self._pressed = self._edge = self.draft = None
        self.words, self.cues = {}, {}

    def _unselect(self) -> None:
        if self.selection:
            self.selection = None
            self.update()

    def _edge_at(self, point: QPointF) -> Edge | None:
        """Of two edges in one place, take that of the word under the pointer."""
        of_cue = self.lanes.cues.contains(point)
        edges = [
            Edge(at, is_start, moment, of_cue)
            for at, timed in (self.cues.items() if of_cue else self._row_at(point))
            for is_start, moment in ((True, timed.start), (False, timed.end))
            if moment is not None
        ]

        def distance(edge: Edge) -> float:
            return abs(self.view.x_of(edge.moment) + (0.1 if edge.is_start else -0.1) - point.x())

        nearest = min(edges, key=distance, default=None)
        return nearest if nearest and distance(nearest) <= _GRIP else None

    def _word_at(self, point: QPointF) -> int | None:
        moment = self.view.time_at(point.x())
        under = (at for at, w in self._row_at(point) if (w.start or 0) <= moment <= (w.end or 0))
        return next(under, None)

    def _row_at(self, point: QPointF) -> list[tuple[int, Word]]:
        raised = not self.lanes.words.contains(point)
        if raised and not self.lanes.crosstalk.contains(point):
            return []
        return [(at, word) for at, word in self.words.items() if (at in self.raised) == raised]

    def _moment(self, x: float) -> int:
        return min(max(round(self.view.time_at(x)), 0), self.view.duration)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._dragging = event.position(), False
            self._edge = self._edge_at(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, pressed = event.position(), self._pressed
        if pressed is None:
            self._hover(point)
            return
        least = 2 if self._edge else QApplication.startDragDistance()
        self._dragging |= abs(point.x() - pressed.x()) >= least
        if self._dragging and (edge := self._edge):
            moment = self._moment(self.view.x_of(edge.moment) + point.x() - pressed.x())
            alone = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            if edge.of_cue and (retime_cue := self._workspace.retime_cue):
                self.draft = retime_cue(edge.word, edge.is_start, moment)
            else:
                self.draft = retimed(self.transcript, edge.word, edge.is_start, moment, alone)
            self.redraw()
        elif self._dragging:
            start, end = sorted(map(self._moment, (pressed.x(), point.x())))
            self.selection = start, end
            self.update()

    def _hover(self, point: QPointF) -> None:
        shapes = Qt.CursorShape
        self.setCursor(shapes.SplitHCursor if self._edge_at(point) else shapes.ArrowCursor)
        if (at := self._word_at(point)) is None:
            self.setToolTip("")
            QToolTip.hideText()
        else:
            word = self.words[at]
            times = " to ".join(write_stamp(each or 0) for each in (word.start, word.end))
            guess = ", estimated" * word.estimated
            self.setToolTip(f"<p style='white-space:pre'><b>{escape(word.text)}</b> {times}{guess}")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self._pressed is None:
            return
        draft, self.draft, self._pressed = self.draft, None, None
        if draft:
            self.editor.history.apply(draft)
        elif not self._dragging:
            self._unselect()
            if (at := self._word_at(event.position())) is not None:
                self.editor.move_caret(self.editor.mirror.position_of(at))
            self.transport.seek(self._moment(event.position().x()))
        self.redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta().x() or event.angleDelta().y()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(_ZOOM_A_NOTCH ** (turn / _NOTCH), event.position().x())
        else:
            self.view.place(self.view.start, turn)
            self.redraw()
