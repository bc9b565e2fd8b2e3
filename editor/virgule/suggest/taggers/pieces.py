"""Turns words into the encoder's sub-word pieces, the same way for training and for use."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from virgule.suggest.spoken_words import SIGNS
from virgule.transcript.tokens import is_han

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# Longer words keep their first and last pieces, so that any word fits in a window.
MOST_PIECES = 8
_LONGEST_WORD, _LONGEST_UNSPACED_WORD = 60, 4


class Pieces(NamedTuple):
    """Piece ids, and the positions of each word's first and last piece among them."""

    ids: NDArray[np.int64]
    first: NDArray[np.int64]
    last: NDArray[np.int64]

    @property
    def inside(self) -> NDArray[np.bool_]:
        """Tell the words that end in the middle of a piece, where no mark can go."""
        return np.append(self.last[:-1] == self.first[1:], False)[: len(self.last)]


@cache
def simplifier() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


class PieceCutter:
    """Cuts words into pieces with a pack's tokenizer."""

    def __init__(self, tokenizer: "Tokenizer") -> None:
        # Users' text stays text: a typed `<s>` is not the start of a window.
        tokenizer.encode_special_tokens = True
        self._tokenizer = tokenizer
        self._start, self._end, self.mask = map(tokenizer.token_to_id, ("<s>", "</s>", "<mask>"))
        # SentencePiece reads a line feed as a space, so there the end of a text stands for it.
        line_feed = self._encode("\n")
        self._turn = (
            line_feed[0] if line_feed and "\n" in tokenizer.decode(line_feed) else self._end
        )
        self._signs = {sign: self._encode(sign)[-1] for sign in SIGNS}
        self._pieces_of = lru_cache(maxsize=1 << 15)(self._word_pieces)
        self._known_as = cache(self._known_character)

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def cut(
        self,
        keys: Sequence[str],
        turn_ends: Sequence[bool],
        opens_turn: bool,
        signs: Sequence[str] | None = None,
    ) -> Pieces:
        """Cut a run of words, each followed by its signs and by the end of its turn."""
        ids = [self._turn] if opens_turn else []
        first: list[int] = []
        last: list[int] = []
        unspaced = [*map(is_han, keys), False]
        for index, (key, ends_turn) in enumerate(zip(keys, turn_ends, strict=True)):
            shown = signs[index] if signs else ""
            if not unspaced[index]:
                first.append(len(ids))
                ids += self._pieces_of(key)
                last.append(len(ids) - 1)
            elif ends_turn or shown or not unspaced[index + 1]:
                run = self._cut_unspaced(keys[len(first) : index + 1])
                first += (run.first + len(ids)).tolist()
                last += (run.last + len(ids)).tolist()
                ids += run.ids.tolist()
            ids += map(self._signs.__getitem__, shown)
            if ends_turn:
                ids.append(self._turn)
        return Pieces(*(np.array(values, dtype=np.int64) for values in (ids, first, last)))

    def _cut_unspaced(self, keys: Sequence[str]) -> Pieces:
        """Cut the words as one text, as the encoder learned them. Several may share a piece."""
        keys = ["".join(map(self._known_as, key[-_LONGEST_UNSPACED_WORD:])) for key in keys]
        encoding = self._tokenizer.encode("".join(keys), add_special_tokens=False)
        starts, stops = np.array(encoding.offsets).T
        edges = np.cumsum([0, *map(len, keys)])
        last = np.searchsorted(starts, edges[1:]) - 1
        first = np.minimum(np.searchsorted(stops, edges[:-1], side="right"), last)
        return Pieces(np.array(encoding.ids), first, last)

    def _known_character(self, character: str) -> str:
        """A pack that learned from Simplified Chinese lacks most Traditional characters."""
        known = self._tokenizer.token_to_id(character) is not None
        return character if known else simplifier().convert(character)

    def _word_pieces(self, key: str) -> list[int]:
        ids = self._encode(" " * (key[:1] != "'") + key[:_LONGEST_WORD])
        return ids if len(ids) <= MOST_PIECES else [*ids[: MOST_PIECES - 1], ids[-1]]

    def framed(self, ids: NDArray[np.int64]) -> NDArray[np.int64]:
        """Add the window's start and end pieces, which moves every position on by one."""
        return np.array([self._start, *ids.tolist(), self._end], dtype=np.int64)
