"""What the two models make of the voices of some words."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from virgule.speech.pitch import semitones
from virgule.speech.sound import FRAME_MS, Floats, Sound
from virgule.speech.speakers.neighbours import Neighbours, neighbours_of
from virgule.speech.speakers.turns import reluctance
from virgule.speech.speakers.voices import embed, mel_spectra, unit
from virgule.tasks import Progress, part
from virgule.transcript.word import Word

PIECE_FRAMES = 140
_HOP, _LONGEST_WORD, _BATCH = 45, 150, 64
_BREAK = 0.4
"""No piece runs over a place where the reluctance to change speaker is below this."""
_PITCHES, _WEIGHT_OF_PITCH = np.linspace(-7, 25, 14), 0.4


class VoicePrints(NamedTuple):
    """Embeddings of overlapping pieces of speech, each about a second and a half of words."""

    seconds: Floats
    """Of each word."""
    reluctance: Floats
    """To change speaker at each word."""
    neighbours: Neighbours
    pieces: list[range]
    """The words of each."""
    voices: Floats
    pitches: Floats

    @property
    def piece_seconds(self) -> Floats:
        elapsed = np.r_[0, np.cumsum(self.seconds, dtype=np.float64)]
        return np.array([elapsed[p.stop] - elapsed[p.start] for p in self.pieces], np.float32)

    def piece_vectors(self) -> Floats:
        """Take out what short pieces have in common, which would else pass for a voice."""
        shortness = np.log(PIECE_FRAMES / 100 / self.piece_seconds).clip(0, 2)
        spread = shortness - shortness.mean()
        slope = spread @ self.voices / (spread @ spread + 1)
        voices = unit(self.voices - np.outer(shortness, slope))
        return unit(np.hstack([voices, _WEIGHT_OF_PITCH * unit(self.pitches)]))

    def word_vectors(self, piece_vectors: Floats) -> Floats:
        """Return for each word the mean of the pieces that hold it, times its seconds."""
        heard = np.zeros((len(self.seconds), piece_vectors.shape[1]), np.float32)
        covers = np.zeros((len(self.seconds), 1), np.float32)
        for words, vector in zip(self.pieces, piece_vectors, strict=True):
            heard[words.start : words.stop] += vector
            covers[words.start : words.stop] += 1
        heard *= self.seconds[:, None] / covers.clip(1)
        return heard


def frames_of(word: Word, length: int) -> range:
    if word.unheard or word.start is None:
        return range(0)
    start = word.start // FRAME_MS
    return range(start, min(max((word.end or 0) // FRAME_MS, start + 1), length))


def voice_prints(
    sound: Sound, words: Sequence[Word], spoken: Sequence[int], progress: Progress
) -> VoicePrints:
    """At least one of the spoken words must lie in the sound."""
    spans = [frames_of(words[at], sound.frames)[:_LONGEST_WORD] for at in spoken]
    neighbours = neighbours_of(sound, spans, part(progress, 0, 0.5))
    costs = neighbours.reluctance(reluctance(words, spoken))
    elapsed = np.cumsum([0, *map(len, spans)])
    pieces = []
    for first, stop in pairwise([*np.flatnonzero(costs < _BREAK), len(spans)]):
        while first < stop:
            end, step = np.searchsorted(elapsed, elapsed[first] + np.array([PIECE_FRAMES, _HOP]))
            if elapsed[end := min(end, stop)] > elapsed[first]:
                pieces.append(range(first, end))
            first = stop if end == stop else step
    voices, pitches = [], []
    for at in range(0, len(pieces), _BATCH):
        progress(0.5 + 0.5 * at / len(pieces))
        batch = pieces[at : at + _BATCH]
        mels = {n: mel_spectra(sound, spans[n]) for n in set[int]().union(*batch) if spans[n]}
        voices.append(embed([np.concatenate([mels[n] for n in p if n in mels]) for p in batch]))
        counts = {n: _pitch_counts(sound, spans[n]) for n in mels}
        pitches += [sum(counts[n] for n in piece if n in counts) for piece in batch]
    seconds = np.diff(elapsed).astype(np.float32) / 100
    return VoicePrints(
        seconds, costs, neighbours, pieces, np.concatenate(voices), np.array(pitches, np.float32)
    )


def _pitch_counts(sound: Sound, frames: range) -> Floats:
    """The encoder tells pitch poorly once a telephone has cut off the lowest tones."""
    distances = (semitones(sound, frames)[:, None] - _PITCHES) / (_PITCHES[1] - _PITCHES[0])
    counts: Floats = np.nansum(np.exp(-0.5 * distances**2), axis=0)
    return counts


def joined(runs: Sequence[VoicePrints]) -> VoicePrints:
    """Join the prints of runs of words that follow each other."""
    firsts = [0, *accumulate(len(run.seconds) for run in runs[:-1])]
    chunks = [0, *accumulate(run.neighbours.chunks.max(initial=0) + 1 for run in runs[:-1])]
    near = [run.neighbours for run in runs]
    return VoicePrints(
        np.concatenate([run.seconds for run in runs]),
        np.concatenate([run.reluctance for run in runs]),
        Neighbours(
            np.concatenate([own.chunks + at for own, at in zip(near, chunks, strict=True)]),
            np.concatenate([own.words + at for own, at in zip(near, firsts, strict=True)]),
            np.concatenate([own.shares for own in near]),
        ),
        [
            range(piece.start + first, piece.stop + first)
            for run, first in zip(runs, firsts, strict=True)
            for piece in run.pieces
        ],
        np.concatenate([run.voices for run in runs]),
        np.concatenate([run.pitches for run in runs]),
    )
