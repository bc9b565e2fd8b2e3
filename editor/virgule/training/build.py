"""Builds an encoder's language pack from a recipe and a corpus."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from math import ceil
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from virgule.errors import VirguleError
from virgule.suggest.packs import pack as files
from virgule.suggest.packs.head import MARKS, Head
from virgule.suggest.packs.pack import Pack, installed_pack
from virgule.suggest.taggers.pieces import PieceCutter
from virgule.training.batches import Batch, BatchDrawer
from virgule.training.calibration import calibrated
from virgule.training.corpus import Corpus
from virgule.training.export import export_encoder
from virgule.training.lexicon import collect_lexicon, with_borrowed
from virgule.training.loop import Teacher, accelerated, as_teacher, fit
from virgule.training.network import Network, pretrained_network
from virgule.training.pack_files import drafted_pack, language_folder, write_lexicon, write_manifest
from virgule.training.recipe import EncoderRecipe
from virgule.training.teacher import PackTeacher
from virgule.transcript.marks import Mark

_log = logging.getLogger(__name__)

_SAMPLE_WINDOWS = 128


def build_pack(recipe: EncoderRecipe, corpus_folder: Path, checkpoints: Path, output: Path) -> None:
    corpus = Corpus(corpus_folder, recipe)
    texts = corpus.training_texts()
    teacher: Teacher | None = None
    if isinstance(recipe.teacher, str) and recipe.teacher:
        start = PackTeacher(recipe, Path(recipe.teacher))
        (network, tokenizer), teacher = start.student(), start.vectors
    else:
        network, tokenizer = pretrained_network(recipe, texts)
    batches = BatchDrawer(recipe, texts, corpus.training_pairs(), PieceCutter(tokenizer))
    with accelerated() as accelerator:
        if isinstance(recipe.teacher, EncoderRecipe):
            larger, its_tokenizer = pretrained_network(recipe.teacher, texts)
            if its_tokenizer.get_vocab() != tokenizer.get_vocab():
                raise VirguleError(f"{recipe.teacher.encoder}: a teacher needs the same vocabulary")
            _log.info("Training the teacher")
            fit(accelerator, larger, batches.draw, recipe.teacher, checkpoints / "teacher.pt")
            network.follow(larger.heads)
            teacher = as_teacher(accelerator, larger)
        fit(accelerator, network, batches.draw, recipe, checkpoints / "checkpoint.pt", teacher)
    if not accelerator.is_main_process:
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
            head.bias[Mark.QUESTION] += recipe.question_bias.get(language, 0)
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
    linear, styles = network.heads.linear, network.heads.house_styles.detach().numpy()

    def cased_texts(language: str) -> list[str]:
        sources = (source for source in texts if recipe.language_of(source) == language)
        return [text for s in sources if s not in recipe.uncased_sources for text in texts[s]]

    def lexicon_of(language: str) -> list[str]:
        return collect_lexicon(cased_texts(language), recipe.conventions_of(language))

    supporting = [form for code in recipe.supporting_languages for form in lexicon_of(code)]
    for language in recipe.languages:
        own = language_folder(recipe, folder, language)
        # In Chinese, a Latin word is a loan however it is written.
        native = cased_texts(language) if recipe.conventions_of(language).spaced else []
        write_lexicon(with_borrowed(lexicon_of(language), supporting, native), own)
        rows = torch.vstack([linear.weight.T, linear.bias]).detach().numpy()
        rows[:, MARKS] += np.average(styles, axis=1, weights=recipe.style_of(language))
        Head.untimed(rows[:-1], rows[-1]).save(own / files.HEAD)
    write_manifest(recipe, folder)
