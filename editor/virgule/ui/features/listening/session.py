"""Listening to one document: its waveform, loop, retiming keys and pause while typing."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QResizeEvent

from virgule.formats.timestamps import write_stamp
from virgule.transcript.time_edits import retimed
from virgule.transcript.word import Word
from virgule.ui.features.listening.doubts import DoubtReview
from virgule.ui.features.listening.waveform import Waveform
from virgule.ui.workspace import Workspace

NUDGE_MS = 20
_TYPING_IS_OVER_MS = 1000
_AROUND_A_LOOP_MS = 100
_ROOM_IN_LINES = 26
_NO_TIMES = "These words have no times."


class Session(QObject):
    def __init__(self, workspace: Workspace, pauses_for_typing: Callable[[], bool]) -> None:
        super().__init__(workspace)
        self._editor, self._transport = workspace.editor, workspace.transport
        self._say, self._pauses_for_typing = workspace.said.emit, pauses_for_typing
        self.waveform = Waveform(self._editor, self._transport)
        self.doubts = DoubtReview(workspace)
        workspace.column.insertWidget(workspace.column.indexOf(self._transport), self.waveform)
        self.typing_pause = QTimer(self, singleShot=True, interval=_TYPING_IS_OVER_MS)
        self.typing_pause.timeout.connect(self._transport.resume)
        self._editor.mirror.typed.connect(self._typed)
        self._transport.sought.connect(self.typing_pause.stop)
        self._transport.ticked.connect(self._yield_to_user)
        self._transport.releasing.connect(self.typing_pause.stop)
        workspace.installEventFilter(self)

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
        if self.typing_pause.isActive() or (
            player and (player.playing_on or player.looping) and self._pauses_for_typing()
        ):
            self._transport.pause()
            self.typing_pause.start()

    def _yield_to_user(self) -> None:
        if self._transport.player and self._transport.player.playing:
            self.typing_pause.stop()

    def _caret_word(self) -> Word | None:
        words = self._editor.transcript.words
        word = words[self._editor.caret_word()] if words else None
        if word is None or word.start is None or word.end is None:
            self._say(_NO_TIMES)
            return None
        return word

    def play_from_caret(self) -> None:
        if self._transport.ready() and (word := self._caret_word()):
            self._transport.play_from(word.start or 0)

    def toggle_loop(self) -> None:
        """Loop what is selected in the waveform or the text, or else the paragraph."""
        if self._transport.loop:
            self._transport.end_loop()
        elif self._transport.ready() and (stretch := self.waveform.selection or self._passage()):
            self.waveform.selection = None
            self._transport.play_loop(*stretch)

    def _passage(self) -> tuple[int, int] | None:
        editor, transcript = self._editor, self._editor.transcript
        cursor = editor.textCursor()
        if cursor.hasSelection():
            ends = cursor.selectionStart(), cursor.selectionEnd() - 1
            first, last = map(editor.mirror.word_at, ends)
            span = range(first, last + 1)
        else:
            span = transcript.word_range(cursor.blockNumber())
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
        transcript, index = self._editor.transcript, self._editor.caret_word()
        if edit := retimed(transcript, index, is_start, moment):
            self._editor.history.apply(edit)
        word = transcript.words[index]
        edge = (word.start if is_start else word.end) or 0
        limit = "" if edge == moment else ", and can go no further"
        self._say(f"“{word.text}” {'starts' if is_start else 'ends'} at {write_stamp(edge)}{limit}")
        self.waveform.reveal(edge)
