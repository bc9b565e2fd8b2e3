"""The process that feeds the sound device.

A thread would fall silent whenever the window held the interpreter's lock, and a driver that
crashed or hung on being unplugged would take the window with it.
"""

import os
import pickle
import signal
import threading
from contextlib import closing, suppress
from queue import Empty, SimpleQueue
from typing import Any, BinaryIO

FLAG = "--sound-process"
NO_LIBRARY = "The PortAudio library is not installed, so there is no playback."
NO_DEVICE = "No sound output device is available, so there is no playback."
UNPLUGGED = "The sound device was lost, so there is no playback. Play again to go on."

_WRITES_A_SECOND = 50
_SAMPLE_BYTES = 4
_LOOK_FOR_SINK_S = 0.3

Message = tuple[str, Any]
"""In: list, open (a name), sound (samples), end, stop. Out: heard (seconds), done, failed."""


def send(pipe: BinaryIO, kind: str, content: object = None) -> None:
    pipe.write(pickle.dumps((kind, content)))
    pipe.flush()


class _Server:
    """Answers `list` and `open` once each, and once more when an opened stream is over."""

    def __init__(self, orders: BinaryIO, answers: BinaryIO) -> None:
        self._answers = answers
        self._inbox: SimpleQueue[Message] = SimpleQueue()
        self._stopped, self._lost = threading.Event(), threading.Event()
        threading.Thread(target=self._receive, args=[orders], daemon=True).start()

    def _receive(self, orders: BinaryIO) -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                kind, content = pickle.load(orders)
                if kind == "open":
                    self._stopped.clear()
                elif kind == "stop":
                    self._stopped.set()
                self._inbox.put((kind, content))
        os._exit(0)

    def run(self) -> None:
        while True:
            kind, name = self._inbox.get()
            if kind in ("list", "open"):
                send(self._answers, *self._obey(kind, name))

    def _obey(self, kind: str, name: str) -> Message:
        try:
            from virgule.audio import devices
        except OSError:
            return "failed", NO_LIBRARY
        from sounddevice import PortAudioError

        problem = NO_DEVICE
        try:
            if kind == "list":
                return "done", devices.names()
            if self._lost.is_set():
                devices.rescan()
            stream, name = devices.open_output(name)
            problem, self._lost, over = UNPLUGGED, threading.Event(), threading.Event()
            threading.Thread(target=_watch_sink, args=[self._lost, over], daemon=True).start()
            try:
                with closing(stream):
                    send(self._answers, "done", (int(stream.samplerate), name))
                    self._play(stream)
            finally:
                over.set()
        except PortAudioError:
            self._lost.set()
        return ("failed", problem) if self._lost.is_set() else ("done", None)

    def _play(self, stream: Any) -> None:
        size, written = int(stream.samplerate) // _WRITES_A_SECOND * _SAMPLE_BYTES, 0.0
        kind, sound = "sound", memoryview(b"")
        while not (self._stopped.is_set() or self._lost.is_set()):
            if kind == "end":
                stream.stop()  # Lets the buffer play out.
                send(self._answers, "heard", written)
                return
            if not sound:
                with suppress(Empty):
                    kind, content = self._inbox.get(timeout=0.1)
                    sound = memoryview(content or b"")
                continue
            if not written:
                stream.start()
            piece, sound = sound[:size], sound[size:]
            stream.write(piece)
            written += len(piece) / _SAMPLE_BYTES / stream.samplerate
            send(self._answers, "heard", max(written - stream.latency, 0))


def _watch_sink(lost: threading.Event, over: threading.Event) -> None:
    from virgule.audio.devices import sink_is_gone

    while not over.wait(_LOOK_FOR_SINK_S):
        if sink_is_gone():
            lost.set()


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Drivers write to standard output.
    _Server(os.fdopen(0, "rb"), answers).run()


if __name__ == "__main__":
    serve()
