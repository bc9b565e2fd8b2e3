"""Browses a document's earlier versions, and restores one."""

from datetime import datetime

from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QListWidget,
    QPlainTextEdit,
    QTabWidget,
    QTextEdit,
    QWidget,
)

from virgule.errors import counted
from virgule.project.document import Document
from virgule.project.recovery import KEPT_DAYS
from virgule.ui.context import Context
from virgule.ui.dialogs import open_file
from virgule.ui.dialogs.version_report import report
from virgule.ui.theme import Theme
from virgule.ui.wait import off_thread
from virgule.ui.widgets import ask, button, label, run_dialog

_NONE_YET = "Versions are kept from the first edit on."
_MOST_TRIED = 4
_SAME = "This version is the same as the document is now."


def browse(context: Context) -> None:
    assert context.workspace
    document = context.workspace.document
    dialog = VersionsDialog(context.window, document, context.themes.current)
    if run_dialog(dialog):
        off_thread(document.restore_version, dialog.chosen)
        open_file.show(context, document)


class VersionsDialog(QDialog):
    """Lists a document's versions, with what restoring each would change."""

    def __init__(self, parent: QWidget, document: Document, theme: Theme) -> None:
        super().__init__(parent)
        self.setWindowTitle("Earlier Versions")
        self.resize(860, 500)
        self._present, self._theme = document.transcript, theme
        self._autosave, self._versions = document.autosave, off_thread(document.autosave.versions)
        self.list, self.preview = QListWidget(), QPlainTextEdit(readOnly=True)
        self.list.setSpacing(3)
        self.list.setAccessibleName("Versions")
        self.preview.setAccessibleName("Text of the version")
        self.changes = QTextEdit(readOnly=True, placeholderText=_NONE_YET)
        self.changes.setAccessibleName("Differences from the present text")
        self.preview.setPlaceholderText(_NONE_YET)
        tabs = QTabWidget(documentMode=True)
        tabs.tabBar().setDrawBase(False)
        tabs.addTab(self.changes, "&Differences")
        tabs.addTab(self.preview, "&Whole Text")
        for version in self._versions:
            when = datetime.fromtimestamp(version.time).strftime("%d %b %Y, %H:%M:%S")
            self.list.addItem(f"{when}\n{version.label} · {counted(version.words, 'word')}")
        self._differs = False
        self.list.currentRowChanged.connect(self._show)
        # The newest is often the present text itself.
        for row in range(min(len(self._versions), _MOST_TRIED)):
            self.list.setCurrentRow(row)
            if self._differs:
                break
        buttons = QHBoxLayout()
        forget, restore = button("Delete All…", self._forget), button("Restore", self.accept)
        for each in (forget, restore):
            each.setEnabled(bool(self._versions))
        buttons.addWidget(forget)
        buttons.addWidget(label(f"Kept for {KEPT_DAYS} days after the last edit.", muted=True), 1)
        buttons.addWidget(restore)
        buttons.addWidget(close := button("Close", self.reject))
        close.setDefault(True)
        grid = QGridLayout(self)
        grid.addWidget(self.list, 0, 0)
        grid.addWidget(tabs, 0, 1)
        grid.addLayout(buttons, 1, 0, 1, 2)
        grid.setColumnStretch(1, 1)

    @property
    def chosen(self) -> int:
        return self._versions[self.list.currentRow()].id

    def _show(self) -> None:
        version = off_thread(self._autosave.version, self.chosen)
        changes = off_thread(report, self._present, version, self._theme)
        self._differs = bool(changes)
        self.preview.setPlainText(off_thread(lambda: version.text))
        self.changes.setHtml(changes or _SAME)

    def _forget(self) -> None:
        if ask(self, "Delete every stored version of this document? Its file stays.", "Delete"):
            off_thread(self._autosave.forget)
            self.reject()
