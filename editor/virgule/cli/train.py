"""`virgule train`."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from virgule.errors import VirguleError
from virgule.storage import GET_TRAINING, bundled, user_folder

if TYPE_CHECKING:
    from virgule.training.recipe import EncoderRecipe, NgramRecipe


def train(
    recipe: Annotated[
        str,
        typer.Argument(
            help="english, english-ngram, multilingual, mishearings, or the path of a recipe file."
        ),
    ],
    corpus: Annotated[
        Path,
        typer.Option(help="The folder that holds train/ and timed/, or an export of corrections."),
    ],
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", help="By default, it is installed in the data folder."),
    ] = None,
    checkpoints: Annotated[
        Path | None, typer.Option(help="A run resumes from here. By default, in the data folder.")
    ] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="Instead of the recipe's.")] = None,
) -> None:
    """Build a language pack. An encoder needs the `train` extra."""
    from virgule.learning.exchange.corpus import as_corpus
    from virgule.training.recipe import read_recipe

    path = Path(recipe) if Path(recipe).suffix else bundled("resources") / f"recipes/{recipe}.toml"
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("virgule").setLevel(logging.INFO)
    if recipe == "mishearings":
        _build_mishearings(corpus, output)
        return
    with as_corpus(corpus, read_recipe(path)) as (folder, settings):
        _build(
            settings, folder, output, checkpoints or user_folder("checkpoints") / path.stem, steps
        )


def _build_mishearings(corpus: Path, output: Path | None) -> None:
    from virgule.suggest.packs.pack import shipped_packs

    if output is None:
        raise VirguleError("give -o FOLDER; the one that Virgule reads is resources/mishearings")
    try:
        from virgule.training.mishearings import build_mishearing_model
    except ImportError as error:
        raise VirguleError(f"training needs {error.name}: {GET_TRAINING}") from error
    build_mishearing_model(corpus, shipped_packs()["en"], output)


def _build(
    settings: "EncoderRecipe | NgramRecipe",
    corpus: Path,
    output: Path | None,
    checkpoints: Path,
    steps: int | None,
) -> None:
    from virgule.suggest.packs.pack import USER_PACKS, installed_pack
    from virgule.training.recipe import NgramRecipe

    if isinstance(settings, NgramRecipe):
        from virgule.training.ngram import build_ngram_pack

        present = installed_pack(settings.language)
        if output is None and present and present.kind != "ngram":
            raise VirguleError("give -o FOLDER, so that the n-gram pack replaces no better one")
        build_ngram_pack(settings, corpus, output or user_folder(USER_PACKS) / settings.language)
        return
    try:
        from virgule.training.build import build_pack
    except ImportError as error:
        raise VirguleError(f"training needs {error.name}: {GET_TRAINING}") from error
    build_pack(
        replace(settings, steps=steps or settings.steps),
        corpus,
        checkpoints,
        output or user_folder(USER_PACKS) / settings.language,
    )
