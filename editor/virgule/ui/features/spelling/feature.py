"""Underlines misspelled words, and offers corrections."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QTextCharFormat
from PySide6.QtWidgets import QMenu

from virgule.errors import VirguleError
from virgule.session.wording import WordingPreferences
from virgule.transcript.tokens import split_word, word_key
from virgule.transcript.word import Word
from virgule.ui.context import Context, Feature
from virgule.ui.text.mirror import qt_length
from virgule.ui.wait import paced
from virgule.ui.widgets import ask_choice
from virgule.ui.workspace.workspace import Workspace
from virgule.wording.near_misses import without_possessive


class Spelling(Feature):
    """Shows what the session's spelling checker finds."""

    def __init__(self, context: Context, workspace: Workspace) -> None:
        super().__init__(context, workspace)
        self.checker, self._glossary = self.session.spelling, self.session.glossary
        self._preferences = context.preferences(WordingPreferences)
        self._spared_typing = False
        self._look = QTextCharFormat()
        self._look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        self.checker.changed.connect(self._redraw)
        self.checker.failed.connect(self._failed)
        self.editor.cursorPositionChanged.connect(self._caret_moved)
        self.editor.decorators.append(self._decorate)

    def close(self) -> None:
        self.editor.decorators.remove(self._decorate)

    def restyle(self) -> None:
        self._look.setUnderlineColor(self.editor.theme["problem"])

    def _redraw(self) -> None:
        if self.editor.isVisible():
            self.editor.refresh_unless_due()

    def _failed(self, error: VirguleError) -> None:
        self.workspace.notices.post("spelling", f"Spelling is not checked: {error}.")

    def _caret_moved(self) -> None:
        if self._spared_typing and not self.editor.typing:
            self._spared_typing = False
            self._redraw()

    def _decorate(self, position: int, word: Word) -> QTextCharFormat | None:
        """A word is not underlined while it is being typed."""
        if not (self._preferences.spelling and self.checker.is_misspelled(position, word)):
            return None
        editor = self.editor
        typed = editor.typing and editor.textCursor().position() == editor.end_of(position)
        self._spared_typing |= typed
        return None if typed else self._look

    def go_to_next(self, offer: bool = False) -> None:
        self.checker.look_up_all(partial(self._go_to_next, offer))

    def _go_to_next(self, offer: bool) -> None:
        editor, words = self.editor, self.session.transcript.words
        caret = editor.caret_word()
        first = caret + (editor.textCursor().position() > editor.mirror.position_of(caret))
        for position in paced(chain(range(first, len(words)), range(min(first, len(words))))):
            if self.checker.is_misspelled(position, words[position]):
                editor.move_caret(editor.end_of(position))
                self.workspace.said.emit(
                    f"“{split_word(words[position].text).core}” may be misspelled."
                )
                if offer:
                    self._pop_up(position)
                return
        checked = any(self.checker.spellers.values()) or not words
        self.workspace.said.emit(
            "No word is misspelled." if checked else "There is no dictionary for this language."
        )

    def offer_corrections(self) -> None:
        """For the word at the caret, or else for the next misspelled one."""
        editor, words = self.editor, self.session.transcript.words
        position = editor.caret_word()
        if words and self.checker.is_misspelled(position, words[position]):
            self._pop_up(position)
        else:
            self.go_to_next(offer=True)

    def _pop_up(self, position: int) -> None:
        editor, menu = self.editor, QMenu(self.workspace)
        menu.setAccessibleName("Corrections")
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_menu(menu, position)
        menu.popup(editor.viewport().mapToGlobal(editor.word_box(position).bottomLeft().toPoint()))

    def fill_menu(self, menu: QMenu, position: int) -> None:
        word = self.session.transcript.words[position]
        speller = self.checker.spellers.get(self.checker.language_at(position))
        if speller and self.checker.is_misspelled(position, word):
            waiting = menu.addAction("Looking for corrections…")
            waiting.setEnabled(False)
            menu.addAction("&Add to My Words", partial(self._add_word, word))
            corrections = speller.corrections(split_word(word.text).core)
            self._list(menu, waiting, corrections, partial(self._correct, position, word))

    def _list(
        self, menu: QMenu, waiting: QAction, found: Iterator[str], use: Callable[[str], None]
    ) -> None:
        """Add each correction as it comes, for as long as the menu is open."""

        def take(text: str) -> None:
            action = QAction(text.replace("&", "&&"), menu)
            action.triggered.connect(lambda: use(text))
            menu.insertAction(waiting, action)
            if not (waiting.data() or menu.activeAction()):
                menu.setActiveAction(action)
            waiting.setData(True)

        def end(_: object) -> None:
            waiting.setText("No corrections")
            waiting.setVisible(not waiting.data())

        task = self.session.tasks.start(lambda _: found, end, each=take)
        menu.destroyed.connect(lambda: task.cancel())

    def _correct(self, position: int, word: Word, text: str) -> None:
        editor = self.editor
        if [each.id for each in editor.transcript.words[position : position + 1]] == [word.id]:
            before, core, _ = split_word(word.text)
            start = editor.mirror.position_of(position) + qt_length(before)
            editor.end_typing()
            editor.type_over(start, start + qt_length(core), text)
            editor.move_caret(start + qt_length(text))

    def _add_word(self, word: Word) -> None:
        key = without_possessive(word_key(word.text))
        self._glossary.change(lambda each: replace(each, words=each.words | {key}))

    def remove_word(self) -> None:
        if not self._glossary.content.words:
            self.workspace.said.emit("You have added no words.")
        elif key := ask_choice(
            self.editor, "My Words", "Remove:", sorted(self._glossary.content.words)
        ):
            self._glossary.change(lambda each: replace(each, words=each.words - {key}))
