"""Writes a pack's model card."""

import csv
from pathlib import Path

from virgule.suggest.packs.pack import Pack
from virgule.training.corpus import source_path
from virgule.training.recipe import EncoderRecipe, Recipe


def model_card(recipe: Recipe, corpus: Path) -> str:
    credits = _credits(corpus)
    kinds = {
        "train": [*recipe.text_sources, *recipe.development_sources],
        "timed": recipe.timed_sources,
        "pairs": recipe.pair_sources,
    }
    places = (source_path(corpus, recipe, kind, name) for kind in kinds for name in kinds[kind])
    used = [
        p.relative_to(corpus).as_posix().removesuffix(".jsonl.xz") for p in places if p.exists()
    ]
    rows = "\n".join(
        f"| `{name}` | {credits.get(name, 'not stated | not stated')} |" for name in used
    )
    return f"""# {recipe.name} punctuation and casing pack

Labels each word of a lower-case, unpunctuated transcript with the mark that follows it and with
its case. It gives confident nonsense on a language that it was not trained on.
It follows the habits of its sources' editors, who often disagree about commas.

The weights are released under [CC BY-SA 4.0](https://creativecommons.org/licenses/by-sa/4.0/).
Virgule's `docs/figures.md` holds the measured accuracy and speed of the packs that it ships.

## Model

| | |
|---|---|
{_method(recipe)}
| Sources kept for tests | {", ".join(recipe.test_sources) or "None"} |

## Sources

| Source | Credit | Licence |
|---|---|---|
{rows}
"""


def _method(recipe: Recipe) -> str:
    if not isinstance(recipe, EncoderRecipe):
        return "| Model | Kneser-Ney 4-grams of cased words and marks; not calibrated |"
    held_out = ", ".join(recipe.development_sources) or "no other source"
    narrow = "; the embeddings have four bits" * (recipe.embedding_bits == 4)
    start = ""
    if isinstance(larger := recipe.teacher, EncoderRecipe):
        start = f"| Distilled from | `{larger.encoder}`: {larger.encoder_credit}; "
        start += f"fine-tuned for {larger.steps:,} steps |\n"
    elif larger:
        teacher = Pack.open(Path(larger)).id
        start = f"| Started from | The pack `{teacher}`, whose card credits its own sources |\n"
    return f"""\
| Encoder | The first {recipe.layers} layers of `{recipe.encoder}`: {recipe.encoder_credit} |
| Training | {recipe.steps:,} steps, of {recipe.batch} windows of {recipe.window} pieces a process |
{start}| Weights | int8, with a scale for each channel{narrow} |
| Calibrated on | A 25th of each source's documents, and {held_out} |"""


def _credits(corpus: Path) -> dict[str, str]:
    path = corpus / "SOURCES.tsv"
    if not path.is_file():
        return {}
    with path.open(encoding="utf-8") as lines:
        return {
            row["path"].removesuffix(".jsonl.xz"): f"{row['credit']} | {row['licence']}"
            for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        }
