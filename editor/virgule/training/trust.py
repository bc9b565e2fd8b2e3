"""Fits how far to trust a text's marks and capitals, on a pack's scores. It needs no torch."""

import json
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from virgule.evaluation.comparison import matches
from virgule.storage import write_atomically
from virgule.suggest.decode.bare import bare_marks, opens_sentence
from virgule.suggest.decode.evidence import case_evidence, family_log_odds
from virgule.suggest.decode.marks import timed_scores
from virgule.suggest.decode.names import Names
from virgule.suggest.packs.head import CASES, FAMILIES, FAMILY_OF, MARKS, softmax
from virgule.suggest.packs.pack import Pack
from virgule.suggest.stretch import Flags, Floats, Integers, Stretch
from virgule.suggest.trust.survey import BLOCK, Survey, combined, survey_of
from virgule.suggest.trust.weights import (
    AUTHOR_TRAITS,
    END_TO_END,
    FITTED_LENGTH,
    PERSON,
    SPEECH_TRAITS,
    TWO_STAGE,
    Weights,
)
from virgule.training.trust_samples import Sample, restyled, samples_in, scores_of
from virgule.transcript.casing import Case, case_of
from virgule.transcript.word import Word

_CHANGES_ALLOWED = 0.00005
"""A person is trusted as far as the tagger objects, on average, at this share of their words."""
_RESTYLINGS = 4
_SHORT_TEXTS = (120, BLOCK)
_AUTHOR_DECAY, _SPEECH_DECAY, _TRUST_DECAY = 4.0, 500.0, 1.0
_NEWTON_STEPS, _LONGEST_STEP = 12, 0.7


class Observations(NamedTuple):
    """A sample's words that match its truth, with a row or an entry for each."""

    sample: Sample
    scores: Floats
    """For every word of the sample, matched or not."""
    survey: Survey
    log_odds: Floats
    given: Integers
    true: Integers
    contested: Flags
    case_scores: Floats
    true_case: Integers
    fitting: Flags
    """These three are for the words inside a sentence whose case is evidence."""


def fit_trust(corpus: Path, pack: Pack, cache: Path, output: Path) -> None:
    samples = samples_in(corpus)
    scores = scores_of((each.text for each in samples), pack, cache)
    weights = fitted([observed(*each, pack) for each in zip(samples, scores, strict=True)], pack)
    fields = {
        name: np.round(value, 3).tolist() if isinstance(value, np.ndarray) else value
        for name, value in asdict(weights).items()
    }
    lines = (f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in fields.items())
    write_atomically(output, ("{\n" + ",\n".join(lines) + "\n}\n").encode())


def observed(sample: Sample, scores: Floats, pack: Pack) -> Observations:
    text, truth = (Stretch(t.words, 0, range(len(t.words))) for t in (sample.text, sample.truth))
    there, here = np.array(matches(truth.speech.keys, text.speech.keys), int).reshape(-1, 2).T
    rows, tagged = scores[text.speech.positions].astype(float), np.ones(len(text.speech), bool)
    marks = timed_scores(text, rows[:, MARKS], tagged, pack)
    given = FAMILY_OF[np.array(text.speech.marks)]
    unmarked, no_commas, no_ends = bare_marks(text, marks, tagged, sample.kind == PERSON)
    cases = rows[:, CASES] + Names(text.words).weights(text.speech.keys)[1]
    by_hand = ~unmarked & (sample.kind == PERSON)
    evidence = case_evidence(text, cases, tagged, pack.conventions, by_hand)
    inside = (evidence.telling & ~opens_sentence(text))[here] & ~opens_sentence(truth)[there]
    return Observations(
        sample,
        scores,
        combined(_surveys(text.words, scores, BLOCK)),
        family_log_odds(marks)[here],
        given[here],
        FAMILY_OF[np.array(truth.speech.marks)][there],
        (~(no_commas | no_ends) | (given > 0))[here],
        cases[here[inside]],
        np.array([case_of(truth.speech.parts[at].core) for at in there[inside]], int),
        evidence.fitting[here[inside]],
    )


def _surveys(words: Sequence[Word], scores: Floats, length: int) -> Iterator[Survey]:
    for start in range(0, len(words), length):
        block = range(start, min(start + length, len(words)))
        yield survey_of(Stretch.around(words, block, 0), scores[start : block.stop])


def fitted(found: Sequence[Observations], pack: Pack) -> Weights:
    people = [each for each in found if each.sample.kind == PERSON]
    totals = combined(each.survey for each in people)
    usual = {trait: round((n + 1) / (of + 1), 6) for trait, (n, of) in totals.items()}
    rich = [each.survey["rich marks"] for each in found if each.sample.kind != PERSON]
    most_rich = round(max(n / max(of, FITTED_LENGTH) for n, of in rich), 6)
    weights = Weights(pack.id, pack.language, usual, most_rich, *[np.zeros(0)] * 5)
    repunctuated = [each for each in found if each.sample.repunctuated]
    weights = replace(weights, speech=_speech(repunctuated, weights))
    tables = [
        _person(people, weights),
        *(
            _recogniser([each for each in repunctuated if each.sample.kind == kind], weights)
            for kind in (TWO_STAGE, END_TO_END)
        ),
    ]
    marks, sharpness, cases = map(np.array, zip(*tables, strict=True))
    authors = _authors(found, weights)
    return replace(weights, authors=authors, marks=marks, sharpness=sharpness, cases=cases)


