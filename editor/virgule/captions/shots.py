"""Finds a video's shot changes, and moves caption times to them."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

import av
import numpy as np

from virgule.audio.decoder import open_container, picture_of, picture_time, undamaged_frames
from virgule.errors import VirguleError
from virgule.tasks import Progress, unwatched

_THUMBNAIL = (32, 18)
_LEAST_CHANGE, _LEAST_CONTRAST = 8.0, 2.5
"""A cut changes this many levels of 255 more than this multiple of the frames around it."""
_AROUND = 2
NEAR_MS = 500
"""A caption that starts or ends this close to a shot change seems to flicker."""


def shot_changes(path: Path, progress: Progress = unwatched) -> Iterator[int]:
    """Yield the time of the first frame of each shot but the first. A flash or a pan is none."""
    recent = deque([(0, 0.0)] * 2 * _AROUND, maxlen=2 * _AROUND + 1)
    try:
        for change in _changes(path, progress):
            recent.append(change)
            time, own = recent[_AROUND]
            around = max(size for at, (_, size) in enumerate(recent) if at != _AROUND)
            if own >= _LEAST_CHANGE + _LEAST_CONTRAST * around:
                yield time
    except (av.FFmpegError, OSError) as error:
        raise VirguleError(f"{path.name}: the picture cannot be searched: {error}") from error


def _changes(path: Path, progress: Progress) -> Iterator[tuple[int, float]]:
    """Yield each frame's time, and how much it differs from the one before."""
    with open_container(path) as container:
        if (stream := picture_of(container)) is None:
            return
        stream.codec_context.options = {"skip_loop_filter": "all"}  # Thumbnails need no detail.
        length, scaler = (container.duration or 0) / 1000, av.video.reformatter.VideoReformatter()
        before = None
        for frame in undamaged_frames(container, stream):
            time = picture_time(frame, stream)
            small = scaler.reformat(frame, *_THUMBNAIL, "rgb24", interpolation="AREA")
            pixels = small.to_ndarray().astype(np.int16)
            yield time, 0.0 if before is None else float(np.abs(pixels - before).mean())
            before = pixels
            progress(min(time / length, 1) if length else 0)
    yield from [(0, 0.0)] * _AROUND


def nearest_shot(shots: Sequence[int], moment: int, reach: float = NEAR_MS) -> int | None:
    at = bisect_left(shots, moment)
    near = [shot for shot in shots[max(at - 1, 0) : at + 1] if abs(shot - moment) <= reach]
    return min(near, key=lambda shot: abs(shot - moment), default=None)
