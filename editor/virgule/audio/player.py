"""Plays a recording. No call waits for the device."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from virgule.audio.output import Output
from virgule.audio.recording import AudioError, Recording, Samples
from virgule.audio.tempo import paced

AHEAD_S = 10
"""How much sound the sound process is given in advance."""
_SHORTEST_LOOP_MS = 100
_POLL_S = 0.02
_LONGEST_STOP_S = 5


@dataclass
class _Playback:
    start: int
    until: int | None
    speed: float
    loop_from: int | None = None
    sent: float = 0
    heard: float = 0
    """Both in seconds of the device's time."""
    waiting: bool = False
    finished: bool = False
    over: threading.Event = field(default_factory=threading.Event)

    def hear(self, seconds: float) -> None:
        if not self.over.is_set():
            self.heard = seconds

    @property
    def position(self) -> int:
        position = self.start + int(1000 * self.heard * self.speed)
        if self.loop_from is None or self.until is None:
            return position
        return self.loop_from + (position - self.loop_from) % (self.until - self.loop_from)


class Player:
    """Plays, loops and seeks in a recording, at any speed.

    Positions are milliseconds. `problem` says why there is no sound, if there is none.
    """

    def __init__(self, recording: Recording, device: str = "") -> None:
        self.recording = recording
        self.problem: str | None = None
        self.speed = 1.0
        self.device = device
        """The name of the output to use, or "" for the system's default."""
        self.device_is_absent = False
        """The default output stands in for it."""
        self._output: Output | None = None
        self._closed = False
        self._playback = _Playback(0, None, 1.0)
        self._playback.over.set()
        self._thread = ThreadPoolExecutor(1, "player")
        self._thread.submit(self._run, self._playback, only_look=True)

    @property
    def playing(self) -> bool:
        return not self._playback.over.is_set()

    @property
    def playing_on(self) -> bool:
        """Playing to the end, and not just an excerpt."""
        return self.playing and self._playback.until is None

    @property
    def looping(self) -> bool:
        return self.playing and self._playback.loop_from is not None

    @property
    def finished(self) -> bool:
        """Played to its end, and not paused or lost."""
        return self._playback.finished

    @property
    def waiting(self) -> bool:
        """For the decoder to reach this place."""
        playback = self._playback
        return self.playing and playback.waiting and playback.sent - playback.heard < 1

    @property
    def position(self) -> int:
        return self._playback.position

    def play(self, start: int, until: int | None = None) -> None:
        self._begin(start, until, None)

    def loop(self, start: int, until: int, first: int | None = None) -> None:
        """Play a stretch over and over, the first time from `first` if that lies in it."""
        start, until = max(start, 0), min(until, self.recording.duration)
        if until - start < _SHORTEST_LOOP_MS:
            self.play(start, until)
        else:
            self._begin(first if first and start <= first < until else start, until, start)

    def pause(self) -> None:
        self._playback.over.set()

    def seek(self, position: int) -> None:
        if self.playing_on:
            self.play(position)
        else:
            self._replace(position, None, None)
            self.pause()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._carry_on()

    def set_device(self, name: str) -> None:
        self.device, self.device_is_absent = name, False
        self._carry_on()

    def devices(self) -> Future[list[str]]:
        """Pause, as a look for new devices closes the open one, and list their names."""
        self.pause()
        return self._thread.submit(self._list_devices)

    def close(self) -> None:
        self._closed = True
        self.pause()
        if self._output:
            self._output.kill()
        self._thread.shutdown()
        if self._output:
            self._output.close()
        self.recording.close()

    def _carry_on(self) -> None:
        if self.playing:
            self._begin(self.position, self._playback.until, self._playback.loop_from)

    def _begin(self, start: int, until: int | None, loop_from: int | None) -> None:
        self._replace(start, until, loop_from)
        self._thread.submit(self._run, self._playback)

    def _replace(self, start: int, until: int | None, loop_from: int | None) -> None:
        self.pause()
        start = min(max(start, 0), self.recording.duration)
        self._playback = _Playback(start, until, self.speed, loop_from)

    def _connected(self) -> Output:
        if self._output and not self._output.alive:
            self._output.close()
            self._output = None
        if self._output is None and not self._closed:
            self._output = Output()
        if self._output is None or self._closed:
            raise AudioError("The recording is closed.")
        return self._output

    def _list_devices(self) -> list[str]:
        output = self._connected()
        output.send("list")
        return list(output.answer())

    def _run(self, playback: _Playback, only_look: bool = False) -> None:
        if playback.over.is_set() and not only_look:
            return
        try:
            output, wanted = self._connected(), self.device
            output.send("open", wanted)
            rate, used = output.answer()
            self.problem, self.device_is_absent = None, used != wanted
            output.on_heard = playback.hear
            try:
                self._feed(output, playback, rate)
            finally:
                output.send("stop")
                output.answer(_LONGEST_STOP_S)
            playback.finished = not playback.over.is_set()
        except (AudioError, OSError) as error:
            self.problem = str(error)
        finally:
            playback.over.set()

    def _feed(self, output: Output, playback: _Playback, rate: int) -> None:
        def goes_on(wait: float) -> bool:
            return not (playback.over.wait(wait) or output.has_answered)

        damage = None
        try:
            blocks = self._blocks(playback, output)
            for samples in paced(blocks, self.recording.rate, playback.speed, rate):
                while playback.sent - playback.heard > AHEAD_S and goes_on(_POLL_S):
                    pass
                if not goes_on(0):
                    return
                output.send("sound", samples.tobytes())
                playback.sent += len(samples) / rate
        except AudioError as error:
            damage = error  # What lies before the damage is still to be heard.
        output.send("end")
        while goes_on(_POLL_S):
            pass
        if damage and not playback.over.is_set():
            raise damage

    def _blocks(self, playback: _Playback, output: Output) -> Iterator[Samples]:
        """A second at a time, as each step may have to wait for the interpreter's lock."""
        rate = self.recording.rate
        at = playback.start * rate // 1000
        stop = None if playback.until is None else playback.until * rate // 1000
        again = None if playback.loop_from is None else playback.loop_from * rate // 1000
        while not (playback.over.is_set() or output.has_answered):
            count = rate if stop is None else min(rate, max(stop - at, 0))
            samples = self.recording.read(at, count)
            playback.waiting = samples is None
            if samples is None:
                playback.over.wait(_POLL_S)
            elif len(samples):
                at += len(samples)
                yield samples
            elif again is None or at == again:
                return
            else:
                at = again
