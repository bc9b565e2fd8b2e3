"""Writes new cuts and times into a caption file, keeping all that it says of the other cues."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import Protocol

from virgule.formats.subtitles.cues.layout import Caption
from virgule.formats.subtitles.cues.markup import Dialect, Patch
from virgule.formats.subtitles.cues.patch import applied, corrections
from virgule.formats.subtitles.cues.places import BOTTOM
from virgule.formats.subtitles.cues.reader import NAMED_BY_FORMAT
from virgule.transcript.line_ends import ends_line
from virgule.transcript.source import Source
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Cue, Word

Label = Callable[[str], str]
Extent = tuple[int, int]
"""Two offsets in a file's text."""


class Blocks(Protocol):
    """How a format spells a whole cue: its name, its times, its settings and its text."""

    def around(self, text: str, extents: Sequence[Extent]) -> list[Extent]:
        """Widen the extent of each cue's text to its whole block."""

    def separator(self, text: str, start: int) -> str:
        """Return what stands between the block at `start` and one that is added after it."""

    def retimed(self, block: str, old: Cue, new: Cue) -> str: ...

    def rewritten(self, like: str, caption: Caption, named: bool) -> str:
        """Write a caption with another block's settings and, if `named`, its identifier."""

    def numbered(self, block: str, number: int) -> str: ...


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
    Without a `label` to spell names in place, all speech is written anew, as `dressed`.
    """
    source = original.source
    assert source
    leaders = _leaders(original.cues)
    extents = _extents(source, leaders, blocks)
    if not extents:
        return None
    moved = _moved(transcript.words, original.words, leaders)
    if NAMED_BY_FORMAT in source.details:  # A field cannot take a second speaker.
        shared = (
            a.cue
            for a, b in pairwise(transcript.words)
            if a.cue == b.cue and a.speaker != b.speaker
        )
        moved |= {leaders[cue] for cue in shared if cue is not None and cue < len(leaders)}
    speakers: dict[int, str] = {}
    speaker = ""
    for caption in captions:
        # A sign or a song that is nobody's has no name to spell.
        nameless = all(word.role and not word.speaker for word in caption.words)
        if (label or nameless) and (own := _own(caption, leaders)) is not None and own not in moved:
            speakers[own] = speaker if label else ""
        speaker = caption.lines[-1].speaker or ""
    kept = {number for number, leader in enumerate(leaders) if leader in speakers}
    patches = corrections(transcript, source, dialect, label or str, kept, speakers)
    if patches is None:
        return None
    order = sorted(extents, key=extents.__getitem__)
    pieces = _corrected(source.text, [edge for home in order for edge in extents[home]], patches)
    texts = dict(zip(order, pieces[1::2], strict=True))
    firsts = {leaders[word.cue or 0]: word for word in reversed(original.words)}
    usual = min((n for n, word in firsts.items() if not (word.place or word.role)), default=0)

    def spelled(caption: Caption, origin: int | None) -> str:
        like = usual if origin is None else origin
        is_own = _own(caption, leaders) == like
        if is_own and like in speakers:
            old, new = original.cues[like], Cue(caption.start, caption.end)
            return texts[like] if old[:2] == new[:2] else blocks.retimed(texts[like], old, new)
        was = (firsts[like].place if like in firsts else None) or BOTTOM
        read_as = _as_read(caption, original)
        place = caption.place or (read_as and read_as.place) or BOTTOM
        caption = dressed(caption._replace(place=None if place == was else place))
        return blocks.rewritten(texts[like], caption, is_own).replace("\n", source.newline)

    origins = [_origin(caption, original, leaders) for caption in captions]
    anchors = list(accumulate(origins, lambda last, n: last if n is None else n, initial=0))[1:]
    # The blocks trade places if need be, so that the captions are written in their order.
    homes = sorted(anchor or 0 for anchor in anchors)
    housed: dict[int, list[str]] = defaultdict(list)
    for caption, origin, home in zip(captions, origins, homes, strict=True):
        housed[home].append(spelled(caption, origin))
    recounts = homes != origins or any(len(housed[home]) != 1 for home in firsts)
    count = 0
    for at, home in enumerate(order):
        written = housed[home] or [texts[home]] * (home not in firsts)
        if recounts:
            written = [blocks.numbered(each, count + n) for n, each in enumerate(written, 1)]
        count += len(written)
        separator = blocks.separator(source.text, extents[home][0]).replace("\n", source.newline)
        pieces[2 * at + 1] = separator.join(written)
        if not written:
            pieces[2 * at + 2] = pieces[2 * at + 2].lstrip()
    return "".join(pieces)


def _corrected(text: str, edges: Sequence[int], patches: Sequence[Patch]) -> list[str]:
    """Cut the text at the edges, and apply each patch to its piece."""
    pending, pieces = sorted(patches, reverse=True), []
    for start, end in pairwise([0, *edges, len(text)]):
        own = []
        while pending and pending[-1].end <= end:
            at, to, new = pending.pop()
            own.append(Patch(at - start, to - start, new))
        pieces.append(applied(text[start:end], own))
    return pieces


def _leaders(cues: Sequence[Cue]) -> list[int]:
    """Give each of the file's cues the number of the first in its block."""
    leaders: list[int] = []
    for number, cue in enumerate(cues):
        leaders.append(leaders[-1] if cue.joined else number)
    return leaders


def _extents(source: Source, leaders: Sequence[int], blocks: Blocks) -> dict[int, Extent]:
    spans = [span for span in source.spans if not span.names_speaker]
    texts: dict[int, Extent] = {}
    for start, end, cue, _ in spans:
        texts[leaders[cue]] = texts.get(leaders[cue], (start,))[0], end
    found = blocks.around(source.text, list(texts.values()))
    apart = all(one[1] <= other[0] for one, other in pairwise(sorted(found)))
    whole = len(spans) == len(leaders) and len(found) == len(texts)
    return dict(zip(texts, found, strict=True)) if apart and whole else {}


def _own(caption: Caption, leaders: Sequence[int]) -> int | None:
    number = caption.lines[0].words[0].cue
    return leaders[number] if number is not None and number < len(leaders) else None


def _origin(caption: Caption, original: Transcript, leaders: Sequence[int]) -> int | None:
    """Return the block that a caption is, or that its first word was in. A new one has none."""
    if (own := _own(caption, leaders)) is not None:
        return own
    word = _as_read(caption, original)
    return leaders[word.cue or 0] if word else None


def _as_read(caption: Caption, original: Transcript) -> Word | None:
    """Return the first of a caption's words that is from the file, as it was there."""
    words = original.words
    return next((words[word.id] for word in caption.words if word.id < len(words)), None)


def _moved(words: Sequence[Word], original: Sequence[Word], leaders: Sequence[int]) -> set[int]:
    """Find the blocks that words have left or entered, or whose lines or styling have changed."""
    # The label of a part that was emptied would pass to the next speaker's words.
    numbers = {word.cue for word in original} - {word.cue for word in words if word.text}
    for word in words:
        # As read, a word's id is its position.
        was = original[word.id] if word.id < len(original) else word._replace(file_space=None)
        # Chinese breaks a line where it has no space, and a patch would close that up.
        closed_up = ends_line(word) and not word.space
        restyled = word.style != was.style or word.place not in (None, was.place or BOTTOM)
        if word.cue != was.cue or ends_line(word) != ends_line(was) or closed_up or restyled:
            numbers |= {word.cue, was.cue}
    return {leaders[number] for number in numbers if number is not None and number < len(leaders)}
