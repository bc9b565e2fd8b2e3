"""Finds the speech in a recording, and packs it into windows of 30 s that end at pauses."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from faster_whisper.vad import get_vad_model
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from virgule.speech.sound import FRAME_MS, Floats, Integers, Sound
from virgule.tasks import Progress, unwatched

RATE = 16_000
FRAME_SAMPLES = RATE * FRAME_MS // 1000
WINDOW_FRAMES = 3000
_BLOCK, _LEAD = 1600, 160
"""In frames. Both are whole numbers of the voice detector's steps."""
_DETECTOR_STEP = 512
_VOICED, _KEPT, _MARGIN = 0.5, 0.25, 35
"""Sound is kept within `_MARGIN` frames of a voice probability above `_KEPT`."""
_EARLIEST_CUT = 2300
_USUAL_PEAK, _MOST_GAIN, _LEVELLING = 0.5, 100, 151


@dataclass(frozen=True)
class Window:
    """Sound with its long pauses shortened. Each array has an entry for each frame that is kept."""

    frames: Integers
    """Where each lies in the recording."""
    samples: Floats
    voice: Floats
    """The probability that someone speaks."""

    @property
    def length(self) -> int:
        return len(self.frames)

    @property
    def voiced(self) -> NDArray[np.bool_]:
        return self.voice > _VOICED

    def cut(self, start: int, stop: int | None = None) -> "Window":
        return Window(self.frames[start:stop], self.samples[start:stop], self.voice[start:stop])

    def joined(self, later: "Window") -> "Window":
        return Window(
            np.r_[self.frames, later.frames],
            np.r_[self.samples, later.samples],
            np.r_[self.voice, later.voice],
        )

    def pause_between(self, first: int, last: int) -> int:
        """Return the best place to cut: deep in a pause, or else where the voice is softest."""
        level = np.log(self.samples.var(axis=1) + 1e-10)
        cost = _smoothed(self.voice, 41) + 0.03 * _smoothed(level, 15)
        return first + int((cost[first:last] - np.linspace(0, 0.15, last - first)).argmin())


def speech_windows(
    sound: Sound, start: int = 0, progress: Progress = unwatched
) -> Iterator[Window]:
    """Yield the speech from frame `start` on. `progress` is told how far the search has come."""
    held: Window | None = None
    while (stop := sound.wait_for(start + _BLOCK + _LEAD)) > start:
        progress(start / sound.frames)
        block = window_at(sound, range(start, min(start + _BLOCK, stop)), whole=False)
        held, start = held.joined(block) if held else block, start + _BLOCK
        if held.length > WINDOW_FRAMES:
            end = held.pause_between(_EARLIEST_CUT, WINDOW_FRAMES)
            if held.voiced[:end].any():
                yield held.cut(0, end)
            held = held.cut(end)
    if held and held.voiced.any():
        yield held


def window_at(sound: Sound, frames: range, whole: bool = True) -> Window:
    """Read these frames. Unless `whole`, leave out what is far from any voice."""
    around = range(frames.start - _LEAD, frames.stop + _LEAD)
    rows = sound.resampled(around, RATE).reshape(-1, FRAME_SAMPLES)
    steps = np.pad(_levelled(rows).ravel(), (0, -rows.size % _DETECTOR_STEP))
    middles = (np.arange(len(rows)) + 0.5) * FRAME_SAMPLES // _DETECTOR_STEP
    voice = get_vad_model()(steps).ravel()[middles.astype(int)]
    near_voice = _smoothed(voice > _KEPT, 2 * _MARGIN + 1) > 0
    kept = np.flatnonzero(near_voice[_LEAD:-_LEAD] | whole)
    return Window(kept + frames.start, rows[kept + _LEAD], voice[kept + _LEAD])


def at_usual_level(samples: Floats) -> Floats:
    """Whisper misses speech that was recorded very softly. A click does not count as a peak."""
    peak = np.percentile(np.abs(samples[::7]), 99.9) + 1e-9
    louder: Floats = samples * np.float32(np.clip(_USUAL_PEAK / peak, 1, _MOST_GAIN))
    return louder.clip(-1, 1)


def _levelled(rows: Floats) -> Floats:
    """Bring up a soft voice beside a loud one."""
    peaks = np.pad(np.abs(rows).max(axis=1), _LEVELLING // 2, "edge")
    peaks = _smoothed(sliding_window_view(peaks, _LEVELLING).max(axis=1), _LEVELLING)
    gains = np.clip(_USUAL_PEAK / (peaks + 1e-9), 1, _MOST_GAIN).astype(np.float32)
    return rows * gains[:, None]


def _smoothed(values: NDArray[np.generic], width: int) -> Floats:
    padded = np.pad(values.astype(np.float32), width // 2, "edge")
    return np.convolve(padded, np.full(width, 1 / width), "valid")
