"""Finds what Whisper writes where nobody speaks: loops, sign-offs and subtitlers' credits."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import numpy as np

from virgule.storage import bundled
from virgule.transcript.word import Word
from virgule.wording.spoken import Finding, Spoken

_LONGEST_LOOP = 40
"""The most words in the phrase that is repeated."""
_LONGEST_STOCK_PHRASE = _LONGEST_NUMBER = 20
_SHORTEST_BARE_RUN = 4
_CLOSING_WORDS = 60
_SILENCE_MS = 3000


def find_inventions(spoken: Spoken) -> list[Finding]:
    loops, stock = list(_loops(spoken)), list(_stock_phrases(spoken))
    sure = [each for each in (*loops, *stock) if each.rule != "sign_off"]
    edges = {edge for each in sure for edge in (each.start, each.stop)}
    found = {each.start: each for each in loops}
    for each in stock:
        if each.rule == "sign_off" and edges.isdisjoint((each.start, each.stop)):
            if not _is_out_of_place(spoken, each):
                continue
            each = each._replace(rule="lone_sign_off")
        # A stock phrase that loops goes whole, with its first copy.
        loop = found.pop(each.stop, None) if _repeats(spoken, each) else None
        found.setdefault(each.start, each._replace(stop=loop.stop) if loop else each)
    return list(_apart(sorted(found.values())))


def _repeats(spoken: Spoken, finding: Finding) -> bool:
    start, stop = finding.start, finding.stop
    return spoken.keys[start:stop] == spoken.keys[stop : 2 * stop - start]


def _apart(findings: list[Finding]) -> Iterator[Finding]:
    resume = 0
    for finding in findings:
        if finding.start >= resume:
            resume = finding.stop
            yield finding


def _loops(spoken: Spoken) -> Iterator[Finding]:
    """Yield all but the first copy of a phrase that recurs more often than people say one."""
    numbers = {key: number for number, key in enumerate(set(spoken.keys))}
    keys = np.array([numbers[key] for key in spoken.keys], np.int32)
    looped = np.zeros(len(keys), bool)
    for period in range(1, min(_LONGEST_LOOP, len(keys) // 3) + 1):
        same = np.concatenate([[False], keys[period:] == keys[:-period], [False]])
        runs = np.flatnonzero(np.diff(same)).reshape(-1, 2)
        for first, last in runs[runs[:, 1] - runs[:, 0] >= max(2 * period, 9)].tolist():
            copies = (last - first) // period + 1
            if looped[first : last + period].mean() > 0.5 or (copies < 4 and period < 7):
                continue
            # The run may begin inside the phrase, if the words before it end alike.
            openings = (at for at in range(first, first + period) if _opens(spoken, at))
            start = next(openings, first) + period
            stop = last + period
            if not _opens(spoken, stop):  # The last, partial copy begins what follows.
                stop -= (stop - start) % period
            looped[first : last + period] = True
            sung = any("♪" in word.text for word in _words(spoken, first, stop))
            dictated = spoken.keys[first].isdigit() and last - first < _LONGEST_NUMBER
            if not (sung or dictated):
                yield Finding(start, stop, "", "loop" if copies > 4 else "short_loop", "Loop")


def _words(spoken: Spoken, start: int, stop: int) -> list[Word]:
    """Return these words with the signs among them and on either side."""
    span = spoken.positions(start, stop)
    return list(spoken.stretch.words[max(span.start - 1, 0) : span.stop + 1])


def _opens(spoken: Spoken, index: int) -> bool:
    """Tell whether a sentence, a cue or a paragraph begins here, or the text ends."""
    if not 0 < index < len(spoken.keys):
        return True
    before, word = spoken.stretch.spoken[index - 1 : index + 1]
    parted = before.cue != word.cue or before.speaker != word.speaker or before.has_hard_break
    return parted or spoken.marks[index - 1].ends_sentence


def whole_sentences(spoken: Spoken, run: range) -> Iterator[range]:
    """Yield the part of a run that is whole sentences or cues, or else the run if it is long."""
    edges = [at for at in range(run.start, run.stop + 1) if _opens(spoken, at)]
    if len(edges) > 1:
        yield range(edges[0], edges[-1])
    elif len(run) >= _SHORTEST_BARE_RUN:
        yield run


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    listed = tomllib.loads((bundled("resources") / "wording/inventions.toml").read_text("utf-8"))
    return {rule: re.compile("|".join(patterns)) for rule, patterns in listed.items()}


def _stock_phrases(spoken: Spoken) -> Iterator[Finding]:
    edges = [at for at in range(len(spoken.keys) + 1) if _opens(spoken, at)]
    for start, stop in pairwise(edges):
        if stop - start <= _LONGEST_STOCK_PHRASE:
            words = spoken.stretch.spoken[start:stop]
            keys = zip(spoken.keys[start:stop], words, strict=True)
            text = "".join(key + " " * bool(word.space) for key, word in keys).strip()
            for rule, pattern in _patterns().items():
                if pattern.fullmatch(text):
                    yield Finding(start, stop, "", rule, f"Invented {rule.replace('_', '-')}")


def _is_out_of_place(spoken: Spoken, finding: Finding) -> bool:
    """A real sign-off follows the speech before it closely, and comes near the end."""
    words = spoken.stretch.spoken
    end, start = words[finding.start - 1].end, words[finding.start].start
    silence = start - end if finding.start and start is not None and end is not None else 0
    at_end = len(words) - finding.stop < _CLOSING_WORDS
    return silence >= _SILENCE_MS or not at_end or _repeats(spoken, finding)
