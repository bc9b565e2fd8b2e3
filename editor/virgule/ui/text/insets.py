"""Short texts that are drawn in the line without being part of it, such as deleted words.

An inset is painted into room that is added after a word's last letter, so it wraps with the word.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QTextBlock,
    QTextCharFormat,
    QTextLayout,
)

from virgule.transcript.word import Word
from virgule.ui.text.geometry import box_in
from virgule.ui.text.mirror import qt_length
from virgule.ui.widgets import scaled

_INSETS = QTextCharFormat.Property.UserProperty.value + 1
_ABOVE = _INSETS + 1
_MOST_CHARACTERS = 40


class Inset(NamedTuple):
    """A text to draw beside a word."""

    text: str
    colour: QColor
    before: bool = False
    struck: bool = False
    """Deleted words are struck through, and anything else is a label in bold."""


class _Row:
    """The insets of one place. Qt would turn a plain list into one of its own."""

    def __init__(self, insets: Sequence[Inset], font: QFont) -> None:
        self.parts: list[tuple[str, QColor, QFont]] = []
        for inset in insets:
            own, text = scaled(font, 0.8), inset.text
            own.setStrikeOut(inset.struck)
            own.setBold(not inset.struck)
            if len(text) > _MOST_CHARACTERS:
                text = text[: _MOST_CHARACTERS - 1] + "…"
            self.parts.append((text, inset.colour, own))
        self.leads = insets[-1].before
        """It belongs to the next word."""
        self.gap = QFontMetricsF(font).horizontalAdvance(" ")
        self.widths = [QFontMetricsF(own).horizontalAdvance(text) for text, _, own in self.parts]
        self.width = sum(self.widths) + self.gap * len(self.parts)


def inset_formats(
    words: Sequence[Word], starts: Sequence[int], insets: Sequence[Sequence[Inset]], font: QFont
) -> Iterator[QTextLayout.FormatRange]:
    """Make room in a paragraph. What comes before its first word is drawn above that."""
    rows: dict[int | None, list[Inset]] = {}
    previous = None
    for at, own in enumerate(insets):
        if words[at].text:
            for inset in own:
                rows.setdefault(previous if inset.before else at, []).append(inset)
            previous = at
    for place, held in rows.items():
        made, look, row = QTextLayout.FormatRange(), QTextCharFormat(), _Row(held, font)
        if place is None:
            made.start, made.length = 0, 1
            look.setProperty(_ABOVE, row)
        else:
            made.length = qt_length(words[place].text[-1])
            made.start = starts[place] + qt_length(words[place].text) - made.length
            look.setProperty(_INSETS, row)
            look.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
            look.setFontLetterSpacing(row.width)
        made.format = look
        yield made


def leading_width(formats: Sequence[QTextLayout.FormatRange], position: int) -> float:
    """Return the room that is taken just before a position by insets of the next word."""
    rows = (
        each.format.property(_INSETS) for each in formats if each.start + each.length == position
    )
    return next((row.width for row in rows if row and row.leads), 0)


def paint_insets(
    painter: QPainter,
    block: QTextBlock,
    corner: QPointF,
    formats: Sequence[QTextLayout.FormatRange],
) -> None:
    for each in formats:
        if row := each.format.property(_INSETS):
            end = each.start + each.length
            spaced = row.leads and block.document().characterAt(block.position() + end) == " "
            box = box_in(block, each.start, end + spaced)
            box.setLeft(box.right() - row.width + row.gap * (not spaced))
        elif row := each.format.property(_ABOVE):
            box = box_in(block, 0, 1)
            box.translate(0, -0.9 * box.height())
        else:
            continue
        box.translate(corner + QPointF(0, 1))
        for (text, colour, font), width in zip(row.parts, row.widths, strict=True):
            painter.setFont(font)
            painter.setPen(colour)
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)
            box.translate(width + row.gap, 0)
