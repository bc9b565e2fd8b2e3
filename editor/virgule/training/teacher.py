"""A finished pack as the start of another network, and as its teacher."""

from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from virgule.errors import VirguleError
from virgule.suggest.packs.pack import ENCODER, TOKENIZER, Pack
from virgule.suggest.taggers.encoder import load_encoder
from virgule.training.batches import Batch
from virgule.training.network import Network
from virgule.training.pack_weights import (
    Arrays,
    arrays_of,
    embeddings,
    linear_weights,
    read_encoder,
)
from virgule.training.recipe import EncoderRecipe
from virgule.training.vocabulary import Origins


class PackTeacher:
    """The pack that a recipe names as its teacher."""

    def __init__(self, recipe: EncoderRecipe, folder: Path) -> None:
        self._recipe = recipe
        self._pack = Pack.open(folder)
        if self._pack.kind != "encoder":
            raise VirguleError(f"{folder}: a teacher must be a pack with an encoder")
        if recipe.distillation and recipe.window > self._pack.window:
            raise VirguleError(f"{folder}: it reads windows of {self._pack.window} at most")

    def student(self) -> tuple[Network, Tokenizer]:
        """Return the recipe's network with the pack's vocabulary, first layers and head."""
        arrays = arrays_of(read_encoder(self._pack.file(ENCODER)))
        tokenizer = Tokenizer.from_file(str(self._pack.file(TOKENIZER)))
        count = tokenizer.get_vocab_size()
        network = Network(self._recipe, Origins(list(range(count)), [0] * count, [1.0] * count))
        weights = network.state_dict()
        for name in weights:
            own = name.removeprefix("encoder.").removeprefix("body.").removeprefix("encoder.")
            if (values := self._weights(own, arrays)) is not None:
                weights[name] = torch.tensor(values)
        try:
            network.load_state_dict(weights)
        except RuntimeError as error:
            raise VirguleError(
                f"{self._pack.folder}: its encoder or vector size is not the recipe's"
            ) from error
        network.follow(network.heads)
        return network, tokenizer

    def _weights(self, name: str, arrays: Arrays) -> np.ndarray | None:
        """Positions, and any layer beyond the teacher's, stay as they were pretrained."""
        module, _, kind = name.rpartition(".")
        if module == "heads.linear":
            return self._pack.head.bias if kind == "bias" else self._pack.head.weights.T
        if module == "embeddings.word_embeddings":
            return embeddings(arrays, slice(None))
        if kind == "weight" and f"{module}.scale" in arrays:
            return linear_weights(arrays, module)
        return arrays.get(name)

    def vectors(self, batch: Batch) -> torch.Tensor:
        """Return the vector of each word of a batch, from the model that really runs."""
        session, _ = load_encoder(self._pack.file(ENCODER), self._pack.file(TOKENIZER))
        ids, first, last = (batch[name].cpu().numpy() for name in ("ids", "first", "last"))
        rows, first = np.divmod(first, ids.shape[1])
        vectors = [
            session.run(
                None,
                {
                    "ids": window,
                    "first": first[rows == row],
                    "last": last[rows == row] % len(window),
                },
            )[0]
            for row, window in enumerate(ids)
        ]
        return torch.tensor(np.concatenate(vectors), device=batch["ids"].device)
