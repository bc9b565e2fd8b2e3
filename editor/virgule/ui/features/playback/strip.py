"""Shows a stretch of the recording, and follows the playhead."""

from PySide6.QtCore import QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from virgule.audio.peaks import Peaks
from virgule.transcript.edit import Edit
from virgule.transcript.word import Word
from virgule.ui.features.playback.lanes import Drawing, Lanes, crosstalk
from virgule.ui.features.playback.time_axis import USUAL_MS, TimeAxis
from virgule.ui.widgets import scaled
from virgule.ui.workspace.cue_blocks import CueBlock
from virgule.ui.workspace.workspace import Workspace

_MOST_WORDS = 240
_MARGIN_MS = 2000
_AT_REST_MS = 150
_LEAD_IN = 0.15
"""The share of the width that stays before the playhead when the view moves on."""


class Strip(QWidget):
    """All but the playhead and the selection is kept as a picture."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(visible=False)
        self.workspace, editor, transport = workspace, workspace.editor, workspace.transport
        self.setAccessibleName("Waveform")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.editor, self.transport, self.transcript = editor, transport, editor.transcript
        self.view, self.wanted, self.has_room = TimeAxis(), True, True
        self.peaks: Peaks | None = None
        self.selection: tuple[int, int] | None = None
        self.draft: Edit | None = None
        """A retiming that is shown, but not yet made."""
        self.words: dict[int, Word] = {}
        self.cues: list[CueBlock] = []
        """What is drawn."""
        self.raised: set[int] = set()
        self._picture: QPixmap | None = None
        self._playhead, self._drawn_to, self._scale_before = 0, 0.0, USUAL_MS
        self._follows = True
        self._soon = QTimer(self, singleShot=True, interval=_AT_REST_MS)
        self._soon.timeout.connect(self.redraw)
        editor.mirror.changed.connect(self._soon.start)
        editor.cursorPositionChanged.connect(self._soon.start)
        workspace.cues_changed.connect(lambda: self._soon.isActive() or self._soon.start())
        workspace.centred.connect(self._centre)
        transport.attached.connect(self.restyle)
        transport.releasing.connect(self._release)
        transport.ticked.connect(self._tick)
        transport.sought.connect(self._follow_again)
        transport.changed.connect(self.update)

    def restyle(self) -> None:
        """Take no room and do no work, unless there is a recording to show."""
        player = self.transport.player
        self.setFont(scaled(self.editor.font(), 0.72))
        if player and self.wanted and not self.peaks:
            self.peaks = Peaks(player.recording)
        self.setFixedHeight(int(self.lanes.cues.bottom()))
        self.setVisible(bool(player and self.wanted and self.has_room))
        self.redraw()

    def _release(self) -> None:
        if self.peaks:
            self.peaks.close()
        self.peaks = self.selection = None

    @property
    def lanes(self) -> Lanes:
        return Lanes.of(self.width(), self.fontMetrics().height(), self.transcript.is_captioned)

    def redraw(self) -> None:
        self._picture = None
        if self.height() != int(self.lanes.cues.bottom()):
            self.setFixedHeight(int(self.lanes.cues.bottom()))
        self.update()

    def reveal(self, moment: float) -> None:
        if not self.view.holds(moment):
            self.view.place(moment, _LEAD_IN * self.width())
        self.redraw()

    def _centre(self, moment: int) -> None:
        self.view.place(moment, self.width() / 2)
        self.redraw()

    def zoom(self, factor: float, x: float | None = None) -> None:
        if x is None:
            holds = self.view.holds(self._playhead)
            x = self.view.x_of(self._playhead) if holds else self.width() / 2
        self.view.zoom(factor, x)
        self.redraw()

    def show_whole_or_back(self) -> None:
        view = self.view
        if view.scale < view.whole_scale:
            self._scale_before, view.scale = view.scale, view.whole_scale
        else:
            view.scale = self._scale_before
        view.place(self._playhead, self.width() / 2)
        self.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.view.width = max(event.size().width(), 1)
        if self.view.duration:
            self.view.place(self.view.start, 0)
        self.redraw()

    def _follow_again(self) -> None:
        self._follows = True

    def _tick(self) -> None:
        player, view = self.transport.player, self.view
        if not (player and self.peaks and self.isVisible()):
            return
        before, self._playhead = self._playhead, player.position
        if view.duration != player.recording.duration:
            view.duration = player.recording.duration
            view.place(view.start, 0)
            self._soon.start()
        if self._drawn_to < min(self.peaks.known, view.end) and not self._soon.isActive():
            self._soon.start()
        follows, self._follows = self._follows or view.holds(before), False
        if follows and not view.holds(min(self._playhead, view.duration)) and not self.draft:
            self.reveal(self._playhead)
        elif (old := int(view.x_of(before))) != (new := int(view.x_of(self._playhead))):
            for x in (old, new):
                self.update(QRect(x - 1, 0, 3, self.height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture is None or self._picture.devicePixelRatio() != self.devicePixelRatio():
            self._picture = self._drawn()
        theme, view = self.editor.theme, self.view
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            for stretch, role in ((self.selection, "accent"), (self.transport.loop, "good")):
                if stretch:
                    left, right, tint = view.x_of(stretch[0]), view.x_of(stretch[1]), theme[role]
                    tint.setAlpha(45)
                    painter.fillRect(QRectF(left, 0, right - left, self.height()), tint)
            x = int(view.x_of(self._playhead))
            painter.fillRect(QRect(x - 1, 0, 2, self.height()), theme["problem"])

    def _drawn(self) -> QPixmap:
        picture = QPixmap(self.size() * self.devicePixelRatio())
        picture.setDevicePixelRatio(self.devicePixelRatio())
        theme = self.editor.theme
        picture.fill(theme["page"])
        sampled = self._gather()
        with QPainter(picture) as painter:
            painter.setFont(self.font())
            drawing = Drawing(painter, self.view, self.lanes, theme)
            drawing.times()
            if self.peaks:
                self._drawn_to = self.peaks.known
                drawing.sound(self.peaks)
            words = list(self.words.values())
            drawing.speakers(words, self.editor.gutter.colour_of, sampled)
            if sampled:
                self.words = {}
                drawing.hint("Zoom in to see the words")
            elif words:
                self.raised = crosstalk(self.words)
                for raised in (False, True):
                    row = [w for at, w in self.words.items() if (at in self.raised) == raised]
                    drawing.words(row, self.words.get(self.editor.caret_word()), raised)
                drawing.pauses(words)
            elif not self.transport.timeline.has_times:
                drawing.hint("The words have no times")
            if (blocks := self.workspace.cue_blocks) and self.transcript.is_captioned:
                self.cues = blocks.between(self.view.start, self.view.end, self.draft)
                drawing.cues(self.cues)
                drawing.shots(blocks.shots)
            painter.fillRect(QRect(0, 0, self.width(), 1), theme["border"])
        return picture

    def _gather(self) -> bool:
        """Find the words in view. Return whether there were too many to take all."""
        transcript, view = self.transcript, self.view
        start, end = view.start - _MARGIN_MS, view.end + _MARGIN_MS
        found, sampled = self.transport.timeline.sample(start, end, _MOST_WORDS)
        self.words = {at: transcript.words[at] for at in found}
        if self.draft:
            self.words |= {
                at: word for at, word in enumerate(self.draft.new, self.draft.start) if word.text
            }
        return sampled
