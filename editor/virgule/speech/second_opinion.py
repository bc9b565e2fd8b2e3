"""Listens to the recording again, for words of a transcript that were misheard or never said."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from difflib import SequenceMatcher
from itertools import pairwise
from operator import add
from pathlib import Path
from typing import NamedTuple

import numpy as np

from virgule.speech.errors import WrongRecordingError
from virgule.speech.recognise.recogniser import HeardWord, Recogniser
from virgule.speech.recognise.stream import Heard, recognise
from virgule.speech.sound import FRAME_MS, PAST_ANY_END, Sound, streamed
from virgule.tasks import Progress, unwatched
from virgule.transcript.tokens import word_key
from virgule.wording.misheard.candidates import Candidate
from virgule.wording.misheard.disagreements import Alignment
from virgule.wording.misheard.findings import Revision, WordCheck
from virgule.wording.misheard.inventions import whole_sentences
from virgule.wording.misheard.sound_evidence import (
    RUN_ON,
    Dispute,
    ErrorRates,
    Hearing,
    borders_on_a_secret,
)

_SLACK = 30
"""Words on each side of the place where a window is expected in the transcript."""
_MOST_PLACES = 50
"""Three words that recur more often than this tell no place."""
_ENOUGH_WORDS = 1000
_SOON_HEARD = 500
"""For words in view that are further ahead than this, listening starts anew there."""
_LEAD_MS, _STYLE_WORDS = 2000, 30
_VOICED_FRAMES_A_WORD, _LEAST_SILENT_FRAMES, _LONGEST_UNSAID = 8, 200, 80


class _Match(NamedTuple):
    """A word of the transcript, and the word that was heard for it."""

    at: int
    heard: HeardWord


def second_opinion(
    check: WordCheck,
    audio: Path,
    recogniser: Recogniser,
    language: str | None = None,
    progress: Progress = unwatched,
    passages: Iterable[range] | None = None,
    in_view: Callable[[], int] = int,
) -> Iterator[Revision]:
    """Revise the findings a window at a time, going on from the position that is `in_view`.

    `passages` are the positions to check, by default all. A text with no times is checked whole.
    """
    words, positions = check.spoken.stretch.spoken, check.spoken.stretch.positions
    edges = [0, *positions[1:].tolist(), len(check.spoken.stretch.words)]
    timed = [at for at, word in enumerate(words) if word.start is not None]
    left = np.full(len(words), passages is None or not timed)
    for run in passages or ():
        left[slice(*positions.searchsorted([run.start, run.stop]))] = True
    total, comparison = int(left.sum()), Comparison(check)

    def seen() -> int:
        return min(int(positions.searchsorted(in_view())), len(words) - 1) if timed else 0

    def passed(start: int, stop: int) -> Iterator[Revision]:
        left[start:stop] = False
        if comparison.matched:
            yield Revision((), [], range(edges[start], edges[stop]))

    def from_word(first: int, sound: Sound) -> Iterator[Revision]:
        stop = first + int(np.r_[left[first:], False].argmin())
        before, after = timed[: bisect_right(timed, first)], timed[bisect_left(timed, stop) :]
        begin = max((words[before[-1]].start or 0) - _LEAD_MS, 0) if first and before else 0
        end = (words[after[0]].start or 0) + _LEAD_MS if after else PAST_ANY_END * FRAME_MS
        comparison.begin_at(first, begin)
        stream = recognise(
            sound,
            recogniser,
            language=language,
            terms=check.terms,
            start=begin,
            stop=end,
            # Whisper copies the style of the text before, such as its Chinese script.
            before=[word.text + " " for word in words[max(first - _STYLE_WORDS, 0) : first]],
            progress=lambda _: progress(1 - left.sum() / total),
        )
        with closing(stream):
            for heard in stream:
                yield from comparison.revisions(heard)
                reached = min(max(comparison.next, first + 1), stop)
                yield from passed(first, reached)
                first = reached - 1
                if left[at := seen()] and not first <= at < first + _SOON_HEARD:
                    return
        if not after:
            yield from comparison.closing()
        yield from passed(first, stop)

    with streamed(audio, progress) as sound:
        while left.any():
            due = np.flatnonzero(left)
            yield from from_word(int(due[due.searchsorted(seen()) % len(due)]), sound)
    yield from comparison.rejudged()
    if 0 < total == len(words) and not comparison.matched:
        raise WrongRecordingError(audio, "none of the transcript's words was heard in it")


class Comparison:
    """Follows a recogniser's windows through a transcript, which need not have times."""

    def __init__(self, check: WordCheck) -> None:
        self._check, self._keys = check, check.spoken.keys
        self._places: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for at in range(len(self._keys) - 2):
            self._places[tuple(self._keys[at : at + 3])].append(at)
        self.matched, self._rates = 0, ErrorRates()
        self._early: list[Hearing] = []
        self.begin_at(0, 0)

    def begin_at(self, index: int, millisecond: int) -> None:
        self.next = index
        self._voiced = np.zeros(0, np.int64)
        """The frames with speech since the last match."""
        self._last = _Match(-1, HeardWord("", 0, 0, 0, 0)) if not millisecond else None

    def revisions(self, heard: Heard) -> Iterator[Revision]:
        window = heard.encoded.window
        self._voiced = np.r_[self._voiced, window.frames[window.voiced]]
        words = [word for word in heard.words if any(map(str.isalnum, word.text))]
        keys = [word_key(word.text) for word in words]
        if not (pairs := self._matched(keys)):
            return
        matches = [_Match(at, words[place]) for at, place in pairs]
        start = max(pairs[0][0] - pairs[0][1], min(self.next, pairs[0][0]), 0)
        stop = min(pairs[-1][0] + len(keys) - pairs[-1][1], len(self._keys))
        unsaid = list(self._unsaid([*filter(None, [self._last]), *matches]))
        silent = {at for run in unsaid for at in run}
        given = [at for at in range(start, stop) if at not in silent]
        texts = [self._check.spoken.stretch.spoken[at].text for at in given]
        forced = heard.encoded.score(texts, heard.language)
        given = given[: len(forced)]
        alignment = Alignment.of([self._keys[at] for at in given], keys)
        own = [word.log_probability for word in words]
        disputes, sureness = [], 0.0
        for ours, theirs, misheard in alignment.disagreements:
            ours_keys, other = (
                [self._keys[given[at]] for at in ours],
                slice(theirs.start, theirs.stop),
            )
            if misheard or _differ_in_figures(ours_keys, keys[other]):
                run = given[ours.start], given[ours.stop - 1] + 1
                if borders_on_a_secret(self._check.spoken.stretch.spoken, range(*run)):
                    continue
                sureness += math.exp(sum(own[other]))
                disputes.append(
                    Dispute(
                        candidate := Candidate(*run, tuple(keys[other])),
                        [word.text for word in words[other]],
                        sum(own[theirs.start : theirs.stop + RUN_ON]),
                        at_edge=ours.start == 0 or ours.stop == len(given),
                        preference=self._check.preference(candidate),
                    )
                )
        fits = {at: word.log_probability for at, word in zip(given, forced, strict=True)}
        agreed = {given[at]: own[place] for at, place in alignment.matches.items()}
        self.matched += len(matches)
        preference = sum(each.preference for each in disputes)
        counts = len(words), sureness, float(-np.expm1(own).sum()), len(disputes), preference
        self._rates = ErrorRates(*map(add, self._rates, counts))
        self._last, self.next = matches[-1], matches[-1].at + 1
        self._voiced = self._voiced[self._voiced >= matches[-1].heard.end // FRAME_MS]
        yield self._check.revised(hearing := Hearing(fits, agreed, disputes, unsaid), self._rates)
        if self._rates.words < _ENOUGH_WORDS:
            self._early.append(hearing)
        else:
            yield from self.rejudged()

    def rejudged(self) -> Iterator[Revision]:
        """Judge the first windows again, now that the document's rate of errors is known."""
        early, self._early = self._early, []
        return (self._check.revised(hearing, self._rates) for hearing in early)

    def closing(self) -> Iterator[Revision]:
        """Judge the words that are left when the recording ends."""
        end = _Match(len(self._keys), HeardWord("", 1 << 60, 1 << 60, 0, 0))
        if self._last and self.matched and (unsaid := list(self._unsaid([self._last, end]))):
            yield self._check.revised(Hearing({}, {}, [], unsaid), self._rates)

    def _matched(self, keys: Sequence[str]) -> list[tuple[int, int]]:
        """Pair each word of the transcript that was heard with its place among `keys`."""
        expected = self._expected(keys)
        start = max(expected - _SLACK, 0)
        if start <= self.next <= expected + _SLACK and self._last:
            start = self.next
        near = self._keys[start : expected + len(keys) + len(keys) // 2 + _SLACK]
        blocks = SequenceMatcher(None, near, keys, autojunk=False).get_matching_blocks()
        # One or two common words at either end match by chance.
        sure = [n for n, block in enumerate(blocks) if block.size >= min(3, max(len(keys), 1))]
        if not sure or sum(block.size for block in blocks) < len(keys) / 4:
            return []
        kept = blocks[sure[0] : sure[-1] + 1]
        return [(start + a + step, b + step) for a, b, size in kept for step in range(size)]

    def _expected(self, keys: Sequence[str]) -> int:
        """Let each three words in a row vote on where the window begins."""
        votes = Counter[int]()
        for place in range(len(keys) - 2):
            found = self._places.get(tuple(keys[place : place + 3]), ())
            if len(found) <= _MOST_PLACES:
                votes.update((at - place) // _SLACK for at in found)
        own = self.next // _SLACK
        votes[own] += 3
        best = max(votes, key=lambda n: (votes[n] + votes[n - 1] + votes[n + 1], -abs(n - own)))
        return self.next if abs(best - own) <= 1 else max(best * _SLACK, 0)

    def _unsaid(self, matches: Iterable[_Match]) -> Iterator[range]:
        """Yield each run of words that lies in a silence between two that were heard."""
        for before, after in pairwise(matches):
            run = range(before.at + 1, after.at)
            if 0 < len(run) <= _LONGEST_UNSAID:
                gap = [before.heard.end // FRAME_MS, after.heard.start // FRAME_MS]
                voiced = int(np.diff(self._voiced.searchsorted(gap))[0])
                silence = gap[1] - gap[0] - voiced
                if voiced < _VOICED_FRAMES_A_WORD * len(run) and silence >= _LEAST_SILENT_FRAMES:
                    yield from whole_sentences(self._check.spoken, run)


def _differ_in_figures(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Tell `15` against `50`. Against number words, a figure may only be another spelling."""
    figures = ["".join(filter(str.isdigit, keys[0])) for keys in (ours, theirs) if len(keys) == 1]
    return len(figures) == 2 and all(figures) and figures[0].strip("0") != figures[1].strip("0")
