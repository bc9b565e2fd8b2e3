"""The tagger as torch trains it: a pretrained encoder, a word vector and linear heads."""

import torch
from tokenizers import Tokenizer
from torch import nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from virgule.suggest.packs.head import COLUMNS
from virgule.training.batches import Batch
from virgule.training.labels import UNKNOWN
from virgule.training.pack_weights import quantized
from virgule.training.recipe import EncoderRecipe
from virgule.training.vocabulary import Origins, pruned_tokenizer
from virgule.transcript.marks import Mark

_LOSS_WEIGHTS = {
    "mark": 1.0,
    "case": 0.7,
    "paragraph": 0.02,
    "inverted": 0.3,
    "opens_quote": 0.3,
    "closes_quote": 0.3,
}


class WordEncoder(nn.Module):
    """One vector a word, from its first and last piece and the piece that follows."""

    def __init__(self, recipe: EncoderRecipe, origins: Origins) -> None:
        super().__init__()
        # A run sees almost no text twice, and dropout would cost a third of its speed.
        self.body = AutoModel.from_pretrained(
            recipe.encoder,
            num_hidden_layers=recipe.layers,
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
            attn_implementation="eager",
        )
        former = self.body.get_input_embeddings().weight.detach()
        shares = torch.tensor(origins.shares, dtype=former.dtype)[:, None]
        table = torch.zeros(max(origins.kept) + 1, former.shape[1])
        table.index_add_(0, torch.tensor(origins.kept), former[origins.former] * shares)
        # The embeddings stay fixed, so the layers can learn from them as the pack will round them.
        rows, scales = quantized(table.numpy(), recipe.embedding_bits)
        self.body.set_input_embeddings(nn.Embedding.from_pretrained(torch.tensor(rows * scales)))
        self.body.embeddings.requires_grad_(False)
        self.body.encoder.layer[: recipe.frozen_layers].requires_grad_(False)
        self.projection = nn.Linear(3 * self.body.config.hidden_size, recipe.vector_size)

    def forward(self, ids: torch.Tensor, first: torch.Tensor, last: torch.Tensor) -> torch.Tensor:
        states = self.body(input_ids=ids).last_hidden_state.flatten(0, 1)
        around = torch.cat([states[first], states[last], states[last + 1]], dim=1)
        return functional.gelu(self.projection(around))


class Network(nn.Module):
    def __init__(self, recipe: EncoderRecipe, origins: Origins) -> None:
        super().__init__()
        torch.manual_seed(recipe.seed)
        self._distillation = recipe.distillation
        self.encoder = WordEncoder(recipe, origins)
        self.heads = nn.ModuleDict(
            {
                name: nn.Linear(recipe.vector_size, at.stop - at.start)
                for name, at in COLUMNS.items()
            }
        )
        # Each source's own addition to the head for marks takes up its house style, so that the
        # encoder need not guess the source. The last row is the bias.
        self.house_styles = nn.Parameter(
            torch.zeros(recipe.vector_size + 1, len(recipe.sources), len(Mark))
        )

    def forward(self, batch: Batch) -> torch.Tensor:
        """Return the batch's loss."""
        vectors = self.encoder(batch["ids"], batch["first"], batch["last"])
        styles = functional.pad(vectors, (0, 1), value=1) @ self.house_styles.flatten(1)
        style = styles.unflatten(1, (-1, len(Mark)))[torch.arange(len(vectors)), batch["source"]]
        losses = []
        for name, weight in _LOSS_WEIGHTS.items():
            known = batch[name] != UNKNOWN
            scores = self.heads[name](vectors).float()
            styled = scores + style if name == "mark" else scores
            loss = functional.cross_entropy(styled[known], batch[name][known], reduction="sum")
            if self._distillation:
                # The teacher answers in one style, whatever the source.
                taught = batch["taught"][known, COLUMNS[name]].softmax(dim=1)
                soft = functional.cross_entropy(scores[known], taught, reduction="sum")
                loss = torch.lerp(loss, soft, self._distillation)
            losses.append(weight * loss / known.sum().clamp(min=1))
        return torch.stack(losses).sum()


def pretrained_network(
    recipe: EncoderRecipe, texts: dict[str, list[str]]
) -> tuple[Network, Tokenizer]:
    full = AutoTokenizer.from_pretrained(recipe.encoder).backend_tokenizer
    tokenizer, origins = pruned_tokenizer(full, recipe, texts)
    return Network(recipe, origins), tokenizer
