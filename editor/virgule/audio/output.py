"""Starts the sound process and talks to it."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, BinaryIO, cast

from virgule.audio import sound_process
from virgule.audio.recording import AudioError
from virgule.storage import FROZEN

_PATIENCE_S = 30


class Output:
    """The child process that plays sound.

    For one thread's use, apart from `kill`. It is of no use once `alive` is false.
    """

    def __init__(self) -> None:
        self.on_heard: Callable[[float], None] = lambda _seconds: None
        self._answers: SimpleQueue[sound_process.Message] = SimpleQueue()
        how = [sound_process.FLAG] if FROZEN else ["-P", "-m", sound_process.__name__]
        try:
            self._process = subprocess.Popen(
                [sys.executable, *how],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise AudioError(f"Sound cannot start, so there is no playback: {error}") from error
        self._orders = cast(BinaryIO, self._process.stdin)
        self.alive = True
        self._listener = threading.Thread(target=self._listen, name="sound", daemon=True)
        self._listener.start()

    def _listen(self) -> None:
        with cast(BinaryIO, self._process.stdout) as pipe, suppress(EOFError, pickle.PickleError):
            while True:
                kind, content = pickle.load(pipe)
                if kind == "heard":
                    self.on_heard(content)
                else:
                    self._answers.put((kind, content))
        self.alive = False
        self._answers.put(("failed", sound_process.UNPLUGGED))

    def send(self, kind: str, content: object = None) -> None:
        with suppress(OSError):  # The listener reports the end of the process.
            sound_process.send(self._orders, kind, content)

    @property
    def has_answered(self) -> bool:
        return not self._answers.empty()

    def answer(self, patience: float = _PATIENCE_S) -> Any:
        """Wait for the next answer. A driver that hangs is ended with its process."""
        try:
            kind, content = self._answers.get(timeout=patience)
        except Empty:
            self.kill()
            kind, content = "failed", sound_process.UNPLUGGED
        if kind == "failed":
            raise AudioError(content)
        return content

    def kill(self) -> None:
        self.alive = False
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._listener.join()
        with suppress(OSError):
            self._orders.close()
