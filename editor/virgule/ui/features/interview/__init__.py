"""Highlights, notes, quotes and what is off the record."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QTextCharFormat
from PySide6.QtWidgets import QMenu

from virgule.interviews.passages import highlight_of
from virgule.transcript.word import Word
from virgule.ui.command import Command, OnDocument, when_open
from virgule.ui.feature import Feature
from virgule.ui.features.interview import marking
from virgule.ui.features.interview.exporting import export_highlights
from virgule.ui.features.interview.tab import InterviewTab
from virgule.ui.widgets import scrolling
from virgule.ui.workspace import Workspace

if TYPE_CHECKING:
    from virgule.ui.window import MainWindow


def _on_words(name: str, title: str, keys: str, run: OnDocument) -> Command:
    command = when_open(name, title, keys, run)
    return command._replace(possible=lambda _, d: bool(d.document.transcript.words))


_MARKING = [
    _on_words("highlight", "&Highlight", "Ctrl+H", lambda _, d: marking.highlight(d)),
    _on_words("note", "&Note…", "Ctrl+Shift+N", lambda _, d: marking.annotate(d)),
    _on_words("copy_quote", "Copy &Quote", "Ctrl+Shift+C", lambda _, d: marking.copy_quote(d)),
    _on_words(
        "off_record", "&Off the Record", "Ctrl+Shift+X", lambda _, d: marking.toggle_off_record(d)
    ),
]


class Interview(Feature):
    MENUS = {
        "&Interview": [
            *_MARKING,
            None,
            when_open(
                "interview",
                "&Show the Interview Tab",
                "Ctrl+I",
                lambda w, d: w.feature(Interview).show_tab(d),
            ),
            when_open(
                "export_highlights", "&Export Highlights…", "Ctrl+Shift+H", export_highlights
            ),
        ]
    }

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._looks: dict[tuple[bool, bool, bool], QTextCharFormat] = {}

    def opened(self, workspace: Workspace) -> None:
        self.tab = InterviewTab(workspace, self.window.commands)
        self._page = scrolling(self.tab)
        workspace.add_tab(self._page, "Interview")
        workspace.editor.decorators.append(self._look)
        workspace.editor.explainers.append(describe_marks)

    def closing(self, workspace: Workspace) -> None:
        self.tab.release()

    def restyle(self) -> None:
        self._looks.clear()

    def show_tab(self, workspace: Workspace) -> None:
        if self.tab.list.hasFocus():
            workspace.editor.setFocus()
        else:
            workspace.show_tab(self._page)
            self.tab.list.setFocus()

    def fill_menu(self, menu: QMenu, position: int) -> None:
        for command in _MARKING:
            action = menu.addAction(command.title)
            action.triggered.connect(lambda _=False, c=command: self._run_at(position, c.name))

    def _run_at(self, position: int, name: str) -> None:
        """The commands act at the caret, so it goes to the word unless something is selected."""
        assert self.window.workspace
        editor = self.window.workspace.editor
        if not editor.textCursor().hasSelection():
            editor.move_caret(editor.mirror.position_of(position))
        self.window.commands[name].trigger()

    def _look(self, _: int, word: Word) -> QTextCharFormat | None:
        if not (word.off_record or word.highlighted or word.note):
            return None
        key = word.off_record, word.highlighted, bool(word.note)
        if key not in self._looks:
            theme = self.window.themes.current
            look = self._looks[key] = QTextCharFormat()
            look.setBackground(theme["off_record" if word.off_record else "highlight"])
            if word.off_record:
                look.setFontStrikeOut(True)
                look.setForeground(theme["muted"])
            elif word.note:
                look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
        return self._looks[key]


def describe_marks(word: Word) -> str:
    highlight = f"Note: {word.note}" if word.note else "Highlighted" * bool(highlight_of(word))
    return ". ".join(filter(None, ["Off the record" * word.off_record, highlight]))
