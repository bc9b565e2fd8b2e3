"""Listening to a document: its waveform, loop, pedals, retiming keys and pause while typing."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QResizeEvent

from virgule.audio.pedals import Pedal
from virgule.errors import VirguleError
from virgule.formats.timestamps import write_stamp
from virgule.preferences import Preferences
from virgule.transcript.time_edits import retimed
from virgule.transcript.word import Word
from virgule.ui.context import Context, Feature
from virgule.ui.features.playback.doubts import DoubtReview
from virgule.ui.features.playback.pedals import HeldPedals
from virgule.ui.features.playback.recording_notices import RecordingNotices
from virgule.ui.features.playback.waveform import Waveform
from virgule.ui.wait import off_thread
from virgule.ui.widgets import ask_choice
from virgule.ui.workspace.transport import REWIND_MS
from virgule.ui.workspace.workspace import Workspace

NUDGE_MS = 20
_TYPING_IS_OVER_MS = 1000
_AROUND_A_LOOP_MS = 100
_ROOM_IN_LINES = 26
_NO_TIMES = "These words have no times."
_DEFAULT_OUTPUT = "The system's default"
_REWINDS = {"Nothing": 0} | {f"{ms / 1000:g} s": ms for ms in (500, 1000, 1500, 2000, 3000, 5000)}
_HELD = {"hold_back": Pedal.BACK, "hold_play": Pedal.PLAY, "hold_forward": Pedal.FORWARD}


@dataclass
class PlaybackPreferences(Preferences):
    """How the user likes to listen."""

    FILE = "listening.json"

    waveform: bool = True
    follows: bool = True
    pauses_for_typing: bool = False
    rewind: int = REWIND_MS
    device: str = ""


def choose_rewind(context: Context) -> None:
    rewind = context.preferences(PlaybackPreferences).rewind
    present = next((text for text, ms in _REWINDS.items() if ms == rewind), "")
    question = "On resuming, go back:"
    if chosen := ask_choice(context.window, "Rewind", question, list(_REWINDS), present):
        context.prefer(PlaybackPreferences, "rewind", _REWINDS[chosen])


class Playback(Feature):
    """Adds the waveform, the pedals and the review of doubts by ear to the transport."""

    def __init__(self, context: Context, workspace: Workspace) -> None:
        super().__init__(context, workspace)
        self._transport, self._say = workspace.transport, workspace.said.emit
        self.preferences = context.preferences(PlaybackPreferences)
        self.waveform, self.doubts = Waveform(workspace), DoubtReview(workspace)
        actions = {context.commands[name]: pedal for name, pedal in _HELD.items()}
        self.pedals = HeldPedals(context.window, self._transport, actions)
        self.targets += [self.waveform, self.doubts, RecordingNotices(workspace)]
        workspace.column.insertWidget(workspace.column.indexOf(self._transport), self.waveform)
        self.typing_pause = QTimer(self, singleShot=True, interval=_TYPING_IS_OVER_MS)
        self.typing_pause.timeout.connect(self._transport.resume)
        self.editor.mirror.typed.connect(self._typed)
        self._transport.sought.connect(self.typing_pause.stop)
        self._transport.ticked.connect(self._yield_to_user)
        self._transport.releasing.connect(self.typing_pause.stop)
        workspace.installEventFilter(self)

    def close(self) -> None:
        self.pedals.close()
        self.doubts.detach()

    def restyle(self) -> None:
        transport, chosen = self._transport, self.preferences
        transport.rewind, transport.device = max(chosen.rewind, 0), chosen.device
        transport.auto_scroll.enabled, self.waveform.wanted = chosen.follows, chosen.waveform
        self.waveform.restyle()

    def status(self) -> str:
        return self.pedals.usb.status if self.pedals.usb else ""

    def choose_device(self) -> None:
        if not (player := self._transport.ready()):
            return
        was_playing = player.playing_on
        try:
            names = [_DEFAULT_OUTPUT, *off_thread(player.devices().result)]
        except VirguleError as error:
            self._say(str(error))
            return
        present = player.device if player.device in names else ""
        if chosen := ask_choice(self.editor, "Output Device", "Play through:", names, present):
            device = "" if chosen == _DEFAULT_OUTPUT else chosen
            self.context.prefer(PlaybackPreferences, "device", device)
            player.set_device(device)
        if was_playing:
            self._transport.resume()

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        """In a low window, the text needs the room more than the waveform does."""
        if isinstance(event, QResizeEvent):
            lines = event.size().height() / self._transport.fontMetrics().height()
            if self.waveform.has_room != (has_room := lines >= _ROOM_IN_LINES):
                self.waveform.has_room = has_room
                self.waveform.restyle()
        return False

    def _typed(self) -> None:
        player = self._transport.player
        pauses = self.preferences.pauses_for_typing and Pedal.PLAY not in self.pedals.down
        if self.typing_pause.isActive() or (
            player and (player.playing_on or player.looping) and pauses
        ):
            self._transport.pause()
            self.typing_pause.start()

    def _yield_to_user(self) -> None:
        if self._transport.player and self._transport.player.playing:
            self.typing_pause.stop()

    def _caret_word(self) -> Word | None:
        words = self.editor.transcript.words
        word = words[self.editor.caret_word()] if words else None
        if word is None or word.start is None or word.end is None:
            self._say(_NO_TIMES)
            return None
        return word

    def play_from_caret(self) -> None:
        if self._transport.ready() and (word := self._caret_word()):
            self._transport.play_from(word.start or 0)

    def is_looping(self) -> bool:
        return bool(self._transport.loop)

    def toggle_loop(self) -> None:
        """Loop what is selected in the waveform or the text, or else the paragraph."""
        if self._transport.loop:
            self._transport.end_loop()
        elif self._transport.ready() and (stretch := self.waveform.selection or self._passage()):
            self.waveform.selection = None
            self._transport.play_loop(*stretch)

    def _passage(self) -> tuple[int, int] | None:
        editor, transcript = self.editor, self.editor.transcript
        cursor = editor.textCursor()
        if cursor.hasSelection():
            ends = cursor.selectionStart(), cursor.selectionEnd() - 1
            first, last = map(editor.mirror.word_at, ends)
            span = range(first, last + 1)
        else:
            span = editor.caret_paragraph()
        words = transcript.words[span.start : span.stop]
        times = [each for w in words if w.text for each in (w.start, w.end) if each is not None]
        if not times:
            self._say(_NO_TIMES)
            return None
        return min(times) - _AROUND_A_LOOP_MS, max(times) + _AROUND_A_LOOP_MS

    def nudge(self, is_start: bool, direction: int) -> None:
        if word := self._caret_word():
            edge = word.start if is_start else word.end
            self._retime(is_start, (edge or 0) + direction * NUDGE_MS)

    def retime_to_playhead(self, is_start: bool) -> None:
        if (player := self._transport.ready()) and self._caret_word():
            self._retime(is_start, player.position)

    def _retime(self, is_start: bool, moment: int) -> None:
        transcript, index = self.editor.transcript, self.editor.caret_word()
        if edit := retimed(transcript, index, is_start, moment):
            self.editor.history.apply(edit)
        word = transcript.words[index]
        edge = (word.start if is_start else word.end) or 0
        limit = "" if edge == moment else ", and can go no further"
        self._say(f"“{word.text}” {'starts' if is_start else 'ends'} at {write_stamp(edge)}{limit}")
        self.waveform.reveal(edge)
