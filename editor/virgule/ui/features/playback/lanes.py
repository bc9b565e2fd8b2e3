"""Draws the waveform's lanes: times, speakers, sound, words and cues.

The work depends on the size of the picture alone.
"""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from virgule.audio.peaks import Peaks
from virgule.transcript.times import clock
from virgule.transcript.word import Word
from virgule.ui.features.playback.time_axis import TimeAxis
from virgule.ui.theme import Theme
from virgule.ui.workspace.cue_blocks import CueBlock

_TICKS_S = (0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600)
_SHORTEST_PAUSE_MS = 250
_CENTRE = Qt.AlignmentFlag.AlignCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class Lanes(NamedTuple):
    """The rows of the waveform, from top to bottom."""

    times: QRectF
    speakers: QRectF
    sound: QRectF
    words: QRectF
    cues: QRectF

    @classmethod
    def of(cls, width: int, line: int, has_cues: bool) -> "Lanes":
        edges = np.cumsum([0, line + 4, line + 2, 4 * line, line + 8, (line + 14) * has_cues])
        return cls(*(QRectF(0, top, width, end - top) for top, end in pairwise(edges.tolist())))

    @property
    def crosstalk(self) -> QRectF:
        """Words spoken over someone else's lie above those, on the foot of the sound."""
        return self.words.translated(0, 4 - self.words.height())


def crosstalk(words: Mapping[int, Word]) -> set[int]:
    """Return the words that begin before an earlier speaker has ended."""
    found, floor = set(), None
    for at, word in words.items():
        if floor and word.speaker != floor.speaker and (word.start or 0) < (floor.end or 0):
            found.add(at)
        else:
            floor = word
    return found


