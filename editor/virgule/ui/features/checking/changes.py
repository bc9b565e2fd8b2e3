"""Shows the first wording in the line."""

from dataclasses import dataclass

from PySide6.QtGui import QTextCharFormat

from virgule.errors import counted
from virgule.preferences import Preferences
from virgule.transcript.first_wording import first_words, rewritten
from virgule.transcript.transcript import one_line
from virgule.transcript.verbatim import count_changes
from virgule.transcript.word import Word
from virgule.ui.context import Context, Feature
from virgule.ui.text.insets import Inset
from virgule.ui.workspace.workspace import Workspace

_WORDS_IN_A_TOOLTIP = 120


@dataclass
class CheckingPreferences(Preferences):
    """What the text shows of its changes, and of listening."""

    FILE = "checking.json"

    show_changes: bool = False
    fade_unplayed: bool = False


class Changes(Feature):
    """Strikes deleted words through and underlines new ones, while its switch is on."""

    def __init__(self, context: Context, workspace: Workspace) -> None:
        super().__init__(context, workspace)
        self._preferences = context.preferences(CheckingPreferences)
        self._new = QTextCharFormat()
        self.editor.decorators.append(self._look)
        self.editor.inset_makers.append(self._insets)
        self.editor.explainers.append(describe_change)

    def restyle(self) -> None:
        self._new.setForeground(self.editor.theme["good"])
        self._new.setFontUnderline(True)

    def status(self) -> str:
        return "showing changes" * self.is_shown()

    def is_shown(self) -> bool:
        return self._preferences.show_changes

    def toggle(self) -> None:
        self.context.prefer(CheckingPreferences, "show_changes", not self.is_shown())
        if self.is_shown():
            count = count_changes(self.session.transcript.words)
            said = f"Words were changed in {counted(count, 'place')}"
            self.workspace.said.emit(said if count else "No word has been changed yet")

    def _look(self, _: int, word: Word) -> QTextCharFormat | None:
        change = self.is_shown() and rewritten(word)
        return self._new if change and change.is_new else None

    def _insets(self, _: int, word: Word) -> list[Inset]:
        if not (change := self.is_shown() and rewritten(word)):
            return []
        colour, sides = self.editor.theme["problem"], ((change.before, True), (change.after, False))
        return [Inset(text, colour, before, struck=True) for text, before in sides if text]


def describe_change(word: Word) -> str:
    if word.first_wording is None:
        return ""
    first = first_words(word)
    more = " …" * (len(first) > _WORDS_IN_A_TOOLTIP)
    return f"First wording: {one_line(first[:_WORDS_IN_A_TOOLTIP])}{more}" if first else "Added"
