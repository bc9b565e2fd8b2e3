"""Puts other words, or none, in the place of some, keeping their times, speaker and marks."""

from collections.abc import Callable, Sequence

from virgule.transcript.casing import Case, capitalised, case_of
from virgule.transcript.marks import Mark, mark_after, mark_in, with_mark
from virgule.transcript.times import shares
from virgule.transcript.tokens import split_word, tokenize, with_core, without_marks
from virgule.transcript.word import Word

_HESITATIONS = (Mark.NONE, Mark.COMMA, Mark.LIST_COMMA, Mark.DASH, Mark.ELLIPSIS)
"""Marks that go with a dropped word."""


def reworded(old: Sequence[Word], text: str, new_id: Callable[[], int]) -> list[Word]:
    """Return the words of `text`, to stand for `old`. Their wording and case are settled."""
    first, last, tokens = old[0], old[-1], list(tokenize(text))
    kept = old if len(tokens) == len(old) else _sharing(old, [each for each, _ in tokens], new_id)
    new = [
        word._replace(
            text=each,
            space=space,
            confidence=None,
            file_space=None,
            flowed=False,
            wording_settled=True,
            case_settled=True,
            case_confidence=None,
            mark_settled=True,
            mark_confidence=None,
        )
        for word, (each, space) in zip(kept, tokens, strict=True)
    ]
    new[0] = new[0]._replace(text=split_word(first.text).before + new[0].text)
    after = split_word(last.text).after
    if text.endswith(".") and after.count(".") == 1:
        after = after.replace(".", "")
    new[-1] = new[-1]._replace(
        text=new[-1].text + after,
        space=last.space,
        file_space=last.file_space,
        flowed=last.space == " " and any(word.flowed for word in old),
        mark_settled=last.mark_settled or bool(split_word(text).after),
        mark_confidence=last.mark_confidence,
    )
    return new


def _sharing(old: Sequence[Word], texts: Sequence[str], new_id: Callable[[], int]) -> list[Word]:
    """Share out the old words' time. What ran over two cues goes into the first."""
    model = old[0]._replace(
        off_record=any(word.off_record for word in old),
        highlighted=any(word.highlighted for word in old),
        note=next((word.note for word in old if word.note), None),
        tags=next((word.tags for word in old if word.tags), None),
        estimated=old[0].start is not None and (len(texts) > 1 or any(w.estimated for w in old)),
    )
    new = [model._replace(id=old[at].id if at < len(old) else new_id()) for at in range(len(texts))]
    ends = [word.end for word in old if word.end is not None and word.cue == model.cue]
    if model.start is None or not ends:
        return new
    times = shares(texts, model.start, max(ends))
    return [w._replace(start=start, end=end) for w, (start, end) in zip(new, times, strict=True)]


def closed_up(
    before: Word | None, dropped: Sequence[Word], after: Word | None, takes_comma: bool = False
) -> list[Word]:
    """Return the words on either side, with what the dropped ones did for the sentence."""
    first, last = dropped[0], dropped[-1]
    openers, core, _ = split_word(first.text)
    closing = split_word(last.text).after
    if openers and without_marks(closing):  # A whole quotation or aside.
        openers, closing = "", ""
    begins_turn = before is None or _parted(before, first)
    opens = begins_turn or bool(openers) or bool(before and _ends_clause(before))
    if after and not _parted(last, after):
        text = after.text
        if opens and case_of(core) is not Case.LOWER:
            text = with_core(text, capitalised(split_word(text).core))
        after = after._replace(text=openers + text)
    if before and not begins_turn:
        before = _marked(before, closing, takes_comma)
    if before:
        before = _spaced(before, dropped, after)
    return [word for word in (before, after) if word]


def _parted(word: Word, following: Word) -> bool:
    return word.has_hard_break or word.speaker != following.speaker or not word.text


def _ends_clause(word: Word) -> bool:
    no_word = not any(map(str.isalnum, word.text)) or word.text.endswith("]")
    return no_word or mark_after(word.text) not in (Mark.NONE, Mark.COMMA)


def _marked(word: Word, closing: str, takes_comma: bool) -> Word:
    """Hand the dropped words' closing marks to the word before them."""
    present, closers = mark_after(word.text), without_marks(closing)
    if present not in _HESITATIONS or word.text.endswith("]"):
        return word._replace(text=word.text + closers)
    bare = with_mark(word.text, Mark.NONE)
    if closers or mark_in(closing) not in _HESITATIONS:
        if bare.endswith(".") and mark_in(closing) is Mark.STOP:
            closing = closers
        return word._replace(text=bare + closing)
    if takes_comma and present is Mark.COMMA and not word.mark_settled:
        return word._replace(text=bare, mark_confidence=None)
    return word


def _spaced(word: Word, dropped: Sequence[Word], after: Word | None) -> Word:
    last = dropped[-1]
    if after is None or (last.has_hard_break and not word.has_hard_break):
        return word._replace(space=last.space, file_space=last.file_space, flowed=False)
    if word.ends_paragraph or not word.space:
        return word
    line_break = last.file_space if last.cue == word.cue else None
    flowed = any(each.flowed for each in dropped)
    return word._replace(flowed=flowed, file_space=word.file_space or line_break)
