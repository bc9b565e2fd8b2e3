"""The Glossary tab, and the commands that fill and empty it."""

from pathlib import Path
from weakref import WeakSet

from PySide6.QtWidgets import QFileDialog, QMenu

from virgule.errors import VirguleError, counted
from virgule.session.wording import WordingPreferences
from virgule.storage import write_atomically
from virgule.transcript.suggestion import Aspect
from virgule.transcript.tokens import split_word
from virgule.transcript.transcript import one_line
from virgule.ui.context import Context, Feature
from virgule.ui.features.wording.panel import GlossaryPanel
from virgule.ui.workspace.workspace import Workspace
from virgule.wording.near_misses import without_possessive
from virgule.wording.rules import rules_of
from virgule.wording.spelling import judge_for
from virgule.wording.term_files import read_terms, terms_text
from virgule.wording.term_proposals import propose

_LISTS = "Lists of terms (*.txt *.csv *.tsv);;All files (*)"
_BUTTONS = {"Propose": "propose_terms", "Import…": "import_terms", "Export…": "export_terms"}
_REMINDED = WeakSet[Context]()
"""The windows that have said which kinds of suggestion are still switched on."""


class Wording(Feature):
    """Shows the glossary, and tells the session which suggestions of words are wanted."""

    def __init__(self, context: Context, workspace: Workspace) -> None:
        super().__init__(context, workspace)
        self._glossary = self.session.glossary
        commands = {title: context.commands[name].trigger for title, name in _BUTTONS.items()}
        self.panel = GlossaryPanel(workspace, commands)
        workspace.add_tab(self.panel, "Glossary")
        self._glossary.accessed.connect(self._show_problem)
        self._show_problem()
        if (kinds := self._extra_kinds()) and context not in _REMINDED:
            _REMINDED.add(context)
            text = f"Virgule is also suggesting {kinds}, as you chose earlier."
            workspace.notices.post("wording", text, {"Turn Off": self._turn_off})

    def _extra_kinds(self) -> str:
        wanted = self.context.preferences(WordingPreferences)
        kinds = ["a clean read"] * wanted.clean_read + ["figures for numbers"] * wanted.figures
        return " and ".join(kinds)

    def _turn_off(self) -> None:
        for kind in ("clean_read", "figures"):
            self.context.prefer(WordingPreferences, kind, False)

    def status(self) -> str:
        kinds = self._extra_kinds()
        return kinds and f"suggesting {kinds}"

    def restyle(self) -> None:
        self.session.wording.prefer(self.context.preferences(WordingPreferences))

    def _show_problem(self) -> None:
        self.workspace.notices.dismiss("glossary")
        if problem := self._glossary.problem:
            self._report(problem)

    def _report(self, problem: str) -> None:
        self.workspace.notices.post("glossary", problem)

    def fill_menu(self, menu: QMenu, position: int) -> None:
        menu.addAction("Add to the Glossary…", lambda: self.add_term(position))

    def show_glossary(self) -> None:
        self.panel.begin()

    def add_term(self, position: int | None = None) -> None:
        """Offer the selection, or else the word, to be corrected and entered."""
        editor, words = self.editor, self.session.transcript.words
        at = editor.caret_word() if position is None else position
        span = editor.selected_words() or range(at, at + 1)
        text = split_word(one_line(words[span.start : span.stop][:30])).core
        self.panel.begin(without_possessive(text))

    def propose_terms(self) -> None:
        if not self.workspace.bulk.finish_tagging():
            return
        review, words = self.session.review, list(self.session.transcript.words)
        pending = self.editor.suggestions(range(len(words)))
        cased = {at: str(each.value) for at, each in pending if each.aspect is Aspect.CASE}
        language = review.pack.language if review else ""
        known = {term.text.lower() for term in self._glossary.content.terms}
        self.session.tasks.start(
            lambda _: propose(words, cased, rules_of(language), judge_for([language]), known),
            self.panel.show_proposals,
        )

    def import_terms(self) -> None:
        folder = str(self.context.folder)
        name, _ = QFileDialog.getOpenFileName(
            self.context.window, "Import a Glossary", folder, _LISTS
        )
        if not name:
            return
        try:
            terms, problems = read_terms(Path(name))
        except VirguleError as error:
            self._report(f"{error}.")
            return
        if self._glossary.change(lambda glossary: glossary.with_terms(terms)):
            self.workspace.show_tab(self.panel)
            self.workspace.said.emit(f"{counted(len(terms), 'term')} imported.")
            if problems:
                more = f", and {len(problems) - 3:,} more" if len(problems) > 3 else ""
                self._report(f"{Path(name).name}: {'; '.join(problems[:3])}{more}.")

    def export_terms(self) -> None:
        path = str(self.context.folder / "glossary.txt")
        name, _ = QFileDialog.getSaveFileName(
            self.context.window, "Export the Glossary", path, "Text (*.txt)"
        )
        if name:
            terms = self._glossary.content.terms
            try:
                write_atomically(Path(name), terms_text(terms).encode())
                self.workspace.said.emit(f"{counted(len(terms), 'term')} exported.")
            except VirguleError as error:
                self._report(f"{error}.")
