"""Finds the best set of cue and line breaks. Only so many words fit a cue, so this is linear."""

import math
from bisect import bisect_right
from collections.abc import Collection, Sequence
from itertools import accumulate, pairwise

from virgule.formats.subtitles.cues.breaks import (
    AT_CLAUSE,
    AT_COMMA,
    AT_SENTENCE,
    NEVER,
    break_costs,
)
from virgule.formats.subtitles.cues.rules import CueRules, label_of, width
from virgule.tasks import Progress, unwatched
from virgule.transcript.roles import Contents, contents_of
from virgule.transcript.times import pause
from virgule.transcript.word import Word

# What each fault costs, in the units of `breaks`.
_A_CUE = 3.0
_A_SCRAP = 5.0
_A_SENTENCE_INSIDE, _A_STRADDLE, _A_DANGLING_END = 1.5, 7.0, 30.0
_TOO_BRIEF, _TOO_FAST = 60.0, 12.0
_A_SECOND_OF_SILENCE = 25.0
_A_LINE, _UNEVEN_LINES, _LINE_BREAK_SHARE = 0.5, 12.0, 0.25
_WORST_TOLERATED = 24.0
"""A line break is milder than a cut, but not inside a phrase."""
_A_SHARED_CUE, _SHARED_ALREADY = 12.0, -10.0
_DANGLING_WIDTH = 24
_SILENCE_MS = 900
_LONGEST_WORD_MS = 2000
"""Recognisers may stretch a word over the silence after it."""
_WORDS_A_REPORT = 2000

_Layout = tuple[float, tuple[int, ...]]


