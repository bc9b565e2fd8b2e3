"""Draws suggestions over the text without touching it.

A capital is the real letter shown in another case. A mark is painted into a widened space.
"""

from collections.abc import Iterator
from itertools import groupby

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPen, QTextCharFormat, QTextLayout

from virgule.transcript.suggestion import Certainty
from virgule.transcript.word import Style, Word
from virgule.ui.text.chips import Chip
from virgule.ui.text.mirror import qt_length
from virgule.ui.theme import Theme

_GHOST_PADDING = 0.17


def ghost_font(font: QFont) -> QFont:
    bold = QFont(font)
    bold.setBold(True)
    return bold


def ghost_width(font: QFont, ghost: str) -> float:
    metrics = QFontMetricsF(ghost_font(font))
    return metrics.horizontalAdvance(ghost) + _GHOST_PADDING * metrics.height() if ghost else 0


def _range(start: int, length: int, style: QTextCharFormat) -> QTextLayout.FormatRange:
    made = QTextLayout.FormatRange()
    made.start, made.length, made.format = start, length, style
    return made


def chip_formats(
    chip: Chip, origin: int, font: QFont, theme: Theme
) -> Iterator[QTextLayout.FormatRange]:
    """Yield the formats of a chip in the block that starts at `origin`."""
    at, style = chip.start - origin, QTextCharFormat()
    style.setForeground(theme.shades[chip.placed.suggestion.certainty].ink)
    for is_capital, letters in groupby(chip.letters, str.isupper):
        case = (
            QFont.Capitalization.AllUppercase if is_capital else QFont.Capitalization.AllLowercase
        )
        style.setFontCapitalization(case)
        length = len(list(letters))
        yield _range(at, length, style)
        at += length
    if chip.end > chip.start and not chip.letters:
        style.setFontStrikeOut(chip.rewords)
        yield _range(at, chip.end - chip.start, style)
    if chip.ghost:
        room = QTextCharFormat()
        room.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
        room.setFontLetterSpacing(ghost_width(font, chip.ghost) + 1)
        yield _range(chip.end - origin - chip.crowded, 1, room)


def word_format(start: int, word: Word, look: QTextCharFormat) -> QTextLayout.FormatRange:
    """A background runs on under the space, so that a passage reads as one band."""
    banded = look.background().style() is not Qt.BrushStyle.NoBrush and not word.ends_paragraph
    return _range(start, qt_length(word.text) + banded * len(word.space), look)


def style_format(start: int, length: int, style: Style) -> QTextLayout.FormatRange:
    made = QTextCharFormat()
    made.setFontItalic(Style.ITALIC in style)
    made.setFontUnderline(Style.UNDERLINE in style)
    made.setFontWeight(QFont.Weight.Bold if Style.BOLD in style else QFont.Weight.Normal)
    return _range(start, length, made)


def unsure_format(start: int, length: int, theme: Theme) -> QTextLayout.FormatRange:
    made = QTextCharFormat()
    made.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
    made.setUnderlineColor(theme["unsure"])
    return _range(start, length, made)


def paint_shade(painter: QPainter, box: QRectF, certainty: Certainty, theme: Theme) -> None:
    """Tell the bands apart by their edges too: none, an underline, a dashed outline."""
    shade = theme.shades[certainty]
    dashed = QPen(shade.ink, 1, Qt.PenStyle.DashLine)
    painter.setPen(dashed if certainty is Certainty.DOUBTFUL else Qt.PenStyle.NoPen)
    painter.setBrush(shade.fill)
    painter.drawRoundedRect(box, 3, 3)
    if certainty is Certainty.LIKELY:
        painter.setPen(QPen(shade.ink, 1.5))
        painter.drawLine(QLineF(box.left() + 1, box.bottom(), box.right() - 1, box.bottom()))


def paint_chip(painter: QPainter, chip: Chip, box: QRectF, font: QFont, theme: Theme) -> None:
    certainty = chip.placed.suggestion.certainty
    paint_shade(painter, box, certainty, theme)
    painter.setPen(QPen(theme.shades[certainty].ink, 1.2))
    ghost_left = box.right() - ghost_width(font, chip.ghost)
    if chip.end > chip.start and not (chip.letters or chip.rewords):
        # A cross above the mark, as a line through a dot would read as another mark.
        centre, arm = QPointF((box.left() + ghost_left) / 2, box.top() + 5), 2.5
        for slant in (arm, -arm):
            painter.drawLine(centre - QPointF(arm, slant), centre + QPointF(arm, slant))
    if chip.ghost:
        painter.setFont(ghost_font(font))
        place = QRectF(ghost_left, box.top(), box.right() - ghost_left, box.height())
        painter.drawText(place, Qt.AlignmentFlag.AlignCenter, chip.ghost)
