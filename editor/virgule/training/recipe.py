"""The settings that define a language pack."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from virgule.errors import VirguleError
from virgule.transcript.conventions import Conventions, conventions_of, read_conventions


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """What every kind of pack is built from: its language and its sources."""

    kind: str
    language: str
    name: str
    sources: dict[str, float]
    development_sources: list[str] = field(default_factory=list)
    test_sources: list[str] = field(default_factory=list)
    timed_sources: list[str] = field(default_factory=list)
    pair_sources: list[str] = field(default_factory=list)
    uncased_sources: list[str] = field(default_factory=list)
    supporting_languages: list[str] = field(default_factory=list)
    """Those whose sources are learned from, but which the pack does not serve."""

    conventions: str = ""
    """The path of a conventions file, for a language that `resources/languages` lacks."""

    def conventions_of(self, language: str) -> Conventions:
        return (
            read_conventions(Path(self.conventions))
            if self.conventions
            else conventions_of(language)
        )

    def language_of(self, source: str) -> str:
        """A recipe for several languages names its sources as `pl/sejm-1991`."""
        return source.rpartition("/")[0] or self.language

    @property
    def text_sources(self) -> list[str]:
        return [source for source in self.sources if source not in self.pair_sources]

    @property
    def languages(self) -> list[str]:
        return sorted({*map(self.language_of, self.sources)} - {*self.supporting_languages})


@dataclass(frozen=True, kw_only=True)
class EncoderRecipe(Recipe):
    """The encoder to start from, and how it is cut down and trained."""

    encoder: str
    encoder_credit: str
    layers: int = 9
    frozen_layers: int = 2
    vector_size: int = 256
    window: int = 192
    margin: int = 24
    steps: int = 1500
    batch: int = 8
    learning_rate: float = 8e-5
    head_learning_rate: float = 6e-4
    dropout: float = 0
    seed: int = 1
    pieces: int = 40_000
    embedding_bits: int = 8
    sees_quotes: bool = False
    marks_shown: dict[str, float] = field(default_factory=dict)
    words_hidden: dict[str, float] = field(default_factory=dict)
    fillers: list[str] = field(default_factory=list)
    misheard_windows: float = 0.45
    teacher: "str | EncoderRecipe" = ""
    """A pack's folder, or the recipe of a larger encoder that is trained first."""
    distillation: float = 0
    style: dict[str, float] = field(default_factory=dict)
    stop_bias: dict[str, float] = field(default_factory=dict)
    question_bias: dict[str, float] = field(default_factory=dict)

    def style_of(self, language: str) -> list[float]:
        """Return each source's share of the house style that a language's head follows."""
        own = [source for source in self.sources if self.language_of(source) == language]
        blend = self.style if any(map(self.style.get, own)) else self.sources
        total = sum(blend.get(source, 0) for source in own)
        return [blend.get(source, 0) * (source in own) / total for source in self.sources]


@dataclass(frozen=True, kw_only=True)
class NgramRecipe(Recipe):
    """How much text an n-gram pack is counted from."""

    words: int = 5_000_000


def read_recipe(path: Path) -> EncoderRecipe | NgramRecipe:
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8"))
        if settings.get("kind") not in ("encoder", "ngram"):
            raise ValueError('its kind must be "encoder" or "ngram"')
        for name in filter(settings.get, ("conventions", "teacher")):
            if not isinstance(settings[name], dict):
                settings[name] = str(path.parent / settings[name])
        if isinstance(own := settings.get("teacher"), dict):
            own = settings | own | {"teacher": "", "distillation": 0}
            settings["teacher"] = EncoderRecipe(**own)
        recipe = (EncoderRecipe if settings["kind"] == "encoder" else NgramRecipe)(**settings)
    except (OSError, ValueError, TypeError) as error:
        raise VirguleError(f"{path}: not a usable recipe: {error}") from error
    if not recipe.languages or not all(re.fullmatch("[a-z]{2,3}", c) for c in recipe.languages):
        raise VirguleError(f"{path}: a recipe needs sources, and a language code such as it")
    trained = {*recipe.sources, *recipe.timed_sources}
    if leaked := trained & {*recipe.development_sources, *recipe.test_sources}:
        raise VirguleError(f"{path}: {', '.join(sorted(leaked))} is both trained on and held out")
    if isinstance(recipe, EncoderRecipe):
        named = {*recipe.marks_shown, *recipe.words_hidden, *recipe.style, *recipe.pair_sources}
        if unknown := named - {*recipe.sources}:
            raise VirguleError(f"{path}: {', '.join(sorted(unknown))} is not among the sources")
        if recipe.embedding_bits not in (4, 8):
            raise VirguleError(f"{path}: embedding_bits is 4 or 8")
        if not 0 <= recipe.distillation <= bool(recipe.teacher):
            raise VirguleError(f"{path}: distillation is a share from 0 to 1, and needs a teacher")
    return recipe
