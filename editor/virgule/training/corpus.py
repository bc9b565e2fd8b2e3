"""Reads the sources that a recipe names, split by document id."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from virgule.errors import VirguleError
from virgule.evaluation.references import corpus_documents, corpus_transcript
from virgule.training.recipe import Recipe
from virgule.transcript.transcript import Transcript

_DEVELOPMENT_EVERY = 25
_LONE_QUOTES = re.compile(r'(?<!\S)" ([^"]+) "')
# How many words calibration takes from each kind of source.
_WORDS_A_SHARE, _HELD_OUT_WORDS, _TIMED_WORDS, _WORDS_A_DOCUMENT = 500, 25_000, 20_000, 5_000


def is_development(document_id: str) -> bool:
    """Split on the id alone, because `train/` and `timed/` share documents."""
    return zlib.crc32(document_id.encode()) % _DEVELOPMENT_EVERY == 0


class Corpus:
    def __init__(self, folder: Path, recipe: Recipe) -> None:
        self._folder, self._recipe = folder, recipe
        # A missing source should stop the run now, not after hours of training.
        for source in (*recipe.sources, *recipe.development_sources):
            self._path(self._kind(source), source)
        for source in recipe.timed_sources:
            self._path("timed", source)

    def _kind(self, source: str) -> str:
        """A source may come with times alone."""
        only_timed = (
            source in self._recipe.timed_sources and not self._place("train", source).exists()
        )
        return "timed" if only_timed else "train"

    def _place(self, kind: str, source: str) -> Path:
        name = f"{source.rpartition('/')[2]}.jsonl.xz"
        return self._folder / kind / self._recipe.language_of(source) / name

    def _path(self, kind: str, source: str) -> Path:
        path = self._place(kind, source)
        if not path.is_file():
            raise VirguleError(f"{path}: the recipe names this source, but the corpus lacks it")
        return path

    def _split(self, kind: str, source: str, development: bool) -> Iterator[dict[str, Any]]:
        documents = corpus_documents(self._path(kind, source))
        return (each for each in documents if is_development(each["id"]) == development)

    def training_texts(self) -> dict[str, list[str]]:
        """Return each source's training documents, with a turn a line."""
        return {
            source: list(map(_text, self._split(self._kind(source), source, development=False)))
            for source in self._recipe.sources
        }

    def development_texts(self) -> list[Transcript]:
        """Sample unseen documents in the recipe's shares, and the development sources."""
        texts = []
        for source, share in self._recipe.sources.items():
            texts += _sample(self._split("train", source, True), int(share * _WORDS_A_SHARE))
        for source in self._recipe.development_sources:
            texts += _sample(corpus_documents(self._path("train", source)), _HELD_OUT_WORDS)
        return texts

    def timed_texts(self) -> list[list[Transcript]]:
        sources = self._recipe.timed_sources
        return [_sample(self._split("timed", source, True), _TIMED_WORDS) for source in sources]


def _text(document: dict[str, Any]) -> str:
    if "turns" in document:
        return "".join(" ".join(turn["text"].split()) + "\n" for turn in document["turns"])
    turns = [paragraph.text for paragraph in corpus_transcript(document).paragraphs()]
    return "".join(_LONE_QUOTES.sub(r"“\1”", turn) + "\n" for turn in turns)


def _sample(documents: Iterator[dict[str, Any]], words: int) -> list[Transcript]:
    sample = []
    for document in documents:
        sample.append(
            Transcript(corpus_transcript(document).words[: min(words, _WORDS_A_DOCUMENT)])
        )
        words -= len(sample[-1].words)
        if words <= 0:
            break
    return sample
