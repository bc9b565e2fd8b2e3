"""Labels a sequence, where each change of label has a cost."""

import numpy as np

from virgule.speech.sound import Floats, Integers


def viterbi(evidence: Floats, costs: Floats) -> Integers:
    """Take items × labels, and the cost of changing label at each item."""
    totals = np.zeros(evidence.shape[1])
    leaders, stays = [], np.empty(evidence.shape, bool)
    for number, (row, cost) in enumerate(zip(evidence, costs, strict=True)):
        leaders.append(totals.argmax())
        changed = totals[leaders[-1]] - cost
        stays[number] = totals >= changed
        totals = np.maximum(totals, changed) + row
    labels, label = np.empty(len(evidence), np.int64), totals.argmax()
    for number in range(len(evidence) - 1, -1, -1):
        labels[number] = label
        label = label if stays[number, label] else leaders[number]
    return labels
