"""The tiers of Praat and ELAN, and what a tier's name says that it holds."""

import re
from enum import StrEnum
from typing import NamedTuple


class TierKind(StrEnum):
    """What a tier holds."""

    WORDS = "words"
    PARAGRAPHS = "paragraphs"
    SPEECH = "speech"
    OTHER = "other"


class Interval(NamedTuple):
    """An annotation, with its times in milliseconds."""

    start: int
    end: int
    text: str


class Tier(NamedTuple):
    """A named row of annotations."""

    name: str
    kind: TierKind
    speaker: str | None
    intervals: list[Interval]


_TITLES = {
    TierKind.WORDS: "word token wort wörter mot palabra ort ort-mau",
    TierKind.PARAGRAPHS: "paragraph",
    TierKind.SPEECH: "utterance phrase sentence transcript transcription text speech ortho "
    "orthography default tx trn ipu turn",
    TierKind.OTHER: "phone phoneme phon segment syllable syll mau kan kan-mau mas ipa tone pitch "
    "break note comment translation ft gloss pos morph morpheme marker event noise gesture gaze "
    "topic language ref misc silence",
}
_KINDS = {title: kind for kind, titles in _TITLES.items() for title in titles.split()}
_LAYOUTS = [
    re.compile(pattern)
    for pattern in (
        r"(?P<speaker>)(?P<title>.+)",
        r"(?P<speaker>.+) - (?P<title>[\w-]+)",
        r"(?P<title>\w+)@(?P<speaker>.+)",
        r"(?P<speaker>.+?) ?[(\[](?P<title>\w+)[)\]]",
        r"(?P<speaker>.+)[ _.:/-](?P<title>[^\W_]+)",
    )
]


def named_tier(name: str, intervals: list[Interval], participant: str | None = None) -> Tier:
    """Read `words`, `Mara - words` or `words@Mara`. Any other name is a speaker's."""
    for layout in _LAYOUTS:
        if match := layout.fullmatch(name.strip()):
            title = match["title"].lower()
            if kind := _KINDS.get(title) or _KINDS.get(title.removesuffix("s")):
                return Tier(name, kind, participant or match["speaker"] or None, intervals)
    return Tier(name, TierKind.SPEECH, participant or name.strip() or None, intervals)


def tier_name(kind: TierKind, speaker: str | None) -> str:
    return f"{speaker} - {kind}" if speaker else str(kind)
