"""What a re-cut leaves alone: captions that are not speech, and edges that it may not cross."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from virgule.formats.subtitles.cues.layout import caption_spans
from virgule.transcript.roles import DASHES, Contents
from virgule.transcript.word import Cue, Role, Style, Word

_LEAST_OVERLAP_MS = 200
_NOT_SPEECH = {Role.LYRIC, Role.SIGN, Role.TRANSLATION}


class Kept(NamedTuple):
    """A caption that keeps its words and its times."""

    span: range
    cue: Cue
    is_fixed: bool
    """It keeps its lines too, whatever the limits."""
    overlays: bool
    """It is shown beside the speech, and so takes no time from it."""


def kept_captions(words: Sequence[Word], cues: Sequence[Cue], contents: Contents) -> list[Kept]:
    spans = [span for span in caption_spans(words, cues) if words[span.start].cue is not None]
    times = [cues[words[span.start].cue or 0] for span in spans]
    held = [_roles(words, span, contents) for span in spans]
    translated = {
        cue[:2] for cue, roles in zip(times, held, strict=True) if Role.TRANSLATION in roles
    }
    is_kept = [
        bool(roles & _NOT_SPEECH) or Role.SPEECH not in roles or cue[:2] in translated
        for cue, roles in zip(times, held, strict=True)
    ]

    def overlap(one: int, other: int) -> bool:
        shared = min(times[one].end, times[other].end) - max(times[one].start, times[other].start)
        return shared > _LEAST_OVERLAP_MS

    # A second voice, shown at another place while the first speaks.
    for one, other in pairwise(range(len(spans))):
        places = words[spans[one].start].place, words[spans[other].start].place
        if places[0] != places[1] and not (is_kept[one] or is_kept[other]) and overlap(one, other):
            is_kept[other if places[1] else one] = True
    kept, speech, passed = [], [n for n, keeps in enumerate(is_kept) if not keeps], 0
    for number, span in enumerate(spans):
        if not is_kept[number]:
            passed += 1
            continue
        is_fixed = any(words[at].role for at in span) or times[number][:2] in translated
        overlays = any(overlap(number, near) for near in speech[max(passed - 1, 0) : passed + 1])
        kept.append(Kept(span, Cue(*times[number][:2]), is_fixed, overlays))
    return kept


def _roles(words: Sequence[Word], span: range, contents: Contents) -> set[Role]:
    return {contents.roles[at] for at in span if words[at].text.strip(DASHES)}


def walls_among(words: Sequence[Word], contents: Contents) -> set[int]:
    """Find where a caption must begin: at another place, a song, a sound or a voice-over."""
    walls, roles = set(), contents.roles
    for at, (word, following) in enumerate(pairwise(words), 1):
        sung = (roles[at - 1] is Role.LYRIC) != (roles[at] is Role.LYRIC)
        sound = word.cue != following.cue and Role.SOUND in roles[at - 1 : at + 1]
        if word.place != following.place or sound or (sung and roles[at - 1] is not Role.TURN):
            walls.add(at)
    starts = [at for at, word in enumerate(words) if not at or word.cue != words[at - 1].cue]
    spans = list(pairwise([*starts, len(words)]))
    italic = [all(Style.ITALIC in word.style for word in words[a:b]) for a, b in spans]
    return walls | {
        spans[n + 1][0] for n, (one, other) in enumerate(pairwise(italic)) if one != other
    }
