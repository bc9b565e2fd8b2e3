"""Describes an edit as corrections, each with the context needed to learn from it."""

import json
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from virgule.learning.passages import CONTEXT
from virgule.transcript.edit import Edit, Origin, common_ends
from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.suggestion import Aspect, Decision
from virgule.transcript.tokens import split_word, word_key
from virgule.transcript.transcript import Transcript, one_line
from virgule.transcript.word import Word

OUTCOMES = ("accepted", "rejected", "replaced", "typed", "bulk")
ASPECTS = ("mark", "case", "words")
LEARNED_OUTCOMES = "outcome != 'bulk'"
_CLIP_WORDS = 6
_LONGEST_CORRECTION = 200
"""More words than this, pasted or deleted at once, correct nothing."""


class Correction(NamedTuple):
    aspect: str
    """`mark`, `case`, or `words` for any other change of text."""
    outcome: str
    word_id: int
    before: str
    after: str
    left_context: str
    """It ends in a line feed if the word opens a paragraph."""
    right_context: str
    pause_ms: int | None
    suggested: str | None = None
    confidence: float | None = None
    model: str | None = None
    word_ids: str = "[]"
    """Of every word that it holds, as JSON."""
    audio: str | None = None
    clip_start: int | None = None
    clip_end: int | None = None


class Scene(NamedTuple):
    """The words just before and after an edit: all that describing it needs of the document."""

    edit: Edit
    left: Sequence[Word]
    right: Sequence[Word]
    audio: str | None = None

    @classmethod
    def after(cls, edit: Edit, transcript: Transcript) -> "Scene":
        words, stop = transcript.words, edit.start + len(edit.new)
        left, right = words[max(edit.start - CONTEXT, 0) : edit.start], words[stop : stop + CONTEXT]
        return cls(
            edit, left, right, str(transcript.audio.absolute()) if transcript.audio else None
        )


def corrections(scene: Scene) -> Iterator[Correction]:
    words = [*scene.left, *scene.edit.new, *scene.right]
    for span, old, correction in (*_typed(scene), *_decided(scene, words)):
        new = words[span.start : span.stop]
        if not any(word.off_record for word in (*old, *new)):
            yield _in_context(correction, old, words, span, scene.audio)


_Found = tuple[range, Sequence[Word], Correction]
"""Where the new words are, the old words, and the correction without its context."""


def _blank(aspect: str, outcome: str) -> Correction:
    return Correction(str(aspect), outcome, 0, "", "", "", "", None)


def _decided(scene: Scene, words: Sequence[Word]) -> Iterator[_Found]:
    edit = scene.edit
    # Words are found by id, as a new wording in the same edit shifts those that follow.
    places = {word.id: at for at, word in enumerate(words)} if edit.decisions else {}
    for decision in edit.decisions:
        position, suggestion, _ = decision
        old, value = edit.old[position - edit.start], suggestion.value
        if suggestion.aspect in ASPECTS and (at := places.get(old.id)) is not None:
            outcome = "bulk" if edit.origin is Origin.BULK else _outcome(decision)
            correction = _blank(suggestion.aspect, outcome)._replace(
                suggested=value.text if isinstance(value, Mark) else value,
                confidence=suggestion.confidence,
            )
            yield range(at, at + 1), [old], correction


def _outcome(decision: Decision) -> str:
    if decision.chosen is None:
        return "rejected"
    return "accepted" if decision.chosen == decision.suggestion.value else "replaced"


def _typed(scene: Scene) -> Iterator[_Found]:
    edit = scene.edit
    if edit.origin is not Origin.TYPING:
        return
    head, tail = common_ends([word.text for word in edit.old], [word.text for word in edit.new])
    old, new = edit.old[head : len(edit.old) - tail], edit.new[head : len(edit.new) - tail]
    start = len(scene.left) + head
    if max(len(old), len(new)) > _LONGEST_CORRECTION:
        return
    if len(old) != len(new):
        if one_line(old) != one_line(new):
            yield range(start, start + len(new)), old, _blank("words", "typed")
        return
    for at, (was, now) in enumerate(zip(old, new, strict=True)):
        for aspect in _changed_aspects(was.text, now.text):
            yield range(start + at, start + at + 1), [was], _blank(aspect, "typed")


def _changed_aspects(was: str, now: str) -> list[str]:
    aspects: list[str] = []
    if word_key(was) == word_key(now):
        if mark_after(was) is not mark_after(now):
            aspects.append(Aspect.MARK)
        if split_word(was).core.rstrip(".") != split_word(now).core.rstrip("."):
            aspects.append(Aspect.CASE)
    return aspects or (["words"] if was != now else [])


def _in_context(
    correction: Correction,
    old: Sequence[Word],
    words: Sequence[Word],
    span: range,
    audio: str | None,
) -> Correction:
    new = words[span.start : span.stop]
    sides = (
        words[max(span.start - CONTEXT, 0) : span.start][::-1],
        words[span.stop : span.stop + CONTEXT],
    )
    left, right = (list(takewhile(lambda word: not word.off_record, side)) for side in sides)
    heard = [*left[:_CLIP_WORDS], *new, *right[:_CLIP_WORDS]]
    times = [time for word in heard for time in (word.start, word.end) if time is not None]
    # Times may be off, so no sound is taken from near anything that is off the record.
    if audio and times and not any(word.near_secret for each in (new, *sides) for word in each):
        correction = correction._replace(audio=audio, clip_start=min(times), clip_end=max(times))
    opens_turn = bool(left) and left[0].has_hard_break
    return correction._replace(
        word_id=(new or old)[0].id,
        before=one_line(old),
        after=one_line(new),
        left_context=one_line(left[::-1]) + "\n" * opens_turn,
        right_context=one_line(right),
        pause_ms=pause_between(new[-1], right[0]) if new and right else None,
        word_ids=json.dumps([word.id for word in (*left, *old, *new, *right)]),
    )


def pause_between(word: Word, following: Word) -> int | None:
    if word.end is None or following.start is None or word.estimated or following.estimated:
        return None
    return following.start - word.end
