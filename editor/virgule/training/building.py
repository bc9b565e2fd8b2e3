"""Builds an encoder's language pack from a recipe and a corpus."""

import logging
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from virgule.restore import pack as files
from virgule.restore.head import MARKS, Head
from virgule.restore.pack import Pack
from virgule.restore.pieces import PieceCutter
from virgule.training.batches import BatchDrawer
from virgule.training.calibration import calibrated
from virgule.training.corpus import Corpus
from virgule.training.export import export_encoder
from virgule.training.fitting import fit
from virgule.training.lexicon import collect_lexicon
from virgule.training.network import Network, pretrained_network
from virgule.training.packing import drafted_pack, write_lexicon, write_manifest
from virgule.training.recipe import EncoderRecipe

_log = logging.getLogger(__name__)


def build_pack(recipe: EncoderRecipe, corpus_folder: Path, checkpoints: Path, output: Path) -> None:
    corpus = Corpus(corpus_folder, recipe)
    texts = corpus.training_texts()
    network, tokenizer = pretrained_network(recipe, texts)
    batches = BatchDrawer(recipe, texts, PieceCutter(tokenizer))
    if not fit(network, batches, recipe, checkpoints / "checkpoint.pt"):
        return
    _log.info("Exporting and calibrating")
    with drafted_pack(recipe, corpus_folder, output) as draft:
        lexicon = collect_lexicon(text for documents in texts.values() for text in documents)
        export_pack(network, tokenizer, lexicon, recipe, draft)
        head = calibrated(Pack.open(draft), corpus.development_texts(), corpus.timed_texts())
        head.save(draft / files.HEAD)


def export_pack(
    network: Network, tokenizer: Tokenizer, lexicon: list[str], recipe: EncoderRecipe, folder: Path
) -> None:
    """Write a pack that runs, as yet uncalibrated and deaf to pauses."""
    export_encoder(network.encoder, recipe.window, folder / files.ENCODER)
    tokenizer.save(str(folder / files.TOKENIZER), pretty=False)
    write_lexicon(lexicon, folder)
    heads = list(network.heads.values())
    weights = torch.cat([head.get_parameter("weight") for head in heads]).detach().numpy().T
    bias = torch.cat([head.get_parameter("bias") for head in heads]).detach().numpy()
    shares = list(recipe.sources.values())
    bias[MARKS] += np.average(network.house_style.detach().numpy(), axis=0, weights=shares)
    Head.untimed(weights, bias).save(folder / files.HEAD)
    write_manifest(recipe, folder)
