"""The waveform under the mouse: seeking, selecting, zooming and retiming."""

from html import escape
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from virgule.formats.timestamps import write_stamp
from virgule.transcript.time_edits import retimed
from virgule.transcript.word import Word
from virgule.ui.features.playback.strip import Strip
from virgule.ui.workspace.cue_blocks import Grip
from virgule.ui.workspace.workspace import Workspace

_GRIP, _MAGNET = 4, 8
_ZOOM_A_NOTCH, _NOTCH = 1.3, 120


class Edge(NamedTuple):
    """The start or the end of a word or a caption, which can be dragged."""

    word: int
    is_start: bool
    moment: int


class Waveform(Strip):
    """The strip, with what the mouse does on it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        editor = workspace.editor
        self.setMouseTracking(True)
        self._pressed: QPointF | None = None
        self._edge: Edge | None = None
        self._held: tuple[int, Grip] | None = None
        """The caption that the button went down on."""
        self._dragging = False
        editor.mirror.changed.connect(self._let_go)
        editor.selectionChanged.connect(self._unselect)

    def _let_go(self) -> None:
        """The words have changed, so their positions are void until they are drawn again."""
        self._pressed = self._edge = self._held = self.draft = None
        self.words, self.cues = {}, []

    def _unselect(self) -> None:
        if self.selection:
            self.selection = None
            self.update()

    def _edge_at(self, point: QPointF) -> Edge | None:
        """Of two edges in one place, take that of the word under the pointer."""
        edges = [
            Edge(at, is_start, moment)
            for at, timed in self._row_at(point)
            for is_start, moment in ((True, timed.start), (False, timed.end))
            if moment is not None
        ]

        def distance(edge: Edge) -> float:
            return abs(self.view.x_of(edge.moment) + (0.1 if edge.is_start else -0.1) - point.x())

        nearest = min(edges, key=distance, default=None)
        return nearest if nearest and distance(nearest) <= _GRIP else None

    def _cue_at(self, point: QPointF) -> tuple[int, Grip] | None:
        """Of two edges in one place, take that of the caption under the pointer."""
        x, x_of = point.x(), self.view.x_of
        grips: list[tuple[float, int, Grip]] = []
        for cue in self.cues if self.lanes.cues.contains(point) else ():
            left, right = x_of(cue.start), x_of(cue.end)
            grips += [
                (abs(left + 0.1 - x), cue.row, "start"),
                (abs(right - 0.1 - x), cue.row, "end"),
            ]
            if left <= x <= right:
                grips.append((_GRIP, cue.row, "whole"))
        nearest = min(grips, default=None)
        return nearest[1:] if nearest and nearest[0] <= _GRIP else None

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
            self._edge, self._held = self._edge_at(event.position()), self._cue_at(event.position())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """Outside any caption, the playhead goes to the pointer, where a new one would begin."""
        if not ((blocks := self.workspace.cue_blocks) and self.transcript.is_captioned):
            return
        held = self._cue_at(QPointF(event.x(), self.lanes.cues.center().y()))
        if held:
            blocks.choose(held[0])
        self.transport.seek(self._moment(event.x()))
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        blocks.fill_menu(menu, held is not None)
        menu.popup(event.globalPos())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, pressed = event.position(), self._pressed
        if pressed is None:
            self._hover(point)
            return
        at_edge = self._edge or (self._held and self._held[1] != "whole")
        least = 2 if at_edge else QApplication.startDragDistance()
        self._dragging |= abs(point.x() - pressed.x()) >= least
        alone = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if self._dragging and self._held and (blocks := self.workspace.cue_blocks):
            change = self._moment(point.x()) - self._moment(pressed.x())
            self.draft = blocks.dragged(
                *self._held, change, _MAGNET * self.view.scale * (not alone)
            )
            self.redraw()
        elif self._dragging and (edge := self._edge):
            moment = self._moment(self.view.x_of(edge.moment) + point.x() - pressed.x())
            self.draft = retimed(self.transcript, edge.word, edge.is_start, moment, alone)
            self.redraw()
        elif self._dragging:
            start, end = sorted(map(self._moment, (pressed.x(), point.x())))
            self.selection = start, end
            self.update()

    def _hover(self, point: QPointF) -> None:
        shapes = Qt.CursorShape
        grip = held[1] if (held := self._cue_at(point)) else self._edge_at(point) and "start"
        others = shapes.SplitHCursor if grip else shapes.ArrowCursor
        self.setCursor(shapes.OpenHandCursor if grip == "whole" else others)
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
            elif self._held and self.workspace.cue_blocks:
                self.workspace.cue_blocks.choose(self._held[0])
            self.transport.seek(self._moment(event.position().x()))
        self.redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta().x() or event.angleDelta().y()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(_ZOOM_A_NOTCH ** (turn / _NOTCH), event.position().x())
        else:
            self.view.place(self.view.start, turn)
            self.redraw()
