"""Which words within ten seconds of each other are in the same voice, by the segmentation model."""

from typing import NamedTuple

import numpy as np

from virgule.speech.segmentation import CHUNK_FRAMES, RATE, activity
from virgule.speech.sound import Floats, Integers, Sound
from virgule.tasks import Progress

_HOP = 250
_SAME, _RELUCTANCE_IF_SAME = (0.3, 0.7, 0.95), (0.2, 0.8, 1.0)


class Neighbours(NamedTuple):
    """A row for each word in each chunk of sound that holds it, by chunk and then by word."""

    chunks: Integers
    words: Integers
    shares: Floats
    """Of each of the chunk's three voices. They sum to 1."""

    def reluctance(self, by_text: Floats) -> Floats:
        """Make a change of speaker cheaper where the voice changes."""
        follows = (np.diff(self.chunks) == 0) & (np.diff(self.words) == 1)
        same = (self.shares[1:] * self.shares[:-1]).sum(axis=1)[follows]
        totals, counts = (
            np.bincount(self.words[1:][follows], each, len(by_text)) for each in (same, None)
        )
        factors = np.interp(totals / counts.clip(1), _SAME, _RELUCTANCE_IF_SAME)
        return np.where(counts, by_text * factors, by_text)

    def seconds_of(self, labels: Integers, seconds: Floats) -> Floats:
        """Return chunks × labels × voices: for how long each label has each of the voices."""
        table = np.zeros((self.chunks.max(initial=0) + 1, labels.max() + 1, 3))
        np.add.at(table, (self.chunks, labels[self.words]), self.shares * seconds[self.words, None])
        return table

    def votes(self, labels: Integers, seconds: Floats) -> Floats:
        """Return words × labels: the labels of the words that share each word's voice."""
        table = self.seconds_of(labels, seconds)
        table /= table.sum(axis=1, keepdims=True) + 0.3
        votes = np.zeros((len(labels), table.shape[1]))
        np.add.at(votes, self.words, np.einsum("rlv,rv->rl", table[self.chunks], self.shares))
        return np.asarray(votes / np.bincount(self.words, minlength=len(labels)).clip(1)[:, None])

    def sameness(self, labels: Integers, seconds: Floats) -> tuple[Floats, Floats]:
        """For each two labels: how often they are one voice, and the seconds of evidence."""
        table = self.seconds_of(labels, seconds)
        lengths = table.sum(axis=2)
        voices = table / (lengths[..., None] + 1e-9)
        weights = np.minimum(lengths[:, :, None], lengths[:, None])
        same = np.einsum("cav,cbv,cab->ab", voices, voices, weights) / (weights.sum(axis=0) + 1e-9)
        return same, weights.sum(axis=0) * _HOP / CHUNK_FRAMES


def neighbours_of(sound: Sound, spans: list[range], progress: Progress) -> Neighbours:
    """`spans` are the words' frames."""
    starts, stops = np.array([(span.start, span.stop) for span in spans]).T
    heard = np.flatnonzero(stops > starts)
    by_start = heard[np.argsort(starts[heard], kind="stable")]
    sorted_starts = starts[by_start]
    firsts = np.unique(sorted_starts // _HOP)[:, None] - np.arange(CHUNK_FRAMES // _HOP)
    firsts = np.unique(firsts.clip(sorted_starts[:1].sum() // _HOP - 1)) * _HOP
    chunks, words, shares = [], [], []
    for number, first in enumerate(firsts):
        progress(number / len(firsts))
        inside = by_start[
            slice(*np.searchsorted(sorted_starts, [first, first + CHUNK_FRAMES - 20]))
        ]
        if len(inside) < 2:
            continue
        voices = activity(sound.resampled(range(first, first + CHUNK_FRAMES), RATE))[1]
        for word in np.sort(inside):
            own = voices[starts[word] - first : stops[word] - first].mean(axis=0)
            if own.sum() > 0.3:
                chunks.append(number)
                words.append(word)
                shares.append(own / own.sum())
    return Neighbours(np.array(chunks, int), np.array(words, int), np.reshape(shares, (-1, 3)))
