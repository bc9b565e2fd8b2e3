"""From evidence on each word to turns, which rather change where text or voice breaks."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from virgule.speech.sound import Floats, Integers
from virgule.speech.viterbi import viterbi
from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.word import Word

_PAUSES_MS, _AFTER_PAUSE = (0, 100, 300, 1000), (1.0, 0.7, 0.35, 0.2)
_AT_PARAGRAPH, _AT_SENTENCE, _AT_CUE, _AT_COMMA, _IN_SENTENCE = 0.0, 0.2, 0.4, 0.9, 1.5
_SHARE_IF_PUNCTUATED = 0.04
_COST_OF_CHANGE = 0.04
"""In seconds of contrary evidence, for a reluctance of 1."""


def reluctance(words: Sequence[Word], spoken: Sequence[int]) -> Floats:
    """How unlikely a new speaker is at each spoken word: 0 for not at all, 1 in bare speech."""
    marks = [mark_after(words[at].text) for at in spoken]
    punctuated = sum(mark.ends_sentence for mark in marks) > _SHARE_IF_PUNCTUATED * len(marks)
    values = [0.0]
    for (last, at), mark in zip(pairwise(spoken), marks, strict=False):
        before, word = words[last], words[at]
        if any(each.has_hard_break for each in words[last:at]) or (
            words[at - 1].text == ">>" or (word.cue != before.cue and words[at - 1].text == "-")
        ):
            value = _AT_PARAGRAPH
        elif mark.ends_sentence:
            value = _AT_SENTENCE
        elif word.cue != before.cue:
            value = _AT_CUE
        else:
            value = _AT_COMMA if mark is not Mark.NONE else _IN_SENTENCE if punctuated else 1
        pause = 0 if word.start is None or before.end is None else word.start - before.end
        values.append(value * float(np.interp(pause, _PAUSES_MS, _AFTER_PAUSE)))
    return np.array(values, np.float32)


def best_labels(evidence: Floats, reluctance: Floats) -> Integers:
    """Take words × speakers, in seconds, and the reluctance to change speaker at each word."""
    return viterbi(evidence, _COST_OF_CHANGE * reluctance)


def names_for(labels: Integers, present: Sequence[str | None]) -> list[str]:
    """Keep the names that the words mostly have, and number the others as they first speak."""
    names: dict[int, str] = {}
    numbers: list[int] = labels.tolist()
    for (label, name), _ in Counter(zip(numbers, present, strict=True)).most_common():
        if name and label not in names and name not in names.values():
            names[label] = name
    free = (name for n in range(1, 1000) if (name := f"Speaker {n}") not in names.values())
    for label in dict.fromkeys(numbers):
        names[label] = names.get(label) or next(free)
    return [names[label] for label in numbers]


def with_speakers(words: Sequence[Word], speakers: dict[int, str]) -> list[Word]:
    """Take names by position, extend them to the words between, and make each turn a paragraph."""
    names: list[str | None] = [None] * len(words)
    for last, at in pairwise([-1, *speakers, len(words)]):
        name, following = speakers.get(last), speakers.get(at)
        for between in range(last + 1, at):
            word, before = words[between], words[between - 1]
            opens_line = before.has_hard_break or before.cue != word.cue
            if following and (not name or opens_line or word.text == ">>"):
                name = following
            names[between] = name
        names[at : at + 1] = [following]
    result = [word._replace(speaker=name) for word, name in zip(words, names, strict=False)]
    for at, (word, after) in enumerate(pairwise(result)):
        if word.speaker != after.speaker and not word.has_hard_break:
            result[at] = word._replace(space="\n", flowed=False)
    return result
