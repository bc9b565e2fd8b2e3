"""Which pack serves each word of a transcript."""

from collections.abc import Sequence

import numpy as np

from virgule.suggest.packs.choice import Choice
from virgule.suggest.stretch import Stretch
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word


class PackMap:
    """`numbers` indexes `packs`, in which 0 is no pack. Its owner splices it with the words."""

    def __init__(self, transcript: Transcript, choice: Choice) -> None:
        self._transcript = transcript
        self._words = words = transcript.words
        self.packs = list(dict.fromkeys([None, choice.pack, *choice.others.values()]))
        self.numbers = np.ones(len(words), dtype=np.int8)
        if choice.others:
            numbers = {pack: number for number, pack in enumerate(self.packs)}
            self.numbers[:] = [numbers[choice.others.get(w.id, choice.pack)] for w in words]

    def in_one_language(self, span: range) -> range:
        """Cut a span short where the language of its first word ends."""
        same = self.numbers[span.start : span.stop] == self.numbers[span.start]
        return range(span.start, span.start + (len(same) if same.all() else int(same.argmin())))

    def stretch(self, target: range, context: int) -> Stretch:
        """To the tagger, each run of one language is a document of its own."""
        start = max(target.start - context - 1, 0)
        before = self.numbers[start : target.start] != self.numbers[target.start]
        opening = start + int(np.flatnonzero(before)[-1]) + 1 if before.any() else 0
        closing = self.in_one_language(range(target.start, target.stop + context + 1)).stop
        within, captioned = range(opening, closing), self._transcript.is_captioned
        return Stretch.around(self._words, target, context, within, captioned)

    def numbers_of(self, start: int, old: Sequence[Word], new: Sequence[Word]) -> list[int]:
        """Words that stay keep their language, and new ones take that of the word before."""
        numbers = self.numbers
        kept = dict(zip((word.id for word in old), numbers[start:].data, strict=False))
        joins = not old and start and not self._words[start - 1].has_hard_break
        number = int(numbers[min(start - bool(joins), len(numbers) - 1)]) if len(numbers) else 1
        return [number := kept.get(word.id, number) for word in new]
