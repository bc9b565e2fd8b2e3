"""Says which language a document is taken for, and lets the user say otherwise."""

from functools import partial

from PySide6.QtCore import QLocale

from virgule.errors import VirguleError
from virgule.suggest.packs.choice import NoPackError
from virgule.suggest.packs.pack import installed_packs
from virgule.suggest.review import Review
from virgule.transcript.edit import Origin, difference
from virgule.transcript.identification import LanguagePreferences
from virgule.transcript.transcript import LANGUAGE_FACT
from virgule.ui.command import always, under, when_open
from virgule.ui.feature import Feature
from virgule.ui.widgets import ask_choice
from virgule.ui.workspace import Workspace

_AUTOMATIC = "Detect automatically"


def _name(code: str) -> str:
    language = QLocale.codeToLanguage(code)
    return code if language is QLocale.Language.AnyLanguage else QLocale.languageToString(language)


class Languages(Feature):
    MENUS = {
        "&Tools": [
            *under(
                "&Language",
                when_open(
                    "language",
                    "Language of the &Document…",
                    "",
                    lambda w, d: w.feature(Languages).of_document(d),
                ),
                when_open(
                    "paragraph_language",
                    "Language of the &Paragraph…",
                    "",
                    lambda w, d: w.feature(Languages).of_paragraphs(d),
                ),
                always(
                    "default_language",
                    "Language of &Short Texts…",
                    "",
                    lambda w: w.feature(Languages).by_default(),
                ),
            ),
        ]
    }

    def opened(self, workspace: Workspace) -> None:
        workspace.worker.began.connect(partial(self._began, workspace))
        workspace.worker.failed.connect(partial(self._failed, workspace))

    def _began(self, workspace: Workspace, review: Review) -> None:
        workspace.notices.dismiss("tagger")
        if unserved := " or ".join(map(_name, review.choice.unserved)):
            text = f"Nothing is suggested in the paragraphs in {unserved}, as there is no pack."
            self._offer_choice(workspace, text)

    def _failed(self, workspace: Workspace, error: VirguleError) -> None:
        if isinstance(error, NoPackError):
            name = _name(error.language)
            text = f"This looks like {name}, which has no language pack, so nothing is suggested."
            self._offer_choice(workspace, text)
        else:
            workspace.notices.post("tagger", f"Nothing can be suggested: {error}.")

    def _offer_choice(self, workspace: Workspace, text: str) -> None:
        offer = {"Choose Language…": partial(self.of_document, workspace)}
        workspace.notices.post("tagger", text, offer)

    def _ask(self, question: str, present: str | None, automatic: bool = True) -> str | None:
        """Return a code, "" to detect it, or None if cancelled."""
        names = sorted((pack.name, code) for code, pack in installed_packs().items())
        codes = {_AUTOMATIC: ""} | dict(names) if automatic else dict(names)
        shown = next((name for name, code in codes.items() if code == present), "")
        chosen = ask_choice(self.window, "Language", question, list(codes), shown)
        return None if chosen is None else codes[chosen]

    def of_document(self, workspace: Workspace) -> None:
        document = workspace.document
        code = self._ask("The document is in:", document.transcript.facts.get(LANGUAGE_FACT))
        if code is not None:
            document.set_fact(LANGUAGE_FACT, code or None)
            workspace.worker.choose_again()

    def of_paragraphs(self, workspace: Workspace) -> None:
        editor, transcript = workspace.editor, workspace.document.transcript
        words = editor.selected_words() or [editor.caret_word()]
        first, last = map(transcript.paragraph_of, (words[0], words[-1]))
        span = transcript.word_range(first, last - first + 1)
        old = transcript.words[span.start : span.stop]
        code = self._ask("This passage is in:", old[0].language) if old else None
        if code is not None:
            new = [word._replace(language=code or None) for word in old]
            if edit := difference(span.start, old, new, Origin.COMMAND):
                editor.history.apply(edit)

    def by_default(self) -> None:
        question = "A text too short to tell is taken for:"
        if code := self._ask(question, LanguagePreferences.load().default, automatic=False):
            LanguagePreferences(code).store()
            if self.window.workspace:
                self.window.workspace.worker.choose_again()
