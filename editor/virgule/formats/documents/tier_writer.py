"""Lays a transcript out as a tier of paragraphs and a tier of words for each speaker."""

from itertools import groupby
from typing import NamedTuple

from virgule.formats.characters import printable
from virgule.formats.contract import Options
from virgule.formats.documents.stretches import stretches
from virgule.formats.documents.tiers import Interval, Tier, TierKind, tier_name
from virgule.formats.subtitles.cues.layout import timed_words
from virgule.transcript.transcript import Paragraph, Transcript, one_line
from virgule.transcript.word import Word


class _Placed(NamedTuple):
    start: int
    words: list[Word]
    paragraph: int


def tiers_of(transcript: Transcript, options: Options) -> list[tuple[Tier, Tier]]:
    """Return pairs of tiers whose intervals have some length and do not overlap within a tier.

    Speakers may overlap. Each paragraph starts after the one before, which keeps their order.
    """
    timed = iter(timed_words(transcript))
    speakers: dict[str | None, list[_Placed]] = {}
    opened = -1
    for number, paragraph in enumerate(transcript.paragraphs()):
        speaker = printable(paragraph.speaker) if paragraph.speaker and options.speakers else None
        placed = speakers.setdefault(speaker, [])
        for index, words in enumerate(stretches([next(timed) for _ in paragraph.words])):
            start = max(words[0].start or 0, opened + 1, placed[-1].start + 1 if placed else 0)
            opened = opened if index else start
            placed.append(_Placed(start, words, number))
    return [_pair(speaker, placed) for speaker, placed in (speakers or {None: []}).items()]


def _pair(speaker: str | None, placed: list[_Placed]) -> tuple[Tier, Tier]:
    words = []
    for index, each in enumerate(placed, 1):
        end = max(Paragraph(each.words).end or 0, each.start + 1)
        end = min(end, placed[index].start) if index < len(placed) else end
        words.append(Interval(each.start, end, printable(one_line(each.words))))
    paragraphs = []
    for _, group in groupby(range(len(placed)), key=lambda index: placed[index].paragraph):
        indexes = list(group)
        text = printable(one_line([word for index in indexes for word in placed[index].words]))
        paragraphs.append(Interval(words[indexes[0]].start, words[indexes[-1]].end, text))
    return (
        Tier(tier_name(TierKind.PARAGRAPHS, speaker), TierKind.PARAGRAPHS, speaker, paragraphs),
        Tier(tier_name(TierKind.WORDS, speaker), TierKind.WORDS, speaker, words),
    )
