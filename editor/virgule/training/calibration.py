"""Fits the head's temperatures and timing weights on development text, through the int8 encoder."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import torch
from torch.nn import functional

from virgule.evaluation.comparison import Conditions, stripped
from virgule.suggest.decode.pauses import FEATURES, timing_features
from virgule.suggest.packs.head import CASES, FAMILY_OF, IN_FAMILY, MARKS, Head
from virgule.suggest.packs.pack import Pack
from virgule.suggest.restoration import reviewed
from virgule.suggest.spoken_words import read_speech
from virgule.suggest.stretch import Floats, Stretch
from virgule.training.labels import UNKNOWN, label_speech
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word

_log = logging.getLogger(__name__)

_TIMING_DECAY = 1e-4
_FEWEST_CAPITALS = 0.02
# Development text without a single mistake would otherwise make every answer certain.
_MOST_SHARPENING = 1.5


def calibrated(
    pack: Pack, texts: Sequence[Transcript], timed: Sequence[Sequence[Transcript]]
) -> Head:
    """Return the pack's head, calibrated. `timed` holds word-timed transcripts by source."""
    if not texts:
        _log.warning("The corpus has no development documents, so the pack is not calibrated")
        return pack.head
    scores, marks, cases = map(np.concatenate, zip(*(_scored(pack, t) for t in texts), strict=True))
    scale = np.ones_like(pack.head.bias)
    scale[MARKS] = _sharpness(lambda by: _family_loss(by * _tensor(scores[:, MARKS]), marks))
    if (cases != UNKNOWN).any():
        scale[CASES] = _sharpness(lambda by: _loss(by * _tensor(scores[:, CASES]), cases))
    head = replace(pack.head, weights=pack.head.weights * scale, bias=pack.head.bias * scale)
    return replace(head, timing=_timing_weights(pack, scale, timed)) if any(timed) else head


def _scored(pack: Pack, transcript: Transcript) -> tuple[Floats, np.ndarray, np.ndarray]:
    """Return each spoken word's scores, its true mark and its true case."""
    bare = stripped(transcript, Conditions(turns=False))
    scores = reviewed(bare, pack, use_timing=False).scores
    scores = scores[read_speech([word.text for word in bare.words]).positions]
    cased = sum(word.text[:1].isupper() for word in transcript.words) > _FEWEST_CAPITALS * len(
        scores
    )
    labels = [
        word
        for paragraph in transcript.paragraphs()
        for word in label_speech([each.text for each in paragraph.words], pack.conventions, cased)
    ]
    marks, cases = [word.mark for word in labels], [word.case for word in labels]
    if len(labels) != len(scores):  # A bracket that spans paragraphs hid some words.
        marks = cases = [UNKNOWN] * len(scores)
    return scores.astype(np.float32), np.array(marks, np.int64), np.array(cases, np.int64)


def _tensor(values: Floats) -> torch.Tensor:
    return torch.tensor(values, dtype=torch.float64)


def _loss(scores: torch.Tensor, labels: np.ndarray) -> torch.Tensor:
    return functional.cross_entropy(scores, torch.from_numpy(labels), ignore_index=UNKNOWN)


def _family_loss(scores: torch.Tensor, marks: np.ndarray) -> torch.Tensor:
    families = np.where(marks == UNKNOWN, UNKNOWN, FAMILY_OF[np.maximum(marks, 0)])
    return _loss((scores.softmax(dim=1) @ _tensor(IN_FAMILY) + 1e-12).log(), families)


def _minimise(parameters: list[torch.Tensor], loss: Callable[[], torch.Tensor]) -> None:
    optimizer = torch.optim.LBFGS(parameters, max_iter=60, line_search_fn="strong_wolfe")

    def step() -> torch.Tensor:
        optimizer.zero_grad()
        value = loss()
        value.backward()
        return value

    optimizer.step(step)


def _sharpness(loss: Callable[[torch.Tensor], torch.Tensor]) -> float:
    """Find the inverse temperature."""
    logarithm = torch.zeros((), dtype=torch.float64, requires_grad=True)
    _minimise([logarithm], lambda: loss(logarithm.exp()))
    return logarithm.exp().clamp(max=_MOST_SHARPENING).item()


def _timing_weights(pack: Pack, scale: Floats, timed: Sequence[Sequence[Transcript]]) -> Floats:
    parts = []
    for source, transcripts in enumerate(timed):
        for transcript in transcripts:
            scores, marks, _ = _scored(pack, transcript)
            words = stripped(transcript, Conditions()).words
            for heard in (words, _with_starts_only(words)):
                features = timing_features(Stretch(heard, 0, range(len(heard))))
                rows = features.any(axis=1)  # Whether a time is missing leaks the label.
                origin = np.full(rows.sum(), source)
                parts.append((features[rows], (scores * scale)[rows, MARKS], marks[rows], origin))
    features, scores, marks, origin = map(np.concatenate, zip(*parts, strict=True))
    text_scores, timed_features = _tensor(scores), _tensor(features)

    def fitted(rows: int, added: Callable[[torch.Tensor], torch.Tensor]) -> torch.Tensor:
        values = torch.zeros(rows, IN_FAMILY.shape[1], dtype=torch.float64, requires_grad=True)

        def loss() -> torch.Tensor:
            total = text_scores + added(values)[:, FAMILY_OF]
            return _family_loss(total, marks) + _TIMING_DECAY * values.square().sum()

        _minimise([values], loss)
        return values.detach()

    # Each source's house style is taken out first, so that timing adds no marks overall.
    house_style = fitted(len(timed), lambda biases: biases[origin])[origin]
    weights = fitted(FEATURES, lambda weights: house_style + timed_features @ weights)
    return np.asarray(weights.numpy(), dtype=np.float32)


def _with_starts_only(words: Sequence[Word]) -> list[Word]:
    """Time the words as YouTube does: each lasts until the next begins."""
    return [word._replace(end=after.start) for word, after in pairwise(words)] + list(words[-1:])
