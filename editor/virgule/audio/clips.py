"""Cuts clips out of a recording, with silence in place of whatever is off the record."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from io import BytesIO
from pathlib import Path
from time import sleep

import numpy as np
import soundfile

from virgule.audio.recording import Recording, Samples
from virgule.transcript.omissions import OMISSION
from virgule.transcript.record import runs
from virgule.transcript.word import Word

Interval = tuple[int, int]
"""A start and an end, in milliseconds."""

FOREVER = 2**53
_MARGIN_MS, _MARGIN_OF_AN_ESTIMATE_MS = 80, 1000
_SHORTEST_LETTER_MS = 15
_POLL_S = 0.05
_BLOCK_MS = 30_000


def off_record_times(words: Sequence[Word]) -> list[Interval]:
    """Return every stretch in which an off-the-record word may sound, even a deleted one.

    Each reaches to the nearest words whose times can be trusted, or to the ends of its cue.
    """
    # The only word of a cue may have just the times at which the cue is shown.
    sizes = Counter(word.cue for word in words if word.text)
    alone = {cue for cue, size in sizes.items() if size == 1} - {None}
    words = [word for word in _with_deleted_secrets(words) if word.text or word.off_record]
    words = [word._replace(estimated=True) if word.cue in alone else word for word in words]
    intervals, last = [], -1
    for run in runs(words, lambda word: word.off_record):
        if run.stop - 1 <= last:
            continue  # The stretch before has reached over it.
        first, last = _widened(words, run.start, -1), _widened(words, run.stop - 1, 1)
        inside = words[first : last + 1]
        times = [time for word in inside for time in (word.start, word.end) if time is not None]
        times.append((words[first - 1].end or 0) if first else 0)
        times.append((words[last + 1].start or FOREVER) if last + 1 < len(words) else FOREVER)
        margin = _MARGIN_MS if all(map(_is_measured, inside)) else _MARGIN_OF_AN_ESTIMATE_MS
        intervals.append((min(times) - margin, max(times) + margin))
    return intervals


def _with_deleted_secrets(words: Sequence[Word]) -> Iterator[Word]:
    """Put a stand-in, with no length, on each side of a gap that such words have left."""
    for word in words:
        if word.secret_before:
            yield word._replace(text=OMISSION, end=word.start, off_record=True)
        yield word
        if word.secret_after:
            yield word._replace(text=OMISSION, start=word.end, off_record=True)


def _is_measured(word: Word) -> bool:
    if word.start is None or word.end is None or word.estimated or word.unheard:
        return False
    # Whisper sometimes gives a word next to no time, and its sound to a neighbour.
    letters = sum(map(str.isalpha, word.text))
    return word.end - word.start >= _SHORTEST_LETTER_MS * letters


def _widened(words: Sequence[Word], index: int, step: int) -> int:
    while 0 <= index + step < len(words):
        neighbour = words[index + step]
        if _is_measured(neighbour) or neighbour.cue != words[index].cue:
            break
        index += step
    return index


def clip(
    recording: Recording,
    span: Interval,
    silenced: Sequence[Interval],
    waiting: Callable[[], object] = lambda: None,
) -> Samples:
    """Return a stretch of sound, waiting for the decoder if need be: call it on a worker thread.

    `silenced` comes from `off_record_times`. `waiting` may give up the wait, by raising.
    """
    rate = recording.rate
    first, stop = (max(time, 0) * rate // 1000 for time in span)
    while (read := recording.read(first, max(stop - first, 0))) is None:
        waiting()
        sleep(_POLL_S)
    samples = np.array(read)
    for interval in silenced:
        start, end = (min(max(time * rate // 1000 - first, 0), len(samples)) for time in interval)
        samples[start:end] = 0
    return samples


def write_clip(
    recording: Recording,
    span: Interval,
    silenced: Sequence[Interval],
    path: Path,
    progress: Callable[[float], object],
) -> bool:
    """Write a stretch in the format of the path's extension, unless it is all silence."""
    audible, (first, end) = False, span
    with soundfile.SoundFile(path, "w", recording.rate, 1) as file:
        for start in range(first, end, _BLOCK_MS):
            length = max(min(end, recording.duration) - first, 1)
            report = partial(progress, min((start - first) / length, 1))
            report()
            samples = clip(recording, (start, min(start + _BLOCK_MS, end)), silenced, report)
            if not len(samples):
                break
            file.write(samples)
            audible = audible or bool(samples.any())
    if not audible:
        path.unlink()
    return audible


def encoded(samples: Samples, rate: int, kind: str = "WAV") -> bytes:
    """Return a 16-bit `WAV` or `FLAC` file, which has none of the recording's tags."""
    file = BytesIO()
    soundfile.write(file, samples, rate, "PCM_16", format=kind)
    return file.getvalue()
