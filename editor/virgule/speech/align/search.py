"""Finds the likeliest path of some words through a stretch of sound.

Between any two words there may be silence or other speech, and words may be left out, at a price.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from virgule.speech.align.senone_scores import FrameScores
from virgule.speech.align.sphinx_model import SILENCE, sphinx_model
from virgule.wording.pronunciations import Phones

_NEVER, _OTHER_SPEECH_SCORE = -1e9, -2.5
_PAUSE_COST, _OTHER_SPEECH_COST = 6.0, 25.0
_SKIP_COST, _SKIP_COST_AT_TURN, _COST_A_SKIPPED_WORD = 20.0, 8.0, 0.5
_PAUSE, _OTHER_SPEECH = -1, -2


class Said(NamedTuple):
    """A word to look for."""

    ways: tuple[Phones, ...]
    opens_turn: bool
    """It is the first of its speaker's turn, its paragraph or its cue."""
    speaker: str | None = None
    cue: range | None = None
    """The frames during which its caption is shown."""


class Found(NamedTuple):
    """Where a word was found, and how well it fits there."""

    start: int
    stop: int
    """In frames."""
    phones: int
    fit: float
    """The mean score of its states, so that one long vowel proves little."""


def senone_pairs(words: Sequence[Said], number: int) -> list[list[tuple[int, int]]]:
    """For each way to say the word, its states when run into its neighbours and when alone."""
    before = words[number - 1].ways[0][-1] if number else SILENCE
    after = words[number + 1].ways[0][0] if number + 1 < len(words) else SILENCE
    senones = sphinx_model().word_senones
    return [
        list(zip(senones(way, before, after), senones(way, SILENCE, SILENCE), strict=True))
        for way in words[number].ways
    ]


class _Graph:
    """Chains of states, each from one junction to another. Junction n stands before word n."""

    def __init__(self, words: Sequence[Said], heard: FrameScores) -> None:
        rows: dict[tuple[int, int], int] = {}
        states: list[int] = []
        chains: list[tuple[int, int, int, float]] = []
        arrivals = []
        for junction in range(len(words) + 1):
            arrivals.append(len(chains))
            if junction:
                for pairs in senone_pairs(words, junction - 1):
                    chains.append((len(states), junction - 1, junction - 1, 0))
                    states += [rows.setdefault(pair, len(rows)) for pair in pairs]
            outer = junction in (0, len(words))
            at_turn = outer or words[junction].opens_turn
            speech = 0 if outer else _OTHER_SPEECH_COST / (1 + at_turn)
            for kind, cost in ((_PAUSE, _PAUSE_COST * (not at_turn)), (_OTHER_SPEECH, speech)):
                chains.append((len(states), junction, kind, cost))
                states.append(kind)
        firsts, sources, self.words, costs = zip(*chains, strict=True)
        self.firsts, self.sources = np.array(firsts), np.array(sources)
        self.costs = np.array(costs, np.float32)
        self.lasts = np.append(self.firsts[1:], len(states)) - 1
        self.arrivals = np.array(arrivals)
        self.rows = np.array(states) % (len(rows) + 2)
        gaps = np.stack([np.maximum(heard.silence, _OTHER_SPEECH_SCORE), heard.silence])
        self.emissions = np.concatenate([heard.of(list(rows)), gaps]).T.copy()


def search(words: Sequence[Said], heard: FrameScores) -> dict[int, Found]:
    """Return the words found, by their number."""
    graph, within = _Graph(words, heard), heard.frames
    at_turn = np.array([True, *(word.opens_turn for word in words[1:]), True])
    price = np.where(at_turn, _SKIP_COST_AT_TURN, _SKIP_COST)
    slope = _COST_A_SKIPPED_WORD * np.arange(len(at_turn))
    leave = (slope - price).astype(np.float32)
    land = (slope + price).astype(np.float32)

    count = len(within)
    scores, entering = np.full((2, len(graph.rows)), _NEVER, np.float32)
    moved = np.empty((count, len(scores)), bool)
    exits = np.full((count + 1, len(graph.firsts)), _NEVER, np.float32)
    exits[0, 0] = 0
    for frame, emission in enumerate(graph.emissions):
        junctions = np.maximum.reduceat(exits[frame], graph.arrivals)
        np.maximum(junctions, np.maximum.accumulate(junctions + leave) - land, out=junctions)
        entering[1:] = scores[:-1]
        entering[graph.firsts] = junctions[graph.sources] - graph.costs
        np.greater(entering, scores, out=moved[frame])
        np.maximum(entering, scores, out=scores)
        scores += emission.take(graph.rows)
        exits[frame + 1] = scores[graph.lasts]

    found: dict[int, Found] = {}
    junctions = np.maximum.reduceat(exits[count], graph.arrivals)
    frame, junction = count, int(junctions.argmax())
    edges = [*graph.arrivals, len(graph.firsts)]
    while frame:
        junctions = np.maximum.reduceat(exits[frame], graph.arrivals)
        leaving = (junctions + leave)[: junction + 1]
        if leaving.max() - land[junction] > junctions[junction]:
            junction = int(leaving.argmax())
        chain = edges[junction] + int(exits[frame, edges[junction] : edges[junction + 1]].argmax())
        stop, fits = frame, []
        for state in range(graph.lasts[chain], graph.firsts[chain] - 1, -1):
            left, frame = frame, frame - 1
            while frame and not moved[frame, state]:
                frame -= 1
            fits.append(graph.emissions[frame:left, graph.rows[state]].sum() / (left - frame))
        if (number := graph.words[chain]) >= 0:
            fit = float(sum(fits) / len(fits))
            found[number] = Found(within.start + frame, within.start + stop, len(fits) // 3, fit)
        junction = int(graph.sources[chain])
    return dict(sorted(found.items()))
