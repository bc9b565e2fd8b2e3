"""Groups words by voice, and estimates how many voices there are."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from virgule.speech.pitch import semitones
from virgule.speech.sound import Floats, Integers, Sound
from virgule.speech.speakers.turns import best_labels
from virgule.speech.speakers.voices import VoiceEncoder, mel_spectra, unit
from virgule.tasks import Progress

_WINDOW, _HOP, _LONGEST_WORD, _BATCH = 140, 45, 150, 64
_BREAK = 0.4
"""No window runs over a place where the reluctance to change speaker is below this."""
_FIRST_GUESS, _SECONDS_A_GUESS, _TRIES, _SAMPLE = 12, 3, 6, 1500
_PITCHES, _WEIGHT_OF_PITCH = np.linspace(-7, 25, 14), 0.4
_LEAST_APART, _TWO_VOICES, _ENOUGH_SECONDS, _ENOUGH_SHARE = 0.6, 0.06, 12, 0.08


class Windows(NamedTuple):
    words: list[range]
    seconds: Floats
    vectors: Floats


def listen(
    sound: Sound, spans: list[range], reluctance: Floats, encoder: VoiceEncoder, progress: Progress
) -> Windows:
    """Take a voice vector of each second and a half of words. `spans` are the words' frames."""
    spans = [span[:_LONGEST_WORD] for span in spans]
    elapsed = np.cumsum([0, *map(len, spans)])
    windows = []
    for first, stop in pairwise([*np.flatnonzero(reluctance < _BREAK), len(spans)]):
        while first < stop:
            end, step = np.searchsorted(elapsed, elapsed[first] + np.array([_WINDOW, _HOP]))
            if elapsed[end := min(end, stop)] > elapsed[first]:
                windows.append(range(first, end))
            first = stop if end == stop else step
    vectors, pitches = [], []
    for at in range(0, len(windows), _BATCH):
        progress(at / len(windows))
        batch = windows[at : at + _BATCH]
        mels = {n: mel_spectra(sound, spans[n]) for n in set[int]().union(*batch) if spans[n]}
        pieces = [np.concatenate([mels[n] for n in window if n in mels]) for window in batch]
        vectors.append(encoder.embed(pieces))
        counts = {n: _pitch_counts(sound, spans[n]) for n in mels}
        pitches += [sum(counts[n] for n in window if n in counts) for window in batch]
    seconds = (
        np.array([elapsed[each.stop] - elapsed[each.start] for each in windows], np.float32) / 100
    )
    voices = _without_length(np.concatenate(vectors), seconds)
    both = np.hstack([voices, _WEIGHT_OF_PITCH * unit(np.array(pitches, np.float32))])
    return Windows(windows, seconds, unit(both))


def _pitch_counts(sound: Sound, frames: range) -> Floats:
    """The encoder tells pitch poorly once a telephone has cut off the lowest tones."""
    distances = (semitones(sound, frames)[:, None] - _PITCHES) / (_PITCHES[1] - _PITCHES[0])
    counts: Floats = np.nansum(np.exp(-0.5 * distances**2), axis=0)
    return counts


def _without_length(vectors: Floats, seconds: Floats) -> Floats:
    """Take out what short windows have in common, which would else pass for a voice."""
    shortness = np.log(_WINDOW / 100 / seconds).clip(0, 2)
    spread = shortness - shortness.mean()
    slope = spread @ vectors / (spread @ spread + 1)
    return unit(vectors - np.outer(shortness, slope))


def word_vectors(windows: Windows, spans: list[range]) -> Floats:
    """Return for each word the mean of the windows that hold it, times its length in seconds."""
    heard = np.zeros((len(spans), windows.vectors.shape[1]), np.float32)
    covers = np.zeros((len(spans), 1), np.float32)
    for words, vector in zip(windows.words, windows.vectors, strict=True):
        heard[words.start : words.stop] += vector
        covers[words.start : words.stop] += 1
    heard *= _seconds(spans)[:, None] / covers.clip(1)
    return heard


def _seconds(spans: list[range]) -> Floats:
    return np.array([min(len(span), _LONGEST_WORD) for span in spans], np.float32) / 100


