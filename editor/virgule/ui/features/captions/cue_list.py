"""The list of captions. Only the rows in view are ever worked out."""

from collections.abc import Container

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QRect,
    Qt,
)
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from virgule.captions.checks import columns_a_character, reading_speed
from virgule.captions.track import ShownCaption
from virgule.formats.subtitles.cues.rules import width
from virgule.ui.features.captions.model import CaptionModel
from virgule.ui.widgets import ModelIndex, scaled

_TOP = QModelIndex()
_SPOKEN_ROLES = (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole)
_PAD, _BAR = 7, 3
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _Rows(QAbstractListModel):
    def __init__(self, model: CaptionModel) -> None:
        super().__init__(model)
        self._model, self._count = model, 0

    def rowCount(self, parent: ModelIndex = _TOP) -> int:
        return 0 if parent.isValid() else self._count

    def data(self, index: ModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        model, row = self._model, index.row()
        if role not in _SPOKEN_ROLES or not 0 <= row < len(model.track):
            return None
        found = [problem.text for problem in model.problems(row)]
        if role == Qt.ItemDataRole.ToolTipRole:
            return "\n".join(found) or None
        start, end, lines = model.track.entry(row)
        times = f"{row + 1}, {model.time_text(start)} to {model.time_text(end)}"
        return ". ".join([times, " ".join(lines), *found])

    def catch_up(self) -> None:
        count = len(self._model.track)
        if count > self._count:
            self.beginInsertRows(_TOP, self._count, count - 1)
            self._count = count
            self.endInsertRows()
        elif count < self._count:
            self.beginRemoveRows(_TOP, count, self._count - 1)
            self._count = count
            self.endRemoveRows()


def figures_of(entry: ShownCaption, kinds: Container[str]) -> dict[str, bool]:
    """Spell a caption's duration and reading speed, each with whether it is at fault."""
    speed = min(reading_speed(entry) / columns_a_character(entry.lines), 999)
    return {
        f"{(entry.end - entry.start) / 1000:.2f} s": "duration" in kinds,
        f"{speed:.1f} char/s": "speed" in kinds,
    }


def _smaller(font: QFont) -> QFont:
    return scaled(font, 0.85)


class _Card(QStyledItemDelegate):
    """Times and speed, and the lines with their lengths. A figure at fault stands out."""

    def __init__(self, model: CaptionModel, view: "CueList") -> None:
        super().__init__(view)
        self._model, self._view = model, view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        model, row, box = self._model, index.row(), option.rect
        if row >= len(model.track):
            return
        theme, rules, entry = model.editor.theme, model.rules, model.track.entry(row)
        found = model.problems(row)
        kinds, small = {problem.kind for problem in found}, _smaller(option.font)
        painter.save()
        selected = option.state & QStyle.StateFlag.State_Selected
        quiet = "text" if selected else "muted"
        if selected:
            painter.fillRect(box, theme["selection"])
        elif row == self._view.on_screen:
            painter.fillRect(box, theme["spoken"])
        painter.fillRect(box.left(), box.bottom(), box.width(), 1, theme["border"])
        if found:
            painter.fillRect(box.left(), box.top(), _BAR, box.height() - 1, theme["problem"])
        area = box.adjusted(_BAR + _PAD, _PAD // 2 + 1, -_PAD, 0)

        def write(font: QFont, text: str, ink: str, figures: dict[str, bool]) -> None:
            line = QRect(area.left(), area.top(), area.width(), QFontMetrics(font).height() + 1)
            for figure, bad in reversed(figures.items()):
                small.setBold(bad)
                painter.setFont(small)
                painter.setPen(theme["problem" if bad else quiet])
                line.setRight(painter.drawText(line, _RIGHT, figure).left() - _PAD)
            painter.setFont(font)
            painter.setPen(theme[ink])
            elided = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, line.width())
            painter.drawText(line, _LEFT, elided)
            area.setTop(line.bottom() + 1)

        times = f"{row + 1}   {model.time_text(entry.start)} – {model.time_text(entry.end)}"
        figures = figures_of(entry, kinds)
        if "gap" in kinds:
            gap = model.track.cue(row + 1).start - entry.end
            figures = {"overlaps" if gap < 0 else f"gap {gap} ms": True} | figures
        write(_smaller(option.font), times, quiet, figures)
        room = self._view.lines
        for group in [*([line] for line in entry.lines[: room - 1]), entry.lines[room - 1 :]]:
            size = max(map(width, group), default=0)
            count = f"{size / columns_a_character(group):g} char" if size else ""
            figures = {count: size > rules.line_length}
            if "lines" in kinds and (len(group) > 1 or rules.lines == 1):
                figures = {f"{len(entry.lines)} lines": True} | figures
            write(option.font, " / ".join(group), "text", figures)
        painter.restore()


class CueList(QTableView):
    """A table, because a list view lays out every row."""

    def __init__(self, model: CaptionModel) -> None:
        super().__init__()
        self.on_screen: int | None = None
        self.lines = 2
        self._model, self._rows, self._following = model, _Rows(model), False
        self.setModel(self._rows)
        self.setItemDelegate(_Card(model, self))
        self.setAccessibleName("Captions")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ContiguousSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().hide()
        self.selectionModel().selectionChanged.connect(self._chosen)

    def catch_up(self) -> None:
        """Show the captions as they are now, with those at the caret selected."""
        model, self._following = self._model, True
        self.lines = max(model.rules.lines, 2)
        text, small = self.fontMetrics().height(), QFontMetrics(_smaller(self.font())).height()
        height = self.lines * (text + 1) + small + 2 + _PAD
        if height != self.verticalHeader().defaultSectionSize():
            self.verticalHeader().setDefaultSectionSize(height)
        self._rows.catch_up()
        if len(model.track) and (rows := model.rows) != self._selected():
            first, last = self._rows.index(rows[0]), self._rows.index(rows[-1])
            hint = self._scroll_hint(rows)
            self.setCurrentIndex(self._rows.index(min(model.row, rows[-1])))
            replace = QItemSelectionModel.SelectionFlag.ClearAndSelect
            self.selectionModel().select(QItemSelection(first, last), replace)
            self.scrollTo(self.currentIndex(), hint)
        self._following = False
        self.viewport().update()

    def _scroll_hint(self, rows: range) -> QAbstractItemView.ScrollHint:
        """A caption that was out of view comes to the middle, with its neighbours around it."""
        seen = self.viewport().rect().intersects(self.visualRect(self._rows.index(rows[0])))
        hints = QAbstractItemView.ScrollHint
        return hints.EnsureVisible if seen or self.hasFocus() else hints.PositionAtCenter

    def show_on_screen(self, row: int | None) -> None:
        """Follow the playback, unless the user has scrolled away from it or is in the list."""
        if row != self.on_screen:
            was = self.visualRect(self._rows.index(self.on_screen or 0))
            in_view = self.on_screen is None or was.intersects(self.viewport().rect())
            if row is not None and in_view and not self.hasFocus():
                self.scrollTo(self._rows.index(row))
            self.on_screen = row
            self.viewport().update()

    def _selected(self) -> range:
        selection = self.selectionModel().selection()
        parts = [selection.at(number) for number in range(selection.count())]
        stop = max((part.bottom() + 1 for part in parts), default=0)
        return range(min((part.top() for part in parts), default=0), stop)

    def _chosen(self) -> None:
        if not self._following and (rows := self._selected()):
            self._model.go_to(rows)
