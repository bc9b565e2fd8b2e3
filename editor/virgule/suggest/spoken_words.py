"""Picks the spoken words out of a run of text, with the marks and case that they already have."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from virgule.transcript.marks import Mark, mark_in
from virgule.transcript.tokens import QUOTES, Parts, split_word, word_key

_BRACKETS = {"[": "]", "<": ">", "(": ")", "（": "）"}
# A longer bracket is taken for speech. Round ones mostly hold real asides.
_LONGEST_NOTE = {"[": 8, "<": 1, "(": 1, "（": 3}
_LONGEST_CAPTION_NOTE, _LONGEST_NOTE_INSIDE_A_LINE = 8, 2
# Tokenised text sets these apart. Their keys keep the apostrophe, which ties them to their word.
_CLITICS = {mark + end: "'" + end for mark in "'’" for end in ("s", "re", "m", "ll", "ve", "d")}
_MARK_SIGNS = {mark: mark.text for mark in Mark} | {
    Mark.DASH: "-",
    Mark.ELLIPSIS: ",",
    Mark.LIST_COMMA: ",",
}
SIGNS = '),.?!:;-"('
"""The punctuation that an encoder can be shown."""


@dataclass(slots=True)
class Speech:
    """Parallel lists, with an entry for each spoken word."""

    positions: list[int] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    parts: list[Parts] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.keys)

    def gaps(self, words: Sequence[str]) -> list[str]:
        """Return all that stands after each spoken word's core, up to the next one's."""
        stops = [*self.positions[1:], len(words)]
        openers = [*(parts.before for parts in self.parts[1:]), ""]
        return [
            parts.after + "".join(words[at + 1 : stop]) + opener
            for at, stop, parts, opener in zip(
                self.positions, stops, self.parts, openers, strict=False
            )
        ]

    def signs(self, words: Sequence[str]) -> list[str]:
        """Return the punctuation after each spoken word, in `SIGNS` and in their order."""
        return [
            ")" * (")" in gap)
            + _MARK_SIGNS[mark]
            + '"' * (not QUOTES.isdisjoint(gap))
            + "(" * ("(" in gap)
            if gap
            else ""
            for mark, gap in zip(self.marks, self.gaps(words), strict=True)
        ]


def quotes_among(signs: Sequence[str]) -> list[str]:
    return ['"' * ('"' in each) for each in signs]


def read_speech(words: Sequence[str], line_starts: Collection[int] = ()) -> Speech:
    """Skip notes (`[music]`), symbols and lone marks. Their marks count for the word before.

    `line_starts` holds the positions at which the lines of cues begin, if the words are in cues.
    """
    speech, note_end = Speech(), 0
    for position, word in enumerate(words):
        if position >= note_end and word[:1] in _BRACKETS:
            note_end = _note_end(words, position, _LONGEST_NOTE[word[0]])
            if line_starts and word[0] == "(":
                note_end = _caption_note_end(words, position, line_starts)
        parts = split_word(word)
        if position >= note_end and (parts.core.isalnum() or any(map(str.isalnum, parts.core))):
            speech.positions.append(position)
            speech.keys.append(_CLITICS.get(word.rstrip(",.?!").lower()) or word_key(word))
            speech.parts.append(parts)
            speech.marks.append(mark_in(parts.after))
        elif speech.marks and speech.marks[-1] is Mark.NONE and position + 1 >= note_end:
            speech.marks[-1] = mark_in(parts.after)
    return speech


def _caption_note_end(words: Sequence[str], start: int, line_starts: Collection[int]) -> int:
    """Captions name sounds in round brackets: briefly, in capitals, or at the edge of a line."""
    end = _note_end(words, start, _LONGEST_CAPTION_NOTE)
    at_edge = start in line_starts or end in line_starts or end == len(words)
    at_edge |= start > 0 and not any(map(str.isalnum, words[start - 1]))  # After `>>` or a dash.
    brief = end - start <= _LONGEST_NOTE_INSIDE_A_LINE
    return end if at_edge or brief or "".join(words[start:end]).isupper() else start


def _note_end(words: Sequence[str], start: int, longest: int) -> int:
    opener = words[start][0]
    for position in range(start, min(start + longest, len(words))):
        if _BRACKETS[opener] in words[position]:
            return position + 1
    return start
