"""Reads CMU Sphinx's acoustic model of US English.

Its own decoder cannot leave out text, nor place two voices at once, so only its files are used.
"""

from functools import cache
from pathlib import Path

import numpy as np

from virgule.errors import VirguleError
from virgule.speech.sound import Floats
from virgule.wording.pronunciations import model_folder

SILENCE = "SIL"
_STATES, _STREAMS, _GAUSSIANS, _CEPSTRA = 3, 3, 128, 13
_LEAST_VARIANCE = 1e-4
_WEIGHT_STEP = 1024 * np.log(1.0001)
# How the model numbers a phone's place, by whether it begins and whether it ends its word.
_PLACES = {(False, False): 0, (True, False): 1, (False, True): 2, (True, True): 3}
_TRIPHONE = np.dtype([("sequence", "<i4"), ("matrix", "<i4"), ("key", "u1", 4)])


class SphinxModel:
    """A senone is a third of a phone in its context: a mixture of that phone's Gaussians."""

    def __init__(self, folder: Path) -> None:
        self._read_phones((folder / "mdef").read_bytes())
        means = self._read_gaussians(folder / "means")
        variances = self._read_gaussians(folder / "variances").clip(_LEAST_VARIANCE)
        constant = (means**2 / variances + np.log(variances)).sum(axis=-1, keepdims=True)
        terms = np.concatenate([-0.5 / variances, means / variances, -0.5 * constant], axis=-1)
        self._gaussians = terms.astype(np.float32)
        count = _STREAMS * _GAUSSIANS * self.senone_count
        steps = np.frombuffer((folder / "sendump").read_bytes()[-count:], np.uint8)
        weights = np.exp(-_WEIGHT_STEP * steps).reshape(_STREAMS, _GAUSSIANS, -1)
        self._weights = [
            np.ascontiguousarray(weights[:, :, senones].transpose(0, 2, 1), np.float32)
            for senones in self._senones_of_phone
        ]

    def _read_phones(self, data: bytes) -> None:
        at = 12 + int.from_bytes(data[8:12], "little")
        phones, triphones, _, _, self.senone_count, _, sequences, _, nodes, _ = map(
            int, np.frombuffer(data, "<i4", 10, at)
        )
        names = data[at + 40 : at + 1000].split(b"\0")[:phones]
        self.phones = {name.decode(): number for number, name in enumerate(names)}
        at += 40 + (sum(len(name) + 1 for name in names) + 3) // 4 * 4 + 8 * nodes
        table = np.frombuffer(data, _TRIPHONE, triphones, at)
        senones = np.frombuffer(data, "<u2", _STATES * sequences, at + table.nbytes + 4)
        self._senones = senones.reshape(-1, _STATES)[table["sequence"]].astype(np.int64)
        self._triphones = np.full((len(_PLACES), phones, phones, phones), -1)
        self._triphones[tuple(table["key"][phones:].T)] = np.arange(phones, triphones)
        bases = np.concatenate([np.arange(phones), table["key"][phones:, 1]])
        self._senones_of_state = [
            [np.unique(state) for state in self._senones[bases == phone].T]
            for phone in range(phones)
        ]
        self._senones_of_phone = [np.concatenate(states) for states in self._senones_of_state]

    def _read_gaussians(self, path: Path) -> Floats:
        shape = (len(self.phones), _STREAMS, _GAUSSIANS, _CEPSTRA)
        data = path.read_bytes()[:-4]  # A checksum ends the file.
        return np.frombuffer(data[-4 * int(np.prod(shape)) :], "<f4").reshape(shape)

    def best_of_states(self, phone: str, scores: Floats) -> Floats:
        """Take senones × frames, and return states × frames for the phone in any context."""
        states = self._senones_of_state[self.phones[phone]]
        return np.stack([scores[senones].max(axis=0) for senones in states])

    def word_senones(self, phones: tuple[str, ...], before: str, after: str) -> list[int]:
        numbers = [self.phones[phone] for phone in (before, *phones, after)]
        rows = []
        for at in range(1, len(numbers) - 1):
            left, phone, right = numbers[at - 1 : at + 2]
            places = self._triphones[:, phone, left, right]
            exact = places[_PLACES[at == 1, at == len(phones)]]
            rows.append(exact if exact >= 0 else max(places.max(), phone))
        return list(self._senones[rows].ravel().tolist())

    def log_likelihoods(self, features: Floats) -> Floats:
        """Take frames × streams × cepstra, and return senones × frames."""
        streams = features.transpose(1, 2, 0)
        powers = np.concatenate([streams**2, streams, np.ones_like(streams[:, :1])], axis=1)
        scores = np.empty((self.senone_count, len(features)), np.float32)
        for gaussians, weights, senones in zip(
            self._gaussians, self._weights, self._senones_of_phone, strict=True
        ):
            densities = gaussians @ powers
            peak = densities.max(axis=1, keepdims=True)
            densities -= peak
            # The floor keeps out subnormal numbers, which are slow.
            mixed = weights @ np.exp(np.maximum(densities, -30, out=densities), out=densities)
            scores[senones] = np.log(mixed.prod(axis=0)) + peak.sum(axis=0)
        return scores


@cache
def sphinx_model() -> SphinxModel:
    try:
        return SphinxModel(model_folder())
    except (OSError, ValueError, IndexError) as error:
        raise VirguleError(f"{model_folder()}: the model is damaged: {error}") from error
