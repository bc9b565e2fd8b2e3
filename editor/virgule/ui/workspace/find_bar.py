"""Finds and replaces text in the transcript."""

import re
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit

from virgule.transcript.find_replace import replace_all, search_pattern
from virgule.ui.text.editor import Editor
from virgule.ui.text.mirror import qt_length
from virgule.ui.wait import wait_for
from virgule.ui.widgets import Panel, button, label


class FindBar(Panel):
    reported = Signal(str)

    def __init__(self, editor: Editor) -> None:
        super().__init__("find")
        self.hide()
        self._editor = editor
        self.field, self.replacement = QLineEdit(), QLineEdit()
        self.whole_words, self.match_case = QCheckBox("&Whole words"), QCheckBox("&Match case")
        self.outcome = label(muted=True)
        self.outcome.setMinimumWidth(self.fontMetrics().horizontalAdvance("1,000 of 1,000"))
        for field, name in ((self.field, "Find"), (self.replacement, "Replace with")):
            field.setPlaceholderText(name)
            field.setAccessibleName(name)
        for changed in (self.field.textEdited, self.whole_words.toggled, self.match_case.toggled):
            changed.connect(lambda: self._find(editor.textCursor().selectionStart()))
        self.replacement.returnPressed.connect(self._replace)
        grid = QGridLayout(self)
        grid.setContentsMargins(16, 6, 16, 6)
        grid.setColumnStretch(0, 1)
        rows = (
            (
                self.field,
                button("Previous", self._previous),
                button("Next", self._next),
                self.whole_words,
                self.outcome,
            ),
            (
                self.replacement,
                button("Replace", self._replace),
                button("Replace All", self.replace_all),
                self.match_case,
                button("Close", self.dismiss),
            ),
        )
        for row, widgets in enumerate(rows):
            for column, widget in enumerate(widgets):
                grid.addWidget(widget, row, column)
        self.setTabOrder(self.field, self.replacement)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.field.hasFocus()):
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._previous()
        else:
            self._next()

    def _report(self, outcome: str) -> None:
        self.outcome.setText(outcome)
        self.reported.emit(outcome)

    def begin(self) -> None:
        selected = self._editor.textCursor().selectedText()
        if selected and "\u2029" not in selected:
            self.field.setText(selected)
        self.show()
        self.field.setFocus()
        self.field.selectAll()

    def dismiss(self) -> None:
        self.hide()
        self._editor.setFocus()

    def _pattern(self) -> re.Pattern[str]:
        return search_pattern(
            self.field.text(), self.whole_words.isChecked(), self.match_case.isChecked()
        )

    def _matches(self) -> list[tuple[int, int]]:
        """Return each match's start and end, as positions in the Qt document."""
        text, matches, passed, position = self._editor.toPlainText(), [], 0, 0
        if qt_length(text) == len(text):
            return [match.span() for match in self._pattern().finditer(text)]
        for match in self._pattern().finditer(text):
            start = position + qt_length(text[passed : match.start()])
            passed, position = match.end(), start + qt_length(match.group())
            matches.append((start, position))
        return matches

    def _next(self) -> None:
        self._find(self._editor.textCursor().selectionEnd())

    def _previous(self) -> None:
        self._find(self._editor.textCursor().selectionStart(), backward=True)

    def _find(self, position: int, backward: bool = False) -> None:
        matches = self._matches()
        if not matches:
            self._report("Not found" if self.field.text() else "")
            return
        number = (sum(start < position for start, _ in matches) - backward) % len(matches)
        self._report(f"{number + 1:,} of {len(matches):,}")
        start, end = matches[number]
        self._editor.move_caret(start)
        cursor = self._editor.textCursor()
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        self._editor.setTextCursor(cursor)

    def _replace(self) -> None:
        cursor = self._editor.textCursor()
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        if (start, end) in self._matches():
            self._editor.type_over(start, end, self.replacement.text())
            start += qt_length(self.replacement.text())
        self._find(start)

    def replace_all(self) -> None:
        count, draft = len(self._matches()), self._editor.transcript.copy()
        work = partial(replace_all, draft, self._pattern(), self.replacement.text())
        if edit := wait_for(self, "Replacing…", work):
            self._editor.transcript.reserve_ids_of(draft)
            self._editor.history.apply(edit)
        self._report(f"Replaced {count if edit else 0:,}")
