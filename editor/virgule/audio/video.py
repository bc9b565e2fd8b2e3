"""Decodes a video's picture at any moment, on a thread of its own. The window only polls it."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.container import InputContainer

from virgule.audio.decoder import open_container, picture_of, picture_time, undamaged_frames

_READ_ON_MS = 2000
"""Up to this far ahead, decoding on is quicker than seeking."""
_SEEK_MARGINS_MS = (0, 2000, 20_000)


class Still(NamedTuple):
    """One decoded picture, as rows of RGB bytes."""

    time: int
    width: int
    height: int
    rgb: bytes


class Video:
    """A video's picture. Times are milliseconds from the first frame, as the sound's are.

    `rate` stays None for a file that has no moving picture.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.rate: Fraction | None = None
        self.still: Still | None = None
        self.problem: str | None = None
        self._container: InputContainer | None = None
        self._frames: Iterator[av.VideoFrame] = iter(())
        self._shown: av.VideoFrame | None = None
        self._ahead: av.VideoFrame | None = None
        self._asked: tuple[int, int] | None = None
        self._thread = ThreadPoolExecutor(1, "video")
        self._job: Future[None] = self._thread.submit(self._open)

    @property
    def busy(self) -> bool:
        return not self._job.done()

    def want(self, moment: int, width: int) -> None:
        """Ask for a picture at most this wide. While one is under way, asking does nothing."""
        if self.rate and not self.busy and (moment, width) != self._asked:
            self._asked = moment, width
            self._job = self._thread.submit(self._decode, moment, width)

    def close(self) -> None:
        self._thread.submit(self._close)
        self._thread.shutdown(wait=False)

    def _close(self) -> None:
        if self._container:
            self._container.close()

    def _open(self) -> None:
        try:
            self._container = open_container(self.path)
        except (av.FFmpegError, OSError):
            return  # The player reports a file that cannot be read.
        if stream := picture_of(self._container):
            self._stream = stream
            rate = stream.guessed_rate or stream.average_rate or 25
            self.rate = Fraction(rate.numerator, rate.denominator)

    def _time(self, frame: av.VideoFrame) -> int:
        return picture_time(frame, self._stream)

    def _seek(self, moment: int) -> None:
        """Some containers land past the key frame that was asked for, so try further back."""
        assert self._container
        for margin in _SEEK_MARGINS_MS:
            ticks = int(Fraction(moment - margin, 1000) / (self._stream.time_base or 1))
            self._container.seek(
                (self._stream.start_time or 0) + max(ticks, 0), stream=self._stream
            )
            self._frames = undamaged_frames(self._container, self._stream)
            first = next(self._frames, None)
            if first and self._time(first) <= moment:
                break
        self._shown, self._ahead = first or self._shown, next(self._frames, None)

    def _decode(self, moment: int, width: int) -> None:
        try:
            if not (self._shown and 0 <= moment - self._time(self._shown) <= _READ_ON_MS):
                self._seek(moment)
            while self._ahead and self._time(self._ahead) <= moment:
                self._shown, self._ahead = self._ahead, next(self._frames, None)
            if self._shown:
                self.still = self._scaled(self._shown, width)
            self.problem = None if self._shown else "The picture cannot be decoded."
        except (av.FFmpegError, OSError, ValueError) as error:
            self._shown, self.problem = None, f"The picture cannot be decoded: {error}"

    def _scaled(self, frame: av.VideoFrame, most: int) -> Still:
        """Pixels may not be square, and a phone's picture may lie on its side."""
        natural = frame.width * (self._stream.sample_aspect_ratio or 1)
        width = max(min(most, int(natural)), 2)
        height = max(round(width * frame.height / natural), 2)
        pixels = frame.reformat(width, height, "rgb24").to_ndarray()
        upright = np.rot90(pixels, round(frame.rotation / 90))
        return Still(self._time(frame), upright.shape[1], upright.shape[0], upright.tobytes())
