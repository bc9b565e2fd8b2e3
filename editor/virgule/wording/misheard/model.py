"""What was learned from pairs of transcripts: usual mishearings, and five small networks."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from virgule.storage import bundled
from virgule.suggest.stretch import Floats
from virgule.wording.misheard.candidates import Confusions

_CONFUSIONS, NETWORKS = "confusions.json", "networks.npz"


class SmallNetwork(NamedTuple):
    """Logistic regression with one hidden layer beside it."""

    low: Floats
    high: Floats
    """Inputs are clipped to the range seen in training, and scaled to lie between -1 and 1."""
    hidden: Floats
    output: Floats

    def scaled(self, rows: Sequence[Sequence[float]]) -> Floats:
        """Return the inputs, with a last column of ones for the bias."""
        inputs = np.array(rows, np.float32).reshape(-1, len(self.low)).clip(self.low, self.high)
        inputs = (2 * inputs - self.low - self.high) / np.maximum(self.high - self.low, 1e-6)
        return np.column_stack([inputs, np.ones(len(inputs), np.float32)])

    def logits(self, rows: Sequence[Sequence[float]]) -> list[float]:
        inputs = self.scaled(rows)
        return list(map(float, np.hstack([inputs, np.tanh(inputs @ self.hidden)]) @ self.output))


class MishearingModel(NamedTuple):
    """The English model. `virgule train mishearings` builds it."""

    confusions: Confusions
    networks: dict[str, SmallNetwork]
    """`suspect` picks words and `candidate` their replacements. With the pack's detector,
    `replacement` and `word` then rate them. `spacing` rates words run together or apart."""

    @classmethod
    def load(cls, folder: Path) -> "MishearingModel":
        confusions = {
            tuple(heard.split()): {tuple(said.split()): share for said, share in shares.items()}
            for heard, shares in json.loads((folder / _CONFUSIONS).read_bytes()).items()
        }
        with np.load(folder / NETWORKS) as arrays:
            networks = {
                name: SmallNetwork(*(arrays[f"{name}.{field}"] for field in SmallNetwork._fields))
                for name in {key.partition(".")[0] for key in arrays}
            }
        return cls(confusions, networks)

    def save(self, folder: Path) -> None:
        lines = (
            json.dumps({" ".join(heard): {" ".join(said): n for said, n in shares.items()}})[1:-1]
            for heard, shares in sorted(self.confusions.items())
        )
        (folder / _CONFUSIONS).write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
        arrays = {
            f"{name}.{field}": values
            for name, network in self.networks.items()
            for field, values in network._asdict().items()
        }
        np.savez(folder / NETWORKS, allow_pickle=False, **arrays)


def shipped_folder() -> Path:
    return bundled("resources") / "mishearings"


@cache
def shipped_model() -> MishearingModel:
    return MishearingModel.load(shipped_folder())
