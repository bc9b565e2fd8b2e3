"""`virgule fit-trust`."""

from pathlib import Path
from typing import Annotated

import typer

from virgule.cli.options import Model
from virgule.storage import user_folder


def fit_trust(
    corpus: Annotated[Path, typer.Option(help="The folder that holds train/ and pairs/.")],
    output: Annotated[
        Path, typer.Option("-o", "--output", help="In a clone, resources/trust.json.")
    ],
    cache: Annotated[
        Path | None, typer.Option(help="Scores are kept here. By default, in the data folder.")
    ] = None,
    model: Model = None,
) -> None:
    """Refit how far a text's own marks are trusted.

    This is for developers, after the English pack has changed.
    """
    from virgule.suggest.packs.choice import choose_packs
    from virgule.training import trust
    from virgule.transcript.transcript import Transcript

    pack = choose_packs(Transcript(), "en", model).pack
    trust.fit_trust(corpus, pack, cache or user_folder("checkpoints") / "trust", output)
