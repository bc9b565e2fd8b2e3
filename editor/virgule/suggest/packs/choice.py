"""Chooses the pack for each part of a transcript, so that none is let loose on another language."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from virgule.errors import VirguleError
from virgule.suggest.packs.pack import Pack, packs_in, shipped_packs, user_packs
from virgule.suggest.taggers.tagger import load_tagger
from virgule.transcript.identification import identify, language_of, other_languages
from virgule.transcript.transcript import LANGUAGE_FACT, Transcript
from virgule.transcript.word import Role

Personalise = Callable[[Pack], Pack]


class NoPackError(VirguleError):
    """The text is in a language that no usable pack serves."""

    def __init__(self, language: str, skipped: Sequence[str] = ()) -> None:
        message = f"there is no language pack for {language!r}, so nothing is suggested"
        super().__init__("; ".join([message, *skipped]))
        self.language, self.skipped = language, skipped


@dataclass(frozen=True)
class Choice:
    """The packs that serve a transcript."""

    pack: Pack
    others: Mapping[int, Pack | None] = field(default_factory=dict)
    """By word id, for paragraphs in other languages. None where the language has no pack."""
    unserved: Sequence[str] = ()
    """Those languages."""
    skipped: Sequence[str] = ()
    """A message for each of the user's packs that could not be used."""
    translation: Pack | None = None
    """For the second language of bilingual captions."""

    @property
    def only_language(self) -> str | None:
        return None if self.others else self.pack.language

    @property
    def warnings(self) -> list[str]:
        unserved = [f"in some paragraphs, {NoPackError(code)}" for code in self.unserved]
        return [*self.skipped, *unserved]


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
    usual_packs = packs_in(model) if model else shipped_packs()
    if model and len(usual_packs) == 1:
        return Choice(next(iter(usual_packs.values())))
    own, problems = ({}, []) if model else user_packs()
    packs = usual_packs | own

    @cache
    def pack_of(code: str) -> Pack | None:
        pack = packs.get(code)
        if code in own:
            try:
                load_tagger(own[code])
            except VirguleError as error:
                problems.append(str(error))
                pack = usual_packs.get(code)
        pack = personalise(pack) if pack and personalise and not model else pack
        if pack and pack.lessons and pack.lessons.problem:
            problems.append(pack.lessons.problem)
        return pack

    def skipped() -> list[str]:
        return [f"skipped {problem}" for problem in problems]

    words, codes = transcript.words, {}
    usual = language_code(language or language_of(transcript, packs), packs)
    if not (language or LANGUAGE_FACT in transcript.facts):
        found = other_languages(words, packs, usual)
        codes = {words[at].id: code for span, code in found for at in span}
    if not language:
        codes |= {word.id: word.language for word in words if word.language}
    # A document that is mostly in a language with no pack may still have paragraphs in others.
    served = (code for code, _ in Counter(codes.values()).most_common() if code in packs)
    main = usual if usual in packs else next(served, usual)
    if (pack := pack_of(main)) is None:
        raise NoPackError(usual, skipped())
    if main != usual:
        codes = {word.id: usual for word in words} | codes
    others = {number: pack_of(code) for number, code in codes.items() if code != main}
    unserved = sorted(code for code in set(codes.values()) if not pack_of(code))
    second = [word for word in words if word.role is Role.TRANSLATION]
    translation = pack_of(identify(second, packs, fewest=1) or "") if second else None
    return Choice(pack, others, unserved, skipped(), translation)
