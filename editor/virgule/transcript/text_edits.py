"""Turns a change of text into an edit of words that keeps their times, speakers and cues."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from virgule.transcript.casing import case_of
from virgule.transcript.edit import Edit, Origin, common_ends, difference
from virgule.transcript.flow import flowed
from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.matching import matched
from virgule.transcript.times import TYPICAL_WORD_MS, shares
from virgule.transcript.tokens import split_word, tokenize, word_key
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Rejected, Word, shown_words

_Token = tuple[str, str]


def retype(
    transcript: Transcript, paragraph: int, count: int, text: str, caret: int | None = None
) -> Edit | None:
    """Make `count` shown paragraphs read `text`. The change begins no later than `caret`."""
    span = transcript.word_range(paragraph, count)
    words = transcript.words[span.start : span.stop]
    shown = "".join(parts := shown_words(words))
    if shown == text:
        return None
    head, tail = common_ends(shown, text, caret)
    edges = [0, *accumulate(map(len, parts))]
    # A word on either side is taken too, as the change may join it or add to its space.
    first = max(bisect_right(edges, head - 1) - 1, 0)
    at_next_word = edges[first + 1 : first + 2] == [head] and not text.startswith("\n", head)
    if at_next_word and _opens_cue_or_turn(transcript, words[first : first + 2]):
        first += 1
    stop = min(bisect_right(edges, len(shown) - tail), len(words))
    typed = text[edges[first] : len(text) - (len(shown) - edges[stop])]
    old = words[first:stop]
    seam = len(typed)
    if len(old) > 1 and edges[stop - 1] == len(shown) - tail and _stay_apart(old[-2], old[-1]):
        seam -= len(old[-1].shown)
    start = span.start + first
    new = _Matcher(transcript, start, old).match(_tokens(typed[:seam]) + _tokens(typed[seam:]))
    # Of two like words, the matcher may have kept the one that was deleted.
    if old and new:
        last_letter = edges[stop] - len(old[-1].space)
        for end, survives in ((0, edges[first] < head), (-1, last_letter > len(shown) - tail)):
            if survives and old[end].off_record:
                new[end] = new[end]._replace(off_record=True)
    return difference(start, old, flowed(new), Origin.TYPING)


def _opens_cue_or_turn(transcript: Transcript, pair: Sequence[Word]) -> bool:
    """What is typed at the start of a caption or a turn belongs to it, as at a paragraph's."""
    if len(pair) < 2 or not pair[0].space:
        return False
    left, right = pair
    return left.speaker != right.speaker or (transcript.is_captioned and left.cue != right.cue)


def _stay_apart(left: Word, right: Word) -> bool:
    """Tell words that remain two, each with its own times, with no space left between them."""
    return (
        not left.space
        or left.ends_paragraph
        or bool(split_word(left.text).after)
        or (left.secret_after and right.secret_before)
        or (left.speaker, left.cue, left.off_record) != (right.speaker, right.cue, right.off_record)
    )


def _tokens(text: str) -> list[_Token]:
    tokens = []
    for line in re.findall(r"[^\n]*\n|[^\n]+", text):
        if indent := line[: len(line) - len(line.lstrip())]:
            tokens.append(("", indent))
        tokens += tokenize(line)
    return tokens


