"""Says which words of an open document are misspelled, without ever waiting for a dictionary."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QTimer

from virgule.errors import VirguleError
from virgule.suggest.packs.choice import NoPackError
from virgule.suggest.packs.head import CASES
from virgule.transcript.casing import Case
from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.tokens import split_word, word_key
from virgule.transcript.word import Word
from virgule.ui.features.wording.errands import Errands
from virgule.ui.features.wording.keeper import Keeper
from virgule.ui.workspace import Workspace
from virgule.wording.advisers import languages_of
from virgule.wording.near_misses import keys_of, without_possessive
from virgule.wording.spelling import Speller, Standing, is_checked, load_speller


class Checker(QObject):
    def __init__(self, workspace: Workspace, keeper: Keeper, errands: Errands) -> None:
        super().__init__(workspace)
        self.spellers: dict[str, Speller | None] = {}
        self._workspace, self._keeper, self._errands = workspace, keeper, errands
        self._accepted: set[str] = set()
        self._language_without_pack = ""
        self._asked: dict[str, set[str]] = defaultdict(set)
        self._put_off = False
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._look_up_asked)
        keeper.changed.connect(self._take_glossary)
        workspace.worker.failed.connect(self._failed)
        workspace.worker.began.connect(self._redraw)
        workspace.worker.changed.connect(self._resume)
        workspace.editor.cursorPositionChanged.connect(self._resume)
        self._take_glossary()

    def stop(self) -> None:
        self._soon.stop()
        self._keeper.changed.disconnect(self._take_glossary)

    @property
    def busy(self) -> bool:
        return self._soon.isActive() or self._errands.busy

    def _take_glossary(self) -> None:
        glossary = self._keeper.glossary
        self._accepted = {key for term in glossary.terms for key in keys_of(term.text)}
        self._accepted |= glossary.words
        self._redraw()

    def _failed(self, error: VirguleError) -> None:
        self._language_without_pack = error.language if isinstance(error, NoPackError) else ""
        self._redraw()

    def _redraw(self) -> None:
        if self._workspace.isVisible():
            self._workspace.editor.refresh()

    def _resume(self) -> None:
        if self._put_off and not self._workspace.editor.typing:
            self._put_off = False
            self._redraw()

    def language_at(self, position: int) -> str:
        review = self._workspace.worker.review
        if review and (pack := review.pack_at(position)):
            return pack.language
        unserved = review.choice.unserved if review else [self._language_without_pack]
        chosen = self._workspace.document.transcript.words[position].language
        return chosen or (unserved[0] if len(unserved) == 1 else "")

    def is_misspelled(self, position: int, word: Word) -> bool:
        """What is not yet known passes for now, and the page is drawn again once it is."""
        language, key = self.language_at(position), word_key(word.text)
        speller = self.spellers.get(language)
        standing = speller.remembered(key) if speller else None
        if standing is None and language and (speller or language not in self.spellers):
            if is_checked(word.text):
                self._asked[language].add(key)
                self._soon.start()
            return False
        return (
            standing is Standing.UNKNOWN
            and is_checked(word.text)
            and without_possessive(key) not in self._accepted
            and not self._is_name(position, word, language)
        )

    def is_being_typed(self, position: int) -> bool:
        editor = self._workspace.editor
        typed = editor.typing and editor.textCursor().position() == editor.end_of(position)
        self._put_off |= typed
        return typed

    def _is_name(self, position: int, word: Word, language: str) -> bool:
        """No dictionary has every name. Where case does not tell one, the tagger does."""
        before, core, _ = split_word(word.text)
        previous = self._workspace.document.transcript.words[position - 1]
        inside = position and not before and "\n" not in previous.space
        if language == "de" and not core.islower():
            return False
        if inside and mark_after(previous.text) in (Mark.NONE, Mark.COMMA) and core.istitle():
            return True
        review = self._workspace.worker.review
        if not (review and review.pack_at(position)) or (word.case_settled and core.islower()):
            return False
        scores = review.scores[position, CASES]
        if untagged := math.isnan(scores[0]):
            self._put_off = True
        return untagged or scores.argmax() != Case.LOWER

    def _look_up_asked(self) -> None:
        review = self._workspace.worker.review
        if review and review.untagged == len(review.scores):
            self._put_off = True  # The first suggestions come before the dictionary.
        elif self._errands.busy:
            self._soon.start(50)
        else:
            asked, self._asked = self._asked, defaultdict(set)
            for language, keys in asked.items():
                self._look_up(language, list(keys))
            self._soon.setInterval(0)

    def look_up_all(self) -> None:
        review, words = self._workspace.worker.review, self._workspace.document.transcript.words
        languages = languages_of(review.choice) | {*review.choice.unserved} if review else set()
        for language in languages or filter(None, [self._language_without_pack]):
            self._look_up(language, [word.text for word in words])

    def _look_up(self, language: str, texts: Sequence[str]) -> None:
        speller = self.spellers.get(language)
        self._errands.run(
            partial(_unknown, language, speller, texts), partial(self._take, language)
        )

    def _take(self, language: str, result: tuple[Speller | None, bool] | VirguleError) -> None:
        if isinstance(result, VirguleError):
            self._workspace.notices.post("spelling", f"Spelling is not checked: {result}.")
            result = None, False
        self.spellers[language], any_unknown = result
        if any_unknown:
            self._redraw()


def _unknown(
    language: str, speller: Speller | None, texts: Sequence[str]
) -> tuple[Speller | None, bool] | VirguleError:
    try:
        speller = speller or load_speller(language)
    except VirguleError as error:
        return error
    standings = {speller.standing(word_key(text)) for text in set(texts)} if speller else set()
    return speller, Standing.UNKNOWN in standings
