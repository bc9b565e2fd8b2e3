"""Describes an edit as corrections, each with the context needed to learn from it."""

import json
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from virgule.learning.passages import CONTEXT
from virgule.tasks import give_way
from virgule.transcript.edit import Edit, Origin, changed_runs, common_ends
from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.suggestion import Aspect, Decision, Rewording
from virgule.transcript.tokens import split_word, tokenize, word_key
from virgule.transcript.transcript import Transcript, one_line
from virgule.transcript.word import Word

OUTCOMES = ("accepted", "rejected", "replaced", "typed", "replace_all", "bulk")
ASPECTS = ("mark", "case", "quote", "words")
_CLIP_WORDS = 6
_LONGEST_CORRECTION = 200
"""More words than this, pasted or deleted at once, correct nothing."""


class Correction(NamedTuple):
    """One decision on a suggestion, or one change of the text."""

    aspect: str
    """`mark`, `case`, `quote`, or `words` for any other change of text."""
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
    reason: str | None = None
    """The kind of a suggested wording, such as `misheard`."""


class Scene(NamedTuple):
    """The words just before and after an edit: all that describing it needs of the document."""

    edit: Edit
    left: Sequence[Word]
    right: Sequence[Word]
    audio: str | None = None
    left_as_shown: Sequence[Word] | None = None
    """With the marks that are only suggested, which tell a list or an opening word."""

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
        give_way()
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
        give_way()
        position, suggestion, chosen = decision
        aspect, value, at = suggestion.aspect, suggestion.value, position - edit.start
        first = at - (suggestion.opener or 0) if aspect is Aspect.QUOTE else at
        old = edit.old[first : at + suggestion.length]
        if aspect is Aspect.WORDING and isinstance(chosen, str):
            later = (places.get(edit.old[each].id) for each in range(at, len(edit.old)))
            start = next((n for n in later if n is not None), len(scene.left) + len(edit.new))
            span = range(start, start + len(list(tokenize(chosen))))
        elif old[0].id in places and old[-1].id in places:
            span = range(places[old[0].id], places[old[-1].id] + 1)
        else:
            continue
        outcome = "bulk" if edit.origin is Origin.BULK else _outcome(decision)
        correction = _blank("words" if aspect is Aspect.WORDING else aspect, outcome)._replace(
            suggested=value.text if isinstance(value, Mark) else str(value),
            confidence=suggestion.confidence,
            reason=suggestion.kind and str(suggestion.kind),
        )
        yield span, old, correction


def _outcome(decision: Decision) -> str:
    _, suggestion, chosen = decision
    if chosen is None or (suggestion.kind is Rewording.DOUBTED and chosen == suggestion.value):
        return "rejected"
    return "accepted" if chosen == suggestion.value else "replaced"


def _typed(scene: Scene) -> Iterator[_Found]:
    edit = scene.edit
    if edit.origin is Origin.TYPING:
        head, tail = common_ends([w.text for w in edit.old], [w.text for w in edit.new])
        places = [(range(head, len(edit.old) - tail), range(head, len(edit.new) - tail))]
    else:
        places = list(changed_runs(edit.old, edit.new)) if edit.origin is Origin.REPLACE_ALL else []
    outcome = "typed" if edit.origin is Origin.TYPING else "replace_all"
    for was, now in places:
        give_way()
        old, new = edit.old[was.start : was.stop], edit.new[now.start : now.stop]
        yield from _changes(old, new, len(scene.left) + now.start, outcome)


def _changes(
    old: Sequence[Word], new: Sequence[Word], start: int, outcome: str
) -> Iterator[_Found]:
    if max(len(old), len(new)) > _LONGEST_CORRECTION:
        return
    if len(old) != len(new):
        if one_line(old) != one_line(new):
            yield range(start, start + len(new)), old, _blank("words", outcome)
        return
    for at, (was, now) in enumerate(zip(old, new, strict=True)):
        for aspect in _changed_aspects(was.text, now.text):
            yield range(start + at, start + at + 1), [was], _blank(aspect, outcome)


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


def as_it_stands(earlier: Correction, later: Correction) -> Correction:
    """Give a decision on a mark or case the answer of a later one on the same word."""
    if word_key(earlier.after) != word_key(later.before):
        return earlier  # The file's words were numbered anew in between.
    was, now = (_answer(earlier.aspect, each.after) for each in (earlier, later))
    if was == now:
        return earlier
    outcome = earlier.outcome
    if earlier.suggested is not None:
        is_original = now == _answer(earlier.aspect, earlier.before)
        outcome = (
            "accepted" if now == earlier.suggested else "rejected" if is_original else "replaced"
        )
    return earlier._replace(after=later.after, outcome=outcome)


def _answer(aspect: str, word: str) -> str:
    return mark_after(word).text if aspect == "mark" else split_word(word).core
