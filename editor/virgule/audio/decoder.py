"""Decodes compressed sound, keeping it on the clock that captions use."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer

from virgule.audio.tracks import sound_of

_SMALLEST_HOLE_S = 0.015
_LONGEST_HOLE_S = 3600
# A playlist or a concat script could name a web address or another file; these cannot.
_CONTAINERS = "mp3,mov,matroska,ogg,aac,asf,avi,wav,w64,flac,aiff,caf,amr,mpegts,ac3,mxf,mpeg,flv"


def open_container(path: Path) -> InputContainer:
    options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "file"}
    return av.open(f"file:{path}", options=options)


def stated_length(path: Path) -> int:
    """Return the milliseconds that a recording's header gives, or 0 if it cannot be read."""
    try:
        with open_container(path) as container:
            return (container.duration or 0) // 1000
    except (av.FFmpegError, OSError, UnicodeError):
        return 0


def mono_blocks(container: InputContainer, rate: int) -> Iterator[bytes]:
    """Yield 16-bit samples. Files that were spliced together may change their form on the way."""
    forms = groupby(gapless(container), lambda f: (f.format.name, f.layout.name, f.rate))
    for _, frames in forms:
        resampler = av.AudioResampler("s16", "mono", rate, frame_size=rate)
        for frame in frames:
            frame.pts = None
            yield from _raw(resampler.resample(frame))
        yield from _raw(resampler.resample(None))


def gapless(container: InputContainer) -> Iterator[av.AudioFrame]:
    """Yield the frames, with silence wherever the file's clock skips or a frame is damaged."""
    clock = _start_of_picture(container)
    for frame in undamaged_frames(container, sound_of(container)):
        time = frame.time or 0.0
        clock = time if clock is None else clock
        if _SMALLEST_HOLE_S < time - clock < _LONGEST_HOLE_S:
            yield from _silence(frame, time - clock)
            clock = time
        clock += frame.samples / frame.rate
        yield frame


def undamaged_frames(container: InputContainer, stream: av.stream.Stream) -> Iterator[Any]:
    for packet in container.demux(stream):
        with suppress(av.InvalidDataError):
            yield from packet.decode()


def picture_time(frame: av.VideoFrame, stream: av.VideoStream) -> int:
    """Return the milliseconds since the first frame."""
    stamp = frame.dts if frame.pts is None else frame.pts
    return round(1000 * ((stamp or 0) - (stream.start_time or 0)) * (stream.time_base or 0))


def picture_of(container: InputContainer) -> av.VideoStream | None:
    """An album's cover is a video stream too."""
    cover = av.stream.Disposition.attached_pic
    return next((each for each in container.streams.video if not each.disposition & cover), None)


def _start_of_picture(container: InputContainer) -> float | None:
    stream = picture_of(container)
    if stream is None or stream.start_time is None or not stream.time_base:
        return None
    return float(stream.start_time * stream.time_base)


def _silence(like: av.AudioFrame, seconds: float) -> Iterator[av.AudioFrame]:
    total = round(seconds * like.rate)
    for start in range(0, total, like.rate):
        frame = av.AudioFrame(like.format.name, like.layout.name, min(like.rate, total - start))
        frame.rate = like.rate
        for plane in frame.planes:
            plane.update(bytes(plane.buffer_size))
        yield frame


def _raw(frames: list[av.AudioFrame]) -> Iterator[bytes]:
    return (frame.to_ndarray().tobytes() for frame in frames)