class Drawing:
    """Paints the lanes for one stretch of the recording."""

    def __init__(self, painter: QPainter, view: TimeAxis, lanes: Lanes, theme: Theme) -> None:
        self._painter, self._view, self._lanes, self._theme = painter, view, lanes, theme
        self._metrics = painter.fontMetrics()

    def _box(self, lane: QRectF, start: float | None, end: float | None) -> QRectF:
        left, right = self._view.x_of(start or 0), self._view.x_of(end or start or 0)
        return QRectF(left, lane.top(), max(right - left, 1), lane.height())

    def _write(self, box: QRectF, text: str, colour: QColor, align: Qt.AlignmentFlag) -> None:
        box = box.intersected(QRectF(0, box.top(), self._view.width, box.height()))
        if box.width() > 3:
            fits = self._metrics.horizontalAdvance(text) <= box.width()
            if not fits:
                text = self._metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
            if text != "…":
                self._painter.setPen(colour)
                self._painter.drawText(box, align, text)

    def times(self) -> None:
        view, lane = self._view, self._lanes.times
        room = 2 * self._metrics.horizontalAdvance("0:00:00.0")
        fitting = (each for each in _TICKS_S if 1000 * each >= room * view.scale)
        step = round(1000 * next(fitting, room * view.scale / 1000))
        for moment in range(int(view.start) // step * step, int(view.end) + 1, step):
            x = round(view.x_of(moment))
            self._painter.fillRect(QRectF(x, 0, 1, lane.bottom() - 2), self._theme["border"])
            tenths = f".{moment % 1000 // 100}" if step < 1000 else ""
            self._painter.setPen(self._theme["muted"])
            place = QRectF(x + 4, 1, room, lane.height())
            self._painter.drawText(place, _LEFT, clock(moment) + tenths)

    def sound(self, peaks: Peaks) -> None:
        lane, ratio = self._lanes.sound, self._painter.device().devicePixelRatio()
        width, height = int(lane.width() * ratio), int(lane.height() * ratio)
        heights = peaks.columns(self._view.start, self._view.scale / ratio, width)
        reach = np.maximum(heights * (height / 2 - 2 * ratio), 0.5).astype(np.float32)
        from_middle = np.abs(np.arange(height, dtype=np.float32) - (height - 1) / 2)
        inked = (from_middle[:, None] <= reach).tobytes()
        image = QImage(inked, width, height, width, QImage.Format.Format_Indexed8)
        image.setColorTable([self._theme["page"].rgb(), self._theme["wave"].rgb()])
        self._painter.drawImage(lane, image)

    def speakers(
        self, words: Sequence[Word], colour_of: Callable[[str], QColor], sampled: bool
    ) -> None:
        turns = [list(turn) for _, turn in groupby(words, key=lambda word: word.speaker)]
        for turn, following in zip(turns, [*turns[1:], None], strict=False):
            if name := turn[0].speaker:
                end = following[0].start if following and sampled else turn[-1].end
                box = self._box(self._lanes.speakers, turn[0].start, end)
                colour = colour_of(name)
                self._painter.fillRect(box.adjusted(0, box.height() - 2, 0, 0), colour)
                if following and (cut := self._view.x_of(following[0].start or 0)) > box.left():
                    box.setRight(min(box.right(), cut))
                if box.width() > 2 * self._metrics.height():
                    self._write(box.adjusted(2, 0, 0, -2), name, colour, _LEFT)

    def words(self, words: Sequence[Word], current: Word | None, raised: bool) -> None:
        painter, theme = self._painter, self._theme
        lane = (self._lanes.crosstalk if raised else self._lanes.words).adjusted(0, 2, 0, -3)
        for word, following in zip(words, [*words[1:], None], strict=False):
            box = self._box(lane, word.start, word.end)
            chosen = current is not None and word.id == current.id
            painter.fillRect(
                box.adjusted(0.5, 0, -0.5, 0), theme["selection" if chosen else "hover"]
            )
            ink = theme["muted" if word.estimated else "text"]
            # A short word's letters may run on into a little of the pause after it.
            room = self._view.x_of(following.start or 0) - box.right() if following else 0
            lack = self._metrics.horizontalAdvance(word.text) + 3 - box.width()
            spill = max(min(lack, room, self._metrics.height()), 0)
            self._write(box.adjusted(1, 0, spill - 1, 0), word.text, ink, _CENTRE)
            if chosen:
                painter.setPen(theme["accent"])
                for x in (box.left(), box.right()):
                    painter.drawLine(QLineF(x, self._lanes.sound.top(), x, lane.bottom() - 1))

    def pauses(self, words: Sequence[Word]) -> None:
        quiet_from = None
        for word in sorted(words, key=lambda word: word.start or 0):
            if quiet_from and (length := (word.start or 0) - quiet_from) >= _SHORTEST_PAUSE_MS:
                box = self._box(self._lanes.words, quiet_from, word.start)
                text = f"{length / 1000:.1f} s"
                if self._metrics.horizontalAdvance(text) + self._metrics.height() <= box.width():
                    self._write(box, text, self._theme["muted"], _CENTRE)
            quiet_from = max(quiet_from or 0, word.end or 0)

    def cues(self, cues: Sequence[CueBlock]) -> None:
        lane, theme = self._lanes.cues.adjusted(0, 0, 0, -4), self._theme
        for cue in cues:
            box = self._box(lane, cue.start, cue.end)
            edge = theme["problem" if cue.faulty else "accent" if cue.current else "muted"]
            tint = QColor(edge)
            tint.setAlpha(70 if cue.current else 32)
            self._painter.fillRect(box, tint)
            for x in (box.left(), box.right() - 2) if box.width() > 6 else ():
                self._painter.fillRect(QRectF(x, box.top(), 2, box.height()), edge)
            if box.width() > 2 * self._metrics.height():
                text = f"{cue.row + 1}  {cue.text}"
                self._write(box.adjusted(6, 0, -4, 0), text, theme["text"], _LEFT)

    def shots(self, shots: Sequence[int]) -> None:
        first, stop = (bisect_left(shots, edge) for edge in (self._view.start, self._view.end))
        self._painter.setPen(QPen(self._theme["good"], 1, Qt.PenStyle.DashLine))
        for shot in shots[first:stop] if 8 * (stop - first) < self._view.width else ():
            x = round(self._view.x_of(shot))
            self._painter.drawLine(QLineF(x, self._lanes.sound.top(), x, self._lanes.cues.bottom()))

    def hint(self, text: str) -> None:
        self._write(self._lanes.words, text, self._theme["muted"], _CENTRE)
