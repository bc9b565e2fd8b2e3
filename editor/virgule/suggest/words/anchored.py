"""Keeps suggestions that were worked out on a snapshot with their words, through later edits."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from virgule.suggest.stretch import Stretch
from virgule.transcript.suggestion import Placed, Suggestion
from virgule.transcript.tokens import word_key
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word


class _Anchor(NamedTuple):
    suggestion: Suggestion
    words: list[tuple[int, str]]
    """The id and the key of each."""


def _identities(words: Sequence[Word]) -> list[tuple[int, str]]:
    return [(word.id, word_key(word.text)) for word in words]


class AnchoredAdviser:
    """An `Adviser` that repeats a suggestion while its words stand, and again after Undo."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._anchors: dict[int, tuple[_Anchor, int]] = {}
        """By the id of each of its words, with that word's place in it."""

    def revise(
        self, words: Sequence[Word], cleared: Iterable[int], found: Iterable[Placed]
    ) -> set[int]:
        """Drop what was suggested at the `cleared` positions of a snapshot, and take new ones.

        Return the ids of the words whose suggestions have changed.
        """
        changed = set[int]()
        for position in cleared:
            if held := self._anchors.get(words[position].id):
                for number, _ in held[0].words:
                    self._anchors.pop(number, None)
                    changed.add(number)
        for position, suggestion in found:
            run = words[position : position + suggestion.length]
            anchor = _Anchor(suggestion, _identities(run))
            self._anchors.update((word.id, (anchor, place)) for place, word in enumerate(run))
            changed.update(word.id for word in run)
        return changed

    def __call__(self, stretch: Stretch, _language: str) -> Iterator[Placed]:
        return self.standing(stretch.target)

    def standing(self, positions: Iterable[int]) -> Iterator[Placed]:
        words, seen = self._transcript.words, set[int]()
        for position in positions:
            if (found := self._anchors.get(words[position].id)) is None:
                continue
            (suggestion, identities), start = found[0], position - found[1]
            if start not in seen:
                seen.add(start)
                if start >= 0 and _identities(words[start : start + len(identities)]) == identities:
                    yield Placed(start, suggestion)
