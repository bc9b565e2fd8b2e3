"""Times a run of captions: each starts with its speech, stays to be read, and overlaps no other."""

import math
from collections.abc import Sequence
from itertools import accumulate

from virgule.formats.subtitles.cues.rules import CueRules
from virgule.transcript.ordered_run import longest_ordered_run
from virgule.transcript.word import Cue

_LEEWAY_MS = 400
"""How far from its speech a caption may start, so that a brief one gets its time."""
_LOAN_MS = 250
_FLASH_MS = 200
_LINGER_MS = 500


def timed(
    spoken: Sequence[Cue],
    sizes: Sequence[int],
    rules: CueRules,
    earliest: int = 0,
    latest: float = math.inf,
) -> list[Cue]:
    """Take when each caption is spoken, and its characters. All stay between the two limits."""
    wanted, gap = _in_order(spoken), rules.gap_ms
    room = (latest + gap - earliest) / max(len(spoken), 1)
    least = int(max(min(_FLASH_MS + gap, room), gap + 1))
    crowded, roomy = _spread(wanted, least), _spread(wanted, max(rules.shortest_ms + gap, least))
    starts = []
    for number, (base, hoped) in enumerate(zip(crowded, roomy, strict=True)):
        start = min(max(hoped, base - _LEEWAY_MS), base + _LEEWAY_MS)
        last_chance = latest + gap - least * (len(spoken) - number)
        starts.append(int(max(min(start, last_chance), earliest + least * number)))
    needs = [max(math.ceil(1000 * n / rules.reading_speed), rules.shortest_ms) for n in sizes]
    # In whole frames, or rounding would take back a part of what was lent.
    starts, needs = list(map(rules.on_frame, starts)), [rules.on_frame(n, math.ceil) for n in needs]
    _lend(starts, crowded, [need + gap for need in needs], earliest)
    starts, cues = list(map(rules.on_frame, starts)), []
    limits = [*(start - gap for start in starts[1:]), latest]
    for start, limit, said, need in zip(starts, limits, spoken, needs, strict=False):
        end = max(said.end, start + need)
        if limit - end < _LINGER_MS:  # A gap that short would flicker.
            end = int(limit)
        most = rules.on_frame(int(min(limit, start + rules.longest_ms)), math.floor)
        end = min(rules.on_frame(end, math.ceil), most)
        cues.append(Cue(start, max(end, start + 1)))
    return cues


def _lend(starts: list[int], spoken: Sequence[int], needs: Sequence[int], earliest: int) -> None:
    """Give a hurried caption what its neighbours can spare, if that is enough."""
    for at in range(len(starts) - 2):
        lacks = needs[at] - (starts[at + 1] - starts[at])
        floor = max(spoken[at] - _LOAN_MS, starts[at - 1] + needs[at - 1] if at else earliest)
        ceiling = min(spoken[at + 1] + _LOAN_MS, starts[at + 2] - needs[at + 1])
        before, after = max(starts[at] - floor, 0), max(ceiling - starts[at + 1], 0)
        if 0 < lacks <= before + after:
            starts[at] -= min(lacks, before)
            starts[at + 1] += max(lacks - before, 0)


def _in_order(spoken: Sequence[Cue]) -> list[int]:
    """Keep the most starts that are in order. The others follow the caption before them."""
    kept = set(longest_ordered_run([cue.start for cue in spoken]))
    anchors = [cue.start if number in kept else math.inf for number, cue in enumerate(spoken)]
    limits = reversed(list(accumulate(reversed(anchors), min)))
    starts, reached = [], math.inf
    for number, (cue, limit) in enumerate(zip(spoken, limits, strict=True)):
        starts.append(start := cue.start if number in kept else int(min(reached, limit)))
        reached = start + cue.end - cue.start
    return starts


def _spread(starts: Sequence[int], spacing: int) -> list[int]:
    """Move ordered times as little as will put `spacing` between them, by pooling neighbours."""
    pools: list[tuple[int, int]] = []
    for number, start in enumerate(starts):
        total, count = start - spacing * number, 1
        while pools and pools[-1][0] * count > total * pools[-1][1]:
            more, others = pools.pop()
            total, count = total + more, count + others
        pools.append((total, count))
    levels = (total // count for total, count in pools for _ in range(count))
    return [level + spacing * number for number, level in enumerate(levels)]
