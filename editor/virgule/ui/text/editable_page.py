"""The page as a text editor: the caret, paragraphs, the clipboard and undo."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import (
    QDragLeaveEvent,
    QDropEvent,
    QGuiApplication,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QTextCursor,
)
from PySide6.QtWidgets import QWidget

from virgule.captions.cue_rows import LINE_BREAK, CueRows
from virgule.session.pasted_turns import inserting, turns_in
from virgule.session.session import Session
from virgule.transcript.clipboard import Cuttings
from virgule.transcript.edit import Edit, Origin
from virgule.transcript.suggestion import Aspect
from virgule.transcript.tokens import script_joins, tokenize
from virgule.transcript.transcript import LONGEST_WORD, MOST_WORDS
from virgule.transcript.word import Word
from virgule.ui.text.mirror import qt_length
from virgule.ui.text.page import Page
from virgule.ui.theme import Theme
from virgule.ui.wait import is_waiting, off_thread, when_free

_Result = TypeVar("_Result")
_CUTTING = "application/x-virgule-cutting"
LONG_TEXT = 10_000
"""In characters. More are cut, copied or pasted on another thread, while the window paints."""
_ENTERS = Qt.Key.Key_Return, Qt.Key.Key_Enter
_OF_COMMANDS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier


def _types(event: QKeyEvent) -> bool:
    text = event.text()
    return bool(text) and text.isprintable() and not event.modifiers() & _OF_COMMANDS


def _paced(length: int, work: Callable[[], _Result]) -> _Result:
    return off_thread(work) if length > LONG_TEXT else work()


class EditablePage(Page):
    """A page that takes typing, the clipboard and undo."""

    refused = Signal(str)
    joins_captions = Signal(int)
    """The user has deleted the break after this caption, in the caption view."""

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session.history, session.worker, theme)
        self.session = session
        self._caret_after_typing: int | None = None
        self._cuttings = Cuttings()
        self.setPlaceholderText("This transcript is empty. Type or paste its text.")
        QGuiApplication.clipboard().dataChanged.connect(self._clipboard_changed)
        self.mirror.typed.connect(self._typed)
        self.cursorPositionChanged.connect(self._caret_moved)
        self.selectionChanged.connect(self._caret_moved)

    @property
    def typing(self) -> bool:
        """Whether typing took the caret to where it is."""
        return self._caret_after_typing is not None

    def end_typing(self) -> None:
        self._caret_after_typing = None
        self.history.end_typing()

    def _typed(self) -> None:
        self._caret_after_typing = self.textCursor().position()

    def _caret_moved(self) -> None:
        cursor = self.textCursor()
        moved = cursor.hasSelection() or cursor.position() != self._caret_after_typing
        if moved and self.mirror.in_step:
            self.end_typing()

    def caret_word(self) -> int:
        return self.mirror.word_at(self.textCursor().position())

    def caret_paragraph(self) -> range:
        """Return the words of the paragraph, or in the caption view the caption, at the caret."""
        return self.mirror.shown.word_range(self.textCursor().blockNumber())

    def show_cues(
        self, margin: QWidget | None, rows: CueRows | None, resize: Callable[[], None]
    ) -> None:
        """Show a block for each caption beside this margin, or with None the paragraphs again."""
        word = self.caret_word()
        self.cue_margin, self.current, self._outlines = margin, None, []
        self.gutter.setVisible(margin is None)
        with self.mirror.writing():
            # The text is laid out once, at its new width, and only as far as the caret.
            self.document().setLayoutEnabled(False)
            self.mirror.show_cues(rows)
            self.setTextCursor(QTextCursor(self.document()))
            resize()
            self.fit()
            self.document().setLayoutEnabled(True)
        self.move_caret(self.mirror.position_of(word))

    def end_of(self, index: int) -> int:
        return self.mirror.position_of(index) + qt_length(self.transcript.words[index].text)

    def selected_words(self) -> range:
        """Return the words that the selection holds whole."""
        start, end = self.textCursor().selectionStart(), self.textCursor().selectionEnd()
        if start == end:
            return range(0)
        first, last = self.mirror.word_at(start), self.mirror.word_at(end)
        return range(
            first + (self.mirror.position_of(first) < start), last + (self.end_of(last) <= end)
        )

    def touched_words(self) -> range:
        """Return the words that the selection holds, even in part."""
        start, end = self.textCursor().selectionStart(), self.textCursor().selectionEnd()
        if start == end:
            return range(0)
        first = self.mirror.word_at(start)
        return range(first + (start >= self.end_of(first)), self.mirror.word_at(end - 1) + 1)

    def move_caret(self, position: int) -> None:
        self.end_typing()
        self.bring_into_view(self.box(position, position))
        cursor = self.textCursor()
        cursor.setPosition(min(position, self.document().characterCount() - 1))
        self.setTextCursor(cursor)
        self.catch_up()

    @contextmanager
    def keeping_caret(self) -> Iterator[None]:
        """Have the caret stay at its word. Qt would move it past any text that is replaced."""
        at, cursor, words = self.caret_word(), self.textCursor(), self.transcript.words
        wanted = words[at].id if words and not cursor.hasSelection() else None
        offset = cursor.position() - self.mirror.position_of(at)
        yield
        if wanted is None or not (words := self.transcript.words):
            return
        if words[at := self.caret_word()].id != wanted:
            at = next((n for n, word in enumerate(words) if word.id == wanted), -1)
        if at >= 0:
            last = max(self.end_of(at), self.mirror.position_of(at + 1) - 1)
            position = min(self.mirror.position_of(at) + offset, last)
            if position != self.textCursor().position():
                self.move_caret(position)

    def select(self, anchor: int, caret: int) -> None:
        cursor = self.textCursor()
        cursor.setPosition(anchor)
        cursor.setPosition(caret, QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)

    def select_words(self, span: range) -> None:
        self.move_caret(start := self.mirror.position_of(span.start))
        self.select(self.end_of(span.stop - 1), start)

    def resume(self) -> None:
        """Go to where the caret was when the transcript was last saved."""
        self.move_caret(self.mirror.position_of(self.transcript.caret))

    def type_over(self, start: int, end: int, text: str) -> None:
        if max(end - start, len(text)) > LONG_TEXT:
            self.move_caret(start)
            self.mirror.type_at_length(start, end, text)
            self.move_caret(start + qt_length(text))
            return
        cursor = self.textCursor()
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(text)
        self.ensureCursorVisible()

    def cut(self) -> None:
        if (cursor := self.textCursor()).hasSelection():
            self.copy()
            self.type_over(cursor.selectionStart(), cursor.selectionEnd(), "")

    def undo(self) -> None:
        with self.keeping_caret():
            edit = self.history.undo()
        if edit:
            self._show_step(edit, len(edit.old))

    def redo(self) -> None:
        with self.keeping_caret():
            edit = self.history.redo()
        if edit:
            self._show_step(edit, len(edit.new))

    def _show_step(self, edit: Edit, length: int) -> None:
        if edit.origin is Origin.TYPING:
            last = edit.start + length - 1
            self.move_caret(self.end_of(last) if length else self.mirror.position_of(edit.start))
        elif edit.decisions:
            position, suggestion, _ = edit.decisions[0]
            on_mark = suggestion.aspect in (Aspect.MARK, Aspect.QUOTE)
            position = min(position, len(self.transcript.words) - 1)
            self.move_caret((self.end_of if on_mark else self.mirror.position_of)(max(position, 0)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, cursor, character = event.key(), self.textCursor(), self.document().characterAt
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        deleted = start - 1 if key == Qt.Key.Key_Backspace else start
        deletes = key in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete)
        deletes_one = deletes and start == end
        if event.matches(QKeySequence.StandardKey.Undo):
            self.undo()
        elif event.matches(QKeySequence.StandardKey.Redo):
            self.redo()
        elif event.matches(QKeySequence.StandardKey.Cut):
            self.cut()
        elif end - start > LONG_TEXT and (deletes or _types(event)):
            self.type_over(start, end, "" if deletes else event.text())
        elif key in _ENTERS and event.modifiers() & _OF_COMMANDS:
            event.ignore()  # Its command is disabled, which is no reason to break the paragraph.
        elif key in _ENTERS:
            # A paragraph break takes the place of a space, and a space that of a break.
            ending = LINE_BREAK if self.mirror.rows else "\n"
            if not (self.mirror.rows and (cursor.atBlockStart() or character(start - 1) == ending)):
                self.type_over(start, end + (start == end and character(end) == " "), ending)
        elif deletes_one and self.mirror.rows and character(deleted) == "\u2029":
            if deleted < self.document().characterCount() - 1:
                self.joins_captions.emit(self.document().findBlock(deleted).blockNumber())
        elif deletes_one and self._parts_words(deleted):
            self.type_over(deleted, deleted + 1, " ")
        else:
            super().keyPressEvent(event)
            # Qt scrolls to the first line alone, without the margin above it.
            if start and self.textCursor().atStart():
                self.verticalScrollBar().setValue(0)

    def _parts_words(self, position: int) -> bool:
        """Tell a paragraph break that has text right up against it on both sides."""
        document = self.document()
        if not 0 < position < document.characterCount() - 2:
            return False
        before, middle, after = map(document.characterAt, range(position - 1, position + 2))
        if middle == LINE_BREAK and script_joins(before, after):
            return False
        return middle in ("\u2029", LINE_BREAK) and not (before.isspace() or after.isspace())

    def createMimeDataFromSelection(self) -> QMimeData:
        """Other programs get only what is on the record."""
        cursor, data = self.textCursor(), QMimeData()
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        touched = range(self.mirror.word_at(start), self.mirror.word_at(max(end - 1, start)) + 1)
        taken = self.selected_words(), touched, cursor.selection().toPlainText()
        cut = _paced(end - start, partial(self._cuttings.take, self.transcript.words, *taken))
        data.setText(_paced(end - start, lambda: cut.public_text))
        data.setData(_CUTTING, cut.key.encode())
        return data

    def _clipboard_changed(self) -> None:
        if data := QGuiApplication.clipboard().mimeData():
            self._cuttings.hold(bytes(data.data(_CUTTING).data()))

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """Leave dropped files to the window. Qt does not hold a drop while the user waits."""
        has_files = any(url.isLocalFile() for url in source.urls())
        return source.hasText() and not (has_files or is_waiting())

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        """Dictation and character pickers send text that Qt does not hold as it does keys."""
        when_free(self, partial(super().inputMethodEvent, event.clone() if is_waiting() else event))

    def dropEvent(self, event: QDropEvent) -> None:
        """Cut and paste. In Qt's own single change, the words would lose their times and marks."""
        if not self.canInsertFromMimeData(event.mimeData()):
            super().dropEvent(event)
            return
        self.dragLeaveEvent(QDragLeaveEvent())
        event.acceptProposedAction()
        target, selected = self.cursorForPosition(event.position().toPoint()), self.textCursor()
        is_ours = event.source() is self.viewport()
        if is_ours and selected.selectionStart() <= target.position() <= selected.selectionEnd():
            return
        with self.history.one_step():
            if is_ours and event.dropAction() is Qt.DropAction.MoveAction:
                selected.removeSelectedText()
            self.setTextCursor(target)
            self.insertFromMimeData(event.mimeData())

    def _insert_turns(self, turns: list[Word]) -> None:
        if (cursor := self.textCursor()).hasSelection():
            self.type_over(cursor.selectionStart(), cursor.selectionEnd(), "")
        at = self.caret_word()
        if self.transcript.words and self.textCursor().position() > self.mirror.position_of(at):
            at += 1
        self.history.apply(off_thread(inserting, self.transcript, at, turns))
        self.move_caret(self.end_of(at + len(turns) - 1))

    def insertFromMimeData(self, source: QMimeData) -> None:
        key, given = bytes(source.data(_CUTTING).data()), source.text()
        if cut := off_thread(self._cuttings.find, key, given):
            given = cut.text
        text = "\n".join(given.replace("\0", "").splitlines())
        text += "\n" if given.endswith(("\n", "\r")) else ""
        if len(text.split(maxsplit=MOST_WORDS)) + len(self.transcript.words) > MOST_WORDS:
            self.refused.emit(f"A transcript holds at most {MOST_WORDS:,} words.")
            return
        if len(text) > LONGEST_WORD and off_thread(
            lambda: any(len(word) > LONGEST_WORD for word, _ in tokenize(text))
        ):
            self.refused.emit(f"A word has at most {LONGEST_WORD:,} characters.")
            return
        with self.history.one_step():
            may_have_turns = not (cut or self.transcript.is_captioned)
            if may_have_turns and (turns := _paced(len(text), partial(turns_in, text))):
                self._insert_turns(turns)
            else:
                cursor, self.mirror.pasting = self.textCursor(), cut
                self.type_over(cursor.selectionStart(), cursor.selectionEnd(), text)
                self.mirror.pasting = None
