"""Groups words by voice, and estimates how many voices there are."""

import numpy as np

from virgule.speech.sound import Floats, Integers
from virgule.speech.speakers.turns import best_labels
from virgule.speech.speakers.voice_prints import PIECE_FRAMES, VoicePrints
from virgule.speech.speakers.voices import unit
from virgule.tasks import Progress

_FIRST_GUESS, _SECONDS_A_GUESS, _TRIES, _SAMPLE = 12, 3, 6, 1500
_LEAST_APART, _TWO_VOICES, _ENOUGH_SECONDS, _ENOUGH_SHARE = 0.6, 0.06, 12, 0.08
_WEIGHT_OF_VOTES, _WEIGHT_OF_NEAR, _EVEN, _ENOUGH_NEAR = 0.03, 1.0, 0.65, 2.0


def cluster(
    prints: VoicePrints, count: int | None, progress: Progress, at_most: bool = False
) -> Integers:
    """Begin with too many voices, and join the most alike until `count` are left, or all differ.

    With `at_most`, some of the `count` speakers may not have spoken yet.
    """
    seconds, reluctance, near = prints.seconds, prints.reluctance, prints.neighbours
    vectors, lengths = prints.piece_vectors(), prints.piece_seconds
    heard = prints.word_vectors(vectors)
    most, count = (count, None) if at_most else (None, count)
    # Short pieces alone do not make a speaker, as their embeddings are unreliable.
    solid = np.zeros(len(seconds))
    for words, length in zip(prints.pieces, lengths, strict=True):
        solid[words.start : words.stop] = min(100 * length / PIECE_FRAMES, 1) ** 2

    def sums(labels: Integers) -> Floats:
        return np.stack([heard[labels == label].sum(axis=0) for label in np.unique(labels)])

    def relabelled(centres: Floats) -> Integers:
        labels = _renumbered(best_labels(heard @ unit(centres).T, reluctance))
        votes = _WEIGHT_OF_VOTES * seconds[:, None] * near.votes(labels, seconds)
        return _renumbered(best_labels(heard @ unit(sums(labels)).T + votes, reluctance))

    first_guess = max(min(_FIRST_GUESS, int(seconds.sum() / _SECONDS_A_GUESS)), (count or 1) + 1)
    labels = relabelled(_k_means(vectors, lengths, first_guess))
    while (voices := labels.max() + 1) > (count or 1):
        progress(1 - voices / first_guess)
        unlike = 1 - _likeness(prints.pieces, vectors, lengths, labels)
        sizes = np.bincount(labels, seconds * solid)
        if not count:
            enough = max(_ENOUGH_SECONDS, _ENOUGH_SHARE * sizes.sum())
            sizes = _ENOUGH_SECONDS * (sizes / enough).clip(0, 1)
        # A small group must differ more, as a few odd words of one voice always differ.
        apart = unlike * np.outer(sizes, sizes) / np.add.outer(sizes + 1e-9, sizes)
        same, evidence = near.sameness(labels, seconds)
        apart += _WEIGHT_OF_NEAR * (_EVEN - same) * evidence.clip(0, _ENOUGH_NEAR)
        np.fill_diagonal(apart, np.inf)
        one, other = np.unravel_index(apart.argmin(), apart.shape)
        # Whoever asks for speakers expects more than one, so the last two need differ less.
        dialogue = voices == 2 and sizes.min() > _ENOUGH_SECONDS / 3 and unlike[0, 1] > _TWO_VOICES
        if not count and voices <= (most or voices) and (dialogue or apart.min() > _LEAST_APART):
            break
        labels = relabelled(sums(np.where(labels == one, other, labels)))
    return labels


def _renumbered(labels: Integers) -> Integers:
    return np.unique(labels, return_inverse=True)[1]


def _k_means(vectors: Floats, seconds: Floats, count: int) -> Floats:
    random = np.random.default_rng(0)
    chosen = random.permutation(len(vectors))[:_SAMPLE]
    points, weights = vectors[chosen], seconds[chosen].astype(np.float64) ** 2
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


def _likeness(pieces: list[range], vectors: Floats, seconds: Floats, labels: Integers) -> Floats:
    """How alike two voices' pieces are, against how alike each voice's own are.

    Unlike the angle between their means, this does not grow with the amount of speech.
    """
    step = 1 + len(pieces) // _SAMPLE
    firsts, stops = np.array([(each.start, each.stop) for each in pieces[::step]]).T
    vectors, weights = vectors[::step], seconds[::step].clip(0, 1.5) ** 2
    members = (labels[(firsts + stops - 1) // 2] == np.arange(labels.max() + 1)[:, None]) * weights
    apart = (firsts[:, None] >= stops) | (stops[:, None] <= firsts)
    pairs = members @ apart @ members.T
    means = members @ (vectors @ vectors.T * apart) @ members.T / pairs.clip(1e-9)
    own = np.sqrt(np.where(pairs.diagonal() > 0, means.diagonal(), 1).clip(1e-9))
    likeness: Floats = means / np.outer(own, own)
    return likeness
