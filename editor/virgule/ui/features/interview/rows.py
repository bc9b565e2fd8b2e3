"""The list of marked passages."""

from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextOption
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from virgule.interviews.passages import MarkedPassage
from virgule.interviews.quotes import source_of
from virgule.transcript.checked import is_checked
from virgule.transcript.omissions import with_omissions
from virgule.transcript.transcript import Paragraph, one_line
from virgule.ui.text.editor import Editor

_WORDS_SHOWN = 60
_PADDING = 7
_Index = QModelIndex | QPersistentModelIndex


class PassageRow(NamedTuple):
    """What the list shows of one marked passage."""

    span: range
    heading: str
    text: str
    note: str
    off_record: bool

    @property
    def spoken(self) -> str:
        return ". ".join(
            filter(None, [self.heading, self.text, self.note and f"Note: {self.note}"])
        )


def row_of(passage: MarkedPassage) -> PassageRow:
    words = [word for word in passage.words[:_WORDS_SHOWN] if word.text] or list(passage.words)
    kind = "Off the record" if passage.off_record else "✓ Checked" * is_checked(passage.words)
    heading = " · ".join(filter(None, [source_of(Paragraph(words)), kind])) or "Highlight"
    note = "" if passage.off_record else " · ".join(filter(None, [words[0].tags, words[0].note]))
    # A highlight reads as its quote will, so that no one takes marked words for usable.
    text = one_line(words if passage.off_record else with_omissions(words))
    return PassageRow(passage.span, heading, text, note, passage.off_record)


def _vivid(colour: QColor) -> QColor:
    return QColor.fromHslF(colour.hslHueF(), 0.75, 0.5)


class RowPainter(QStyledItemDelegate):
    """Paints a row: its speaker and time, its words and its note."""

    def __init__(self, parent: QWidget, editor: Editor) -> None:
        super().__init__(parent)
        self._editor = editor
        self.rows: list[PassageRow] = []

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        lines = 3 + bool(self.rows[index.row()].note)
        return QSize(10 * _PADDING, lines * option.fontMetrics.height() + 2 * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        row, theme, line = self.rows[index.row()], self._editor.theme, option.fontMetrics.height()
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.fillRect(option.rect, theme["selection" if focused else "hover"])
        box = option.rect.adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
        bar = QRect(box.left(), box.top(), 5, box.height())
        painter.fillRect(bar, theme["muted"] if row.off_record else _vivid(theme["highlight"]))
        box.setLeft(bar.right() + _PADDING + 1)
        for text, lines, colour, italic in (
            (row.heading, 1, "muted", False),
            (row.text, 2, "muted" if row.off_record else "text", False),
            (row.note, 1, "accent", True),
        ):
            font = QFont(option.font)
            font.setItalic(italic)
            font.setStrikeOut(row.off_record and lines == 2)
            painter.setFont(font)
            painter.setPen(theme[colour])
            # Wrapping wastes the end of each line but the last.
            room = lines * box.width() - (lines - 1) * 5 * line
            text = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, room)
            place = QRect(box.left(), box.top(), box.width(), lines * line)
            # By default, an option wraps and takes its direction from the text.
            painter.drawText(QRectF(place), text, QTextOption())
            box.setTop(place.bottom() + 1)
        painter.restore()
