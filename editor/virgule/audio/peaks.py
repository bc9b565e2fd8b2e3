"""The outline of a recording, at every scale that it may be drawn in."""

import threading

import numpy as np
from numpy.typing import NDArray

from virgule.audio.recording import AudioError, Recording

_BINS_A_SECOND = 125
_FACTOR, _LEVELS = 4, 7
_BINS_AT_ONCE = _FACTOR ** (_LEVELS - 1)
_QUIETEST = 40
"""Silence is not magnified beyond this level."""


class Peaks:
    """A recording's loudness over time, for drawing its waveform.

    Fills in on a thread of its own. An hour takes 0.6 MB.

    A bin is a byte: the square root of the loudest sample in it, so that quiet speech shows.
    """

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._hop = max(recording.rate // _BINS_A_SECOND, 1)
        self._bin_ms = 1000 * self._hop / recording.rate
        self._levels = [bytearray() for _ in range(_LEVELS)]
        self.loudest = _QUIETEST
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._measure, name="peaks", daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        return self._thread.is_alive()

    @property
    def known(self) -> float:
        """Milliseconds."""
        return len(self._levels[0]) * self._bin_ms

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _measure(self) -> None:
        at, count = 0, self._hop * _BINS_AT_ONCE
        while not self._closing.is_set():
            try:
                samples = self._recording.read(at, count)
            except AudioError:
                return  # The player tells of it, if the user gets that far.
            if samples is None:
                self._closing.wait(0.05)
                continue
            if len(samples):
                self._add(_loudest_of_each(np.abs(samples), self._hop))
            if len(samples) < count:
                return
            at += count

    def _add(self, heights: np.ndarray) -> None:
        bins = (255 * np.sqrt(np.nan_to_num(heights).clip(0, 1))).astype(np.uint8)
        self.loudest = max(self.loudest, int(bins.max()))
        coarser = [bins]
        for _ in range(_LEVELS - 1):
            coarser.append(_loudest_of_each(coarser[-1], _FACTOR))
        # The finest comes last, as `known` goes by it.
        for level, more in zip(self._levels[::-1], coarser[::-1], strict=True):
            level.extend(more.tobytes())

    def columns(self, start: float, step: float, count: int) -> NDArray[np.float64]:
        """Return the heights, from 0 to 1, of `count` stretches of `step` milliseconds."""
        depth = int(np.clip(np.log(step / self._bin_ms) / np.log(_FACTOR), 0, _LEVELS - 1))
        times = start + step * np.arange(count + 1)
        edges = (times / (self._bin_ms * _FACTOR**depth)).astype(np.int64).clip(0)
        first = int(edges[0])
        bins = np.frombuffer(self._levels[depth][first : int(edges[-1]) + 1] + b"\0", np.uint8)
        places = (edges - first).clip(0, len(bins) - 1)
        heights: NDArray[np.float64] = np.maximum.reduceat(bins, places)[:-1] / self.loudest
        return heights


def _loudest_of_each(values: np.ndarray, size: int) -> np.ndarray:
    loudest: np.ndarray = np.maximum.reduceat(values, np.arange(0, len(values), size))
    return loudest
