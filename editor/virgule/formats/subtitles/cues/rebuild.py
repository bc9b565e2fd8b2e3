"""Writes new cuts and times into a caption file, keeping all that it says of the other cues."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Protocol

from virgule.formats.subtitles.cues.layout import Caption
from virgule.formats.subtitles.cues.markup import Dialect, Patch
from virgule.formats.subtitles.cues.patch import applied, corrections
from virgule.transcript.line_ends import ends_line
from virgule.transcript.source import Source
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Cue, Word

Label = Callable[[str], str]
Place = tuple[int, int]
_SPACE = re.compile(r"\s*")
_STYLE_OVERRIDE = re.compile(r"\\[ibu]\d*(?![\w(])")


class Blocks(Protocol):
    """How a format spells a whole cue: its name, its times, its settings and its text."""

    def around(self, text: str, places: Sequence[Place]) -> list[Place]:
        """Widen the place of each cue's text to its whole block."""

    def separator(self, text: str, start: int) -> str:
        """Return what stands between the block at `start` and one that is added after it."""

    def retimed(self, block: str, old: Cue, new: Cue) -> str: ...

    def rewritten(self, like: str, caption: Caption, named: bool) -> str:
        """Write a caption with another block's settings and, if `named`, its identifier."""

    def numbered(self, block: str, number: int) -> str: ...


def placement(text: str) -> str:
    r"""Return the overrides that open a cue's text, such as `{\an8}`, without word styles."""
    opening = re.match(r"(?:\{\\[^{}]*\})*", text)
    return _STYLE_OVERRIDE.sub("", opening[0] if opening else "").replace("{}", "")


def rebuilt(
    transcript: Transcript,
    original: Transcript,
    captions: Sequence[Caption],
    dialect: Dialect,
    blocks: Blocks,
    label: Label | None,
    dressed: Callable[[Caption], Caption],
) -> str | None:
    """Return the file, or None if its cues share their text, as rolling captions do.

    `original` is the file as read. A new cue takes its settings from where its words were.
    Without a `label` to spell names in place, every cue's text is written anew, as `dressed`.
    """
    source = original.source
    assert source
    leaders = _leaders(original.cues)
    places = _places(source, leaders, blocks)
    if not places:
        return None
    homes = _homes(captions, original, leaders)
    moved = _moved(transcript.words, original.words, leaders)
    speakers: dict[int, str] = {}
    speaker = ""
    for caption, home in zip(captions, homes, strict=True):
        if label and _own(caption, leaders) == home and home not in moved:
            speakers[home] = speaker
        speaker = caption.lines[-1].speaker or speaker
    kept = {number for number, leader in enumerate(leaders) if leader in speakers}
    patches = corrections(transcript, source, dialect, label or str, kept, speakers)
    if patches is None:
        return None
    pending = sorted(patches, reverse=True)

    def corrected(start: int, end: int) -> str:
        own = []
        while pending and pending[-1].end <= end:
            at, to, text = pending.pop()
            own.append(Patch(at - start, to - start, text))
        return applied(source.text[start:end], own)

    housed: dict[int, list[Caption]] = defaultdict(list)
    for caption, home in zip(captions, homes, strict=True):
        housed[home].append(caption)
    spoken = {leaders[word.cue] for word in original.words if word.cue is not None}
    recounts = any(len(housed[home]) != 1 for home in spoken)
    pieces, position, count = [], 0, 0
    for home, (start, end) in sorted(places.items(), key=lambda item: item[1]):
        pieces.append(corrected(min(position, start), start))
        block, position = corrected(start, end), end
        written = [] if home in spoken or housed[home] else [block]
        for caption in housed[home]:
            own = _own(caption, leaders) == home
            if own and home in speakers:
                old, new = original.cues[home], Cue(caption.start, caption.end)
                written.append(block if old[:2] == new[:2] else blocks.retimed(block, old, new))
            else:
                fresh = blocks.rewritten(block, dressed(caption), own)
                written.append(fresh.replace("\n", source.newline))
        if recounts:
            written = [blocks.numbered(each, count + n) for n, each in enumerate(written, 1)]
        count += len(written)
        separator = blocks.separator(source.text, start).replace("\n", source.newline)
        pieces.append(separator.join(written))
        if not written and (space := _SPACE.match(source.text, end)):
            position = space.end()
    return "".join(pieces) + corrected(position, len(source.text))


def _leaders(cues: Sequence[Cue]) -> list[int]:
    """Give each of the file's cues the number of the first in its block."""
    leaders: list[int] = []
    for number, cue in enumerate(cues):
        leaders.append(leaders[-1] if cue.joined else number)
    return leaders


def _places(source: Source, leaders: Sequence[int], blocks: Blocks) -> dict[int, Place]:
    spans = [span for span in source.spans if not span.names_speaker]
    texts: dict[int, Place] = {}
    for start, end, cue, _ in spans:
        texts[leaders[cue]] = texts.get(leaders[cue], (start,))[0], end
    found = blocks.around(source.text, list(texts.values()))
    apart = all(one[1] <= other[0] for one, other in pairwise(sorted(found)))
    whole = len(spans) == len(leaders) and len(found) == len(texts)
    return dict(zip(texts, found, strict=True)) if apart and whole else {}


def _own(caption: Caption, leaders: Sequence[int]) -> int | None:
    number = caption.lines[0].words[0].cue
    return leaders[number] if number is not None and number < len(leaders) else None


def _homes(captions: Sequence[Caption], original: Transcript, leaders: Sequence[int]) -> list[int]:
    """Choose the block at whose place each caption is written, keeping them in order."""
    owns = [_own(caption, leaders) for caption in captions]
    limits, limit = [], leaders[-1]
    for own in reversed(owns):
        limits.append(limit := limit if own is None else own)
    homes, home = [], 0
    for caption, own, limit in zip(captions, owns, reversed(limits), strict=True):
        ids = (word.id for line in caption.lines for word in line.words)
        was = next((original.words[at].cue for at in ids if at < len(original.words)), None)
        homes.append(home := min(max(leaders[was or 0], home), limit) if own is None else own)
    return homes


def _moved(words: Sequence[Word], original: Sequence[Word], leaders: Sequence[int]) -> set[int]:
    """Find the blocks that words have left or entered, or whose lines break elsewhere."""
    numbers: set[int | None] = set()
    for word in words:
        # A reader numbers its words from nought.
        was = original[word.id] if word.id < len(original) else word._replace(file_space=None)
        # Chinese breaks a line where it has no space, and a patch would close that up.
        closed_up = ends_line(word) and not word.space
        if word.cue != was.cue or ends_line(word) != ends_line(was) or closed_up:
            numbers |= {word.cue, was.cue}
    return {leaders[number] for number in numbers if number is not None and number < len(leaders)}
