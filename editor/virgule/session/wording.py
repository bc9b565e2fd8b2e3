"""Gives a review the advisers that suggest other words: mishearings, hyphens and the rest."""

from dataclasses import dataclass, replace
from functools import partial

from virgule.preferences import Preferences
from virgule.session.glossary import StoredGlossary
from virgule.session.word_findings import WordFindings
from virgule.session.worker import TaggingWorker
from virgule.tasks import Tasks
from virgule.transcript.suggestion import Rewording
from virgule.wording.advisers import advisers, languages_of, near_misses_of, set_terms
from virgule.wording.hyphens import find_hyphens
from virgule.wording.near_misses import NearMisses
from virgule.wording.spoken import adviser


@dataclass
class WordingPreferences(Preferences):
    """Which kinds of advice on words the user wants."""

    FILE = "wording.json"

    clean_read: bool = False
    figures: bool = False
    spelling: bool = True
    misheard: bool = True
    listen_unasked: bool = True
    hyphens: bool = True


class WordingAdvice:
    """Keeps the review's advisers and terms in step with the preferences and the glossary."""

    def __init__(
        self, worker: TaggingWorker, glossary: StoredGlossary, findings: WordFindings, tasks: Tasks
    ) -> None:
        self._findings = findings
        self._worker, self._glossary, self._tasks = worker, glossary, tasks
        self._wanted = WordingPreferences.load()
        self._near_misses: NearMisses | None = None
        glossary.changed.connect(self._index_terms)
        worker.began.connect(lambda _: self._begin())

    def prefer(self, wanted: WordingPreferences) -> None:
        if wanted != self._wanted:
            self._wanted = replace(wanted)
            self._advise()

    def _begin(self) -> None:
        self._near_misses = None
        self._advise()
        self._index_terms()

    def _index_terms(self) -> None:
        terms, review = self._glossary.content.terms, self._worker.review
        if review and terms:
            languages = languages_of(review.choice)
            self._tasks.start(lambda _: near_misses_of(terms, languages), self._take_terms)
        elif self._near_misses:
            self._take_terms(None)

    def _take_terms(self, near_misses: NearMisses | None) -> None:
        if near_misses is None or near_misses.terms == self._glossary.content.terms:
            self._near_misses = near_misses
            if review := self._worker.review:
                set_terms(review, near_misses)
            self._advise()

    def _advise(self) -> None:
        wanted = self._wanted
        if review := self._worker.review:
            asked = advisers(wanted.clean_read, wanted.figures, self._near_misses)
            if wanted.hyphens:
                asked.append(adviser(partial(find_hyphens, review), Rewording.HYPHENS))
            review.set_advisers([*self._findings.advisers(wanted.misheard), *asked])
            self._worker.wake()
