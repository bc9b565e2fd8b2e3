"""A text file's speech, and the way in which its syntax spells headings and words."""

import json
from collections.abc import Callable, Mapping, Sequence

from virgule.formats.passages import Passages
from virgule.transcript.tokens import tokenize
from virgule.transcript.transcript import Paragraph
from virgule.transcript.word import Style, Word


class TextFile:
    """Plain text, whose lines end in line feeds. A syntax with markup extends this."""

    FORMAT = "txt"

    def __init__(self, source: str) -> None:
        self.source = source
        self.passages = Passages(source)

    def place(self, start: int, end: int, with_markup: bool = True) -> tuple[int, int]:
        """Find in the source a stretch of the passages' text."""
        return start, end

    def heading_place(self, start: int) -> int:
        """Find in the source where the headings of a passage begin."""
        return start

    def style_at(self, offset: int) -> Style:
        return Style.PLAIN

    def note_spellings(self, words: list[Word]) -> dict[str, str]:
        """Return the `Source.details` that `speller` needs."""
        text = self.passages.text
        written = (w for p in self.passages.all for w, _ in tokenize(text[p.start : p.end]))
        # The editor shows a stand-in for characters that it cannot hold.
        pairs = zip(words, written, strict=True)
        return {"originals": json.dumps([(w.id, w.text, was) for w, was in pairs if w.text != was])}

    @staticmethod
    def speller(
        details: Mapping[str, str], paragraphs: Sequence[Paragraph]
    ) -> Callable[[Word], str]:
        """Return a function that writes a word as the file had it, with any corrections."""
        originals = {(id_, shown): was for id_, shown, was in json.loads(details["originals"])}
        return lambda word: originals.get((word.id, word.text), word.text)

    @staticmethod
    def escaped(text: str) -> str:
        return text

    @staticmethod
    def as_speech(line_start: str) -> str:
        """Keep the start of a line from being taken for markup."""
        return line_start

    @staticmethod
    def heading(time: str, label: str) -> str:
        return time + label

    @staticmethod
    def spelled_afresh(word: Word) -> str:
        """Write a word without the markup that it had."""
        return word.text
