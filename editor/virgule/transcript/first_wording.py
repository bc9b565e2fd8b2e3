"""Keeps the first wording of the words that an edit changes, adds or deletes.

`Word.first_wording` lists the words that first stood in a word's place, one a line: none for an
added word, and several where neighbours were deleted. Changing marks or case alone starts no list.
Edits to words that are off the record are not kept.
"""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from virgule.transcript.edit import Edit, Origin, difference, widened
from virgule.transcript.marks import mark_after
from virgule.transcript.suggestion import Aspect, Rewording, Suggestion
from virgule.transcript.tokens import word_key
from virgule.transcript.transcript import Transcript, one_line
from virgule.transcript.word import Word

_STORED = ("id", "space", "start", "end", "estimated", "speaker", "cue")
_CONTEXT = 12
"""How many changed words on either side are compared again, as one may be typed back."""


def first_words(word: Word) -> list[Word]:
    """Return the words that first stood in this one's place."""
    if word.first_wording is None:
        return [word]
    return [_word(line) for line in _lines(word)]


class Rewritten(NamedTuple):
    """How a word differs from its first wording."""

    before: str
    """What was deleted before it, or replaced by it."""
    is_new: bool
    after: str


def rewritten(word: Word) -> Rewritten | None:
    if word.first_wording is None:
        return None
    first = first_words(word)
    if (own := own_place(word, first)) is None:
        return Rewritten(one_line(first), True, "")
    return Rewritten(one_line(first[:own]), False, one_line(first[own + 1 :]))


def own_place(word: Word, first: Sequence[Word]) -> int | None:
    """Find the word among its first words, if it was not replaced."""
    key = word_key(word.text)
    same = [at for at, each in enumerate(first) if word_key(each.text) == key]
    return next((at for at in same if first[at].id == word.id), same[0] if same else None)


def without_first_wording(words: Sequence[Word]) -> list[Word]:
    return [w if w.first_wording is None else w._replace(first_wording=None) for w in words]


def erasing_first_wording(words: Sequence[Word]) -> Edit | None:
    return difference(0, words, without_first_wording(words), Origin.COMMAND)


def with_first_wording(edit: Edit, transcript: Transcript) -> Edit:
    """Return the edit, which is about to be made, with what it changes kept on the words."""
    if edit.decisions and not any(_changes_speech(each.suggestion) for each in edit.decisions):
        return edit
    words, stop = transcript.words, edit.start + len(edit.old)
    if (was := _spoken(edit.old)) == (now := _spoken(edit.new)):
        return _without_moved_secrets(edit, words)
    adds_a_source = edit.origin is Origin.COMMAND and set(was) <= set(now)
    if adds_a_source or not any(word.text for word in words):
        return edit
    before = words[_context_edge(words, edit.start, -1) : edit.start]
    after = words[stop : _context_edge(words, stop, 1)]
    typed = [w if word_key(w.text) else w._replace(first_wording=None) for w in edit.new]
    old, new = [*before, *edit.old, *after], [*before, *typed, *after]
    for at, lines in _Alignment(old, new).lines.items():
        same = len(lines) == 1 and _key(lines[0]) == word_key(new[at].text)
        new[at] = new[at]._replace(first_wording=None if same else "\n".join(lines))
    return widened(edit, before, new, after)


def _changes_speech(suggestion: Suggestion) -> bool:
    """Text that a recogniser invented was never said, so a verbatim export must not have it."""
    return suggestion.aspect is Aspect.WORDING and suggestion.kind is not Rewording.INVENTED


def _without_moved_secrets(edit: Edit, words: Sequence[Word]) -> Edit:
    """Words that were cut, pasted and taken off the record must not stay where they were cut."""
    moved = {w.id for w in edit.new if w.off_record and w.first_wording is not None}
    if not moved or edit.origin is not Origin.COMMAND:
        return edit
    before, after = words[: edit.start], words[edit.start + len(edit.old) :]
    new = [
        word._replace(first_wording=None)
        if word.first_wording
        and not word.off_record
        and any(each.id in moved for each in first_words(word))
        else word
        for word in (*before, *edit.new, *after)
    ]
    return widened(edit, before, new, after)


