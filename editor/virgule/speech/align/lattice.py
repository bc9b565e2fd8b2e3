"""Places words where the sound says little: by their usual lengths, and with voices overlapping.

This tries every start and length for each word, so it is kept for the gaps between anchors.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from virgule.speech.align.search import Said, senone_pairs
from virgule.speech.align.senone_scores import FrameScores
from virgule.speech.sound import Floats, Integers

STEP = 2
"""Frames."""
_NEVER = -1e9
_OTHER_SPEECH_SCORE, _WORST = 0.0, -4.0
_FRAMES_A_WORD, _FRAMES_A_PHONE, _LONGEST_WORD = 4, 7, 400
_COST_OF_HASTE, _COST_OF_DRAWL = 20.0, 12.0
# What a gap costs: once, for each frame, and for each frame of speech in it.
_GAP_IN_TURN, _GAP_AT_TURN = (3.0, 0.05, 0.5), (0.0, 0.02, 0.03)
_COST_TO_CUT_IN, _COST_A_FRAME_BACK, _COST_A_SHARED_FRAME, _FARTHEST_BACK = 5.0, 0.06, 0.15, 800
_LEAST_LAG = 8
"""Steps from one turn's start to the next's, or two like words would both claim one sound."""
_COST_TO_SKIP, _COST_TO_SKIP_AT_TURN = 20.0, 10.0
_COST_OF_OMISSION = 2 * _COST_TO_SKIP
"""Of speech that the text leaves out. Were it more, a word would be skipped to get across."""


class WordScores(NamedTuple):
    """One word to place, with its score at each start and length."""

    gains: Floats
    """Lengths × starts, in steps: how much better the word explains that sound than nothing."""
    phones: int
    voice: int
    opens_turn: bool
    required: bool = False


class Placement(NamedTuple):
    """The best path through the words."""

    score: float
    spans: dict[int, tuple[int, int]]
    """Frames from the start of what was heard, by entry."""


def gains(
    words: Sequence[Said], number: int, heard: FrameScores, starts: range, weight: float
) -> Floats:
    """Score the word at every length, from each of the frames in `starts`."""
    usual = usual_frames(len(words[number].ways[0]))
    longest = min(3 * usual + 30, _LONGEST_WORD)
    total = len(heard.frames) // STEP + 1
    table = np.full((longest // STEP + 1, total), _NEVER, np.float32)
    first = max((starts.start - heard.frames.start) // STEP, 0)
    stop = min((starts.stop - heard.frames.start) // STEP + 1, total)
    other = np.maximum(heard.silence, _OTHER_SPEECH_SCORE)
    for pairs in senone_pairs(words, number) if first < stop else ():
        fits = weight * (np.maximum(heard.of(pairs), _WORST) - other)
        fits = np.pad(fits, ((0, 0), (0, longest + STEP)), constant_values=_NEVER)
        phases = [np.ascontiguousarray(fits[:, phase::STEP]) for phase in range(STEP)]
        scores = np.full((len(pairs) + 1, stop - first), _NEVER, np.float32)
        scores[0] = 0
        for frame in range(longest):
            ahead, phase = divmod(frame, STEP)
            emissions = phases[phase][:, first + ahead : stop + ahead]
            np.add(np.maximum(scores[1:], scores[:-1]), emissions, out=scores[1:])
            scores[0] = _NEVER
            if phase == STEP - 1:
                stretch = np.log((frame + 1) / usual_frames(len(pairs) // 3))
                cost = stretch**2 * (_COST_OF_DRAWL if stretch > 0 else _COST_OF_HASTE)
                row = table[ahead + 1, first:stop]
                np.maximum(row, scores[-1] - cost, out=row)
    return table


def usual_frames(phones: int) -> int:
    return _FRAMES_A_WORD + _FRAMES_A_PHONE * phones


class _Tokens(NamedTuple):
    """For each step, the best path that reaches it, and the node of its last word."""

    scores: Floats
    nodes: Integers

    def best_with(self, other: "_Tokens") -> "_Tokens":
        wins = self.scores >= other.scores
        return _Tokens(
            np.where(wins, self.scores, other.scores), np.where(wins, self.nodes, other.nodes)
        )

    def less(self, cost: float | Floats) -> "_Tokens":
        return _Tokens(self.scores - cost, self.nodes)


def best_path(
    entries: Sequence[WordScores], heard: FrameScores, insistence: float, open_ended: bool
) -> Placement:
    """A turn begins after the one before began, and nobody overlaps their own words.

    `insistence` is the cost of each phone left out. `open_ended` lets the first and last words go.
    """
    total = len(heard.frames) // STEP + 1
    steps = np.arange(total)
    speech = np.append(0, np.cumsum(heard.speech))[::STEP]
    # A node is a word that ends at a step. The first row stands for no word yet.
    starts, parents, turn_starts = np.zeros((3, (len(entries) + 1) * total), np.int32)
    voice_ends = np.zeros((len(starts), 1 + max(entry.voice for entry in entries)), np.int16)
    placed = _Tokens(np.zeros(total, np.float32), np.zeros(total, np.int64))
    skipped, last = placed.less(0 if open_ended else -_NEVER), (_NEVER, 0)
    for row, entry in enumerate(entries, 1):
        to_skip = _COST_TO_SKIP_AT_TURN if entry.opens_turn else _COST_TO_SKIP
        ready = _waited(placed, speech, _GAP_AT_TURN)
        if entry.opens_turn:
            earliest = np.maximum(
                turn_starts[placed.nodes] + _LEAST_LAG, voice_ends[placed.nodes, entry.voice]
            )
            ready = ready.best_with(_cut_in(placed, earliest, starts[placed.nodes]))
        else:
            ready = ready.less(_COST_OF_OMISSION).best_with(_waited(placed, speech, _GAP_IN_TURN))
        ready = ready.best_with(_waited(skipped, speech, _GAP_AT_TURN).less(to_skip))
        ends = voice_ends[ready.nodes]
        shared = (STEP * (ends.max(axis=1) - steps)).clip(0, usual_frames(entry.phones))
        ready = ready.less(_COST_A_SHARED_FRAME * shared - _NEVER * (steps < ends[:, entry.voice]))
        skipped = skipped.best_with(placed.less(to_skip))
        skipped = skipped.less(-_NEVER if entry.required else insistence * entry.phones)

        scores, begun = _ended(ready.scores + entry.gains)
        nodes, before = row * total + steps, ready.nodes[begun]
        starts[nodes], parents[nodes] = begun, before
        turn_starts[nodes] = begun if entry.opens_turn else turn_starts[before]
        voice_ends[nodes] = voice_ends[before]
        voice_ends[nodes, entry.voice] = steps
        placed = _Tokens(scores, nodes)
        final = placed.best_with(skipped)
        best = float(final.scores.max()), int(final.nodes[final.scores.argmax()])
        last = max(last, best) if open_ended else best
    (score, node), spans = last, {}
    while node >= total and score > _NEVER / 2:
        spans[node // total - 1] = int(STEP * starts[node]), STEP * (node % total)
        node = int(parents[node])
    return Placement(score, dict(reversed(spans.items())))


def _waited(tokens: _Tokens, speech: Integers, costs: tuple[float, float, float]) -> _Tokens:
    once, a_frame, a_frame_of_speech = costs
    steps = np.arange(len(speech))
    spent = a_frame * STEP * steps + a_frame_of_speech * speech
    peaks = np.maximum.accumulate(tokens.scores + spent)
    origins = np.maximum.accumulate(np.where(tokens.scores + spent >= peaks, steps, 0))
    return tokens.best_with(_Tokens(peaks - spent - once, tokens.nodes[origins]))


def _cut_in(tokens: _Tokens, earliest: Integers, last_starts: np.ndarray) -> _Tokens:
    """Begin before the last word has ended, but not just as it begins."""
    reach = _FARTHEST_BACK // STEP
    steps = np.arange(len(earliest))
    scores, limits, taken = (
        sliding_window_view(np.pad(values, (0, reach - 1), "edge"), reach)
        for values in (tokens.scores.astype(np.float32), earliest, last_starts)
    )
    costs = (_COST_A_FRAME_BACK * STEP * np.arange(reach)).astype(np.float32)
    allowed = (limits <= steps[:, None]) & (abs(taken - steps[:, None]) >= _LEAST_LAG // 2)
    options = np.where(allowed, scores - costs, np.float32(_NEVER))
    back = options.argmax(axis=1)
    origins = np.minimum(steps + back, len(steps) - 1)
    return _Tokens(options[steps, back] - _COST_TO_CUT_IN, tokens.nodes[origins])


def _ended(table: Floats) -> tuple[Floats, Integers]:
    """Take lengths × starts, and return for each end its best score and that one's start."""
    lengths, total = table.shape
    by_end = np.full(table.shape, _NEVER, np.float32)
    for length in range(1, min(lengths, total)):
        by_end[length, length:] = table[length, : total - length]
    best, steps = by_end.argmax(axis=0), np.arange(total)
    return by_end[best, steps], np.maximum(steps - best, 0)
