"""Draws suggestions over the text without touching it.

A capital is the real letter shown in another case. A mark is painted into a widened space.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from math import floor
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPen,
    QPixmap,
    QTextCharFormat,
    QTextLayout,
)

from virgule.transcript.suggestion import Certainty, Rewording
from virgule.transcript.word import Style, Word
from virgule.ui.text.chips import Chip
from virgule.ui.text.mirror import qt_length
from virgule.ui.theme import Theme, load_theme

_GHOST_PADDING = 0.17
_EDGE = 2
BAND = QTextCharFormat.Property.UserProperty.value


def ghost_font(font: QFont) -> QFont:
    bold = QFont(font)
    bold.setBold(True)
    return bold


@lru_cache(maxsize=512)
def ghost_width(font: QFont, ghost: str) -> float:
    if not ghost:
        return 0
    metrics = QFontMetricsF(ghost_font(font))
    # A Chinese mark is drawn in one corner of a whole character's square.
    ink = min(metrics.horizontalAdvance(ghost), metrics.tightBoundingRect(ghost).right() + 3)
    return ink + _GHOST_PADDING * metrics.height()


def format_range(start: int, length: int, style: QTextCharFormat) -> QTextLayout.FormatRange:
    made = QTextLayout.FormatRange()
    made.start, made.length, made.format = start, length, style
    return made


def _letter_formats(chip: Chip, theme: Theme) -> Iterator[QTextLayout.FormatRange]:
    at, style = chip.start, QTextCharFormat()
    suggestion = chip.placed.suggestion
    if suggestion.kind is Rewording.DOUBTED:
        return
    shade = theme.finding if suggestion.is_finding else theme.shades[suggestion.certainty]
    style.setForeground(shade.ink)
    for is_capital, letters in groupby(chip.letters, str.isupper):
        case = (
            QFont.Capitalization.AllUppercase if is_capital else QFont.Capitalization.AllLowercase
        )
        style.setFontCapitalization(case)
        length = len(list(letters))
        yield format_range(at, length, style)
        at += length
    if chip.end > chip.start and not chip.letters:
        style.setFontStrikeOut(chip.rewords)
        yield format_range(at, chip.end - chip.start, style)


def chip_formats(
    chips: Iterable[Chip], font: QFont, theme: Theme
) -> Iterator[QTextLayout.FormatRange]:
    # One space may have to hold both a full stop and the `¿` of the next sentence.
    rooms: dict[int, float] = defaultdict(float)
    # Qt changes the case of letters only through ranges that are in order and do not overlap.
    lettered = 0
    for chip in sorted(chips, key=lambda chip: chip.start):
        if chip.start >= lettered or not chip.letters:
            yield from _letter_formats(chip, theme)
        lettered = max(lettered, chip.end) if chip.letters else lettered
        if chip.ghost and chip.end >= chip.crowded:  # At a paragraph's start, the margin serves.
            rooms[chip.end - chip.crowded] += ghost_width(font, chip.ghost) + 1
    for place, width in rooms.items():
        room = QTextCharFormat()
        room.setFontStrikeOut(False)  # A new wording must not be struck through.
        room.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
        room.setFontLetterSpacing(width)
        yield format_range(place, 1, room)


def word_format(start: int, word: Word, look: QTextCharFormat) -> QTextLayout.FormatRange:
    """A background runs on under the space, so that a passage reads as one band.

    The page paints it, as Qt's own would cover the suggestions and the spoken word.
    """
    if look.background().style() is Qt.BrushStyle.NoBrush:
        return format_range(start, qt_length(word.text), look)
    banded = QTextCharFormat(look)
    banded.setProperty(BAND, look.background().color())
    banded.clearBackground()
    return format_range(
        start, qt_length(word.text) + len(word.space) * (not word.ends_paragraph), banded
    )


def style_format(start: int, length: int, style: Style) -> QTextLayout.FormatRange:
    made = QTextCharFormat()
    made.setFontItalic(Style.ITALIC in style)
    made.setFontUnderline(Style.UNDERLINE in style)
    made.setFontWeight(QFont.Weight.Bold if Style.BOLD in style else QFont.Weight.Normal)
    return format_range(start, length, made)


def paint_finding(painter: QPainter, box: QRectF, strength: float, theme: Theme) -> None:
    """Shade doubted words by their probability, over a dotted line that spelling never has."""
    fill = QColor(theme.finding.fill)
    fill.setAlphaF(0.15 + 0.85 * strength)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawRoundedRect(box, 3, 3)
    painter.setPen(QPen(theme.finding.ink, 1.5, Qt.PenStyle.DotLine))
    painter.drawLine(QLineF(box.left() + 2, box.bottom(), box.right() - 2, box.bottom()))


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


def layer(chip: Chip) -> int:
    """Words lie over the shade of their capitals, and under the marks between them."""
    return 1 if chip.rewords else 0 if chip.letters else 2


def paint_chips(
    painter: QPainter, chips: Iterable[tuple[Chip, QRectF]], font: QFont, theme: Theme
) -> None:
    """Stamp each chip from a picture, as a page has hundreds and few differ."""
    scale = painter.device().devicePixelRatioF()
    for chip, box in sorted(chips, key=lambda each: layer(each[0])):
        crossed = chip.end > chip.start and not (chip.letters or chip.rewords)
        size = round(box.width()), round(box.height())
        suggestion = chip.placed.suggestion
        strength = round(suggestion.confidence, 1) if suggestion.is_finding else None
        look = _Look(suggestion.certainty, chip.ghost, crossed, *size, chip.rewords, strength)
        picture = _picture(look, font, theme.name, scale)
        painter.drawPixmap(floor(box.left() + 0.5) - _EDGE, floor(box.top() + 0.5) - _EDGE, picture)


class _Look(NamedTuple):
    certainty: Certainty
    ghost: str
    crossed: bool
    width: int
    height: int
    rewords: bool
    strength: float | None
    """The probability of a finding about words."""


@lru_cache(maxsize=512)
def _picture(look: _Look, font: QFont, theme_name: str, scale: float) -> QPixmap:
    theme, box = load_theme(theme_name), QRectF(_EDGE, _EDGE, look.width, look.height)
    picture = QPixmap(QSize(look.width + 2 * _EDGE, look.height + 2 * _EDGE) * scale)
    picture.setDevicePixelRatio(scale)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if look.strength is None:
            paint_shade(painter, box, look.certainty, theme)
            painter.setPen(QPen(theme.shades[look.certainty].ink, 1.2))
        else:
            paint_finding(painter, box, look.strength, theme)
            painter.setPen(QPen(theme.finding.ink, 1.2))
        ghost_left = box.right() - ghost_width(font, look.ghost)
        if look.crossed:
            # A cross above the mark, as a line through a dot would read as another mark.
            centre, arm = QPointF((box.left() + ghost_left) / 2, box.top() + 5), 2.5
            for slant in (arm, -arm):
                painter.drawLine(centre - QPointF(arm, slant), centre + QPointF(arm, slant))
        painter.setFont(ghost_font(font))
        metrics = painter.fontMetrics()
        baseline = box.center().y() + (metrics.ascent() - metrics.descent()) / 2
        if look.rewords and look.ghost:
            level = round(baseline - metrics.strikeOutPos())
            reach = min(metrics.height() * 0.75, ghost_left - box.left())
            painter.fillRect(QRectF(ghost_left - reach, level, reach, 1), painter.pen().color())
        left = ghost_left + _GHOST_PADDING * metrics.height() / 2
        painter.drawText(QPointF(left, baseline), look.ghost)
    return picture
