"""Who spoke how much."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.word import Word

_LONGEST_PAUSE_MS = 2000


@dataclass
class Talk:
    """One speaker's share of an interview."""

    speaker: str | None
    milliseconds: int = 0
    words: int = 0
    turns: int = 0
    questions: int = 0


def talk_by_speaker(words: Sequence[Word]) -> list[Talk]:
    """Count in the order of first appearance. A turn is all that is said before another speaks."""
    talks: dict[str | None, Talk] = {}
    for speaker, group in groupby((word for word in words if word.text), lambda w: w.speaker):
        turn, talk = list(group), talks.setdefault(speaker, Talk(speaker))
        talk.turns += 1
        talk.words += len(turn)
        talk.questions += sum(mark_after(word.text) is Mark.QUESTION for word in turn)
        talk.milliseconds += _duration(turn)
    return list(talks.values())


def _duration(turn: Sequence[Word]) -> int:
    """A short pause is part of speaking; a long one is nobody's."""
    times = sorted((w.start, w.end or w.start) for w in turn if w.start is not None)
    total, reached = 0, times[0][0] if times else 0
    for start, end in times:
        if start - reached > _LONGEST_PAUSE_MS:
            reached = start
        total, reached = total + max(end - reached, 0), max(end, reached)
    return total
