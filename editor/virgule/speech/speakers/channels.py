"""Tells speakers apart by their channels, where each has one."""

from itertools import chain
from pathlib import Path

import av
import numpy as np

from virgule.audio.decoder import gapless, open_container
from virgule.audio.tracks import sound_of
from virgule.speech.sound import FRAME_MS, Floats
from virgule.tasks import Progress

_RATE = 8000
_SAMPLES = _RATE * FRAME_MS // 1000
_SPAN = 30
_APART, _LEAST_SHARE_APART, _LEAST_SHARE_EACH = 4.0, 0.7, 0.01
"""A ratio of powers, 6 dB, by which one channel must lead for most of the speech."""
_FAINT = 0.003


def own_channels(path: Path, frames: int, progress: Progress) -> Floats | None:
    """Return frames × speakers of power, or None unless the channels hold different voices."""
    try:
        powers = _powers(path, frames, progress)
    except (av.FFmpegError, ValueError):  # Such as a file whose layout changes on the way.
        return None
    if powers is None or len(powers) < _SPAN:
        return None
    spans = powers[: len(powers) // _SPAN * _SPAN].reshape(-1, _SPAN, powers.shape[1]).mean(axis=1)
    loudest = spans.max(axis=1)
    faint = max(_FAINT * np.percentile(loudest, 95), min(_APART * loudest.min(), loudest.mean()))
    spans = spans[loudest >= faint]
    second, first = np.sort(spans, axis=1)[:, -2:].T
    leaders = spans.argmax(axis=1)[first > _APART * second]
    voiced = np.flatnonzero(np.bincount(leaders) > max(_LEAST_SHARE_EACH * len(spans), 1))
    if len(leaders) < _LEAST_SHARE_APART * len(spans) or len(voiced) < 2:
        return None
    return powers[:, voiced]


def _powers(path: Path, frames: int, progress: Progress) -> Floats | None:
    with open_container(path) as container:
        layout = sound_of(container).codec_context.layout
        if layout.nb_channels < 2:
            return None
        resampler = av.AudioResampler("flt", layout, _RATE, frame_size=100 * _SAMPLES)
        powers = []
        for frame in chain(gapless(container), [None]):
            if frame:
                frame.pts = None
            for second in resampler.resample(frame):
                whole = second.samples // _SAMPLES * _SAMPLES * layout.nb_channels
                samples = np.nan_to_num(second.to_ndarray().ravel()[:whole])
                powers.append(samples.reshape(-1, _SAMPLES, layout.nb_channels).var(axis=1))
                progress(min(100 * len(powers) / frames, 1))
    return np.concatenate(powers) if powers else None


def channel_evidence(powers: Floats, spans: list[range]) -> Floats:
    """Return words × speakers: each channel's share of the word, times its length in seconds."""
    evidence = np.zeros((len(spans), powers.shape[1]), np.float32)
    for row, span in zip(evidence, spans, strict=True):
        totals = powers[span.start : span.stop].sum(axis=0)
        row[:] = totals / (totals.sum() + 1e-20) * len(span) * FRAME_MS / 1000
    return evidence
