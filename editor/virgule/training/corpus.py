"""Reads the sources that a recipe names, split by document id."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from virgule.errors import VirguleError
from virgule.evaluation.references import corpus_documents, corpus_transcript
from virgule.formats.reader import read_file
from virgule.formats.registry import transcripts_among
from virgule.training.pairs import LabelledPair, label_pair
from virgule.training.recipe import Recipe
from virgule.transcript.transcript import Transcript

_DEVELOPMENT_EVERY, _HELD_OUT_PAIR_EVERY = 25, 5
_LONE_QUOTES = re.compile(r'(?<!\S)" ([^"]+) "')
# How many words calibration takes from each kind of source.
_WORDS_A_SHARE, _HELD_OUT_WORDS, _TIMED_WORDS, _WORDS_A_DOCUMENT = 500, 25_000, 20_000, 5_000


def is_development(document_id: str) -> bool:
    """Split on the id alone, because `train/` and `timed/` share documents."""
    return zlib.crc32(document_id.encode()) % _DEVELOPMENT_EVERY == 0


def is_held_out_pair(pair_id: str) -> bool:
    """Split on the recording, which recurs for each recogniser. Development ids are among these."""
    return zlib.crc32(pair_id.partition("#")[0].encode()) % _HELD_OUT_PAIR_EVERY == 0


def source_path(corpus: Path, recipe: Recipe, kind: str, source: str) -> Path:
    """Find a source: a corpus file, or a folder of transcripts."""
    name = source.rpartition("/")[2]
    usual = corpus / kind / recipe.language_of(source) / f"{name}.jsonl.xz"
    others = (usual.with_suffix(""), usual.with_name(name), corpus / name)
    return next(filter(Path.exists, (usual, *others)), usual)


def _documents(path: Path) -> Iterator[dict[str, Any]]:
    if not path.is_dir():
        yield from corpus_documents(path)
        return
    for file in transcripts_among(path.rglob("[!.]*")):
        paragraphs = read_file(file).transcript.paragraphs()
        turns = [{"speaker": each.speaker, "text": each.text} for each in paragraphs]
        yield {"id": file.relative_to(path).as_posix(), "turns": turns}


class Corpus:
    """The documents of a recipe's sources."""

    def __init__(self, folder: Path, recipe: Recipe) -> None:
        self._folder, self._recipe = folder, recipe
        # A missing source should stop the run now, not after hours of training.
        for source in (*recipe.sources, *recipe.development_sources):
            self._path(self._kind(source), source)
        for source in recipe.timed_sources:
            self._path("timed", source)

    def _kind(self, source: str) -> str:
        """Return the source's folder in the corpus. It may come with times alone."""
        if source in self._recipe.pair_sources:
            return "pairs"
        has_text = source_path(self._folder, self._recipe, "train", source).exists()
        return "timed" if source in self._recipe.timed_sources and not has_text else "train"

    def _path(self, kind: str, source: str) -> Path:
        path = source_path(self._folder, self._recipe, kind, source)
        if not path.exists():
            raise VirguleError(f"{path}: the recipe names this source, but the corpus lacks it")
        return path

    def _split(self, kind: str, source: str, development: bool) -> Iterator[dict[str, Any]]:
        documents = _documents(self._path(kind, source))
        return (each for each in documents if is_development(each["id"]) == development)

    def training_texts(self) -> dict[str, list[str]]:
        """Return each source's training documents, with a turn a line."""
        texts = {}
        for source in self._recipe.text_sources:
            documents = self._split(self._kind(source), source, development=False)
            texts[source] = [text for text in map(_text, documents) if text.strip()]
            if not texts[source]:
                raise VirguleError(f"{self._path(self._kind(source), source)}: no text to train on")
        return texts

    def training_pairs(self) -> dict[str, list[LabelledPair]]:
        return {
            source: [
                label_pair(each, self._recipe.conventions_of(self._recipe.language_of(source)))
                for each in _documents(self._path("pairs", source))
                if not is_held_out_pair(each["id"])
            ]
            for source in self._recipe.pair_sources
        }

    def development_texts(self, language: str) -> list[Transcript]:
        """Sample unseen documents in the recipe's shares, and the development sources."""
        texts = []
        for source in self._in(language, self._recipe.text_sources):
            words = int(self._recipe.sources[source] * _WORDS_A_SHARE)
            texts += _sample(self._split(self._kind(source), source, True), words)
        for source in self._in(language, self._recipe.development_sources):
            texts += _sample(_documents(self._path("train", source)), _HELD_OUT_WORDS)
        return texts

    def timed_texts(self, language: str) -> list[list[Transcript]]:
        sources = self._in(language, self._recipe.timed_sources)
        return [_sample(self._split("timed", source, True), _TIMED_WORDS) for source in sources]

    def _in(self, language: str, sources: list[str]) -> list[str]:
        return [source for source in sources if self._recipe.language_of(source) == language]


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
