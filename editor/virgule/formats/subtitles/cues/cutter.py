"""Finds the best set of cue and line breaks. Only so many words fit a cue, so this is linear."""

import math
from collections.abc import Collection, Sequence
from itertools import accumulate, pairwise

from virgule.formats.subtitles.cues.breaks import (
    AT_COMMA,
    AT_SENTENCE,
    NEVER,
    break_costs,
    signs_of_turns,
)
from virgule.formats.subtitles.cues.rules import Rules, label_of, width
from virgule.tasks import Progress, unwatched
from virgule.transcript.times import pause
from virgule.transcript.word import Word

# What each fault costs, in the units of `cue_breaks`.
_A_CUE = 3.0
_A_SCRAP = 5.0
_A_SENTENCE_INSIDE, _A_STRADDLE = 1.5, 7.0
_TOO_BRIEF, _TOO_FAST = 36.0, 12.0
_A_SECOND_OF_SILENCE = 25.0
_A_LINE, _UNEVEN_LINES, _LINE_BREAK_SHARE = 0.5, 12.0, 0.3
_SILENCE_MS = 900
_LONGEST_WORD_MS = 2000
"""Recognisers may stretch a word over the silence after it."""
_WORDS_A_REPORT = 2000

_Layout = tuple[float, tuple[int, ...]]


class Cutter:
    """Positions count the given words, of which none is empty."""

    def __init__(
        self, words: Sequence[Word], rules: Rules, language: str, labelled: Collection[int] = ()
    ) -> None:
        """The words at `labelled` have their speaker's name before them."""
        self._words, self._rules = words, rules
        self._costs = break_costs(words, language)
        widths = [max(width(word.text), 1) for word in words]
        for at in labelled:
            widths[at] += width(label_of(words[at].speaker or ""))
        spaced = (own + bool(word.space) for own, word in zip(widths, words, strict=True))
        self._lefts = list(accumulate(spaced, initial=0))
        self._rights = [0, *(left + own for left, own in zip(self._lefts, widths, strict=False))]

    def lines(self, start: int, stop: int) -> tuple[int, ...]:
        """Return where lines begin after the first. Words that do not fit take more lines."""
        lines = self._rules.lines
        for count in range(lines, lines + 3):
            cost, breaks = self._layout(start, stop, count)
            if cost < math.inf:
                return breaks
        return ()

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
            cost = self._costs[at - 1]
            cost = cost if cost >= NEVER else cost * _LINE_BREAK_SHARE
            cost += _A_LINE + _UNEVEN_LINES * (2 * (first - share) / room) ** 2
            if cost < best[0]:
                rest, breaks = self._layout(at, stop, lines - 1)
                best = min(best, (cost + rest, (at, *breaks)))
        return best

    def cues(self, walls: Collection[int] = (), progress: Progress = unwatched) -> list[range]:
        """Cut timed words. A cue begins at each turn, and at each of `walls`."""
        words, rules, costs = self._words, self._rules, self._costs
        lefts, rights, count = self._lefts, self._rights, len(words)
        starts = [word.start or 0 for word in words]
        ends = [min(w.end or 0, at + _LONGEST_WORD_MS) for w, at in zip(words, starts, strict=True)]
        walls = {*walls, *signs_of_turns(words)}
        walled = [
            True,
            *(at in walls or _parts(*pair) for at, pair in enumerate(pairwise(words), 1)),
        ]
        silences = [max(pause(*pair) - _SILENCE_MS, 0) / 1000 for pair in pairwise(words)]
        most = (rules.line_length + 1) * rules.lines
        best, came_from = [0.0] * (count + 1), [0] * (count + 1)
        for stop in range(1, count + 1):
            if stop % _WORDS_A_REPORT == 0:
                progress(stop / count)
            closing, least, inner = costs[stop - 1], math.inf, 0.0
            stop_inside = _A_SENTENCE_INSIDE if closing == AT_SENTENCE else _A_STRADDLE
            free_until = starts[stop] - rules.gap_ms if stop < count else math.inf
            for start in range(stop - 1, -1, -1):
                size = rights[stop] - lefts[start]
                if start < stop - 1:
                    too_long = ends[stop - 1] - starts[start] > rules.longest_ms
                    if walled[start + 1] or size > most or too_long:
                        break
                    inner += silences[start] * _A_SECOND_OF_SILENCE
                    inner += stop_inside if costs[start] == AT_SENTENCE else 0
                cost = best[start] + inner
                if cost >= least:
                    continue
                opening = costs[start - 1] if start else AT_SENTENCE
                if 3 * size < rules.line_length and max(opening, closing) >= AT_COMMA:
                    cost += _A_SCRAP
                cost += self._hurry(size, free_until - starts[start])
                if cost < least and size > rules.line_length:
                    cost += self._layout(start, stop, rules.lines)[0]
                if cost < least:
                    least, came_from[stop] = cost, start
            best[stop] = least + closing + _A_CUE
        edges = [count]
        while edges[-1]:
            edges.append(came_from[edges[-1]])
        return [range(*pair) for pair in pairwise(reversed(edges))]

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


def _parts(word: Word, following: Word) -> bool:
    return word.speaker != following.speaker or word.off_record != following.off_record


def turn_starts(words: Sequence[Word], speaker: str | None = None) -> list[int]:
    """List where a label stands, given who spoke before these words."""
    before = [speaker, *(word.speaker for word in words)]
    return [at for at, word in enumerate(words) if word.speaker not in (None, before[at])]
