"""Highlights, notes, quotes and what is off the record."""

from functools import partial

from PySide6.QtGui import QTextCharFormat
from PySide6.QtWidgets import QMenu

from virgule.interviews.passages import highlight_of
from virgule.story.quotes import quotes_of, tags_among
from virgule.transcript.word import Word
from virgule.ui.context import Context, Feature
from virgule.ui.features.interview.annotations import tag
from virgule.ui.features.interview.panel import InterviewPanel
from virgule.ui.widgets import scrolling
from virgule.ui.workspace.workspace import Workspace


class Interview(Feature):
    """Adds the Interview tab, and shows highlights and what is off the record in the text."""

    def __init__(self, context: Context, workspace: Workspace) -> None:
        super().__init__(context, workspace)
        self._looks: dict[tuple[bool, bool, bool], QTextCharFormat] = {}
        self.panel = InterviewPanel(workspace, context.commands)
        self._page = scrolling(self.panel)
        workspace.add_tab(self._page, "Interview")
        self.editor.decorators.append(self._look)
        self.editor.explainers.append(describe_marks)

    def close(self) -> None:
        self.panel.release()

    def restyle(self) -> None:
        self._looks.clear()

    def show_tab(self) -> None:
        if self.panel.list.hasFocus():
            self.editor.setFocus()
        else:
            self.workspace.show_tab(self._page)
            self.panel.list.setFocus()

    def has_words(self) -> bool:
        return bool(self.session.transcript.words)

    def tag(self) -> None:
        story = self.context.story
        tag(self.workspace, tags_among(quotes_of(story)) if story else ())

    def fill_menu(self, menu: QMenu, position: int) -> None:
        for name in ("highlight", "note", "tag", "copy_quote", "checked", "off_record"):
            menu.addAction(
                self.context.commands[name].text(), partial(self._run_at, position, name)
            )

    def _run_at(self, position: int, name: str) -> None:
        """The commands act at the caret, so it goes to the word unless something is selected."""
        if not self.editor.textCursor().hasSelection():
            self.editor.move_caret(self.editor.mirror.position_of(position))
        self.context.commands[name].trigger()

    def _look(self, _: int, word: Word) -> QTextCharFormat | None:
        if not (word.off_record or word.highlighted or word.note):
            return None
        key = word.off_record, word.highlighted, bool(word.note or word.tags)
        if key not in self._looks:
            theme = self.editor.theme
            look = self._looks[key] = QTextCharFormat()
            look.setBackground(theme["off_record" if word.off_record else "highlight"])
            if word.off_record:
                look.setFontStrikeOut(True)
                look.setForeground(theme["muted"])
            elif word.note or word.tags:
                look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
        return self._looks[key]


def describe_marks(word: Word) -> str:
    highlight = f"Note: {word.note}" if word.note else "Highlighted" * bool(highlight_of(word))
    tags = word.tags and f"Tags: {word.tags}"
    return ". ".join(filter(None, ["Off the record" * word.off_record, highlight, tags]))
