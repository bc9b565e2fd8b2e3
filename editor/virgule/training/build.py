"""Builds an encoder's language pack from a recipe and a corpus."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from math import ceil
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from virgule.suggest.packs import pack as files
from virgule.suggest.packs.head import MARKS, Head
from virgule.suggest.packs.pack import Pack, installed_pack
from virgule.suggest.taggers.pieces import PieceCutter
from virgule.training.batches import Batch, BatchDrawer
from virgule.training.calibration import calibrated
from virgule.training.corpus import Corpus
from virgule.training.export import export_encoder
from virgule.training.lexicon import collect_lexicon, with_borrowed
from virgule.training.loop import fit
from virgule.training.network import Network, pretrained_network
from virgule.training.pack_files import drafted_pack, language_folder, write_lexicon, write_manifest
from virgule.training.recipe import EncoderRecipe
from virgule.training.teacher import Teacher
from virgule.transcript.marks import Mark

_log = logging.getLogger(__name__)

_SAMPLE_WINDOWS = 128


def build_pack(recipe: EncoderRecipe, corpus_folder: Path, checkpoints: Path, output: Path) -> None:
    corpus = Corpus(corpus_folder, recipe)
    texts = corpus.training_texts()
    teacher = Teacher(recipe) if recipe.teacher else None
    network, tokenizer = teacher.student() if teacher else pretrained_network(recipe, texts)
    batches = BatchDrawer(recipe, texts, PieceCutter(tokenizer))

    def draw(seed: str) -> Batch:
        batch = batches.draw(seed)
        return (
            batch | {"taught": teacher.scores(batch)} if teacher and recipe.distillation else batch
        )

    if not fit(network, draw, recipe, checkpoints / "checkpoint.pt"):
        return
    _log.info("Exporting and calibrating")
    with drafted_pack(recipe, corpus_folder, output) as draft:
        samples = (batches.draw(f"sample/{n}") for n in range(ceil(_SAMPLE_WINDOWS / recipe.batch)))
        export_pack(network, tokenizer, texts, recipe, draft, samples)
        for language in recipe.languages:
            pack = Pack.open(draft, language)
            timed = corpus.timed_texts(language)
            head = calibrated(pack, corpus.development_texts(language), timed)
            if not any(timed) and (english := installed_pack("en")):
                # People pause at marks in much the same way in any language.
                head = replace(head, timing=english.head.timing)
            head.bias[Mark.STOP] += recipe.stop_bias.get(language, 0)
            head.save(pack.file(files.HEAD))


def export_pack(
    network: Network,
    tokenizer: Tokenizer,
    texts: dict[str, list[str]],
    recipe: EncoderRecipe,
    folder: Path,
    samples: Iterable[Batch] = (),
) -> None:
    """Write a pack that runs, as yet uncalibrated and deaf to pauses."""
    path = folder / files.ENCODER
    export_encoder(network.encoder, recipe.window, recipe.embedding_bits, path, samples)
    tokenizer.save(str(folder / files.TOKENIZER), pretty=False)
    heads = list(network.heads.values())
    weights = torch.cat([head.get_parameter("weight") for head in heads]).detach().numpy().T

    def cased_texts(language: str) -> list[str]:
        sources = (source for source in texts if recipe.language_of(source) == language)
        return [text for s in sources if s not in recipe.uncased_sources for text in texts[s]]

    def lexicon_of(language: str) -> list[str]:
        return collect_lexicon(cased_texts(language), recipe.conventions_of(language))

    supporting = [form for code in recipe.supporting_languages for form in lexicon_of(code)]
    for language in recipe.languages:
        own = language_folder(recipe, folder, language)
        shares = {
            source: share * (recipe.language_of(source) == language)
            for source, share in recipe.sources.items()
        }
        # In Chinese, a Latin word is a loan however it is written.
        native = cased_texts(language) if recipe.conventions_of(language).spaced else []
        write_lexicon(with_borrowed(lexicon_of(language), supporting, native), own)
        bias = torch.cat([head.get_parameter("bias") for head in heads]).detach().numpy()
        rows = np.vstack([weights, bias])
        blend = [recipe.style.get(source, 0) * bool(share) for source, share in shares.items()]
        rows[:, MARKS] += np.average(
            network.house_styles.detach().numpy(),
            axis=1,
            weights=blend if any(blend) else list(shares.values()),
        )
        Head.untimed(rows[:-1], rows[-1]).save(own / files.HEAD)
    write_manifest(recipe, folder)
