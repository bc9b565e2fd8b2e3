"""Where characters and chips lie among a paragraph's lines."""

from typing import cast

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QTextLayout, QTextLine

from virgule.ui.text.chips import Chip
from virgule.ui.text.shading import ghost_width


def _x(line: QTextLine, position: int) -> float:
    return cast(tuple[float, int], line.cursorToX(position))[0]


def box_in(layout: QTextLayout, start: int, end: int) -> QRectF:
    """Return the place of some characters, as far as their first line goes."""
    line = layout.lineForTextPosition(start)
    if not line.isValid():
        return QRectF()
    left = _x(line, start)
    right = left if end == start else _x(line, min(end, line.textStart() + line.textLength()))
    return QRectF(min(left, right), line.y() + 1, abs(right - left), line.height() - 2)


def chip_box_in(layout: QTextLayout, chip: Chip, font: QFont) -> QRectF:
    if not chip.ghost:
        return box_in(layout, chip.start, chip.end).adjusted(-1, 0, 0.5, 0)
    room = ghost_width(font, chip.ghost)
    if chip.crowded:
        # A mark stays on its word's line where the text wraps, and `¿` goes with the next.
        box = box_in(layout, chip.end - (chip.placed.suggestion.opener is None), chip.end)
        return QRectF(box.right() - room - 0.5, box.top(), room, box.height())
    # Words to be replaced may wrap, and their replacement is on the last of their lines.
    start = chip.start
    if chip.rewords:
        start = max(start, layout.lineForTextPosition(chip.end).textStart())
    return box_in(layout, start, chip.end).adjusted(chip.start == chip.end, 0, 1 + room, 0)
