"""Where characters and chips lie among a paragraph's lines."""

import re
from collections.abc import Iterator
from typing import cast

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QTextBlock, QTextLine

from virgule.ui.text.chips import Chip
from virgule.ui.text.shading import ghost_width

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


def _x(line: QTextLine, position: int) -> float:
    return cast(tuple[float, int], line.cursorToX(position))[0]


def box_in(block: QTextBlock, start: int, end: int) -> QRectF:
    """Return the place of some characters, as far as their first line goes."""
    line = block.layout().lineForTextPosition(start)
    if not line.isValid():
        return QRectF()
    end = min(end, line.textStart() + line.textLength())
    # Where the direction changes, the caret's places say nothing of the characters between them.
    if end > start and _has_right_to_left(block) and (runs := line.glyphRuns(start, end - start)):
        drawn = [run.boundingRect() for run in runs]
        left, right = min(box.left() for box in drawn), max(box.right() for box in drawn)
    else:
        left = _x(line, start)
        right = left if end <= start else _x(line, end)
    return QRectF(min(left, right), line.y() + 1, abs(right - left), line.height() - 2)


def characters_in(block: QTextBlock, area: QRectF) -> range:
    """Return the characters of the lines that reach into an area."""
    layout, top, bottom = block.layout(), area.top(), area.bottom()
    lines = map(layout.lineAt, range(layout.lineCount()))
    near = [line for line in lines if (y := line.y()) < bottom and top < y + line.height()]
    if not near:
        return range(-1, -1)
    return range(near[0].textStart(), near[-1].textStart() + near[-1].textLength())


def _line_start(block: QTextBlock, position: int) -> int:
    """Qt crashes if asked about a line that an edit has just taken away."""
    line = block.layout().lineForTextPosition(position)
    return line.textStart() if line.isValid() else position


def by_line(block: QTextBlock, chip: Chip) -> Iterator[Chip]:
    """Part a chip of words where its lines wrap. The replacement goes with the last part."""
    layout = block.layout()
    while chip.rewords and (line := layout.lineForTextPosition(chip.start)).isValid():
        if not chip.start < (wrap := line.textStart() + line.textLength()) < chip.end:
            break
        end = wrap - block.document().characterAt(block.position() + wrap - 1).isspace()
        yield chip._replace(end=end, ghost="", crowded=False)
        chip = chip._replace(start=wrap)
    yield chip


def _has_right_to_left(block: QTextBlock) -> bool:
    return _RIGHT_TO_LEFT.search(block.text()) is not None


def _mark_box(block: QTextBlock, position: int, room: float) -> QRectF:
    """In text of two directions, a mark goes in its space, or at the far end of the last line."""
    if position < block.length() - 1:
        box = box_in(block, position, position + 1)
        left = box.center().x() - room / 2
    else:
        box = box_in(block, _line_start(block, position), position)
        leftward = block.textDirection() is Qt.LayoutDirection.RightToLeft
        left = box.left() - room - 1 if leftward else box.right() + 1
    return QRectF(left, box.top(), room, box.height())


def chip_box_in(block: QTextBlock, chip: Chip, font: QFont) -> QRectF:
    if not chip.ghost:
        return box_in(block, chip.start, chip.end).adjusted(-1, 0, 0.5, 0)
    room = ghost_width(font, chip.ghost)
    if chip.rewords:
        return box_in(block, chip.start, chip.end).adjusted(-1, 0, 0, 0)
    if chip.crowded and chip.start < chip.end:  # The mark that it replaces holds the room.
        return box_in(block, chip.start, chip.end).adjusted(-1, 0, -0.5, 0)
    if chip.crowded:
        # A mark stays on its word's line where the text wraps, and `¿` goes with the next.
        box = box_in(block, chip.end - (chip.placed.suggestion.opener is None), chip.end)
        return QRectF(box.right() - room - 0.5, box.top(), room, box.height())
    if chip.beyond:
        box = chip_box_in(block, chip._replace(ghost=chip.beyond, beyond=""), font)
        return QRectF(box.right() + 1, box.top(), room, box.height())
    if chip.start == chip.end and _has_right_to_left(block):
        return _mark_box(block, chip.end, room)
    return box_in(block, chip.start, chip.end).adjusted(chip.start == chip.end, 0, 1 + room, 0)
