"""Precision, recall, F1, slot error rate and calibration, with bootstrap intervals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from virgule.evaluation.comparison import ScoredWord
from virgule.suggest.packs.head import FAMILIES
from virgule.suggest.stretch import Flags
from virgule.transcript.casing import Case, case_of
from virgule.transcript.marks import Mark

# Neighbouring words are not independent, so the bootstrap resamples blocks of them.
_BLOCK_WORDS = 200
_RESAMPLES = 1000
_BINS = 10
_POLEVAL_MARKS = [mark for mark in Mark if mark not in (Mark.SEMICOLON, Mark.LIST_COMMA)]


@dataclass(frozen=True)
class Score:
    """Percentages. The interval holds the F1 of 95% of the resamples."""

    precision: float
    recall: float
    f1: float
    f1_interval: tuple[float, float]
    support: int


@dataclass(frozen=True)
class Bin:
    """The suggested marks whose confidences lie in one tenth of the range."""

    confidence: float
    accuracy: float
    count: int


@dataclass(frozen=True)
class Metrics:
    """All the scores of a text against its reference."""

    words: int
    marks: Score
    by_mark: dict[str, Score]
    places: Score
    """For where a mark goes, whichever it is."""
    by_exact_mark: dict[str, Score]
    weighted_f1: float
    """PolEval's measure: the mean F1 of `. , ? ! :`, dash and ellipsis, weighted by support."""
    case: Score | None
    """None if the reference has no capitals."""
    by_case: dict[str, Score]
    slot_error_rate: float
    calibration_error: float | None
    reliability: list[Bin]
    confusion: list[list[int]]
    """Rows are the reference's marks and columns the result's: none, comma, stop, question."""


def measure(pairs: Sequence[ScoredWord]) -> Metrics:
    true = np.array([FAMILIES.index(pair.true_mark.family) for pair in pairs], dtype=int)
    found = np.array([FAMILIES.index(pair.mark.family) for pair in pairs], dtype=int)
    true_case = np.array([case_of(pair.true_core) for pair in pairs], dtype=int)
    found_case = np.array([case_of(pair.core) for pair in pairs], dtype=int)
    same_form = np.array([pair.core == pair.true_core for pair in pairs], dtype=bool)
    true_exact, exact = np.array([(pair.true_mark, pair.mark) for pair in pairs]).reshape(-1, 2).T
    by_exact_mark = {
        mark: _score(true_exact == mark, exact == mark, true_exact == exact)
        for mark in Mark
        if mark and (mark in true_exact or mark in exact)
    }
    weighed = [by_exact_mark[mark] for mark in _POLEVAL_MARKS if mark in by_exact_mark]
    support = max(sum(each.support for each in weighed), 1)
    bins = _reliability(pairs)
    suggested = sum(each.count for each in bins)
    gap = sum(each.count * abs(each.accuracy - each.confidence) for each in bins)
    return Metrics(
        words=len(pairs),
        marks=_score(true > 0, found > 0, true == found),
        by_mark={
            family.label: _score(true == number, found == number, true == found)
            for number, family in enumerate(FAMILIES)
            if number
        },
        places=_score(true > 0, found > 0, found > 0),
        by_exact_mark={mark.label: score for mark, score in by_exact_mark.items()},
        weighted_f1=round(sum(each.f1 * each.support for each in weighed) / support, 2),
        case=_score(true_case > 0, found_case > 0, same_form) if true_case.any() else None,
        by_case={
            case.name.lower(): _score(true_case == case, found_case == case, same_form)
            for case in Case
            if case and true_case.any()
        },
        slot_error_rate=round(100 * int((true != found).sum()) / max(int((true > 0).sum()), 1), 2),
        calibration_error=round(gap / suggested, 4) if suggested else None,
        reliability=bins,
        confusion=np.bincount(4 * true + found, minlength=16).reshape(4, 4).tolist(),
    )


def _score(wanted: Flags, given: Flags, agree: Flags) -> Score:
    block = np.arange(len(wanted)) // _BLOCK_WORDS
    counts = np.array(
        [np.bincount(block, flags, minlength=1) for flags in (wanted & agree, wanted, given)]
    )
    blocks = counts.shape[1]
    draws = np.random.default_rng(0).multinomial(blocks, [1 / blocks] * blocks, _RESAMPLES)
    rights, wanteds, givens = counts @ draws.T
    low, high = np.percentile(200 * rights / np.maximum(wanteds + givens, 1), [2.5, 97.5]).tolist()
    right, support, total = counts.sum(axis=1).tolist()
    return Score(
        round(100 * right / max(total, 1), 2),
        round(100 * right / max(support, 1), 2),
        round(200 * right / max(total + support, 1), 2),
        (round(low, 2), round(high, 2)),
        int(support),
    )


def _reliability(pairs: Sequence[ScoredWord]) -> list[Bin]:
    groups: dict[int, list[tuple[float, bool]]] = {}
    for pair in pairs:
        if pair.confidence is not None:
            # A plain mark claims its family; a richer one claims itself.
            right = pair.mark in (pair.true_mark, pair.true_mark.family)
            number = min(int(pair.confidence * _BINS), _BINS - 1)
            groups.setdefault(number, []).append((pair.confidence, right))
    means = {number: np.mean(group, axis=0).round(4).tolist() for number, group in groups.items()}
    return [Bin(means[n][0], means[n][1], len(groups[n])) for n in sorted(groups)]
