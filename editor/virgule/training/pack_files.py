"""Writes the files that every kind of pack has."""

import hashlib
import json
import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from virgule.suggest.packs import pack as files
from virgule.training.card import model_card
from virgule.training.recipe import EncoderRecipe, Recipe

_log = logging.getLogger(__name__)


@contextmanager
def drafted_pack(recipe: Recipe, corpus: Path, output: Path) -> Iterator[Path]:
    """Yield a folder to fill. A pack at `output` stays whole until its successor is."""
    with tempfile.TemporaryDirectory() as name:
        yield (draft := Path(name))
        if recipe.conventions:
            shutil.copyfile(recipe.conventions, draft / files.CONVENTIONS)
        write_manifest(recipe, draft)
        (draft / files.CARD).write_text(model_card(recipe, corpus), encoding="utf-8")
        output.mkdir(parents=True, exist_ok=True)
        for file in sorted(draft.rglob("*")):
            target = output / file.relative_to(draft)
            target.mkdir(exist_ok=True) if file.is_dir() else shutil.copyfile(file, target)
    _log.info("Wrote %s", output)


def language_folder(recipe: Recipe, folder: Path, language: str) -> Path:
    """Return where a language's head and lexicon go."""
    if len(recipe.languages) > 1:
        (folder := folder / language).mkdir(exist_ok=True)
    return folder


def write_lexicon(forms: list[str], folder: Path) -> None:
    (folder / files.LEXICON).write_text("".join(f"{form}\n" for form in forms), encoding="utf-8")


def write_manifest(recipe: Recipe, folder: Path) -> None:
    digest = hashlib.sha256()
    for path in (
        *sorted(folder.rglob(files.HEAD)),
        *map(folder.joinpath, files.KINDS[recipe.kind]),
    ):
        digest.update(path.read_bytes())
    manifest: dict[str, object] = {
        "version": files.PACK_VERSION,
        "id": f"{recipe.language}-{digest.hexdigest()[:12]}",
        "language": recipe.language,
        "name": recipe.name,
        "kind": recipe.kind,
    }
    if isinstance(recipe, EncoderRecipe):
        manifest |= {"window": recipe.window, "margin": recipe.margin}
        manifest |= {"sees_quotes": True} if recipe.sees_quotes else {}
        manifest |= {"sees_marks": True} if recipe.marks_shown else {}
    if len(recipe.languages) > 1:
        names = {code: recipe.conventions_of(code).name or code for code in recipe.languages}
        manifest["languages"] = names
    (folder / files.MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