def cluster(
    windows: Windows, spans: list[range], reluctance: Floats, count: int | None, progress: Progress
) -> Integers:
    """Begin with too many voices, and join the most alike until the rest differ."""
    seconds, heard = _seconds(spans), word_vectors(windows, spans)
    # A voice is not believed in for short windows alone, which are the odd ones of any voice.
    solid = np.zeros(len(spans))
    for words, length in zip(windows.words, windows.seconds, strict=True):
        solid[words.start : words.stop] = min(100 * length / _WINDOW, 1) ** 2

    def sums(labels: Integers) -> Floats:
        return np.stack([heard[labels == label].sum(axis=0) for label in np.unique(labels)])

    def relabelled(centres: Floats) -> Integers:
        for _ in range(2):
            labels = best_labels(heard @ unit(centres).T, reluctance)
            centres = sums(labels)
        return np.unique(labels, return_inverse=True)[1]

    first_guess = max(min(_FIRST_GUESS, int(seconds.sum() / _SECONDS_A_GUESS)), (count or 1) + 1)
    labels = relabelled(_k_means(windows, first_guess))
    while (voices := labels.max() + 1) > (count or 1):
        progress(1 - voices / first_guess)
        unlike = 1 - _likeness(windows, labels)
        sizes = np.bincount(labels, seconds * solid)
        if not count:
            enough = max(_ENOUGH_SECONDS, _ENOUGH_SHARE * sizes.sum())
            sizes = _ENOUGH_SECONDS * (sizes / enough).clip(0, 1)
        # A small group must differ more, as a few odd words of one voice always differ.
        apart = unlike * np.outer(sizes, sizes) / np.add.outer(sizes + 1e-9, sizes)
        np.fill_diagonal(apart, np.inf)
        one, other = np.unravel_index(apart.argmin(), apart.shape)
        # Whoever asks for speakers expects more than one, so the last two need differ less.
        dialogue = voices == 2 and sizes.min() > _ENOUGH_SECONDS / 3 and unlike[0, 1] > _TWO_VOICES
        if not count and (dialogue or apart.min() > _LEAST_APART):
            break
        labels = relabelled(sums(np.where(labels == one, other, labels)))
    return labels


def _k_means(windows: Windows, count: int) -> Floats:
    random = np.random.default_rng(0)
    chosen = random.permutation(len(windows.words))[:_SAMPLE]
    points, weights = windows.vectors[chosen], windows.seconds[chosen].astype(np.float64) ** 2
    tries = []
    for _ in range(_TRIES):
        centres = points[:0]
        while len(centres) < min(count, len(points)):
            chances = weights * (1 - (points @ centres.T).max(axis=1, initial=0)) ** 2 + 1e-12
            centres = np.vstack([centres, random.choice(points, p=chances / chances.sum())])
        for _ in range(10):
            nearest = (points @ centres.T).argmax(axis=1)
            centres = unit(((nearest == np.unique(nearest)[:, None]) * weights) @ points)
        tries.append((weights @ (points @ centres.T).max(axis=1), centres))
    return max(tries, key=lambda each: each[0])[1]


def _likeness(windows: Windows, labels: Integers) -> Floats:
    """How alike two voices' windows are, against how alike each voice's own are.

    Unlike the angle between their means, this does not grow with the amount of speech.
    """
    step = 1 + len(windows.words) // _SAMPLE
    firsts, stops = np.array([(each.start, each.stop) for each in windows.words[::step]]).T
    vectors, weights = windows.vectors[::step], windows.seconds[::step].clip(0, 1.5) ** 2
    members = (labels[(firsts + stops - 1) // 2] == np.arange(labels.max() + 1)[:, None]) * weights
    apart = (firsts[:, None] >= stops) | (stops[:, None] <= firsts)
    pairs = members @ apart @ members.T
    means = members @ (vectors @ vectors.T * apart) @ members.T / pairs.clip(1e-9)
    own = np.sqrt(np.where(pairs.diagonal() > 0, means.diagonal(), 1).clip(1e-9))
    likeness: Floats = means / np.outer(own, own)
    return likeness
