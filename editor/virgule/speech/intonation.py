"""Pitch and loudness around each word's end, against its speaker's usual ones.

The tagger is not given them, as they have not helped on real speech. The benchmark of the same
name repeats that test.
"""

from collections.abc import Sequence

import numpy as np

from virgule.speech.pitch import semitones
from virgule.speech.sound import FRAME_MS, Floats, Sound
from virgule.transcript.word import Word

FEATURES = ("pitch", "rise", "pitch step", "loudness", "fade", "loudness step")
_EDGE, _FEWEST_FRAMES = 8, 3
_USUAL_SEMITONES, _USUAL_DB = 3, 6


def intonation_features(words: Sequence[Word], sound: Sound) -> Floats:
    """Return a row for each word. What cannot be measured is zero, as an ordinary word is.

    For pitch and then loudness: the level at the end, the change within the word, and the step to
    the start of the same speaker's next word.
    """
    edges = np.array([_edges(word, sound) for word in words]).reshape(-1, 2, 3)
    speakers = np.array([word.speaker or "" for word in words])
    for speaker in set(speakers):
        for measure in range(2):
            values = edges[speakers == speaker, measure, 1]
            known = values[np.isfinite(values)]
            edges[speakers == speaker, measure] -= np.median(known) if len(known) else 0
    first, before, last = np.moveaxis(edges, -1, 0)
    following = np.roll(first, -1, axis=0)
    following[np.append(speakers[1:] != speakers[:-1], True)[: len(words)]] = np.nan
    features = np.stack([last, last - before, following - last], axis=-1)
    scaled = np.nan_to_num(features / np.array([[_USUAL_SEMITONES], [_USUAL_DB]]))
    return np.asarray(scaled.reshape(-1, len(FEATURES)).clip(-3, 3))


def _edges(word: Word, sound: Sound) -> list[list[float]]:
    """Pitch and loudness at the word's start, shortly before its end, and at its end."""
    frames = range((word.start or 0) // FRAME_MS, min((word.end or 0) // FRAME_MS, sound.frames))
    if word.estimated or not frames:
        return [[np.nan] * 3] * 2
    pitch = semitones(sound, frames)
    loudness = 10 * np.log10(sound.spectra(frames).sum(axis=1) + 1e-12)
    return [
        [
            float(np.median(piece)) if len(piece) >= _FEWEST_FRAMES else np.nan
            for piece in (values[:_EDGE], values[-3 * _EDGE : -_EDGE], values[-_EDGE:])
        ]
        for values in (pitch[np.isfinite(pitch)], loudness)
    ]
