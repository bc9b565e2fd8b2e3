"""Keeps a Qt document and a transcript the same: one block a paragraph, and no suggestion in it."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import accumulate

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QTextBlockFormat, QTextCursor, QTextDocument

from virgule.captions.cue_rows import CueRows
from virgule.transcript.clipboard import Cutting, with_cutting
from virgule.transcript.edit import Edit, common_ends
from virgule.transcript.history import History
from virgule.transcript.text_edits import retype
from virgule.transcript.transcript import Change, Transcript
from virgule.ui.wait import off_thread

_LINE_HEIGHT_PERCENT = 135
_PARAGRAPH_GAP = 12
CUE_GAP = 22


def qt_length(text: str) -> int:
    """Qt counts UTF-16 units, so an emoji is two."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def _split(text: str, position: int) -> tuple[str, str]:
    """Cut a text at a position of Qt's."""
    head = text.encode("utf-16-le")[: 2 * position].decode("utf-16-le", "ignore")
    return head, text[len(head) :]


class Mirror(QObject):
    """Turns typing into edits of the transcript, and its splices into text."""

    typed = Signal()
    typing = Signal(int, int, int)
    """The position, and the characters removed and added. The transcript has not followed yet."""
    changed = Signal(object)

    def __init__(self, history: History, document: QTextDocument) -> None:
        super().__init__(document)
        self._history, self.transcript, self._document = history, history.transcript, document
        self.rows: CueRows | None = None
        """Set while each block is a caption, not a paragraph."""
        self.pasting: Cutting | None = None
        self._edges_in = lru_cache(maxsize=64)(self._measure)
        self._writing = False
        self._typed: tuple[int, int] | None = None
        document.setUndoRedoEnabled(False)
        self._fill()
        document.contentsChange.connect(self._note_typing)
        document.contentsChanged.connect(self._take_typing)
        self.transcript.listeners.append(self._follow)

    @property
    def shown(self) -> Transcript:
        """The transcript whose paragraphs are the blocks. Each word has its real position."""
        return self.rows.shown if self.rows else self.transcript

    def show_cues(self, rows: CueRows | None) -> None:
        self.rows = rows
        self._edges_in.cache_clear()
        self._fill()

    def _fill(self) -> None:
        spacing = QTextBlockFormat()
        proportional = QTextBlockFormat.LineHeightTypes.ProportionalHeight
        spacing.setLineHeight(100 if self.rows else _LINE_HEIGHT_PERCENT, proportional.value)
        spacing.setBottomMargin(CUE_GAP if self.rows else _PARAGRAPH_GAP)
        cursor = QTextCursor(self._document)
        with self.writing():
            cursor.beginEditBlock()
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.removeSelectedText()
            cursor.block().layout().clearFormats()
            cursor.setBlockFormat(spacing)
            cursor.insertText(self.shown.shown_text(0, len(self.shown.paragraph_starts)))
            cursor.endEditBlock()

    def detach(self) -> None:
        self.transcript.listeners.remove(self._follow)

    @property
    def in_step(self) -> bool:
        """False in the midst of a change, when Qt may scroll or move the caret."""
        return not self._writing and self._document.revision() == self._revision

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Change the document without the change counting as the user's."""
        was, self._writing = self._writing, True
        try:
            yield
        finally:
            self._writing, self._revision = was, self._document.revision()

    def word_edges(self, paragraph: int) -> list[int]:
        """Return the document position of each of a paragraph's words, and of its end."""
        origin = self._document.findBlockByNumber(paragraph).position()
        return [origin + edge for edge in self._edges_in(paragraph)]

    def _measure(self, paragraph: int) -> list[int]:
        span = self.shown.word_range(paragraph)
        words = self.shown.words[span.start : span.stop]
        return [0, *accumulate([qt_length(word.text) + len(word.space) for word in words])]

    def position_of(self, index: int) -> int:
        paragraph = self.shown.paragraph_of(index)
        edges = self._edges_in(paragraph)
        offset = edges[min(index - self.shown.paragraph_starts[paragraph], len(edges) - 1)]
        return self._document.findBlockByNumber(paragraph).position() + offset

    def word_at(self, position: int) -> int:
        """Return the word whose text or space holds a position, or the last one past the end."""
        block = self._document.findBlock(position)
        inside = bisect_right(self._edges_in(block.blockNumber()), position - block.position())
        index = self.shown.paragraph_starts[block.blockNumber()] + inside - 1
        return max(min(index, len(self.shown.words) - 1), 0)

    def _note_typing(self, position: int, removed: int, added: int) -> None:
        if not self._writing:
            self._typed = position, position + added
            self.typing.emit(position, removed, added)

    def _take_typing(self) -> None:
        """Qt's account of a change may be too wide, so the paragraphs' texts are compared."""
        if self._typed is None:
            return
        (start, end), self._typed = self._typed, None
        first = self._document.findBlock(start)
        last = self._document.findBlock(min(end, self._document.characterCount() - 1))
        count = last.blockNumber() - first.blockNumber() + 1
        text = self._text(first.blockNumber(), count)
        caret = len(_split(text, start - first.position())[0])
        edit = self._retyped(first.blockNumber(), count - self._surplus, text, caret)
        if edit and edit.new_cueing.facts:
            self._history.end_typing()  # Typing that is merged keeps only its first step's facts.
        with self.writing():
            if edit:
                self._history.apply(edit, at_once=True)
        if edit:
            self.typed.emit()

    def type_at_length(self, start: int, end: int, text: str) -> None:
        """Put a text for another, where either is long: the transcript first, and then Qt."""
        first, last = map(self._document.findBlock, (start, end))
        number, count = first.blockNumber(), last.blockNumber() - first.blockNumber() + 1
        head = _split(self._text(number, 1), start - first.position())[0]
        tail = _split(self._text(last.blockNumber(), 1), end - last.position())[1]
        if edit := off_thread(self._retyped, number, count, head + text + tail, len(head)):
            with self._history.one_step():
                self._history.apply(edit)

    def _retyped(self, first: int, count: int, text: str, caret: int) -> Edit | None:
        retyped = self.rows.retype if self.rows else partial(retype, self.transcript)
        edit = retyped(first, count, text, caret)
        if edit and self.pasting:
            return with_cutting(edit, self.transcript.words, self.pasting)
        return edit

    @property
    def _surplus(self) -> int:
        return self._document.blockCount() - len(self.shown.paragraph_starts)

    def _text(self, first: int, count: int) -> str:
        blocks = map(self._document.findBlockByNumber, range(first, first + count))
        closing = "\n" if first + count < self._document.blockCount() else ""
        return "\n".join(block.text() for block in blocks) + closing

    def _follow(self, change: Change) -> None:
        self._edges_in.cache_clear()
        change = self.rows.follow(change) if self.rows else change
        first = change.first_paragraph
        has = self._text(first, change.new_paragraphs + self._surplus)
        wanted = self.shown.shown_text(first, change.new_paragraphs)
        if has != wanted:
            head, tail = common_ends(has, wanted)
            start = self._document.findBlockByNumber(first).position()
            cursor = QTextCursor(self._document)
            cursor.setPosition(start + qt_length(has[:head]))
            end = start + qt_length(has[: len(has) - tail])
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            with self.writing():
                cursor.insertText(wanted[head : len(wanted) - tail])
        self.changed.emit(change)
