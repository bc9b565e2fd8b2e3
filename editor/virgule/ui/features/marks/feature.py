"""Says who the text's marks are taken to be by, and lets the user narrow the review."""

from dataclasses import dataclass

from PySide6.QtWidgets import QVBoxLayout, QWidget

from virgule.preferences import Preferences
from virgule.suggest.focus import Focus
from virgule.suggest.review import Review
from virgule.transcript.authorship import AUTHOR_FACT, COMMAS_FACT, Author, Commas, commas_of
from virgule.ui.context import Context, Feature
from virgule.ui.features.marks.panel import ChoiceRow
from virgule.ui.workspace.workspace import Workspace

_AUTHORS = {
    Author.PERSON: ("A person’s", "Leave the text's marks and capitals, but for plain slips"),
    Author.RECOGNISER: ("A recogniser’s", "Question every mark and capital"),
}
_FOCUSES = {
    Focus.EVERYTHING: ("All", "Show every suggestion"),
    Focus.SENTENCE_ENDS: ("Sentence ends", "Show only where sentences end and begin"),
    Focus.WORDS: ("Words", "Show only what concerns the words themselves"),
}
_COMMAS = {
    Commas.LIGHT: ("Light", "Suggest only the commas that most writers would put"),
    Commas.FULL: ("Full", "Suggest optional commas too"),
}


@dataclass
class CommaPreferences(Preferences):
    """The user's last choice of commas, which documents without one of their own take."""

    FILE = "commas.json"

    light: bool = False


class Marks(Feature):
    """The choices of author, focus and commas, in the Review tab and the status bar."""

    def __init__(self, context: Context, workspace: Workspace) -> None:
        super().__init__(context, workspace)
        self.focus = Focus.EVERYTHING
        if context.preferences(CommaPreferences).light:
            self.session.transcript.facts.setdefault(COMMAS_FACT, Commas.LIGHT.value)
        workspace.panel.add_choices(rows := QWidget())
        column = QVBoxLayout(rows)
        column.setContentsMargins(0, 8, 0, 0)
        self.authors = ChoiceRow(column, "Treat the punctuation as", _AUTHORS, self.take_for)
        self.focuses = ChoiceRow(column, "Show", _FOCUSES, self.focus_on)
        self.commas = ChoiceRow(column, "Commas", _COMMAS, self.use_commas)
        self.session.worker.began.connect(self._began)

    def _began(self, review: Review) -> None:
        review.set_focus(self.focus)

    @property
    def author(self) -> Author | None:
        review = self.session.review
        return review.assessment.author if review and review.assessment.has_verdict else None

    def status(self) -> str:
        self.authors.show(author := self.author)
        self.focuses.show(self.focus)
        self.commas.show(commas_of(self.session.transcript))
        parts = [f"a {author}’s text"] if author else []
        if self.focus is not Focus.EVERYTHING:
            parts.append(f"showing {self.focus} alone")
        return " · ".join(parts)

    def take_for(self, author: Author) -> None:
        self.session.document.set_fact(AUTHOR_FACT, author.value)
        self._decode_again()

    def use_commas(self, commas: Commas) -> None:
        self.session.document.set_fact(COMMAS_FACT, commas.value)
        self.context.prefer(CommaPreferences, "light", commas is Commas.LIGHT)
        self._decode_again()

    def focus_on(self, focus: Focus) -> None:
        self.focus = focus
        self._decode_again()

    def _decode_again(self) -> None:
        if review := self.session.review:
            review.set_focus(self.focus)
            self.session.worker.wake()
            self.editor.catch_up()
        self.workspace.changed.emit()
        self.editor.setFocus()
