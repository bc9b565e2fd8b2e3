"""Puts a Markdown file's markup back among words that may have been corrected."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from virgule.formats.characters import printable
from virgule.transcript.tokens import word_key
from virgule.transcript.transcript import Paragraph
from virgule.transcript.word import Word

SPECIAL = re.compile(r"[\\`*\[\]<>~|$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
"""What a renderer may take for markup."""
_ESCAPES = ("\\", "amp;")
_WORD_END = 1 << 30


class InnerMarkup(NamedTuple):
    """Markup that stood at an offset in a word."""

    offset: int
    position: int
    """In the file, which orders the markup at one offset."""
    word: int
    text: str
    opens: bool
    partner: int | None


def escape(text: str) -> str:
    return SPECIAL.sub(r"\\\g<0>", printable(text))


class MarkupWriter:
    """Writes words with their markup. `texts` has, by id, how the words with any were read."""

    def __init__(
        self,
        insets: Sequence[InnerMarkup],
        texts: Mapping[int, str],
        paragraphs: Sequence[Paragraph],
    ) -> None:
        self._texts = texts
        self._paragraph_of = {w.id: n for n, each in enumerate(paragraphs) for w in each.words}
        self._ids = sorted(self._paragraph_of)
        self._insets: dict[int, list[InnerMarkup]] = defaultdict(list)
        by_position = {each.position: each for each in insets}
        for inset in insets:
            partner = None if inset.partner is None else by_position.get(inset.partner)
            if partner and inset.opens:
                placed = list(self._placed_pair(inset, partner))
            elif partner:
                continue
            elif inset.text in _ESCAPES:
                placed = [inset]
            else:
                placed = list(self._placed_alone(inset))
            for each in placed:
                self._insets[each.word].append(each)

    def _placed_alone(self, inset: InnerMarkup) -> Iterator[InnerMarkup]:
        """A picture or a footnote's mark outlasts the word before it."""
        if self._ids:
            yield _moved(inset, self._ids[max(bisect_right(self._ids, inset.word) - 1, 0)])

    def _placed_pair(self, opener: InnerMarkup, closer: InnerMarkup) -> Iterator[InnerMarkup]:
        """Shrink a pair to the words that are left, and repeat it in each of their paragraphs."""
        first, stop = bisect_left(self._ids, opener.word), bisect_right(self._ids, closer.word)
        inside: dict[int, list[int]] = defaultdict(list)
        for word in self._ids[first:stop]:
            inside[self._paragraph_of[word]].append(word)
        for words in inside.values():
            yield from (_moved(opener, words[0]), _moved(closer, words[-1]))

    def __call__(self, word: Word) -> str:
        text, insets = word.text, self._insets.get(word.id, ())
        was = self._texts.get(word.id, "")
        # What the writer left unescaped, such as `[laughs]`, stays so.
        keeps_spelling = text == was or (
            SPECIAL.findall(text) == SPECIAL.findall(was)
            and not any(each.text in _ESCAPES for each in insets)
        )
        if not insets:
            return text if keeps_spelling else escape(text)
        pieces, at = [], 0
        for offset, _, markup in sorted(
            (_offset_in(text, was, each.offset), each.position, each.text)
            for each in insets
            if keeps_spelling or each.text not in _ESCAPES
        ):
            pieces += [text[at:offset], markup]
            at = offset
        pieces.append(text[at:])
        if not keeps_spelling:
            pieces[::2] = map(escape, pieces[::2])
        return "".join(pieces)


def _moved(inset: InnerMarkup, word: int) -> InnerMarkup:
    if word == inset.word:
        return inset
    return inset._replace(word=word, offset=0 if inset.opens else _WORD_END)


def _offset_in(text: str, was: str, offset: int) -> int:
    """Find the same place in a corrected word. A new mark goes after the markup that ends it."""
    if not offset or text == was:
        return min(offset, len(text))
    if offset >= len(was) and word_key(text) != word_key(was):
        return len(text)
    if text[:offset].lower() == was[:offset].lower():
        return min(offset, len(text))
    from_end = len(was) - offset
    return len(text) - from_end if from_end > 0 and text.endswith(was[offset:]) else len(text)