def _spoken(words: Sequence[Word]) -> list[tuple[int, str]]:
    return [(word.id, key) for word in words if (key := word_key(word.text))]


def _is_public(word: Word) -> bool:
    return bool(word_key(word.text)) and not word.off_record


def _context_edge(words: Sequence[Word], edge: int, step: int) -> int:
    """Go outwards to take in one unchanged word."""
    changed = 0
    while 0 <= (at := edge + min(step, 0)) < len(words) and changed < _CONTEXT:
        edge += step
        if words[at].off_record:
            break
        if _is_public(words[at]):
            if words[at].first_wording is None:
                break
            changed += 1
    return edge


def _lines(word: Word) -> list[str]:
    if word.first_wording is None:
        return [f"{word.text}\t{json.dumps([getattr(word, name) for name in _STORED])}"]
    return word.first_wording.split("\n") if word.first_wording else []


def _key(line: str) -> str:
    return word_key(line.rpartition("\t")[0])


def _word(line: str) -> Word:
    text, _, fields = line.rpartition("\t")
    return Word(text=text, **dict(zip(_STORED, json.loads(fields), strict=False)))


class _Alignment:
    """Shares out the old words' first wording among the new ones."""

    def __init__(self, old: Sequence[Word], new: Sequence[Word]) -> None:
        self.lines: dict[int, list[str]] = {}
        """By the place of each new word that has a list, or had one."""
        self._new = new
        self._unchanged: dict[int, Word] = {}
        self._places = [at for at, word in enumerate(new) if _is_public(word)]
        for lines, span in self._gaps([word for word in old if _is_public(word)]):
            self._align(lines, span)

    def _gaps(self, old: Sequence[Word]) -> Iterator[tuple[list[str], range]]:
        """Yield the first wording between unchanged words, with its span of `_places`."""
        new = [self._new[at] for at in self._places]
        numbers = {each: number for number, each in enumerate(_spoken(new))}
        lines, first = list[str](), 0
        for word in old:
            number = numbers.get((word.id, word_key(word.text)), -1)
            if number < first or (word.first_wording, new[number].first_wording) != (None, None):
                lines += _lines(word)
                continue
            self._unchanged[self._places[number]] = word
            if lines or number > first:
                yield lines, range(first, number)
            lines, first = [], number + 1
        yield lines, range(first, len(new))

    def _align(self, lines: list[str], span: range) -> None:
        from rapidfuzz.distance import Levenshtein

        places = self._places[span.start : span.stop]
        keys = [word_key(self._new[at].text) for at in places]
        steps = Levenshtein.opcodes([_key(line) for line in lines], keys)
        deleted, line, place = list[tuple[int, list[str]]](), 0, 0
        for block in steps.as_matching_blocks():
            gone, come = lines[line : block.a], places[place : block.b]
            for number, at in enumerate(come):
                self.lines[at] = gone[number : number + 1 if at != come[-1] else None]
            if gone and not come:
                deleted.append((span.start + block.b, gone))
            line, place = block.a + block.size, block.b + block.size
            for at, kept in zip(places[block.b : place], lines[block.a : line], strict=True):
                self.lines[at] = [kept]
        for number, gone in deleted:
            self._attach(number, gone)

    def _attach(self, number: int, gone: list[str]) -> None:
        """Deleted words go to the word before them if they went on with its sentence."""
        left, right = self._places[max(number - 1, 0) : number], self._places[number : number + 1]
        if left and (not right or _goes_on(self._held(left[0]), gone)):
            self.lines[left[0]] = self._held(left[0]) + gone
        elif right:
            self.lines[right[0]] = gone + self._held(right[0])

    def _held(self, at: int) -> list[str]:
        return self.lines[at] if at in self.lines else _lines(self._unchanged[at])


def _goes_on(lines: Sequence[str], following: Sequence[str]) -> bool:
    return bool(lines) and not ends_sentence(_word(lines[-1]), _word(following[0]))


def ends_sentence(word: Word, following: Word) -> bool:
    parted = word.has_hard_break or word.speaker != following.speaker
    return parted or mark_after(word.text).ends_sentence