class _Matcher:
    """Gives each new token what it should inherit from the words that it replaces."""

    def __init__(self, transcript: Transcript, start: int, old: Sequence[Word]) -> None:
        self._transcript, self._start, self._old = transcript, start, old

    def match(self, tokens: Sequence[_Token]) -> list[Word]:
        old_keys = [word_key(word.text) or word.text for word in self._old]
        new_keys = [word_key(text) or text for text, _ in tokens]
        words: list[Word] = []
        steps = list(matched(old_keys, new_keys))
        secret = any(w.off_record for step in steps if not step.same for w in self._old[step.old])
        for same, was, now in steps:
            old, new = self._old[was], tokens[now]
            if len(old) == len(new):
                words += map(_changed, old, new)
            elif any(word.text for word in old):
                words += self._shared([word for word in old if word.text], new)
            else:
                opens = not words or words[-1].ends_paragraph
                words += self._inserted(self._start + was.start, new, opens)
            if secret and not same:
                # Whatever takes the place of a word that is off the record may hold part of it.
                words[now] = [word._replace(off_record=True) for word in words[now]]
        return words

    def _shared(self, old: Sequence[Word], tokens: Sequence[_Token]) -> list[Word]:
        """Let several tokens take the place of a different number of words."""
        if not tokens:
            return []
        donors = [old[index * len(old) // len(tokens)] for index in range(len(tokens))]
        words = self._fresh(tokens, donors, old[0].start, old[-1].end)
        first, last = _changed(old[0], tokens[0]), _changed(old[-1], tokens[-1])
        words[0] = words[0]._replace(id=first.id, case_settled=first.case_settled)
        words[-1] = words[-1]._replace(
            mark_settled=last.mark_settled,
            quote_settled=last.quote_settled,
            file_space=last.file_space,
            flowed=last.flowed,
            space=last.space,
        )
        return words

    def _inserted(self, index: int, tokens: Sequence[_Token], opens_paragraph: bool) -> list[Word]:
        """Fit new words into the gap before `index`, as part of the paragraph that they are in."""
        if not tokens:
            return []
        words = self._transcript.words
        before = words[index - 1] if index else None
        after = words[index] if index < len(words) else None
        leads = opens_paragraph and not tokens[-1][1].endswith("\n")
        donor = (after if leads else before) or before or after or Word(0, "")
        if after and after.off_record and not tokens[-1][1].endswith("\n"):
            donor = donor._replace(off_record=True)  # It may be the passage's first word, retyped.
        start, end = before.end if before else None, after.start if after else None
        if start is None or end is None:
            start = end = end if start is None else start
        elif leads:
            start = min(max(start, end - TYPICAL_WORD_MS * len(tokens)), end)
        else:
            end = min(end, start + TYPICAL_WORD_MS * len(tokens))
        return self._fresh(tokens, [donor] * len(tokens), start, end)

    def _fresh(
        self, tokens: Sequence[_Token], donors: Sequence[Word], start: int | None, end: int | None
    ) -> list[Word]:
        times: Sequence[tuple[int | None, int | None]] = [(None, None)] * len(tokens)
        if start is not None and end is not None:
            times = shares([text for text, _ in tokens], start, end)
        return [
            Word(
                self._transcript.new_id(),
                text,
                space,
                begins,
                ends,
                estimated=begins is not None,
                speaker=donor.speaker,
                cue=donor.cue,
                style=donor.style,
                role=donor.role,
                colour=donor.colour,
                place=donor.place,
                first_cue=donor.first_cue,
                language=donor.language,
                highlighted=donor.highlighted,
                note=donor.note,
                tags=donor.tags,
                off_record=donor.off_record,
            )
            for (text, space), donor, (begins, ends) in zip(tokens, donors, times, strict=True)
        ]


def _changed(word: Word, token: _Token) -> Word:
    """Keep a word's identity under new text. A mark or case that was typed is settled."""
    text, space = token
    if word.text + space == word.shown or space == word.space:
        word = word._replace(flowed=word.flowed and space != word.space)
        space = word.space
    else:
        word = word._replace(flowed=False, file_space=None)
    if text != word.text:
        was, now = split_word(word.text).core, split_word(text).core
        if word.text and mark_after(text) is not mark_after(word.text):
            # A mark that is taken out would be suggested again, as a rejected one would.
            removed = Rejected.MARK if mark_after(text) is Mark.NONE else Rejected.NOTHING
            rejected = word.rejected & ~Rejected.MARK | removed
            word = word._replace(mark_settled=True, mark_confidence=None, rejected=rejected)
        if word.text and case_of(now) is not case_of(was):
            rejected = word.rejected & ~Rejected.CASE
            word = word._replace(case_settled=True, case_confidence=None, rejected=rejected)
        if was.lower() != now.lower():
            word = word._replace(confidence=None)
    return word._replace(text=text, space=space)
