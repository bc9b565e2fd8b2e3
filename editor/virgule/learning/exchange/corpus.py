"""Lays an export out as a corpus, for `virgule train`."""

import json
import lzma
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from virgule.errors import VirguleError
from virgule.learning.exchange.records import DATA, read_export
from virgule.learning.passages import JUDGED, Passage
from virgule.learning.profiles import DEFAULT
from virgule.learning.store import StoredPassage
from virgule.storage import draft_folder, user_folder
from virgule.training.recipe import Recipe

_Recipe = TypeVar("_Recipe", bound=Recipe)
_FEWEST_WORDS = 8
_SHARE = 40


@contextmanager
def as_corpus(path: Path, recipe: _Recipe) -> Iterator[tuple[Path, _Recipe]]:
    """Yield a corpus, and the recipe with its sources. Any other corpus passes through."""
    if not (path.is_file() or (path / DATA).is_file()):
        yield path, recipe
        return
    sources: dict[str, list[str]] = defaultdict(list)
    for row in read_export(path, DEFAULT):
        if isinstance(row, StoredPassage) and row.source.language in recipe.languages:
            name = "corrections" + "-uncased" * JUDGED.isdisjoint(row.passage.cases)
            prefix = f"{row.source.language}/" * (len(recipe.languages) > 1)
            for number, text in enumerate(_read_runs(row.passage)):
                turns = [{"text": turn} for turn in text.split("\n")]
                document = {"id": f"{row.uid}-{number}", "turns": turns}
                sources[prefix + name].append(json.dumps(document) + "\n")
    if not sources:
        raise VirguleError(f"{path}: it holds no reviewed passage in the recipe's language")
    with draft_folder(user_folder()) as folder:
        for source, lines in sources.items():
            place = Path(folder, "train", recipe.language_of(source))
            place.mkdir(parents=True, exist_ok=True)
            file = place / f"{source.rpartition('/')[2]}.jsonl.xz"
            file.write_bytes(lzma.compress("".join(lines).encode()))
        total = sum(map(len, sources.values()))
        yield (
            folder,
            replace(
                recipe,
                sources={name: _SHARE * len(lines) / total for name, lines in sources.items()},
                uncased_sources=[name for name in sources if name.endswith("-uncased")],
                development_sources=[],
                test_sources=[],
                timed_sources=[],
            ),
        )


def _read_runs(passage: Passage) -> Iterator[str]:
    """A corpus cannot say that a word was never seen, so only unbroken runs go into it."""
    pairs = zip(passage.words, passage.marks, strict=True)
    for judged, run in groupby(pairs, lambda pair: pair[1] in JUDGED):
        texts = [word.text + word.space for word, _ in run]
        if judged and len(texts) >= _FEWEST_WORDS:
            yield "".join(texts).strip()
