"""What is laid over the text of the paragraphs in view: chips, styles and decorations."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFont, QTextBlock, QTextCharFormat, QTextLayout, QTextLine

from virgule.suggest.review import Review
from virgule.transcript.suggestion import FOLLOWER_REACH, OPENER_REACH, Placed
from virgule.transcript.transcript import Change
from virgule.transcript.word import Word
from virgule.ui.text import shading
from virgule.ui.text.chips import Chip, chips_of, side_by_side
from virgule.ui.text.insets import Inset, inset_formats
from virgule.ui.text.mirror import Mirror, qt_length
from virgule.ui.theme import Theme

Decorator = Callable[[int, Word], QTextCharFormat | None]
InsetMaker = Callable[[int, Word], Sequence[Inset]]


@dataclass
class Laid:
    """One paragraph's overlay. Its chips count from the paragraph's start."""

    suggestions: list[Placed] | None
    """None once the user has typed here, when the chips have only been moved along."""
    chips: list[Chip]
    formats: list[QTextLayout.FormatRange]
    boxes: dict[int, list[tuple[Chip, QRectF]]] = field(default_factory=dict)
    """Where the chips that have been painted lie, line by line, by their numbers."""
    bands: list[tuple[QRectF, QColor]] | None = None
    """The backgrounds of decorated words, once they have been painted."""
    has_insets: bool = False


class Overlay:
    """Keeps the chips and character formats of the paragraphs in view."""

    def __init__(self, mirror: Mirror, font: Callable[[], QFont], theme: Callable[[], Theme]):
        self.decorators: list[Decorator] = []
        self.inset_makers: list[InsetMaker] = []
        self.laid: dict[int, Laid] = {}
        """By paragraph."""
        self._mirror = mirror
        self._font, self._theme = font, theme
        self._typed_in: int | None = None
        self._typed_line: tuple[int, tuple[int, int, int, float]] | None = None
        """The line that was typed in, and the `_extent` that it has if no other line moves."""

    def chips_for(self, suggestions: Sequence[Placed], origin: int = 0) -> list[Chip]:
        def position_of(index: int) -> int:
            return self._mirror.position_of(index) - origin

        words = self._mirror.shown.words
        chips = (chip for each in suggestions for chip in chips_of(each, words, position_of))
        return list(side_by_side(chips))

    def lay(self, block: QTextBlock, review: Review | None) -> bool:
        """Bring a paragraph's overlay up to date with the suggestions. Return whether it moved."""
        number, layout = block.blockNumber(), block.layout()
        suggestions = self._suggestions(number, review) if review else []
        known = self.laid.get(number)
        if (known and known.suggestions == suggestions) or layout.preeditAreaText():
            return False
        chips = self.chips_for(suggestions, block.position())
        chips = [chip for chip in chips if 0 <= chip.start < block.length()]
        formats = list(self._word_formats(number, block.position()))
        formats += (insets := self._inset_formats(number, block.position()))
        formats += shading.chip_formats(chips, self._font(), self._theme())
        self.laid[number] = Laid(suggestions, chips, formats, has_insets=bool(insets))
        if formats != layout.formats():
            with self._mirror.writing():
                layout.setFormats(formats)
                block.document().markContentsDirty(block.position(), block.length())
        return True

    def _suggestions(self, paragraph: int, review: Review) -> list[Placed]:
        """A suggestion's capital, or what opens it, may lie in another paragraph than its mark."""
        span = self._mirror.shown.word_range(paragraph)
        runs_on = bool(span) and not self._mirror.transcript.words[span.stop - 1].has_hard_break
        back = max(FOLLOWER_REACH, review.longest_wording)
        wider = range(span.start - back, span.stop + OPENER_REACH * runs_on)
        return [
            each
            for each in review.suggestions(wider)
            if each.position in span
            or span.start in (reach := each.suggestion.reach(each.position))
            or span.stop - 1 in reach
        ]

    def _word_formats(self, paragraph: int, origin: int) -> Iterator[QTextLayout.FormatRange]:
        span = self._mirror.shown.word_range(paragraph)
        for index, start in zip(span, self._mirror.word_edges(paragraph), strict=False):
            word = self._mirror.shown.words[index]
            for decorate in self.decorators:
                if (look := decorate(index, word)) is not None:
                    yield shading.word_format(start - origin, word, look)
            if word.style:
                yield shading.style_format(start - origin, qt_length(word.text), word.style)

    def _inset_formats(self, paragraph: int, origin: int) -> list[QTextLayout.FormatRange]:
        span = self._mirror.shown.word_range(paragraph)
        words = self._mirror.shown.words[span.start : span.stop]
        insets = [
            [inset for make in self.inset_makers for inset in make(index, word)]
            for index, word in zip(span, words, strict=True)
        ]
        starts = [edge - origin for edge in self._mirror.word_edges(paragraph)]
        return list(inset_formats(words, starts, insets, self._font()))

    def shift(self, block: QTextBlock, position: int, removed: int, added: int) -> None:
        """Move a paragraph's overlay along with typing, before Qt lays its lines out.

        That is all that a keystroke costs here. The suggestions catch up when the typing pauses.
        """
        at, by = position - block.position(), added - removed
        if not (laid := self.laid.get(block.blockNumber())) or block.layout().preeditAreaText():
            return
        touched = [c for c in laid.chips if c.start <= at + removed and at <= c.end]
        gone = {
            place for chip in touched for place in range(chip.start - chip.crowded, chip.end + 1)
        }
        laid.chips = [
            chip if chip.start < at else chip.moved(by)
            for chip in laid.chips
            if chip not in touched
        ]
        laid.formats = [each for each in laid.formats if each.start not in gone]
        for each in laid.formats:
            if (start := each.start) >= at + removed:
                each.start = start + by
            elif start + each.length > at:
                each.length = max(each.length + by, 0)
        laid.suggestions, laid.boxes = None, {}
        laid.bands = [] if laid.bands == [] else None
        if (line := block.layout().lineForTextPosition(at)).isValid():
            _, start, end, height = _extent(block, line)
            blocks = len(self._mirror.shown.paragraph_starts)
            if all(start <= place <= end for place in (*gone, at + removed)):
                self._typed_line = line.lineNumber(), (blocks, start, end + by, height)
        block.layout().setFormats(laid.formats)
        self._typed_in = block.blockNumber()

    def lone_changed_line(self, block: QTextBlock) -> QRectF | None:
        """Return the place of the line that was just typed in, if no word has changed lines."""
        typed, self._typed_line = self._typed_line, None
        if typed and typed[0] < block.layout().lineCount():
            line = block.layout().lineAt(typed[0])
            if _extent(block, line) == typed[1]:
                return line.rect()
        return None

    def follow(self, change: Change) -> bool:
        """Forget what a change has made wrong. Return whether that is anything."""
        typed_in, self._typed_in = self._typed_in, None
        first, count = change.first_paragraph, change.old_paragraphs
        # A change of a paragraph's last word counts the next paragraph too.
        inside = change.start + len(change.new) <= self._mirror.shown.word_range(first).stop
        if count == change.new_paragraphs and first == typed_in and inside:
            return False
        stop = first + count if count == change.new_paragraphs else None
        self.laid = {n: laid for n, laid in self.laid.items() if n < first or (stop and n >= stop)}
        return True


def _extent(block: QTextBlock, line: QTextLine) -> tuple[int, int, int, float]:
    """Return the count of paragraphs, and a line's first character, its end and its height."""
    start = line.textStart()
    return block.document().blockCount(), start, start + line.textLength(), line.height()
