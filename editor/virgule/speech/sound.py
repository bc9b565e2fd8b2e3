"""A recording as spectra, a hundred frames a second, read a stretch at a time."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from virgule.audio.recording import AudioError, Recording, open_recording
from virgule.tasks import Progress

Floats = NDArray[np.floating]
Integers = NDArray[np.int64]
Spans = dict[int, tuple[int, int]]
"""A first frame and the one after the last, by word."""

FRAME_MS = 10
_WINDOW_S = 0.0256
_BLOCK = 3000
_QUIETEST_PEAK = 3e-4
_LEAST_FRAMES = 10
PAST_ANY_END = 1 << 32


class Sound:
    """Spectra are taken at the recording's own rate, which spares resampling."""

    def __init__(self, recording: Recording, path: Path, progress: Progress) -> None:
        self.path, self.rate = path, recording.rate
        self._recording, self._progress = recording, progress
        self._window = np.hanning(round(_WINDOW_S * self.rate)).astype(np.float32)
        self._size = 1 << (len(self._window) - 1).bit_length()

    @property
    def frames(self) -> int:
        """The length. Until all is decoded, it is the one that the file states."""
        return self._recording.duration // FRAME_MS

    def wait_for(self, frame: int) -> int:
        """Wait until this frame is decoded. Return it, or the length if the sound ends sooner."""
        while self._recording.read(frame * self.rate * FRAME_MS // 1000, 1) is None:
            self._progress(0)
            time.sleep(0.02)
        return min(frame, self.frames)

    @cached_property
    def frequencies(self) -> Floats:
        return np.fft.rfftfreq(self._size, 1 / self.rate).astype(np.float32)

    def blocks(self) -> Iterator[range]:
        return (range(at, min(at + _BLOCK, self.frames)) for at in range(0, self.frames, _BLOCK))

    def windows(self, frames: range, length: int) -> Floats:
        """Return `length` samples around each frame's middle, with zeros beyond the ends."""
        middles = (np.arange(frames.start, frames.stop) + 0.5) * self.rate * FRAME_MS / 1000
        starts = middles.astype(np.int64) - length // 2
        samples = self._samples(int(starts[0]), int(starts[-1] - starts[0]) + length)
        return np.asarray(sliding_window_view(samples, length)[starts - starts[0]])

    def resampled(self, frames: range, rate: int) -> Floats:
        first, count = (n * self.rate * FRAME_MS // 1000 for n in (frames.start, len(frames)))
        wanted = len(frames) * rate * FRAME_MS // 1000
        samples = np.fft.irfft(np.fft.rfft(self._samples(first, count)), wanted) * (wanted / count)
        return samples.astype(np.float32)

    def _samples(self, first: int, count: int) -> Floats:
        samples, lead = np.zeros(count, np.float32), max(-first, 0)
        found = self._recording.read(first + lead, count - lead)
        if found is not None:
            samples[lead : lead + len(found)] = np.nan_to_num(found, posinf=0, neginf=0)
        return samples

    def spectra(self, frames: range) -> Floats:
        """Return each frame's power at each of `frequencies`. A row sums to its mean square."""
        windows = self.windows(frames, len(self._window))
        windows -= windows.mean(axis=1, keepdims=True)
        spectrum = np.fft.rfft(windows * self._window, self._size)
        power = spectrum.real**2 + spectrum.imag**2
        scaled: Floats = (2 * power / (self._size * (self._window**2).sum())).astype(np.float32)
        return scaled


def mel_corners(count: int) -> Floats:
    """The corners of filters up to 8 kHz, on Slaney's mel scale, which is straight up to 1 kHz."""
    mels = np.linspace(0, 15 + 27 * np.log(8) / np.log(6.4), count + 2)
    corners: Floats = np.where(mels < 15, mels * 200 / 3, 1000 * 6.4 ** ((mels - 15) / 27))
    return corners


def triangles(frequencies: Floats, corners: Floats) -> Floats:
    """Return filters of equal area, each over three neighbouring corners, as columns."""
    low, middle, high = corners[:-2], corners[1:-1], corners[2:]
    at = frequencies[:, None]
    shape = np.minimum((at - low) / (middle - low), (high - at) / (high - middle)).clip(0)
    filters: Floats = (2 * shape / (high - low)).astype(np.float32)
    return filters


@contextmanager
def streamed(path: Path, progress: Progress) -> Iterator[Sound]:
    """Open a recording while it is still being decoded. Call `wait_for` before each reading."""
    with closing(open_recording(path)) as recording:
        yield Sound(recording, path, progress)


@contextmanager
def listening_to(path: Path, progress: Progress) -> Iterator[Sound]:
    """Open a recording, and refuse one that is damaged or silent."""
    with streamed(path, progress) as sound:
        if sound.wait_for(PAST_ANY_END) < _LEAST_FRAMES:
            raise AudioError(f"{path}: the recording is empty")
        for block in sound.blocks():
            progress(0)
            if np.ptp(sound.windows(block, sound.rate // 100)) > _QUIETEST_PEAK:
                break
        else:
            raise AudioError(f"{path}: the recording is silent")
        yield sound
