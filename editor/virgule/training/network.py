"""The tagger as torch trains it: a pretrained encoder, a word vector and linear heads."""

import torch
from tokenizers import Tokenizer
from torch import nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from virgule.suggest.packs.head import COLUMNS, MARKS, WIDTH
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
    "misheard": 2.0,
    "hyphen": 0.3,
}
_VECTOR_WEIGHT = 0.15


class WordEncoder(nn.Module):
    """One vector a word, from its first and last piece and the piece that follows."""

    def __init__(self, recipe: EncoderRecipe, origins: Origins) -> None:
        super().__init__()
        self.body = AutoModel.from_pretrained(
            recipe.encoder,
            num_hidden_layers=recipe.layers,
            add_pooling_layer=False,
            hidden_dropout_prob=recipe.dropout,
            attention_probs_dropout_prob=0.0,
            attn_implementation="sdpa" if torch.cuda.is_available() else "eager",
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
        if torch.cuda.is_available():
            for layer in self.body.encoder.layer:
                layer.compile(dynamic=False)
        self.projection = nn.Linear(3 * self.body.config.hidden_size, recipe.vector_size)

    def forward(self, ids: torch.Tensor, first: torch.Tensor, last: torch.Tensor) -> torch.Tensor:
        states = self.body(input_ids=ids).last_hidden_state.flatten(0, 1)
        around = torch.cat([states[first], states[last], states[last + 1]], dim=1)
        return functional.gelu(self.projection(around))


class Heads(nn.Module):
    """The linear layers from a word's vector to its scores."""

    def __init__(self, recipe: EncoderRecipe) -> None:
        super().__init__()
        self.linear = nn.Linear(recipe.vector_size, WIDTH)
        # Each source's own addition to the head for marks takes up its house style, so that the
        # encoder need not guess the source. The last row is the bias.
        self.house_styles = nn.Parameter(
            torch.zeros(recipe.vector_size + 1, len(recipe.sources), len(Mark))
        )

    def forward(self, vectors: torch.Tensor, styles: torch.Tensor) -> torch.Tensor:
        """`styles` has, for each word, each source's share of the style to answer in."""
        each = functional.pad(vectors, (0, 1), value=1) @ self.house_styles.flatten(1)
        style = (each.unflatten(1, (-1, len(Mark))) * styles[..., None]).sum(dim=1)
        scores: torch.Tensor = self.linear(vectors).float()
        return scores + functional.pad(style, (MARKS.start, WIDTH - MARKS.stop))


class Network(nn.Module):
    """An encoder with its heads and its loss."""

    def __init__(self, recipe: EncoderRecipe, origins: Origins) -> None:
        super().__init__()
        torch.manual_seed(recipe.seed)
        self._distillation = recipe.distillation
        self.encoder = WordEncoder(recipe, origins)
        self.heads = Heads(recipe)
        self.teacher_heads = Heads(recipe).requires_grad_(False)
        shipped = [recipe.style_of(recipe.language_of(source)) for source in recipe.sources]
        self._styles = nn.Buffer(torch.stack([torch.eye(len(shipped)), torch.tensor(shipped)]))

    def follow(self, heads: Heads) -> None:
        """Start from a teacher's heads, so that its vectors mean the same here."""
        for own in (self.heads, self.teacher_heads):
            own.load_state_dict(heads.state_dict())

    def forward(self, batch: Batch) -> torch.Tensor:
        """Return the batch's loss. To distil, it needs the teacher's vectors as `taught`."""
        vectors = self.encoder(batch["ids"], batch["first"], batch["last"])
        own_style, shipped_style = self._styles[:, batch["source"]]
        loss = _loss(self.heads(vectors, own_style), batch)
        if not self._distillation:
            return loss
        taught = batch["taught"].float()
        soft = [
            _loss(self.heads(vectors, style), batch, self.teacher_heads(taught, style))
            for style in (own_style, shipped_style)
        ]
        apart = functional.mse_loss(vectors.float(), taught) / taught.var(dim=0).mean()
        return torch.lerp(
            loss, torch.stack(soft).mean() + _VECTOR_WEIGHT * apart, self._distillation
        )


def _loss(scores: torch.Tensor, batch: Batch, taught: torch.Tensor | None = None) -> torch.Tensor:
    """Return the cross entropy on the labelled words: with their labels, or with `taught`."""
    losses = []
    for name, weight in _LOSS_WEIGHTS.items():
        known, at = batch[name] != UNKNOWN, COLUMNS[name]
        target = batch[name].clamp(min=0) if taught is None else taught[:, at].softmax(dim=1)
        each = functional.cross_entropy(scores[:, at], target, reduction="none")
        losses.append(weight * (each * known).sum() / known.sum().clamp(min=1))
    return torch.stack(losses).sum()


def pretrained_network(
    recipe: EncoderRecipe, texts: dict[str, list[str]]
) -> tuple[Network, Tokenizer]:
    full = AutoTokenizer.from_pretrained(recipe.encoder).backend_tokenizer
    tokenizer, origins = pruned_tokenizer(full, recipe, texts)
    return Network(recipe, origins), tokenizer
