"""The review mode: from doubt to doubt, with only the seconds around each played."""

from PySide6.QtCore import QObject, QTimer

from virgule.transcript.edit import Edit, Origin
from virgule.ui.workspace.workspace import Workspace

_TOPIC = "doubts"
_BETWEEN_MS = 700
_DECIDING = "Reviewing doubts: decide this one to hear the next."
_PLAYING = "Playing the seconds around each doubt, one after another."


class DoubtReview(QObject):
    """Waits for a decision on each doubt or, hands free, goes on when its sound has ended."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._editor = workspace, workspace.editor
        self._hands_free = False
        self._next = QTimer(self, singleShot=True)
        self._next.timeout.connect(self._go_on)
        self._stays, self._position = False, 0
        self._editor.history.listeners.append(self._edited)
        workspace.transport.ticked.connect(self._watch_sound)

    def detach(self) -> None:
        self._next.stop()
        self._editor.history.listeners.remove(self._edited)

    def is_on(self, hands_free: bool = False) -> bool:
        """The mode lasts as long as its notice."""
        return _TOPIC in self._workspace.notices.texts and self._hands_free == hands_free

    def toggle(self, hands_free: bool = False) -> None:
        if self.is_on(hands_free):
            self._end()
            self._workspace.transport.pause()
        elif not hands_free or self._workspace.transport.ready():
            self._hands_free, self._stays, self._position = hands_free, True, 0
            text = _PLAYING if hands_free else _DECIDING
            self._workspace.notices.post(_TOPIC, text)
            self._editor.setFocus()
            self._go_on()

    def _end(self, message: str = "") -> None:
        self._workspace.notices.dismiss(_TOPIC)
        self._workspace.said.emit(message)

    def _edited(self, edit: Edit, stands: bool) -> None:
        if self.is_on(self._hands_free) and stands and edit.origin is Origin.DECISION:
            # The editor has yet to step to the next suggestion, which may be a doubt itself.
            self._stays = True
            self._next.start(0)

    def _watch_sound(self) -> None:
        player = self._workspace.transport.player
        if not (player and self.is_on(hands_free=True)):
            return
        if player.playing_on or not (player.playing or player.finished):
            self._end()  # The user paused, or went to listen elsewhere.
        elif player.finished and not self._next.isActive():
            self._next.start(_BETWEEN_MS)

    def _go_on(self) -> None:
        if not self.is_on(self._hands_free):
            return
        placed, stays, self._stays = self._editor.current, self._stays, False
        if not (stays and placed and placed.suggestion.is_doubt):
            placed = self._editor.step(doubtful=True)
        if placed is None:
            so_far = " so far" * self._workspace.session.worker.busy
            self._end(f"No doubts remain{so_far}.")
        elif self._hands_free and not stays and placed.position <= self._position:
            self._end("That was the last doubt.")
        else:
            self._position = placed.position
            self._workspace.transport.play_doubt(placed.position)
