"""Picks the spoken words out of a run of text, with the marks and case that they already have."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from virgule.transcript.marks import Mark, mark_in
from virgule.transcript.roles import sound_labels
from virgule.transcript.tokens import QUOTES, Parts, split_word, without_marks, word_key
from virgule.transcript.word import Role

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
class SpokenWords:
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


def read_speech(words: Sequence[str], roles: Sequence[Role] | None = None) -> SpokenWords:
    """Skip what is not speech, symbols and lone marks.

    A lone mark, or one after a sound label, counts for the word before. Without `roles`, the
    words are taken for plain text.
    """
    if roles is None:
        labels = {at for label in sound_labels(words) for at in label}
        roles = [Role.SOUND if at in labels else Role.SPEECH for at in range(len(words))]
    speech, takes_mark = SpokenWords(), False
    for position, (word, role) in enumerate(zip(words, roles, strict=True)):
        parts = split_word(word)
        if role is Role.SPEECH and (parts.core.isalnum() or any(map(str.isalnum, parts.core))):
            speech.positions.append(position)
            speech.keys.append(_CLITICS.get(word.rstrip(",.?!").lower()) or word_key(word))
            speech.parts.append(parts)
            speech.marks.append(mark_in(parts.after))
            takes_mark = speech.marks[-1] is Mark.NONE
        elif role not in (Role.SPEECH, Role.SOUND):
            takes_mark = False
        elif takes_mark and (role is Role.SPEECH or without_marks(parts.after)):
            speech.marks[-1] = mark_in(parts.after)
            takes_mark = speech.marks[-1] is Mark.NONE
    return speech
