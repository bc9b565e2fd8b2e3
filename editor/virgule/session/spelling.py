"""Says which words of an open document are misspelled, without ever waiting for a dictionary."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from virgule.errors import VirguleError
from virgule.session.events import Event
from virgule.session.glossary import StoredGlossary
from virgule.session.worker import TaggingWorker
from virgule.suggest.packs.choice import NoPackError
from virgule.suggest.packs.head import CASES
from virgule.tasks import Task, Tasks
from virgule.transcript.casing import Case
from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.tokens import split_word, word_key
from virgule.transcript.word import Word
from virgule.wording.advisers import languages_of
from virgule.wording.near_misses import keys_of, without_possessive
from virgule.wording.spelling import Speller, Standing, is_checked, load_speller


class _Found(NamedTuple):
    language: str
    speller: Speller | None = None
    any_unknown: bool = False
    error: VirguleError | None = None


class SpellChecker:
    """Answers from what it has looked up so far, and looks up the rest as a task."""

    def __init__(
        self,
        worker: TaggingWorker,
        glossary: StoredGlossary,
        tasks: Tasks,
        woken: Callable[[], object],
    ) -> None:
        self.spellers: dict[str, Speller | None] = {}
        self.changed: Event[[]] = Event()
        """Earlier answers may be out of date."""
        self.failed: Event[[VirguleError]] = Event()
        self._worker, self._glossary, self._tasks, self._woken = worker, glossary, tasks, woken
        self._words = worker.transcript.words
        self._accepted: set[str] = set()
        self._language_without_pack = ""
        self._asked: dict[str, set[str]] = defaultdict(set)
        self._looking: Task[Iterator[_Found]] | None = None
        self._awaits_tagger = False
        glossary.changed.connect(self._take_glossary)
        worker.failed.connect(self._tagger_failed)
        worker.began.connect(lambda _: self.changed.emit())
        worker.changed.connect(self._tagged)
        self._take_glossary()

    @property
    def busy(self) -> bool:
        return bool(self._asked or (self._looking and self._looking.active))

    def _take_glossary(self) -> None:
        glossary = self._glossary.content
        self._accepted = {key for term in glossary.terms for key in keys_of(term.text)}
        self._accepted |= glossary.words
        self.changed.emit()

    def _tagger_failed(self, error: VirguleError) -> None:
        self._language_without_pack = error.language if isinstance(error, NoPackError) else ""
        self.changed.emit()

    def _tagged(self) -> None:
        if self._awaits_tagger:
            self._awaits_tagger = False
            self.changed.emit()

    def language_at(self, position: int) -> str:
        review = self._worker.review
        if review and (pack := review.pack_at(position)):
            return pack.language
        unserved = review.choice.unserved if review else [self._language_without_pack]
        chosen = self._words[position].language
        return chosen or (unserved[0] if len(unserved) == 1 else "")

    def is_misspelled(self, position: int, word: Word) -> bool:
        """What is not yet known passes for now, and `changed` says when it is."""
        language, key = self.language_at(position), word_key(word.text)
        speller = self.spellers.get(language)
        standing = speller.remembered(key) if speller else None
        if standing is None and language and (speller or language not in self.spellers):
            if is_checked(word.text):
                self._asked[language].add(key)
                self._woken()
            return False
        return (
            standing is Standing.UNKNOWN
            and is_checked(word.text)
            and without_possessive(key) not in self._accepted
            and not self._is_name(position, word, language)
        )

    def _is_name(self, position: int, word: Word, language: str) -> bool:
        """No dictionary has every name. Where case does not tell one, the tagger does."""
        before, core, _ = split_word(word.text)
        previous = self._words[position - 1]
        inside = position and not before and not previous.has_hard_break
        if language == "de" and not core.islower():
            return False
        if inside and mark_after(previous.text) in (Mark.NONE, Mark.COMMA) and core.istitle():
            return True
        review = self._worker.review
        if not (review and review.pack_at(position)) or (word.case_settled and core.islower()):
            return False
        scores = review.scores[position, CASES]
        if untagged := math.isnan(scores[0]):
            self._awaits_tagger = True
        return untagged or scores.argmax() != Case.LOWER

    def advance(self) -> None:
        review = self._worker.review
        if review and 0 < review.untagged == len(review.scores):
            return  # The first suggestions come before the dictionary.
        if self._asked and not (self._looking and self._looking.active):
            asked, self._asked = self._asked, defaultdict(set)
            self._look_up(asked)

    def look_up_all(self, then: Callable[[], object]) -> None:
        """Look up every word of the document, and then call back."""
        review, texts = self._worker.review, {word.text for word in self._words}
        languages = languages_of(review.choice) | {*review.choice.unserved} if review else set()
        languages = languages or {self._language_without_pack} - {""}
        self._look_up(dict.fromkeys(languages, texts), then)

    def _look_up(self, asked: Mapping[str, set[str]], then: Callable[[], object] = int) -> None:
        spellers = dict(self.spellers)
        self._looking = self._tasks.start(
            lambda _: (_found(each, spellers.get(each), asked[each]) for each in asked),
            lambda _: then(),
            each=self._take,
        )

    def _take(self, found: _Found) -> None:
        self.spellers[found.language] = found.speller
        if found.error:
            self.failed.emit(found.error)
        if found.any_unknown:
            self.changed.emit()


def _found(language: str, speller: Speller | None, texts: set[str]) -> _Found:
    try:
        speller = speller or load_speller(language)
    except VirguleError as error:
        return _Found(language, error=error)
    standings = {speller.standing(word_key(text)) for text in texts} if speller else set()
    return _Found(language, speller, Standing.UNKNOWN in standings)
