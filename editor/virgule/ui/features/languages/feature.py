"""Says which language a document is taken for, and lets the user say otherwise."""

from collections.abc import Sequence

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QWidget

from virgule.errors import VirguleError
from virgule.suggest.packs.choice import NoPackError
from virgule.suggest.packs.pack import installed_packs
from virgule.suggest.review import Review
from virgule.transcript.edit import Origin, difference
from virgule.transcript.identification import LanguagePreferences
from virgule.transcript.transcript import LANGUAGE_FACT
from virgule.ui.context import Context, Feature
from virgule.ui.wait import off_thread
from virgule.ui.widgets import ask_choice
from virgule.ui.workspace.workspace import Workspace

_AUTOMATIC = "Detect automatically"


def _name(code: str) -> str:
    language = QLocale.codeToLanguage(code)
    return code if language is QLocale.Language.AnyLanguage else QLocale.languageToString(language)


class Languages(Feature):
    """Tells of text that no pack serves, and takes the user's choice of language."""

    def __init__(self, context: Context, workspace: Workspace) -> None:
        super().__init__(context, workspace)
        self.session.worker.began.connect(self._began)
        self.session.worker.failed.connect(self._failed)

    def _began(self, review: Review) -> None:
        self.workspace.notices.dismiss("tagger")
        self._tell_of_skipped(review.choice.skipped)
        if unserved := " or ".join(map(_name, review.choice.unserved)):
            text = f"Nothing is suggested in the paragraphs in {unserved}: it has no language pack."
            self._offer_choice(text)

    def _failed(self, error: VirguleError) -> None:
        if isinstance(error, NoPackError):
            self._tell_of_skipped(error.skipped)
            name = _name(error.language)
            text = f"This looks like {name}, which has no language pack, so nothing is suggested."
            self._offer_choice(text)
        else:
            self.workspace.notices.post("tagger", f"Nothing can be suggested: {error}.")

    def _tell_of_skipped(self, skipped: Sequence[str]) -> None:
        if skipped:
            self.workspace.notices.post("packs", f"Virgule {'; '.join(skipped)}.")

    def _offer_choice(self, text: str) -> None:
        offer = {"Choose Language…": self.of_document}
        self.workspace.notices.post("tagger", text, offer)

    def of_document(self) -> None:
        document = self.session.document
        code = _ask(
            self.editor, "The document is in:", document.transcript.facts.get(LANGUAGE_FACT)
        )
        if code is not None:
            document.set_fact(LANGUAGE_FACT, code or None)
            self.session.worker.choose_again()

    def of_paragraphs(self) -> None:
        editor, transcript = self.editor, self.session.transcript
        words = editor.selected_words() or [editor.caret_word()]
        first, last = map(transcript.paragraph_of, (words[0], words[-1]))
        span = transcript.word_range(first, last - first + 1)
        old = transcript.words[span.start : span.stop]
        code = _ask(self.editor, "This passage is in:", old[0].language) if old else None
        if code is not None:
            new = (word._replace(language=code or None) for word in old)
            if edit := off_thread(lambda: difference(span.start, old, [*new], Origin.COMMAND)):
                editor.history.apply(edit)


def choose_default(context: Context) -> None:
    question = "If a text is too short to tell its language, assume:"
    if code := _ask(context.window, question, LanguagePreferences.load().default, automatic=False):
        LanguagePreferences(code).store()
        if context.workspace:
            context.workspace.session.worker.choose_again()


def _ask(parent: QWidget, question: str, present: str | None, automatic: bool = True) -> str | None:
    """Return a code, "" to detect it, or None if cancelled."""
    names = sorted((pack.name, code) for code, pack in installed_packs().items())
    codes = {_AUTOMATIC: ""} | dict(names) if automatic else dict(names)
    shown = next((name for name, code in codes.items() if code == present), "")
    chosen = ask_choice(parent, "Language", question, list(codes), shown)
    return None if chosen is None else codes[chosen]
