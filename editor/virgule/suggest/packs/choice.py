"""Chooses the pack for each part of a transcript, so that none is let loose on another language."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from virgule.errors import VirguleError
from virgule.suggest.packs.identification import document_language, other_languages
from virgule.suggest.packs.pack import Pack, installed_packs, packs_in
from virgule.transcript.transcript import LANGUAGE_FACT, Transcript

Personalise = Callable[[Pack], Pack]


class NoPackError(VirguleError):
    def __init__(self, language: str) -> None:
        super().__init__(f"there is no language pack for {language!r}, so nothing is suggested")
        self.language = language


@dataclass(frozen=True)
class Choice:
    pack: Pack
    others: Mapping[int, Pack | None] = field(default_factory=dict)
    """By word id, for paragraphs in other languages. None where the language has no pack."""
    unserved: Sequence[str] = ()
    """Those languages."""


def language_code(language: str, packs: Mapping[str, Pack]) -> str:
    """Take `pl`, `pl-PL` and `Polish` alike."""
    code = language.strip().lower().replace("_", "-").split("-")[0]
    return next((each for each, pack in packs.items() if pack.name.lower() == code), code)


def choose_packs(
    transcript: Transcript,
    language: str | None = None,
    model: Path | None = None,
    personalise: Personalise | None = None,
) -> Choice:
    """Take the pack in `model`, else that of `language`, else those of the words' languages."""
    packs = packs_in(model) if model else installed_packs()
    if model and len(packs) == 1:
        return Choice(next(iter(packs.values())))

    @cache
    def pack_of(code: str) -> Pack | None:
        pack = packs.get(code)
        return personalise(pack) if pack and personalise and not model else pack

    words = transcript.words
    named = language or transcript.facts.get(LANGUAGE_FACT)
    if named:
        usual, codes = language_code(named, packs), {}
    else:
        usual = document_language(words, packs)
        found = other_languages(words, packs, usual)
        codes = {words[at].id: code for span, code in found for at in span}
    if not language:
        codes |= {word.id: word.language for word in words if word.language}
    # A document that is mostly in a language with no pack may still have paragraphs in others.
    served = (code for code, _ in Counter(codes.values()).most_common() if code in packs)
    main = usual if usual in packs else next(served, usual)
    if (pack := pack_of(main)) is None:
        raise NoPackError(usual)
    if main != usual:
        codes = {word.id: usual for word in words} | codes
    others = {number: pack_of(code) for number, code in codes.items() if code != main}
    return Choice(pack, others, sorted(set(codes.values()) - set(packs)))
