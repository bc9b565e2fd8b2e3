"""Playback: the bar under the text, and the highlight that follows the voice."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QHBoxLayout, QSlider, QStyle

from virgule.audio.player import Player
from virgule.audio.recording import open_recording
from virgule.audio.timeline import Timeline
from virgule.transcript.times import clock
from virgule.ui.text.editor import Editor
from virgule.ui.widgets import Panel, button, label
from virgule.ui.workspace.auto_scroll import AutoScroll

REWIND_MS = 1500
_TICK_MS = 33
_SKIP_MS = 3000
_SPEEDS = (0.5, 0.65, 0.8, 0.9, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0, 2.5)
_AROUND_A_DOUBT_MS = (2000, 1500)
_AROUND_A_WORD_MS = (40, 120)
_AROUND_AN_ESTIMATE_MS = (500, 1000)
_BAR_STEPS = 2000


class _SeekBar(QSlider):
    sought = Signal(float)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = int(event.position().x())
        self.sought.emit(QStyle.sliderValueFromPosition(0, 2**30, x, self.width()) / 2**30)

    mouseMoveEvent = mousePressEvent


class Transport(Panel):
    """Owns the player, and shows its position."""

    changed = Signal()
    """Playback started or stopped, or its speed changed."""
    ticked = Signal()
    sought = Signal()
    """The user chose where to listen."""
    attached = Signal()
    releasing = Signal()
    audio_wanted = Signal()
    refused = Signal(str)

    def __init__(self, editor: Editor) -> None:
        super().__init__("transport")
        self.player: Player | None = None
        self.timeline, self.auto_scroll = Timeline(editor.transcript), AutoScroll(editor)
        self.rewind, self.device = REWIND_MS, ""
        self.loop: tuple[int, int] | None = None
        """The stretch that is played over and over, until the user listens elsewhere."""
        self._editor = editor
        self._was_playing = self._rewinds = False
        self._clock, self.message = label(), label("No recording is open.", muted=True)
        self.bar = _SeekBar(Qt.Orientation.Horizontal)
        self.bar.setMaximum(_BAR_STEPS)
        self.bar.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.bar.setAccessibleName("Position in the recording")
        self.bar.sought.connect(self._seek_share)
        self._choose = button("Open Recording…", self.audio_wanted.emit)
        self._back = button("Back to the Voice", self.show_voice)
        self._back.setStyleSheet("padding: 0 8px")
        row = QHBoxLayout(self)
        row.setContentsMargins(16, 7, 16, 7)
        row.setSpacing(14)
        stretches = {self.bar: 100, self.message: 1}
        for widget in (self._clock, self.bar, self._back, self.message, self._choose):
            row.addWidget(widget, stretches.get(widget, 0))
        for widget in (self._clock, self.bar, self._back):
            widget.hide()
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)
        editor.gutter.time_clicked.connect(self.play_from)

    def attach(self, path: Path) -> None:
        recording = open_recording(path)
        self.release()
        self.player, self._name = Player(recording, self.device), path.name
        self._editor.transcript.audio = path.absolute()
        self.player.seek(self._editor.transcript.playhead)
        self._choose.hide()
        self._clock.show()
        self.bar.show()
        self._timer.start()
        self.attached.emit()
        self._tick()
        self.changed.emit()

    def release(self) -> None:
        self._timer.stop()
        if self.player:
            self.releasing.emit()
            self.player.close()
            self.player = self.loop = None

    def ready(self) -> Player | None:
        """Return the player, or tell the user that there is none."""
        if not self.player:
            self.refused.emit(
                "There is no recording to play. Choose one with File > Open Recording."
            )
        return self.player

    def toggle(self) -> None:
        if self.player and self.player.playing:
            self.pause()
        else:
            self.resume()

    def pause(self) -> None:
        if self.player and self.player.playing:
            self._rewinds = self.player.playing_on or self.player.looping
            self.player.pause()

    def resume(self) -> None:
        if not (player := self.ready()):
            return
        start = player.position - self._rewinds * self.rewind
        if self.loop:
            player.loop(*self.loop, start)
        else:
            player.play(0 if player.position >= player.recording.duration - _TICK_MS else start)
        self._rewinds = True

    def _go_elsewhere(self) -> None:
        self.loop = None
        self.sought.emit()

    def play_from(self, moment: int) -> None:
        if player := self.ready():
            player.play(moment)
            self._go_elsewhere()

    def play_loop(self, start: int, end: int) -> None:
        if player := self.ready():
            player.loop(start, end)
            self._go_elsewhere()
            self.loop = (start, end) if player.looping else None
            self.changed.emit()

    def end_loop(self) -> None:
        self.pause()
        self.loop = None
        self.changed.emit()

    def seek(self, moment: int) -> None:
        if player := self.ready():
            self._rewinds = False
            if player.looping:
                player.play(moment)
            else:
                player.seek(moment)
            self.auto_scroll.resume()
            self._go_elsewhere()

    def _seek_share(self, share: float) -> None:
        if self.player:
            self.seek(int(share * self.player.recording.duration))

    def skip(self, direction: int) -> None:
        if player := self.ready():
            self.seek(player.position + direction * _SKIP_MS)

    def back(self) -> None:
        self.skip(-1)

    def forward(self) -> None:
        self.skip(1)

    def show_voice(self) -> None:
        self.auto_scroll.resume()
        self.sought.emit()

    def slower(self) -> None:
        self._change_speed(-1)

    def faster(self) -> None:
        self._change_speed(1)

    def _change_speed(self, direction: int) -> None:
        if player := self.ready():
            step = min(max(_SPEEDS.index(player.speed) + direction, 0), len(_SPEEDS) - 1)
            player.set_speed(_SPEEDS[step])
            self.changed.emit()

    def play_word(self, index: int) -> None:
        """Play one word or, while playing, carry on from it. A loop is left alone."""
        word = self._editor.transcript.words[index]
        if self.player and self.player.playing_on and word.start is not None:
            self.play_from(word.start)
        elif not self.loop:
            self._play_around(
                index, _AROUND_AN_ESTIMATE_MS if word.estimated else _AROUND_A_WORD_MS
            )

    def play_doubt(self, index: int) -> None:
        self._play_around(index, _AROUND_A_DOUBT_MS)

    def _play_around(self, index: int, padding: tuple[int, int]) -> None:
        word = self._editor.transcript.words[index]
        if self.player and word.start is not None:
            self._rewinds = True
            self.player.play(word.start - padding[0], (word.end or word.start) + padding[1])
            self._go_elsewhere()

    def _tick(self) -> None:
        assert self.player
        player, editor = self.player, self._editor
        position, duration = player.position, player.recording.duration
        editor.transcript.playhead = position
        self._clock.setText(f"{clock(position)} / {clock(duration)}")
        self.message.setText(player.problem or self._doing(player))
        self.bar.setValue(_BAR_STEPS * position // max(duration, 1))
        spoken = self.timeline.word_at(position) if player.playing or position else None
        editor.show_spoken(spoken)
        if spoken is not None:
            self.auto_scroll.follow(spoken)
        self._back.setVisible(self.auto_scroll.left_behind and player.playing_on)
        self.ticked.emit()
        if player.playing != self._was_playing:
            self._was_playing = player.playing
            self.changed.emit()

    def _doing(self, player: Player) -> str:
        if player.waiting:
            return "Loading the sound up to here…"
        if player.device_is_absent:
            return f"{player.device} is not plugged in, so the default output plays."
        return f"{self._name} · looping" if self.loop else self._name
