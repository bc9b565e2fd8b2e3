"""Plays or winds for as long as a pedal is down, be it a USB pedal or a key."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QAction, QKeyEvent, QShortcutEvent
from PySide6.QtWidgets import QApplication, QWidget

from virgule.audio.pedals import Pedal, Pedals
from virgule.ui.workspace.transport import Transport

_WIND_EVERY_MS = 300
# X11 repeats a held key as a release and a press, and Qt does not always see through that.
_REALLY_UP_MS = 80


class HeldPedals(QObject):
    """Follows which pedals are down, by foot or by key, and works the transport."""

    def __init__(
        self, window: QWidget, transport: Transport, actions: Mapping[QAction, Pedal]
    ) -> None:
        super().__init__(transport)
        self._window, self._transport, self._actions = window, transport, actions
        transport.attached.connect(self.listen)
        transport.ticked.connect(self.poll)
        self.down = Pedal(0)
        self.usb: Pedals | None = None
        self._by_foot = Pedal(0)
        self._by_key: dict[int, Pedal] = {}
        self._winding = QTimer(self, interval=_WIND_EVERY_MS)
        self._winding.timeout.connect(self._wind)
        self._key_up = QTimer(self, singleShot=True, interval=_REALLY_UP_MS)
        self._key_up.timeout.connect(self._settle)
        for action in actions:
            action.installEventFilter(self)

    def listen(self) -> None:
        self.usb = self.usb or Pedals()

    def close(self) -> None:
        if self.usb:
            self.usb.close()
            self.usb = None
        self._by_foot = Pedal(0)
        self._release_keys()
        for action in self._actions:
            action.removeEventFilter(self)

    def poll(self) -> None:
        for state in self.usb.changes() if self.usb else ():
            self._by_foot = state
            self._settle()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """An action is not told when its key comes up, so the application is watched until then."""
        if isinstance(event, QShortcutEvent) and watched in self._actions:
            assert isinstance(watched, QAction)
            key = event.key()[event.key().count() - 1].key()  # type: ignore[index]
            self._by_key[key] = self._actions[watched]
            self._watch_keys(True)
            self._settle()
            return True
        if event.type() == QEvent.Type.KeyRelease and isinstance(event, QKeyEvent):
            if not event.isAutoRepeat() and event.key() in self._by_key:
                del self._by_key[event.key()]
                self._watch_keys(bool(self._by_key))
                self._key_up.start()
        elif event.type() == QEvent.Type.WindowDeactivate and watched is self._window:
            self._release_keys()  # Their release would go to another program.
        return False

    def _watch_keys(self, watch: bool) -> None:
        if app := QApplication.instance():
            (app.installEventFilter if watch else app.removeEventFilter)(self)

    def _release_keys(self) -> None:
        self._by_key.clear()
        self._watch_keys(False)
        self._settle()

    def _settle(self) -> None:
        before, self.down = self.down, self._by_foot
        for pedal in self._by_key.values():
            self.down |= pedal
        pressed, transport = self.down & ~before, self._transport
        if pressed & ~Pedal.PLAY:
            self._winding.start()
            self._wind()
        elif not self.down & ~Pedal.PLAY:
            self._winding.stop()
        if Pedal.PLAY in before & ~self.down:
            transport.pause()
        elif Pedal.PLAY in pressed:
            player = transport.player
            if not (player and (player.playing_on or player.looping)):
                transport.resume()

    def _wind(self) -> None:
        self._transport.skip((Pedal.FORWARD in self.down) - (Pedal.BACK in self.down))
