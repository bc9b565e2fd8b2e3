"""Chooses the tiers that hold the speech, and merges them into one order of words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from virgule.errors import excerpt
from virgule.formats.builder import Builder
from virgule.formats.contract import FormatError
from virgule.formats.documents.tiers import Interval, Tier, TierKind
from virgule.transcript.times import clock
from virgule.transcript.transcript import Transcript

_SILENCES = frozenset({"sp", "sil", "<sil>", "<eps>", "<p:>", "<p>"})


class _Turn(NamedTuple):
    """Intervals that stay together, though another speaker talks over them."""

    speaker: str | None
    intervals: list[Interval]
    paragraph: Interval | None = None


def read_tiers(tiers: Sequence[Tier], builder: Builder) -> Transcript:
    tiers = [
        tier._replace(intervals=sorted(filled, key=lambda each: each.start))
        for tier in tiers
        if (filled := [each for each in tier.intervals if each.text.strip()])
    ]
    chosen = _chosen(tiers)
    if tiers and not chosen:
        names = excerpt(", ".join(tier.name for tier in tiers), 200)
        raise FormatError(f"no tier holds words ({names}); name the one that does 'words'")
    worded = {tier.speaker for tier in chosen if tier.kind is TierKind.WORDS}
    outlines = {
        t.speaker: t for t in tiers if t.kind is TierKind.PARAGRAPHS and t.speaker in worded
    }
    used = {id(tier) for tier in (*chosen, *outlines.values())}
    if unused := [tier.name for tier in tiers if id(tier) not in used]:
        builder.warn(f"tiers left out: {excerpt(', '.join(unused), 200)}")
    starts = sorted(each.start for tier in chosen for each in tier.intervals)
    turns: list[_Turn] = []
    for tier in chosen:
        if tier.speaker in outlines:
            turns += _paragraphs(tier, outlines[tier.speaker], builder)
        else:
            turns += _runs(_without_silences(tier, builder), starts)
    for turn in sorted(turns, key=lambda each: each.intervals[0].start):
        _add(turn, builder)
    return builder.build()


def _chosen(tiers: Sequence[Tier]) -> list[Tier]:
    """Take each speaker's word tiers, or else the fullest of their other tiers of speech."""
    words = [tier for tier in tiers if tier.kind is TierKind.WORDS]
    worded = {tier.speaker for tier in words}
    if None in worded:
        return words
    fullest: dict[str | None, Tier] = {}
    for tier in sorted(tiers, key=lambda t: sum(len(i.text) for i in t.intervals)):
        repeats_words = tier.speaker in worded or (words and tier.speaker is None)
        if tier.kind in (TierKind.SPEECH, TierKind.PARAGRAPHS) and not repeats_words:
            fullest[tier.speaker] = tier
    return words + list(fullest.values())


def _without_silences(tier: Tier, builder: Builder) -> Tier:
    spoken = [each for each in tier.intervals if each.text.strip() not in _SILENCES]
    if len(spoken) < len(tier.intervals):
        builder.warn(f"the marks for silence in the tier {excerpt(tier.name)} are left out")
    return tier._replace(intervals=spoken)


def _runs(tier: Tier, starts: Sequence[int]) -> list[_Turn]:
    """Part words where someone else begins in the pause between them. Utterances stand alone."""
    turns: list[_Turn] = []
    for each in tier.intervals:
        if (
            turns
            and tier.kind is TierKind.WORDS
            and bisect_left(starts, turns[-1].intervals[-1].end) >= bisect_left(starts, each.start)
        ):
            turns[-1].intervals.append(each)
        else:
            turns.append(
                _Turn(tier.speaker, [each], each if tier.kind is TierKind.PARAGRAPHS else None)
            )
    return turns


def _paragraphs(tier: Tier, outline: Tier, builder: Builder) -> Iterator[_Turn]:
    starts = [each.start for each in outline.intervals]
    empty = set(range(len(starts)))
    for index, words in groupby(
        tier.intervals, lambda w: max(bisect_right(starts, w.start), 1) - 1
    ):
        empty.discard(index)
        yield _Turn(tier.speaker, list(words), outline.intervals[index])
    for index in sorted(empty):
        builder.warn(f"the paragraph at {clock(starts[index])} has no word times")
        yield _Turn(tier.speaker, [outline.intervals[index]], outline.intervals[index])


def _add(turn: _Turn, builder: Builder) -> None:
    first = len(builder.words)
    for each in turn.intervals:
        builder.add_text(each.text, each.start, each.end, turn.speaker)
    if turn.paragraph is None:
        return
    # Only the paragraph's text tells which words have no space between them.
    text, words, at = " ".join(turn.paragraph.text.split()), builder.words, 0
    if text.replace(" ", "") == "".join(word.text for word in words[first:]):
        for index in range(first, len(words)):
            at += len(words[index].text)
            if text.startswith(" ", at):
                at += 1
            else:
                words[index] = words[index]._replace(space="")
    else:
        time = clock(turn.paragraph.start)
        builder.warn(f"the paragraph at {time} differs from its words; the words are read")
    builder.end_paragraph()