class Cutter:
    """Chooses the cues and lines of some words, of which none is empty. Positions count them."""

    def __init__(
        self,
        words: Sequence[Word],
        rules: CueRules,
        language: str,
        labelled: Collection[int] = (),
        contents: Contents | None = None,
    ) -> None:
        """The words at `labelled` have their speaker's name before them."""
        self._words, self._rules, self._labelled = words, rules, labelled
        contents = contents or contents_of(words, captioned=True)
        self.costs = break_costs(words, language, contents)
        changes = {at for at, (a, b) in enumerate(pairwise(words), 1) if a.speaker != b.speaker}
        self.turns = contents.turns | changes
        """Where a speaker begins, and so a line must."""
        widths = [max(width(word.text), 1) for word in words]
        for at in labelled:
            widths[at] += width(label_of(words[at].speaker or ""))
        spaced = (own + bool(word.space) for own, word in zip(widths, words, strict=True))
        self._lefts = list(accumulate(spaced, initial=0))
        self._rights = [0, *(left + own for left, own in zip(self._lefts, widths, strict=False))]
        self._sentences = [0, *(at for at, cost in enumerate(self.costs, 1) if cost == AT_SENTENCE)]

    def lines(self, start: int, stop: int) -> tuple[int, ...]:
        """Return where lines begin after the first. Words that do not fit take more lines."""
        starts = [at for at in range(start, stop) if at == start or at in self.turns]
        breaks: list[int] = []
        for first, after in pairwise([*starts, stop]):
            counts = range(1, self._rules.lines + 3)
            layouts = (self._layout(first, after, count) for count in counts)
            breaks += [first, *next((found for cost, found in layouts if cost < math.inf), ())]
        return tuple(breaks[1:])

    def fits(self, start: int, stop: int) -> bool:
        return self._layout(start, stop, self._rules.lines)[0] < NEVER - _WORST_TOLERATED

    def _layout(self, start: int, stop: int, lines: int) -> _Layout:
        lefts, rights, room = self._lefts, self._rights, self._rules.line_length
        whole = rights[stop] - lefts[start]
        if whole <= room or stop - start == 1:
            return 0, ()
        best: _Layout = math.inf, ()
        if lines == 1:
            return best
        share = whole / math.ceil(whole / room)
        for at in range(start + 1, stop):
            first = rights[at] - lefts[start]
            if first > room and at > start + 1:
                break
            if rights[stop] - lefts[at] > (room + 1) * (lines - 1) and at < stop - 1:
                continue
            cost = self.costs[at - 1]
            cost = max(cost * _LINE_BREAK_SHARE, cost - _WORST_TOLERATED)
            cost += _A_LINE + _UNEVEN_LINES * (2 * (first - share) / room) ** 2
            if cost < best[0]:
                cost += _LINE_BREAK_SHARE * self._dangling(start, at, stop)
                rest, breaks = self._layout(at, stop, lines - 1)
                best = min(best, (cost + rest, (at, *breaks)))
        return best

    def _dangling(self, start: int, at: int, stop: int) -> float:
        """Cost a break at `at` that strands a scrap of a sentence beside another: `it. Then,`."""
        number = bisect_right(self._sentences, at)
        if self._sentences[number - 1] == at:
            return 0
        opens, closes = self._sentences[number - 1 : number + 1]
        head = self._rights[at] - self._lefts[opens] if opens > start else _DANGLING_WIDTH
        tail = self._rights[closes] - self._lefts[at] if closes < stop else _DANGLING_WIDTH
        return _A_DANGLING_END * max(1 - min(head, tail) / _DANGLING_WIDTH, 0)

    def cues(
        self, walls: Collection[int] = (), span: range | None = None, progress: Progress = unwatched
    ) -> list[range]:
        """Cut timed words, or those in `span`. A cue begins at each of `walls`."""
        words, rules, costs = self._words, self._rules, self.costs
        lefts, rights, turns = self._lefts, self._rights, self.turns
        span = range(len(words)) if span is None else span
        most = (rules.line_length + 1) * rules.lines
        best, came_from = {span.start: 0.0}, {}
        starts, silences, walled = {}, {}, set()
        for at in span:
            starts[at], before = words[at].start or 0, words[at - 1]
            silences[at] = max(pause(before, words[at]) - _SILENCE_MS, 0) / 1000
            if at in walls or before.off_record != words[at].off_record:
                walled.add(at)
        for stop in range(span.start + 1, span.stop + 1):
            if stop % _WORDS_A_REPORT == 0:
                progress(stop / len(words))
            closing, least, inner, turn = costs[stop - 1], math.inf, 0.0, 0
            stop_inside = _A_SENTENCE_INSIDE if closing == AT_SENTENCE else _A_STRADDLE
            end = min(words[stop - 1].end or 0, starts[stop - 1] + _LONGEST_WORD_MS)
            following = (words[stop].start or 0) if stop < len(words) else math.inf
            # A turn that began during this one does not cut it short.
            free_until = following - rules.gap_ms if following >= starts[stop - 1] else math.inf
            for start in range(stop - 1, span.start - 1, -1):
                size = rights[stop] - lefts[start]
                if start < stop - 1:
                    if start + 1 in walled or size > most or end - starts[start] > rules.longest_ms:
                        break
                    if start + 1 in turns:
                        if turn or rules.dash is None or rules.lines < 2:
                            break
                        turn = start + 1
                    inner += silences[start + 1] * _A_SECOND_OF_SILENCE
                    inner += stop_inside if costs[start] == AT_SENTENCE else 0
                cost = best[start] + inner + (self._sharing(start, turn, stop) if turn else 0)
                if cost >= least:
                    continue
                opening = costs[start - 1] if start else AT_SENTENCE
                if 3 * size < rules.line_length and max(opening, closing) >= AT_COMMA:
                    cost += _A_SCRAP
                cost += self._hurry(size, free_until - starts[start])
                if cost < least:
                    cost += self._dangling(start, stop, stop) + self._dangling(start, start, stop)
                if cost < least and size > rules.line_length and not turn:
                    cost += self._layout(start, stop, rules.lines)[0]
                if cost < least:
                    least, came_from[stop] = cost, start
            best[stop] = least + closing + _A_CUE
        edges = [span.stop]
        while edges[-1] > span.start:
            edges.append(came_from[edges[-1]])
        return [range(*pair) for pair in pairwise(reversed(edges))]

    def _sharing(self, start: int, turn: int, stop: int) -> float:
        """Cost a cue of two speakers, each on a line. It saves a turn that is too brief alone."""
        words, room = self._words, self._rules.line_length - len(self._rules.dash or "")
        if (
            max(self._rights[turn] - self._lefts[start], self._rights[stop] - self._lefts[turn])
            > room
        ):
            return math.inf
        outside = [words[at].cue for at in (start - 1, stop) if 0 <= at < len(words)]
        if (cue := words[start].cue) == words[stop - 1].cue and cue not in (None, *outside):
            return _SHARED_ALREADY
        whole = all(
            at in self.turns or not at or self.costs[at - 1] < AT_CLAUSE for at in (start, stop)
        )
        named = any(at in self._labelled or words[at].text[0] == ">" for at in (start, turn))
        return _A_SHARED_CUE if whole and not named else math.inf

    def _hurry(self, size: int, available: float) -> float:
        """Cost a cue that cannot stay on screen for long enough."""
        rules, cost = self._rules, 0.0
        if available < rules.shortest_ms:
            cost += _TOO_BRIEF * (1.1 - max(available, 0) / rules.shortest_ms)
        needed = 1000 * size / rules.reading_speed
        if max(available, 0) < needed:
            # By the size, so that fast speech is not cut into fewer cues to hide it.
            cost += _TOO_FAST * (1.1 - max(available, 0) / needed) * size / rules.line_length
        return cost


def turn_starts(words: Sequence[Word], speaker: str | None = None) -> list[int]:
    """List where a label stands, given who spoke before these words."""
    before = [speaker, *(word.speaker for word in words)]
    return [at for at, word in enumerate(words) if word.speaker not in (None, before[at])]
