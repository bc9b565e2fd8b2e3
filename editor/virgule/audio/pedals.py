"""Finds and reads the USB transcription pedals that do not act as keyboards."""

import sys
import threading
from collections.abc import Iterator
from contextlib import closing, suppress
from enum import IntFlag
from importlib import import_module
from queue import SimpleQueue
from typing import Any

MODELS = {
    (0x05F3, 0x00FF): "Infinity",
    (0x0911, 0x1844): "Philips ACC2310 or ACC2320",
    (0x0911, 0x091A): "Philips ACC2330",
}
"""By vendor and product. All report what is pressed in their first byte, as `Pedal` has it."""

LOOK_EVERY_S = 2.0
_READ_MS, _REPORT_BYTES = 100, 64
_JOYSTICK = (1, 4)


class Pedal(IntFlag):
    """One of the three pedals of a foot control."""

    BACK = 1
    PLAY = 2
    FORWARD = 4


class Pedals:
    """Reads a USB foot control.

    Listens on a thread of its own. `status` tells of the pedal, if there is one.
    """

    def __init__(self) -> None:
        self.status = ""
        self._states: SimpleQueue[Pedal] = SimpleQueue()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="pedals", daemon=True)
        self._thread.start()

    def changes(self) -> Iterator[Pedal]:
        """Yield what was down after each press or release since the last call."""
        while not self._states.empty():
            yield self._states.get()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _watch(self) -> None:
        try:
            # On Linux `hid` goes through libusb, which takes the device from the kernel.
            hid = import_module("hidraw" if sys.platform == "linux" else "hid")
        except ImportError:
            return
        while not self._closing.is_set():
            found = [each for model in MODELS for each in hid.enumerate(*model)]
            # A Philips pedal has several interfaces, and its buttons are on the joystick.
            found.sort(key=lambda each: (each["usage_page"], each["usage"]) != _JOYSTICK)
            if found:
                self._listen(hid.device(), found[0])
            else:
                self.status = ""
            self._closing.wait(LOOK_EVERY_S)

    def _listen(self, device: Any, found: dict[str, Any]) -> None:
        try:
            device.open_path(found["path"])
        except OSError:
            self.status = "no permission to read the pedal"
            return
        self.status, down = f"{MODELS[found['vendor_id'], found['product_id']]} pedal", Pedal(0)
        with closing(device), suppress(OSError):
            while not self._closing.is_set():
                report = device.read(_REPORT_BYTES, _READ_MS)
                if report and (now := Pedal(report[0] & sum(Pedal))) != down:
                    self._states.put(down := now)
        self.status = ""
        self._states.put(Pedal(0))  # A pedal that is unplugged while held counts as released.
