"""Browses a document's earlier versions, and restores one."""

from collections.abc import Callable, Sequence
from datetime import datetime
from html import escape
from typing import TYPE_CHECKING

from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QListWidget,
    QPlainTextEdit,
    QTabWidget,
    QTextEdit,
)

from virgule.project.autosave import Autosave
from virgule.project.recovery import KEPT_DAYS
from virgule.transcript.differences import Difference, differences
from virgule.transcript.word import Word
from virgule.ui.theme import Theme
from virgule.ui.widgets import ask, button, counted, label

if TYPE_CHECKING:
    from virgule.ui.window import MainWindow

_CONTEXT_WORDS = 7
_MOST_SHOWN = 300
_NONE_YET = "Versions are kept from the first edit on."
_BESIDE_THE_WORDS: dict[str, Callable[[Word], object]] = {
    "speakers": lambda word: word.speaker,
    "times": lambda word: (word.start, word.end),
    "paragraphs": lambda word: "\n" in word.space,
    "highlights or notes": lambda word: (word.highlighted, word.note),
    "what is off the record": lambda word: word.off_record,
}


def _html(words: Sequence[Word], span: range) -> str:
    return escape("".join(w.text + " " * bool(w.space) for w in words[span.start : span.stop]))


def _report(present: Sequence[Word], version: Sequence[Word], theme: Theme) -> str:
    """Show the passages that restoring the version would change."""
    found = differences(present, version)
    if not found:
        others = ", ".join(
            name
            for name, of in _BESIDE_THE_WORDS.items()
            if list(map(of, present)) != list(map(of, version))
        )
        return "The words are the same as now." + f" It differs in: {others}." * bool(others)
    goes = f"<s style='color:{theme['problem'].name()}'>{{}}</s>"
    comes = f"<u style='color:{theme['good'].name()}'>{{}}</u>"
    parts = [
        f"<p><b>Restoring changes {counted(len(found), 'place')}:</b> "
        f"{goes.format('goes')}, {comes.format('comes back')}.</p><p>"
    ]
    last = Difference(range(0), range(0))
    for each in found[:_MOST_SHOWN]:
        same = range(last.old.stop, each.old.start)
        if len(same) <= 2 * _CONTEXT_WORDS:
            parts.append(_html(present, same))
        else:
            if each is not found[0]:
                parts.append(_html(present, same[:_CONTEXT_WORDS]) + "…</p><p>")
            parts.append("… " + _html(present, same[-_CONTEXT_WORDS:]))
        for look, words, span in ((goes, present, each.old), (comes, version, each.new)):
            text = _html(words, span)
            parts.append(look.format(text.rstrip()) + " " * text.endswith(" "))
        last = each
    stop = found[_MOST_SHOWN].old.start if found[_MOST_SHOWN:] else len(present)
    rest = range(last.old.stop, stop)
    parts.append(_html(present, rest[:_CONTEXT_WORDS]) + "…" * (len(rest) > _CONTEXT_WORDS))
    if unshown := len(found[_MOST_SHOWN:]):
        parts.append(f"</p><p><b>And {unshown:,} more.</b>")
    return "".join(parts) + "</p>"


class VersionsDialog(QDialog):
    def __init__(self, parent: "MainWindow", autosave: Autosave) -> None:
        super().__init__(parent)
        self.setWindowTitle("Earlier Versions")
        self.resize(860, 500)
        assert parent.workspace
        self._present = [word for word in parent.workspace.document.transcript.words if word.text]
        self._theme = parent.themes.current
        self._autosave, self._versions = autosave, autosave.versions()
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
        self.list.currentRowChanged.connect(self._show)
        self.list.setCurrentRow(0)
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
        version = self._autosave.version(self.chosen)
        self.preview.setPlainText(version.text)
        words = [word for word in version.words if word.text]
        self.changes.setHtml(_report(self._present, words, self._theme))

    def _forget(self) -> None:
        if ask(self, "Delete every stored version of this document? Its file stays.", "Delete"):
            self._autosave.forget()
            self.reject()