def _authors(found: Sequence[Observations], weights: Weights) -> Floats:
    """Fit on whole samples and short parts, and on people's text in other house styles too."""
    rng, rows = random.Random(0), []
    for each in found:
        words, kind = each.sample.text.words, each.sample.kind
        texts = [words] + [
            restyled(words, each.scores, rng) for _ in range(_RESTYLINGS * (not kind))
        ]
        for text in texts:
            short, blocks = (list(_surveys(text, each.scores, n)) for n in _SHORT_TEXTS)
            for surveys in (short, blocks, [combined(blocks)]):
                rows += [(survey, kind, 1 / len(surveys)) for survey in surveys]
    measures = np.array([weights.measures(survey, AUTHOR_TRAITS) for survey, _, _ in rows])
    kinds, shares = np.array([row[1] for row in rows]), np.array([row[2] for row in rows])
    # People's texts and recognisers' are taken to be equally common.
    shares *= (np.array([2, 1, 1]) / np.bincount(kinds, shares))[kinds] * len(found)
    features = np.einsum("nf,kj->nkfj", measures, np.eye(3)).reshape(len(rows), 3, -1)
    return _logistic(features, kinds, _AUTHOR_DECAY, shares=shares).reshape(-1, 3)


def _speech(found: Sequence[Observations], weights: Weights) -> Floats:
    """Fit each document's inverse temperature to its traits."""
    features = [
        each.log_odds[:, :, None] * weights.measures(each.survey, SPEECH_TRAITS) for each in found
    ]
    log_odds, true = (np.concatenate([getattr(e, n) for e in found]) for n in ("log_odds", "true"))
    speech = _logistic(np.concatenate(features), true, _SPEECH_DECAY, log_odds)
    speech[0] += 1
    return speech


def _contested(
    found: Sequence[Observations], weights: Weights
) -> tuple[Floats, Integers, Integers]:
    """Return the tempered log odds, the given family and the true one, where the text has marks."""
    parts = [
        (each.log_odds / weights.temperature(each.survey), each.given, each.true) for each in found
    ]
    kept = np.concatenate([each.contested for each in found])
    log_odds, given, true = (np.concatenate(column)[kept] for column in zip(*parts, strict=True))
    return log_odds, given, true


def _cases(found: Sequence[Observations]) -> tuple[Floats, Integers, Flags]:
    return (
        np.concatenate([each.case_scores for each in found]),
        np.concatenate([each.true_case for each in found]),
        np.concatenate([each.fitting for each in found]),
    )


def _recogniser(found: Sequence[Observations], weights: Weights) -> tuple[Floats, float, Floats]:
    """Fit by maximum likelihood."""
    log_odds, given, true = _contested(found, weights)
    count, size = len(true), len(FAMILIES)
    changes = np.einsum("ng,kj,gj->nkgj", np.eye(size)[given], np.eye(size), 1 - np.eye(size))
    features = np.dstack([log_odds, changes.reshape(count, size, -1)])
    sharpening, *marks = _logistic(features, true, _TRUST_DECAY, log_odds)
    scores, true_case, fitting = _cases(found)
    small = fitting[:, [Case.LOWER]]
    cases = _logistic(np.dstack([fitting & small, fitting & ~small]), true_case, 1, scores)
    return np.reshape(marks, (size, size)), 1 + sharpening, cases


def _person(found: Sequence[Observations], weights: Weights) -> tuple[Floats, float, Floats]:
    """A person's text has no truth beside it, so find the least trust that leaves it alone."""
    log_odds, given, _ = _contested(found, weights)
    allowed = math.ceil(_CHANGES_ALLOWED * len(given))

    def margin(leads: Floats) -> float:
        return float(np.sort(leads, axis=None)[-allowed:].mean())

    leads = log_odds - np.take_along_axis(log_odds, given[:, None], axis=1)
    marks = np.full((len(FAMILIES),) * 2, -margin(leads[given > 0, 1:]))
    marks[0], marks[:, 0] = -margin(leads[given == 0, 1:]), -margin(leads[given > 0, 0])
    np.fill_diagonal(marks, 0)
    scores, _, fitting = _cases(found)
    own = (softmax(scores) * fitting).sum(axis=1).clip(1e-12, 1 - 1e-12)
    leads, small = np.log((1 - own) / own), fitting[:, Case.LOWER]
    return marks, 1, np.array([margin(leads[small]), margin(leads[~small])])


def _logistic(
    features: Floats,
    true: Integers,
    decay: float,
    offsets: Floats | float = 0,
    shares: Floats | None = None,
) -> Floats:
    """Fit a conditional logit by Newton's method. `features` is by row, choice and feature."""
    features, shares = features.astype(float), np.ones(len(true)) if shares is None else shares
    weights, chosen = np.zeros(features.shape[2]), features[np.arange(len(true)), true]
    for _ in range(_NEWTON_STEPS):
        chances = softmax(features @ weights + offsets)
        mean = np.einsum("nk,nkf->nf", chances, features)
        spread = (features - mean[:, None]) * np.sqrt(chances * shares[:, None])[:, :, None]
        spread = spread.reshape(-1, len(weights))
        curvature = spread.T @ spread + decay * np.eye(len(weights))
        step = np.linalg.solve(curvature, shares @ (mean - chosen) + decay * weights)
        weights -= step / max(np.abs(step).max() / _LONGEST_STEP, 1)  # A full one may overshoot.
    return weights
