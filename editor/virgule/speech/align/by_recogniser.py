"""For any language: finds each word's window by what is heard, and then forces it on the sound."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from virgule.speech.align.listener import HeardStretch, Listener
from virgule.speech.align.word_matches import matches, plain_letters
from virgule.speech.recognise.recogniser import HeardWord
from virgule.speech.recognise.stream import ahead
from virgule.speech.recognise.windows import window_of
from virgule.speech.sound import FRAME_MS, Spans
from virgule.tasks import Progress, part

_FEWEST_TO_DOUBT = 6
"""Whisper itself leaves out fillers and false starts, so a few missing words prove nothing."""
_ALIKE, _UNSURE = 55, 0.55
_FEWEST_FRAMES_A_BYTE = 1.5
_LEAST_SHARE_MATCHED = 0.08


class Forced(NamedTuple):
    """The frames of the words that were placed, and which of them were plainly heard."""

    spans: Spans
    matched: set[int]


class _Slot(NamedTuple):
    """A word to force: one of the transcript's, or with no number one that it leaves out."""

    text: str
    frame: int
    number: int | None


def by_recogniser(
    texts: Sequence[str], frames: range, listener: Listener, progress: Progress
) -> Forced:
    hearing = listener.hear(frames, part(progress, 0, 0.7))
    given, heard = (
        plain_letters(side, listener.language)
        for side in (texts, [word.text for word in hearing.words])
    )
    pairs = matches(given, heard)
    shorter = min(len(given), len(heard))
    if not hearing.windows or (
        len(given) >= 2 * _FEWEST_TO_DOUBT and len(pairs) <= _LEAST_SHARE_MATCHED * shorter
    ):
        return Forced({}, set())
    slots = list(_slots(texts, given, heard, pairs, hearing))
    ends = [window[-1] for window in hearing.windows]
    by_window: dict[int, list[_Slot]] = {}
    for slot, number in zip(
        slots, np.searchsorted(ends[:-1], [s.frame for s in slots]), strict=True
    ):
        by_window.setdefault(int(number), []).append(slot)
    needed = [n for n, own in by_window.items() if any(slot.number is not None for slot in own)]
    windows = (window_of(listener.sound, hearing.windows[number]) for number in needed)
    spans: Spans = {}
    for done, encoded in enumerate(
        ahead(listener.recogniser.encode, windows, lambda _: progress(0))
    ):
        own = by_window[needed[done]]
        placed = encoded.score([slot.text for slot in own], listener.language)
        for slot, word in zip(own, placed, strict=False):
            if slot.number is not None:
                spans[slot.number] = word.start // FRAME_MS, word.end // FRAME_MS
        progress(0.7 + 0.3 * (done + 1) / len(needed))
    return Forced(spans, set(pairs))


def _slots(
    texts: Sequence[str],
    given: list[str],
    heard: list[str],
    pairs: dict[int, int],
    hearing: HeardStretch,
) -> Iterator[_Slot]:
    """Yield, in order, the matched words and what is taken to be said between them."""
    words, kept = hearing.words, np.concatenate(hearing.windows)
    edges = [(-1, -1), *pairs.items(), (len(given), len(heard))]
    for (own, other), (next_own, next_other) in pairwise(edges):
        if own >= 0:
            yield _Slot(texts[own], _middle(words[other]), own)
        gap, instead = range(own + 1, next_own), words[other + 1 : next_other]
        first, stop = np.searchsorted(
            kept,
            [
                words[other].end // FRAME_MS if other >= 0 else 0,
                words[next_other].start // FRAME_MS if next_other < len(words) else kept[-1],
            ],
        )
        letters = "".join(given[gap.start : gap.stop])
        rival = "".join(heard[other + 1 : next_other])
        if not gap or not _is_said(len(gap), letters, rival, instead, stop - first):
            yield from (_Slot(word.text, _middle(word), None) for word in instead)
        elif len(instead) > 2 * len(gap) + _FEWEST_TO_DOUBT:
            yield from _among(texts, gap, letters, heard[other + 1 : next_other], instead)
        else:
            sizes = np.array([len(given[number]) + 1 for number in gap])
            places = first + (np.cumsum(sizes) - sizes / 2) / sizes.sum() * max(stop - first, 0)
            for number, place in zip(gap, places.astype(int).clip(0, len(kept) - 1), strict=True):
                yield _Slot(texts[number], kept[place], number)


def _is_said(count: int, letters: str, rival: str, instead: Sequence[HeardWord], room: int) -> bool:
    """Unmatched words are there unless there is no time for them, or others are plainly heard."""
    if count < _FEWEST_TO_DOUBT:
        return True
    if room < _FEWEST_FRAMES_A_BYTE * len(letters.encode()):
        return False
    unsure = not instead or np.mean([word.confidence for word in instead]) < _UNSURE
    return bool(unsure or fuzz.ratio(letters, rival) > _ALIKE)


def _among(
    texts: Sequence[str], gap: range, letters: str, heard: list[str], instead: Sequence[HeardWord]
) -> Iterator[_Slot]:
    """A few words beside much speech that the text leaves out go to the end that is more alike."""
    rival = "".join(heard)
    ends = rival[: len(letters)], rival[len(rival) - len(letters) :]
    at_start = fuzz.ratio(letters, ends[0]) >= fuzz.ratio(letters, ends[1])
    first = 0 if at_start else len(instead) - len(gap)
    for place, word in enumerate(instead):
        number = gap[place - first] if first <= place < first + len(gap) else None
        yield _Slot(word.text if number is None else texts[number], _middle(word), number)


def _middle(word: HeardWord) -> int:
    return (word.start + word.end) // (2 * FRAME_MS)
