"""The glossary, and the suggestions that change words: near misses, clean read and figures."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QMenu

from virgule.errors import VirguleError
from virgule.preferences import Preferences
from virgule.storage import write_atomically
from virgule.suggest.review import Review
from virgule.transcript.suggestion import Aspect
from virgule.transcript.tokens import split_word
from virgule.transcript.transcript import one_line
from virgule.ui.command import Command, switch, under, when_open
from virgule.ui.feature import Feature
from virgule.ui.features.learning import Learning
from virgule.ui.features.wording.errands import Errands
from virgule.ui.features.wording.keeper import Keeper
from virgule.ui.features.wording.tab import GlossaryTab
from virgule.ui.widgets import counted
from virgule.ui.workspace import Workspace
from virgule.wording.advisers import advisers, languages_of, near_misses_of, set_terms
from virgule.wording.near_misses import NearMisses, without_possessive
from virgule.wording.rules import rules_of
from virgule.wording.spelling import judge_for
from virgule.wording.term_files import read_terms, terms_text
from virgule.wording.term_proposals import propose

if TYPE_CHECKING:
    from virgule.ui.window import MainWindow

_LISTS = "Lists of terms (*.txt *.csv *.tsv);;All files (*)"


@dataclass
class WordingPreferences(Preferences):
    FILE = "wording.json"

    clean_read: bool = False
    figures: bool = False
    spelling: bool = True


def option(name: str, title: str) -> Command:
    return switch(
        name,
        title,
        "",
        lambda w: w.feature(Wording).toggle(name),
        lambda w: getattr(w.feature(Wording).preferences, name),
    )


def _command(name: str, title: str, keys: str = "") -> Command:
    return when_open(name, title, keys, lambda w, d: getattr(w.feature(Wording), name)(d))


class Wording(Feature):
    MENUS = {
        "&Review": [
            option("clean_read", "Suggest a &Clean Read"),
            option("figures", "Suggest &Figures for Numbers"),
        ],
        "&Tools": [
            *under(
                "&Glossary",
                _command("show_glossary", "Show the &Glossary Tab", "Ctrl+Shift+G"),
                _command("add_term", "Add &to the Glossary…", "Ctrl+G"),
                _command("propose_terms", "&Propose Terms from the Document"),
                _command("import_terms", "&Import a Glossary…"),
                _command("export_terms", "&Export the Glossary…"),
            ),
        ],
    }

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.preferences = WordingPreferences.load()
        self.keeper, self.errands = Keeper(self), Errands(self)
        self.tab: GlossaryTab | None = None
        self._near_misses: NearMisses | None = None
        self.keeper.changed.connect(self._index_terms)
        self.keeper.failed.connect(self._report)

    def opened(self, workspace: Workspace) -> None:
        commands = {
            "Propose": self.window.commands["propose_terms"].trigger,
            "Import…": self.window.commands["import_terms"].trigger,
            "Export…": self.window.commands["export_terms"].trigger,
        }
        self.tab = GlossaryTab(self.keeper, workspace, commands)
        workspace.add_tab(self.tab, "Glossary")
        workspace.worker.began.connect(self._begin)
        self.keeper.load(self.window.feature(Learning).profile)

    def status(self) -> str:
        """Follow a change of profile, as this is asked after every command."""
        profile = self.window.feature(Learning).profile
        if self.tab and self.window.workspace and profile != self.keeper.profile:
            self.window.workspace.notices.dismiss("glossary")
            self.keeper.load(profile)
        return ""

    def closing(self, workspace: Workspace) -> None:
        self.errands.cancel()
        self.tab = self._near_misses = None

    def shut_down(self) -> None:
        self.errands.shut_down()

    def toggle(self, name: str) -> None:
        setattr(self.preferences, name, not getattr(self.preferences, name))
        self.preferences.store()
        if workspace := self.window.workspace:
            if name != "spelling":
                self._advise()
            workspace.editor.refresh()

    @property
    def _review(self) -> Review | None:
        return self.window.workspace.worker.review if self.window.workspace else None

    def _report(self, problem: str) -> None:
        if self.window.workspace:
            self.window.workspace.notices.post("glossary", problem)

    def _begin(self) -> None:
        self._near_misses = None
        self._advise()
        self._index_terms()

    def _index_terms(self) -> None:
        terms, review = self.keeper.glossary.terms, self._review
        if review and terms:
            languages = languages_of(review.choice)
            self.errands.run(partial(near_misses_of, terms, languages), self._take_terms)
        elif self._near_misses:
            self._take_terms(None)

    def _take_terms(self, near_misses: NearMisses | None) -> None:
        if near_misses is None or near_misses.terms == self.keeper.glossary.terms:
            self._near_misses = near_misses
            if review := self._review:
                set_terms(review, near_misses)
            self._advise()

    def _advise(self) -> None:
        wanted = self.preferences
        if (review := self._review) and self.window.workspace:
            review.set_advisers(advisers(wanted.clean_read, wanted.figures, self._near_misses))
            self.window.workspace.worker.wake()

    def fill_menu(self, menu: QMenu, position: int) -> None:
        assert self.window.workspace
        workspace = self.window.workspace
        menu.addAction("Add to the Glossary…", lambda: self.add_term(workspace, position))

    def show_glossary(self, workspace: Workspace) -> None:
        assert self.tab
        self.tab.begin()

    def add_term(self, workspace: Workspace, position: int | None = None) -> None:
        """Offer the selection, or else the word, to be corrected and entered."""
        assert self.tab
        editor, words = workspace.editor, workspace.document.transcript.words
        at = editor.caret_word() if position is None else position
        span = editor.selected_words() or range(at, at + 1)
        text = split_word(one_line(words[span.start : span.stop][:30])).core
        self.tab.begin(without_possessive(text))

    def propose_terms(self, workspace: Workspace) -> None:
        if not (workspace.accepting.finish_tagging() and self.tab):
            return
        review, words = self._review, list(workspace.document.transcript.words)
        pending = review.suggestions() if review else ()
        cased = {at: str(each.value) for at, each in pending if each.aspect is Aspect.CASE}
        language = review.pack.language if review else ""
        known = {term.text.lower() for term in self.keeper.glossary.terms}
        self.errands.run(
            lambda: propose(words, cased, rules_of(language), judge_for([language]), known),
            self.tab.show_proposals,
        )

    def import_terms(self, workspace: Workspace) -> None:
        folder = str(self.window.folder)
        name, _ = QFileDialog.getOpenFileName(self.window, "Import a Glossary", folder, _LISTS)
        if not (name and self.tab):
            return
        try:
            terms, problems = read_terms(Path(name))
        except VirguleError as error:
            self._report(f"{error}.")
            return
        workspace.notices.dismiss("glossary")
        if self.keeper.change(lambda glossary: glossary.with_terms(terms)):
            workspace.show_tab(self.tab)
            workspace.said.emit(f"{counted(len(terms), 'term')} imported.")
            if problems:
                more = f", and {len(problems) - 3:,} more" if len(problems) > 3 else ""
                self._report(f"{Path(name).name}: {'; '.join(problems[:3])}{more}.")

    def export_terms(self, workspace: Workspace) -> None:
        path = str(self.window.folder / "glossary.txt")
        name, _ = QFileDialog.getSaveFileName(
            self.window, "Export the Glossary", path, "Text (*.txt)"
        )
        if name:
            terms = self.keeper.glossary.terms
            try:
                write_atomically(Path(name), terms_text(terms).encode())
                workspace.said.emit(f"{counted(len(terms), 'term')} exported.")
            except VirguleError as error:
                self._report(f"{error}.")
