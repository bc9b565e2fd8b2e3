"""An open document, with all that works on it."""

import time

from virgule.project.document import Document
from virgule.session.events import Event
from virgule.session.glossary import StoredGlossary
from virgule.session.profile import Profile
from virgule.session.recorder import Recorder
from virgule.session.save_rules import SaveRules
from virgule.session.scheduler import LearningScheduler
from virgule.session.second_opinion import SecondOpinion
from virgule.session.spelling import SpellChecker
from virgule.session.word_findings import WordFindings
from virgule.session.wording import WordingAdvice
from virgule.session.worker import TaggingWorker
from virgule.suggest.paragraphs import settle_breaks
from virgule.suggest.review import Review
from virgule.tasks import Tasks
from virgule.transcript.decisions import decide
from virgule.transcript.edit import Edit, Origin
from virgule.transcript.suggestion import Decision

POLL_S = 0.01


class Session:
    """An open document with its suggestions, glossary, spelling, learning and rules of saving.

    Slow work runs as tasks, whose results only `advance` takes in. The window calls that from a
    timer, and a script calls `settle`.
    """

    def __init__(self, document: Document, profile: Profile) -> None:
        self.document, self.profile = document, profile
        self.history, self.transcript = document.history, document.transcript
        self.woken: Event[[]] = Event()
        """There is new work, so `advance` should be called often."""
        self.tasks = Tasks(self.woken.emit)
        self.worker = TaggingWorker(self.transcript, self.woken.emit)
        self.glossary = StoredGlossary(profile)
        self.findings = WordFindings(self.history, self.worker, self.glossary, profile, self.tasks)
        self.second_opinion = SecondOpinion(document, self.worker, self.findings, self.tasks)
        self.wording = WordingAdvice(self.worker, self.glossary, self.findings, self.tasks)
        self.spelling = SpellChecker(self.worker, self.glossary, self.tasks, self.woken.emit)
        self.recorder = Recorder(document, self.worker, profile)
        self.scheduler = LearningScheduler(profile, self.recorder, self.worker, self.tasks)
        self.saving = SaveRules(document, self.worker, self.second_opinion.store)
        profile.switched.connect(self._follow_profile)

    @property
    def review(self) -> Review | None:
        """None until the language's pack has loaded, and if there is none."""
        return self.worker.review

    @property
    def busy(self) -> bool:
        return self.worker.busy or self.spelling.busy or self.tasks.busy

    def advance(self) -> None:
        """Take in what the tasks have finished, and start what is due. This is always quick."""
        self.worker.advance()
        self.spelling.advance()
        self.scheduler.advance()
        self.tasks.deliver()
        self.second_opinion.advance()

    def settle(self) -> None:
        """Wait until every suggestion is there."""
        while self.busy:
            self.advance()
            time.sleep(POLL_S)

    def decide(self, decision: Decision) -> Edit:
        """Accept, replace or reject one suggestion, as a step that can be undone."""
        assert self.review
        self.worker.pause()
        self.review.expect(decision)
        self.history.apply(edit := decide(self.transcript, [decision], Origin.DECISION))
        if decision.chosen != decision.suggestion.value:
            settle_breaks(self.review, range(decision.position, decision.position))
        return edit

    def release(self) -> None:
        """Stop all work on the document, but leave it open for another session."""
        self.profile.switched.disconnect(self._follow_profile)
        self.second_opinion.store()
        self.recorder.detach()
        self.findings.detach()
        self.worker.cancel()
        self.tasks.cancel()

    def close(self) -> None:
        self.release()
        self.document.close()

    def _follow_profile(self) -> None:
        self.glossary.load()
        self.findings.recall(self.profile)
        self.scheduler.survey_soon()
