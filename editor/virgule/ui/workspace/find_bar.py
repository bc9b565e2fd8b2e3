"""Finds and replaces text in the transcript."""

import re
from bisect import bisect_left
from functools import lru_cache, partial

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QCheckBox, QGridLayout, QHBoxLayout, QLineEdit, QTextEdit

from virgule.transcript.find_replace import replace_all, search_pattern
from virgule.transcript.phrases import folded, phrase_pattern
from virgule.ui.text.editor import Editor
from virgule.ui.text.mirror import qt_length
from virgule.ui.wait import wait_for
from virgule.ui.widgets import Panel, button, label

_PAUSE_MS = 200


class FindBar(Panel):
    """Finds text whatever its marks, shades every match, and replaces."""

    reported = Signal(str)

    def __init__(self, editor: Editor) -> None:
        super().__init__("find")
        self.hide()
        self._editor = editor
        self.field, self.replacement = QLineEdit(), QLineEdit()
        self.whole_words, self.match_case = QCheckBox("&Whole words"), QCheckBox("&Match case")
        self.match_marks = QCheckBox("Match mar&ks")
        self.match_marks.setToolTip("Find the punctuation and the accents exactly as typed")
        self._folded = lru_cache(maxsize=1)(folded)
        self._shaded: list[tuple[int, int]] = []
        self._after_edit = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._after_edit.timeout.connect(self._shade_anew)
        editor.mirror.changed.connect(self._edited)
        editor.verticalScrollBar().valueChanged.connect(self._shade)
        editor.verticalScrollBar().rangeChanged.connect(self._shade)
        self.outcome = label(muted=True, wrap=True)
        self.outcome.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for field, name in ((self.field, "Find"), (self.replacement, "Replace with")):
            field.setPlaceholderText(name)
            field.setAccessibleName(name)
        boxes = (self.whole_words, self.match_case, self.match_marks)
        for changed in (self.field.textEdited, *(box.toggled for box in boxes)):
            changed.connect(lambda: self._find(editor.textCursor().selectionStart()))
        self.replacement.returnPressed.connect(self._replace)
        grid = QGridLayout(self)
        grid.setContentsMargins(16, 6, 16, 6)
        grid.setColumnStretch(0, 1)
        rows = (
            (self.field, button("Previous", self._previous), button("Next", self._next)),
            (
                self.replacement,
                button("Replace", self._replace),
                button("Replace All", self.replace_all),
            ),
        )
        for row, widgets in enumerate(rows):
            for column, widget in enumerate(widgets):
                grid.addWidget(widget, row, column)
        grid.addWidget(button("Close", self.dismiss), 0, 3)
        grid.addLayout(options := QHBoxLayout(), 2, 0, 1, 4)
        for box in boxes:
            options.addWidget(box)
        options.addWidget(self.outcome, 1)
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
        self._shade_anew()

    def dismiss(self) -> None:
        self.hide()
        self._shade_anew()
        self._editor.setFocus()

    def _exact_pattern(self) -> re.Pattern[str]:
        return search_pattern(
            self.field.text(), self.whole_words.isChecked(), self.match_case.isChecked()
        )

    def _matches(self, exact: bool = False) -> list[tuple[int, int]]:
        """Return each match's start and end, as positions in the Qt document."""
        text, whole = self._editor.toPlainText(), self.whole_words.isChecked()
        if self._editor.mirror.rows:  # A phrase runs on over the ends of captions.
            text = text.replace("\n", " ")
        cased = self.match_case.isChecked()
        pattern = phrase_pattern(self.field.text(), whole, whole, cased)
        if exact or self.match_marks.isChecked() or not pattern:
            spans = [match.span() for match in self._exact_pattern().finditer(text)]
        else:
            spans = [match.span() for match in pattern.finditer(self._folded(text, cased))]
        if qt_length(text) == len(text):
            return spans
        matches, passed, position = [], 0, 0
        for first, stop in spans:
            start = position + qt_length(text[passed:first])
            passed, position = stop, start + qt_length(text[first:stop])
            matches.append((start, position))
        return matches

    def _edited(self) -> None:
        """Until the typing pauses, Qt moves the shading along with the text."""
        if self.isVisible():
            self._after_edit.start()

    def _shade_anew(self) -> None:
        self._after_edit.stop()
        self._shaded = self._matches() if self.isVisible() else []
        self._shade()

    def _shade(self) -> None:
        """Shade only what is in view, as a long text may have a hundred thousand matches."""
        editor, shades = self._editor, []
        if self._after_edit.isActive() or not editor.mirror.in_step:
            return
        if self._shaded:
            top = editor.document().findBlockByNumber(editor.visible_paragraphs().start).position()
            corner = QPoint(editor.viewport().width(), editor.viewport().height())
            block = editor.cursorForPosition(corner).block()
            first = bisect_left(self._shaded, top, key=lambda match: match[1])
            stop = bisect_left(self._shaded, (block.position() + block.length(),))
            for start, end in self._shaded[first:stop]:
                shade = QTextEdit.ExtraSelection()
                shade.cursor = self._selecting(start, end)
                shade.format.setBackground(editor.theme["found"])
                shades.append(shade)
        editor.setExtraSelections(shades)

    def _selecting(self, start: int, end: int) -> QTextCursor:
        cursor = QTextCursor(self._editor.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _next(self) -> None:
        self._find(self._editor.textCursor().selectionEnd())

    def _previous(self) -> None:
        self._find(self._editor.textCursor().selectionStart(), backward=True)

    def _find(self, position: int, backward: bool = False) -> None:
        self._shade_anew()
        if not (matches := self._shaded):
            self._report("Not found" if self.field.text() else "")
            return
        number = (sum(start < position for start, _ in matches) - backward) % len(matches)
        self._report(f"{number + 1:,} of {len(matches):,}")
        start, end = matches[number]
        self._editor.move_caret(start)
        self._editor.setTextCursor(self._selecting(start, end))

    def _replace(self) -> None:
        cursor = self._editor.textCursor()
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        if (start, end) in self._matches():
            # Marks and spaces at the ends of what was typed are replaced too, where they stand.
            wider = (each for each in self._matches(exact=True) if each[0] <= start < each[1])
            start, end = next(wider, (start, end))
            self._editor.type_over(start, end, self.replacement.text())
            start += qt_length(self.replacement.text())
        self._find(start)

    def replace_all(self) -> None:
        """Replace exact matches alone: any other may hold a full stop, or be another word."""
        count, draft = len(self._matches(exact=True)), self._editor.transcript.copy()
        others = len(self._matches()) - count
        work = partial(replace_all, draft, self._exact_pattern(), self.replacement.text())
        if edit := wait_for(self, "Replacing…", work):
            self._editor.transcript.reserve_ids_of(draft)
            self._editor.history.apply(edit)
        left = f", and left {others:,} with other marks or accents" * (others > 0)
        self._report(f"Replaced {count if edit else 0:,}{left}")
