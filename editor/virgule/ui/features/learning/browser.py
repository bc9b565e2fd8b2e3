"""The correction data in a table: filter it, delete from it, export it and import more."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path, PurePath

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFileDialog,
    QHBoxLayout,
    QLineEdit,
    QTreeView,
    QVBoxLayout,
    QWidget,
)

from virgule.errors import counted
from virgule.learning.corrections import ASPECTS, OUTCOMES, Correction
from virgule.learning.database import opened
from virgule.learning.erasure import discard
from virgule.learning.exchange.importer import import_exports
from virgule.learning.store import Filter, Row, StoredPassage, read_rows
from virgule.learning.summary import READ
from virgule.transcript.marks import mark_in
from virgule.ui.features.learning.export_dialog import export_rows
from virgule.ui.text.chips import percent
from virgule.ui.wait import wait_for
from virgule.ui.widgets import ModelIndex, ask, button, label, tell

_TITLES = ("When", "Document", "Outcome", "Suggested", "Text")
_WIDTHS_IN_LINES = (8, 9, 5, 9)
_SHOWN_CONTEXT = 32
_DISPLAY = Qt.ItemDataRole.DisplayRole


def _outcome(row: Row) -> str:
    return READ if isinstance(row, StoredPassage) else row.correction.outcome


def _suggested(correction: Correction) -> str:
    text = correction.suggested or ""
    return mark_in(text).label if correction.aspect == "mark" else text or "remove"


def _cells(row: Row) -> list[str]:
    document = row.source.document if row.source.contributor else PurePath(row.source.document).name
    suggested, text = "", row.text
    if not isinstance(row, StoredPassage):
        each = row.correction
        if each.confidence is not None:
            suggested = f"{_suggested(each)}  {percent(each.confidence)}"
        change = each.after if each.before == each.after else f"{each.before} → {each.after}"
        left = each.left_context
        left = (
            f"…{left[-_SHOWN_CONTEXT:].split(' ', 1)[-1]}" if len(left) > _SHOWN_CONTEXT else left
        )
        text = f"{left} [{change}] {each.right_context}"
    when = f"{datetime.fromtimestamp(row.time):%Y-%m-%d %H:%M}"
    return [when, document, _outcome(row), suggested, " ".join(text.split())]


class _Table(QAbstractTableModel):
    rows: Sequence[Row] = ()

    def show(self, rows: Sequence[Row]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: ModelIndex = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: ModelIndex = QModelIndex()) -> int:  # noqa: B008
        return len(_TITLES)

    def data(self, index: ModelIndex, role: int = _DISPLAY) -> str | None:
        return _cells(self.rows[index.row()])[index.column()] if role == _DISPLAY else None

    def headerData(self, section: int, _: Qt.Orientation, role: int = _DISPLAY) -> str | None:
        return _TITLES[section] if role == _DISPLAY else None


class Browser(QDialog):
    """The dialog that lists a profile's queue."""

    def __init__(self, parent: QWidget, profile: str, folder: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Corrections: {profile}")
        self.resize(1000, 560)
        self._profile, self._folder = profile, folder
        self._rows: Sequence[Row] = ()
        self.search, self.view = QLineEdit(placeholderText="Find text"), QTreeView()
        self.document, self.outcome, self.aspect = QComboBox(), QComboBox(), QComboBox()
        for widget, name in {
            self.search: "Find text",
            self.document: "Document",
            self.outcome: "Outcome",
            self.aspect: "Kind of change",
            self.view: "Corrections",
        }.items():
            widget.setAccessibleName(name)
        self.document.setMinimumContentsLength(16)
        self.outcome.addItems(["Any outcome", *OUTCOMES, READ])
        self.aspect.addItems(["Any change", *ASPECTS])
        self.table = _Table(self)
        self.view.setModel(self.table)
        self.view.setRootIsDecorated(False)
        self.view.setUniformRowHeights(True)
        self.view.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
        for number, lines in enumerate(_WIDTHS_IN_LINES):
            self.view.setColumnWidth(number, lines * (self.fontMetrics().height() + 1))
        delete = QShortcut(QKeySequence.StandardKey.Delete, self.view, self.delete)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.count = label(muted=True)

        filters, actions, column = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        filters.addWidget(self.search, 1)
        for choice in (self.document, self.outcome, self.aspect):
            filters.addWidget(choice)
            choice.currentIndexChanged.connect(self._filter)
        self.search.textChanged.connect(self._filter)
        actions.addWidget(self.count, 1)
        for text, act in {
            "&Delete…": self.delete,
            "&Import…": self._import,
            "&Export…": self.export,
            "Close": self.accept,
        }.items():
            actions.addWidget(each := button(text, act))
            each.setAutoDefault(False)
        column.addLayout(filters)
        column.addWidget(self.view)
        column.addLayout(actions)
        self._load()

    def _load(self) -> None:
        rows = wait_for(self, "Reading your corrections…", lambda _: _queued_rows(self._profile))
        self._rows, chosen = sorted(rows or (), key=lambda r: -r.time), self.document.currentData()
        self.document.clear()
        self.document.addItem("Any document")
        for name, row in {row.source.document: row for row in self._rows}.items():
            self.document.addItem(_cells(row)[1], name)
        self.document.setCurrentIndex(max(self.document.findData(chosen), 0))
        self._filter()

    def _filter(self) -> None:
        rows = self._rows
        if document := self.document.currentData():
            rows = [row for row in rows if row.source.document == document]
        if self.outcome.currentIndex():
            rows = [row for row in rows if _outcome(row) == self.outcome.currentText()]
        if self.aspect.currentIndex():
            aspect = self.aspect.currentText()
            decisions = (row for row in rows if not isinstance(row, StoredPassage))
            rows = [row for row in decisions if row.correction.aspect == aspect]
        if text := self.search.text().casefold():
            rows = [row for row in rows if text in _searched(row).casefold()]
        self.table.show(rows)
        self.count.setText(f"{len(rows):,} of {counted(len(self._rows), 'row')}")

    def delete(self) -> None:
        spans = self.view.selectionModel().selection().toList()
        rows = [row for span in spans for row in self.table.rows[span.top() : span.bottom() + 1]]
        if not rows:
            tell(self, "Select the rows to delete. Ctrl+A selects all that are shown.")
            return
        text = (
            f"Delete {counted(len(rows), 'row')}, and the passages that they would be learned "
            "from? Versions that are already learned stay."
        )
        if ask(self, text, "Delete"):
            wait_for(self, "Deleting…", lambda _: _discard(rows))
            self._load()

    def export(self) -> None:
        export_rows(self, self.table.rows, self._folder)

    def _import(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(
            self, "Import Corrections", str(self._folder), "Exported corrections (*.jsonl)"
        )
        paths, profile = list(map(Path, names)), self._profile
        if paths:
            if result := wait_for(self, "Importing…", lambda _: import_exports(paths, profile)):
                tell(self, f"{result}.", "\n".join(map(str, result.disagreements)))
            self._load()


def _searched(row: Row) -> str:
    return row.text if isinstance(row, StoredPassage) else f"{row.text}\n{row.correction.before}"


def _queued_rows(profile: str) -> list[Row]:
    with opened() as database:
        return read_rows(database, Filter(profile))


def _discard(rows: Sequence[Row]) -> None:
    with opened() as database:
        discard(database, rows)
