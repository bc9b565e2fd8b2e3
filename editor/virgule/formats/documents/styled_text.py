"""Collects the runs of a formatted document, and reads them as text with headings."""

from bisect import bisect_right

from virgule.formats.builder import Builder
from virgule.formats.passages import Passages
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Style


class StyledText:
    """A document's text, with the style of each run."""

    def __init__(self) -> None:
        self._texts: list[str] = []
        self._starts = [0]
        self._styles: list[Style] = []
        self._gap = ""

    def add(self, text: str, style: Style = Style.PLAIN) -> None:
        if self._gap and not text.strip():
            return
        text, self._gap = self._gap + text, ""
        self._texts.append(text)
        self._starts.append(self._starts[-1] + len(text))
        self._styles.append(style)

    def part(self, gap: str) -> None:
        """Put this before the next text, in place of any other gap: empty blocks add nothing."""
        self._gap = gap

    def build(self, builder: Builder) -> Transcript:
        passages = Passages("".join(self._texts))
        passages.add_to(builder, lambda at: self._styles[bisect_right(self._starts, at) - 1])
        for _, message in passages.warnings:
            builder.warn(message)
        return builder.build()
