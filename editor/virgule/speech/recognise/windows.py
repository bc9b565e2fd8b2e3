"""Finds the speech in a recording, and packs it into windows of 30 s that end at pauses."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from virgule.speech.segmentation import CHUNK_FRAMES, FRAME_SAMPLES, RATE, activity
from virgule.speech.sound import PAST_ANY_END, Floats, Integers, Sound
from virgule.tasks import Progress, unwatched

WINDOW_FRAMES = 3000
_LEAD = 100
_BLOCK = CHUNK_FRAMES - 2 * _LEAD
_VOICED, _KEPT, _MARGIN = 0.5, 0.25, 35
"""Sound is kept within `_MARGIN` frames of a voice probability above `_KEPT`."""
_EARLIEST_CUT = 2300
_USUAL_PEAK, _MOST_GAIN = 0.5, 100
_LEVELLING, _MOST_LEVELLING = 151, 20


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
        return self.taken(slice(start, stop))

    def taken(self, which: slice | Integers) -> "Window":
        return Window(self.frames[which], self.samples[which], self.voice[which])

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
    sound: Sound, start: int = 0, end: int = PAST_ANY_END, progress: Progress = unwatched
) -> Iterator[Window]:
    """Yield the speech from frame `start` on. `progress` is told how far the search has come."""
    held: Window | None = None
    while (stop := min(sound.wait_for(start + _BLOCK + _LEAD), end)) > start:
        progress(start / sound.frames)
        block = _block(sound, start)
        near_voice = _smoothed(block.voice > _KEPT, 2 * _MARGIN + 1) > 0
        own = (start <= block.frames) & (block.frames < min(start + _BLOCK, stop))
        block = block.taken(np.flatnonzero(near_voice & own))
        held, start = held.joined(block) if held else block, start + _BLOCK
        if held.length > WINDOW_FRAMES:
            cut = held.pause_between(_EARLIEST_CUT, WINDOW_FRAMES)
            if held.voiced[:cut].any():
                yield held.cut(0, cut)
            held = held.cut(cut)
    if held and held.voiced.any():
        yield held


def window_of(sound: Sound, frames: Integers) -> Window:
    """Read again the window that had these frames."""
    blocks = np.split(frames, np.flatnonzero(np.diff((frames - frames[0]) // _BLOCK)) + 1)
    parts = (_block(sound, int(block[0])).taken(block - block[0] + _LEAD) for block in blocks)
    return reduce(Window.joined, parts)


def _block(sound: Sound, start: int) -> Window:
    """Read a block with some frames on each side, as the detector is unsure at the ends."""
    frames = range(start - _LEAD, start + _BLOCK + _LEAD)
    rows = sound.resampled(frames, RATE).reshape(-1, FRAME_SAMPLES)
    return Window(np.array(frames), rows, activity(_levelled(rows))[0])


def at_usual_level(samples: Floats) -> Floats:
    """Whisper misses speech that was recorded very softly. A click does not count as a peak."""
    peak = np.percentile(np.abs(samples[::7]), 99.9) + 1e-9
    louder: Floats = samples * np.float32(np.clip(_USUAL_PEAK / peak, 1, _MOST_GAIN))
    return louder.clip(-1, 1)


def _levelled(rows: Floats) -> Floats:
    """Bring up a soft voice beside a loud one."""
    peaks = np.pad(np.abs(rows).max(axis=1), _LEVELLING // 2, "edge")
    peaks = _smoothed(sliding_window_view(peaks, _LEVELLING).max(axis=1), _LEVELLING) + 1e-9
    gains = np.minimum(peaks.max() / peaks, _MOST_LEVELLING).astype(np.float32)
    return np.asarray(rows * gains[:, None])


def _smoothed(values: NDArray[np.generic], width: int) -> Floats:
    padded = np.pad(values.astype(np.float32), width // 2, "edge")
    return np.convolve(padded, np.full(width, 1 / width), "valid")
