"""Fits the head to corrections, pulled toward the one that it starts from."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from virgule.suggest.packs.head import CASES, FAMILY_OF, MARKS, Head, softmax
from virgule.suggest.stretch import Floats, Integers
from virgule.training.labels import UNKNOWN

# How far a score is expected to move: for a typical word, and for all words alike.
_MARK_SPREAD, _CASE_SPREAD, _BIAS_SPREAD = 0.35, 0.6, 0.15
_SMOOTHING = 0.3
_SOFTEST = 0.5
_MOST_STEPS, _REMEMBERED_STEPS, _TOLERANCE = 40, 8, 1e-4


def fitted_head(
    head: Head, vectors: Floats, timing: Floats, marks: Integers, cases: Integers
) -> Head:
    """`timing` holds each word's timing features, whose weights stay as they are."""
    scores = head.scores(vectors)
    scores[:, MARKS] += (timing @ head.timing)[:, FAMILY_OF]
    weights, bias = head.weights.copy(), head.bias.copy()
    for columns, labels, spread in ((MARKS, marks, _MARK_SPREAD), (CASES, cases, _CASE_SPREAD)):
        if (known := labels != UNKNOWN).any():
            change = _change(vectors[known], scores[known, columns], labels[known], spread)
            weights[:, columns] += change[:-1]
            bias[columns] += change[-1]
    return replace(head, weights=weights, bias=bias)


def tempered(head: Head, scores: Floats, marks: Integers, cases: Integers) -> Head:
    """Soften a head as far as its scores for words that it never learned from are too sure."""
    scale, choices = np.ones_like(head.bias), np.linspace(1, _SOFTEST, 26)
    for columns, labels in ((MARKS, marks), (CASES, cases)):
        rows, known = scores[labels != UNKNOWN, columns], labels[labels != UNKNOWN]
        right = (softmax(by * rows)[np.arange(len(known)), known] for by in choices)
        scale[columns] = choices[np.argmax([np.log(each + 1e-30).sum() for each in right])]
    return replace(head, weights=head.weights * scale, bias=head.bias * scale)


def _change(vectors: Floats, scores: Floats, labels: Integers, spread: float) -> Floats:
    """Return the likeliest change to the weights, and in a last row to the bias."""
    # Centred and whitened on the doubtful words, as only those can change their answer. Without
    # whitening, a few broad directions take most of the change, which then suits no other text.
    doubt = 1 - np.square(softmax(scores)).sum(axis=1) + 1e-6
    centre = np.average(vectors, axis=0, weights=doubt)
    weighted = (vectors - centre) * np.sqrt(doubt / doubt.sum())[:, None]
    variances, axes = np.linalg.eigh(weighted.T @ weighted)
    smoothed = variances + _SMOOTHING * variances.mean() + 1e-6
    scale = axes / np.sqrt(smoothed) * spread / max(np.sqrt((variances / smoothed).sum()), 1.0)
    features = np.c_[(vectors - centre) @ scale, np.full(len(vectors), _BIAS_SPREAD)]
    features, rows = features.astype(np.float32), np.arange(len(labels))

    def loss(flat: Floats) -> tuple[float, Floats]:
        shares = softmax(scores + features @ flat.reshape(-1, scores.shape[1]).astype(np.float32))
        value = flat @ flat / 2 - np.log(shares[rows, labels] + 1e-30).sum(dtype=np.float64)
        shares[rows, labels] -= 1
        return float(value), flat + (features.T @ shares).ravel()

    best = _minimised(loss, np.zeros(features.shape[1] * scores.shape[1]))
    best = best.reshape(-1, scores.shape[1])
    weights = scale @ best[:-1]
    return np.vstack([weights, best[-1] * _BIAS_SPREAD - centre @ weights])


def _minimised(loss: Callable[[Floats], tuple[float, Floats]], point: Floats) -> Floats:
    """L-BFGS, which spares the default install the weight of scipy."""
    value, slope = loss(point)
    history: list[tuple[Floats, Floats]] = []
    for _ in range(_MOST_STEPS):
        step = _direction(slope, history)
        while (trial := loss(point + step))[0] > value + 1e-4 * (slope @ step):
            if np.abs(step := step / 2).max() < 1e-6:
                return point
        if step @ (bend := trial[1] - slope) > 1e-10:
            history = [*history, (step, bend)][-_REMEMBERED_STEPS:]
        gain, point, (value, slope) = value - trial[0], point + step, trial
        if gain < _TOLERANCE * value:
            break
    return point


def _direction(slope: Floats, history: list[tuple[Floats, Floats]]) -> Floats:
    if not history:
        return -slope / max(float(np.linalg.norm(slope)), 1.0)
    direction, shares = -slope, []
    for step, bend in reversed(history):
        shares.append(step @ direction / (step @ bend))
        direction = direction - shares[-1] * bend
    step, bend = history[-1]
    direction = direction * (step @ bend) / (bend @ bend)
    for (step, bend), share in zip(history, reversed(shares), strict=True):
        direction = direction + step * (share - bend @ direction / (step @ bend))
    return direction
