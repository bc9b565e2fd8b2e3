"""A language pack: a folder with a model, and a head and a lexicon for each of its languages."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from virgule.errors import VirguleError
from virgule.storage import bundled, user_home
from virgule.suggest.packs.head import Head
from virgule.transcript.conventions import Conventions, conventions_of, read_conventions

PACK_VERSION = 1
MANIFEST, ENCODER, TOKENIZER = "manifest.json", "encoder.onnx", "tokenizer.json"
HEAD, LEXICON, CARD = "head.npz", "lexicon.txt", "README.md"
NGRAMS, TERMS, CONVENTIONS = "ngrams.npz", "terms.txt", "conventions.toml"
EMBEDDINGS = "embeddings.bin"
"""The part of the encoder that training does not change. Older packs hold it in the encoder."""
USER_PACKS = "packs"
KINDS = {"encoder": (ENCODER, TOKENIZER), "ngram": (NGRAMS,)}
"""Each kind of pack, and the files that only it has."""


class Lessons(NamedTuple):
    """What a profile's corrections add to a pack. They can change with no new tagging."""

    terms: Sequence[str]
    """In the place of the pack's own."""
    habits: Mapping[str, bool]
    problem: str | None = None
    """Why the learned version is not in use, if it is damaged."""


@dataclass(frozen=True)
class Pack:
    """A pack as it serves one language."""

    folder: Path
    id: str
    language: str
    name: str
    kind: str
    window: int = 0
    """The most pieces that the encoder sees at once."""
    margin: int = 0
    """Of those, how many on each side are context alone."""
    sees_quotes: bool = False
    """The encoder was trained to be shown the text's quotation marks."""
    sees_marks: bool = False
    """It was trained to tell case with all of the punctuation shown, too."""
    learned: Path | None = None
    """A folder of files learned from the user, which take the place of the pack's own."""
    lessons: Lessons | None = field(default=None, compare=False)

    @classmethod
    def open(cls, folder: Path, language: str | None = None) -> "Pack":
        """A pack for several languages opens for the one that is named, else for its first."""
        packs = packs_in(folder)
        return packs.get(language or "") or next(iter(packs.values()))

    def file(self, name: str) -> Path:
        nearer = (folder / name for folder in (self.learned, self.folder / self.language) if folder)
        return next(filter(Path.is_file, nearer), self.folder / name)

    @cached_property
    def has_learned_head(self) -> bool:
        return self.file(HEAD).parent == self.learned

    @cached_property
    def head(self) -> Head:
        return Head.load(self.file(HEAD))

    @cached_property
    def lexicon(self) -> dict[str, str]:
        """Forms such as `iPhone` and `NASA`, by their lower-case spelling."""
        return {form.lower(): form for form in self.file(LEXICON).read_text("utf-8").split()}

    @cached_property
    def terms(self) -> list[str]:
        """The user's names and terms, in the case that the user gives them."""
        path = self.file(TERMS)
        return path.read_text("utf-8").splitlines() if path.is_file() else []

    @cached_property
    def conventions(self) -> Conventions:
        path = self.file(CONVENTIONS)
        return read_conventions(path) if path.is_file() else conventions_of(self.language)


def packs_in(folder: Path) -> dict[str, Pack]:
    """Read a pack's manifest, and nothing more of it."""
    try:
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        if manifest.pop("version") != PACK_VERSION or manifest["kind"] not in KINDS:
            raise VirguleError(f"{folder}: this pack is for another release of Virgule")
        names = manifest.pop("languages", None) or {manifest["language"]: manifest["name"]}
        pack = Pack(folder, **manifest)
        digest = pack.id.rpartition("-")[2]
        return {
            code: replace(pack, id=f"{code}-{digest}", language=code, name=name)
            for code, name in names.items()
        }
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise VirguleError(f"{folder}: not a language pack: {error}") from error


def installed_packs() -> dict[str, Pack]:
    """Return a pack for each language. The user's own come before those that we ship."""
    return shipped_packs() | user_packs()[0]


def shipped_packs() -> dict[str, Pack]:
    folders = _pack_folders(bundled("models"))
    return {code: pack for folder in folders for code, pack in packs_in(folder).items()}


def user_packs() -> tuple[dict[str, Pack], list[str]]:
    """Return the user's own packs by language, and what is wrong with each that was skipped."""
    packs: dict[str, Pack] = {}
    problems = []
    for folder in _pack_folders(user_home() / USER_PACKS):
        try:
            packs |= packs_in(folder)
        except VirguleError as error:
            problems.append(str(error))
    return packs, problems


def _pack_folders(root: Path) -> list[Path]:
    return [path.parent for path in sorted(root.glob(f"*/{MANIFEST}"))]


def installed_pack(language: str) -> Pack | None:
    return installed_packs().get(language)
