"""Turns decisions about suggestions into an edit."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from virgule.transcript.edit import Edit, Origin
from virgule.transcript.marks import (
    Mark,
    Quotation,
    mark_after,
    with_closing_quote,
    with_mark,
    with_opener,
)
from virgule.transcript.suggestion import Aspect, Decision, Placed, Rewording, Suggestion
from virgule.transcript.tokens import split_word, with_core
from virgule.transcript.transcript import CUES_EDITED, Cueing, Transcript
from virgule.transcript.word import Rejected, Word
from virgule.transcript.word_edits import closed_up, reworded

_PLAIN_WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*")


def accepted(suggestions: Sequence[Placed]) -> list[Decision]:
    return [Decision(index, suggestion, suggestion.value) for index, suggestion in suggestions]


def decide(transcript: Transcript, decisions: Sequence[Decision], origin: Origin) -> Edit:
    """Carry out one or more decisions, given in the order of the text."""
    words = transcript.words
    reaches = [suggestion.reach(index) for index, suggestion, _ in decisions]
    start = max(min(each.start for each in reaches), 0)
    stop = max(each.stop for each in reaches)
    new = words[start:stop]
    for index, suggestion, chosen in decisions:
        if chosen is None:
            rejected = new[index - start].rejected | Rejected[suggestion.aspect.name]
            new[index - start] = new[index - start]._replace(rejected=rejected)
        if suggestion.aspect is Aspect.MARK:
            _decide_mark(new, index - start, suggestion, chosen)
        elif suggestion.aspect is Aspect.CASE:
            _decide_case(new, index - start, suggestion, chosen)
        elif suggestion.aspect is Aspect.QUOTE:
            _decide_quote(new, index - start, suggestion, chosen)
    # These change the number of words, so they come last and from the end.
    for index, suggestion, chosen in reversed(decisions):
        if suggestion.aspect is Aspect.WORDING:
            _decide_wording(new, index - start, suggestion, chosen, transcript.new_id)
    edit = Edit(start, words[start:stop], new, origin, decisions)
    invented = any(s.kind is Rewording.INVENTED and chosen == "" for _, s, chosen in decisions)
    if invented and transcript.from_captions:  # So that the emptied cues are not saved.
        before = Cueing(facts={CUES_EDITED: transcript.facts.get(CUES_EDITED)})
        return replace(edit, old_cueing=before, new_cueing=Cueing(facts={CUES_EDITED: "yes"}))
    return edit


def _decide_wording(
    words: list[Word],
    at: int,
    suggestion: Suggestion,
    chosen: Mark | str | None,
    new_id: Callable[[], int],
) -> None:
    stop = at + suggestion.length
    old = words[at:stop]
    kind = suggestion.kind
    if not isinstance(chosen, str) or (kind is Rewording.DOUBTED and chosen == suggestion.value):
        words[at:stop] = [word._replace(wording_settled=True) for word in old]
    elif chosen:
        settled = kind is None or kind.sets_case
        words[at:stop] = [w._replace(case_settled=settled) for w in reworded(old, chosen, new_id)]
    else:
        before, after = words[at - 1] if at else None, words[stop] if stop < len(words) else None
        words[max(at - 1, 0) : stop + 1] = closed_up(before, old, after, suggestion.takes_comma)


def _decide_case(
    words: list[Word], at: int, suggestion: Suggestion, chosen: Mark | str | None
) -> None:
    word = words[at]
    text = with_core(word.text, chosen) if isinstance(chosen, str) else word.text
    confidence = suggestion.confidence if chosen == suggestion.value else None
    words[at] = word._replace(text=text, case_settled=True, case_confidence=confidence)


def _decide_mark(
    words: list[Word], at: int, suggestion: Suggestion, chosen: Mark | str | None
) -> None:
    word, conventions = words[at], suggestion.conventions
    confidence = suggestion.confidence if chosen == suggestion.value else None
    words[at] = word._replace(mark_settled=True, mark_confidence=confidence)
    if not isinstance(chosen, Mark):
        return
    # A quotation that was accepted before its mark takes the mark in.
    quote = conventions.quotes[1] if word.quote_settled and conventions.quotes else ""
    unquoted = word.text.removesuffix(quote)
    text = with_mark(unquoted, chosen, conventions.spelling(chosen)) + word.text[len(unquoted) :]
    words[at] = words[at]._replace(text=conventions.widened(text))
    if suggestion.takes_space and chosen is not Mark.NONE:
        words[at] = words[at]._replace(space="", file_space=None)
    if suggestion.opener is not None:
        opener = words[at - suggestion.opener]
        text = with_opener(opener.text, conventions.opener(chosen))
        words[at - suggestion.opener] = opener._replace(text=text)
    if suggestion.follower:
        at += suggestion.follower.distance
        if core := follower_core(word, words[at], suggestion, chosen):
            text = with_core(words[at].text, core)
            words[at] = words[at]._replace(text=text, case_settled=True, case_confidence=confidence)


def _decide_quote(
    words: list[Word], at: int, suggestion: Suggestion, chosen: Mark | str | None
) -> None:
    first = suggestion.reach(at).start
    for end in (first, at):
        words[end] = words[end]._replace(quote_settled=True)
    if not isinstance(chosen, Quotation):
        return
    opening, closing = suggestion.conventions.quotes
    if core := quoted_core(words[first], suggestion):
        text, confidence = with_core(words[first].text, core), suggestion.confidence
        words[first] = words[first]._replace(
            text=text, case_settled=True, case_confidence=confidence
        )
    words[first] = words[first]._replace(text=opening + words[first].text)
    words[at] = words[at]._replace(text=with_closing_quote(words[at].text, closing, chosen))


def quoted_core(word: Word, suggestion: Suggestion) -> str | None:
    """Return the new core of a quotation's first word, if the quotation changes its case."""
    core = split_word(word.text).core
    if suggestion.value is not Quotation.SPEECH or word.case_settled or not core.islower():
        return None
    # Addresses and handles keep every character.
    return suggestion.conventions.opening(core) if _PLAIN_WORD.fullmatch(core) else None


def follower_core(word: Word, follower: Word, suggestion: Suggestion, mark: Mark) -> str | None:
    """Return the next word's new core, if putting this mark after `word` changes its case."""
    if suggestion.follower is None or mark.ends_sentence == mark_after(word.text).ends_sentence:
        return None
    core = suggestion.follower.opening if mark.ends_sentence else suggestion.follower.inside
    return None if core == split_word(follower.text).core else core
