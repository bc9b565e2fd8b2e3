"""Checks a document's words against its recording in the background, and keeps the result."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from virgule.errors import VirguleError
from virgule.project.document import Document
from virgule.session.events import Event
from virgule.session.transcription import UNFINISHED_FACT
from virgule.session.word_findings import SHOWN_FROM, Revised, WordFindings
from virgule.session.worker import TaggingWorker
from virgule.suggest.restoration import usable_cores
from virgule.suggest.review import Review
from virgule.tasks import Progress, Task, Tasks
from virgule.transcript.authorship import Author
from virgule.transcript.record import runs
from virgule.transcript.transcript import SECOND_OPINION_FACT
from virgule.wording.misheard.findings import Snapshot, WordCheck
from virgule.wording.misheard.stored import restored, stored

_FEWEST_UNHEARD = 20
"""Fewer words among those that have been listened to were typed since."""
_YIELD_S = 0.05


class SecondOpinion:
    """Starts by itself on a recogniser's text, once the findings from the text are there."""

    def __init__(
        self, document: Document, worker: TaggingWorker, findings: WordFindings, tasks: Tasks
    ) -> None:
        self._document, self._transcript = document, document.transcript
        self._worker, self._findings, self._tasks = worker, findings, tasks
        self.unasked_model: Callable[[], Path | None] | None = None
        """Gives the model for a check that starts by itself. Without it, none does."""
        self.must_wait = False
        """Set while other work on the recording needs the processor."""
        self.ended: Event[[VirguleError | None]] = Event()
        self._task: Task[Iterator[Revised]] | None = None
        self._wanted: Path | None = None
        self._tried: Path | None = None
        self._recording, self._is_stored, self._visible = 0, True, 0
        kept = self._transcript.facts.get(SECOND_OPINION_FACT), document.autosave.second_opinion
        for text in filter(None, kept):
            if opinion := restored(self._transcript.words, text):
                findings.take_heard((self._transcript.words, opinion[0]))
                self._recording = opinion[1]

    @property
    def share(self) -> float | None:
        """How far the check has come, if one is under way."""
        return self._task.share if self._task and self._task.active else 0 if self._wanted else None

    @property
    def has_run(self) -> bool:
        return bool(self._findings.heard) and self._recording == _size(self._transcript.audio)

    def ask(self, model: Path) -> None:
        """Go on where an earlier check stopped, or else check every word again."""
        self.stop()
        self._wanted = model
        self._worker.wake()

    def stop(self) -> None:
        """It does not start by itself again for this recording while the document is open."""
        self._wanted, self._tried = None, self._transcript.audio
        if self._task:
            self._task.cancel()

    def advance(self) -> None:
        audio, review = self._transcript.audio, self._worker.review
        self._visible = self._worker.first_visible() if self.share is not None else 0
        if self._task and audio != self._tried:
            self._task.cancel()
        if review and not self._findings.wanted and self.share is not None:
            self.stop()
        if not (audio and review and self._findings.is_up_to_date) or self.must_wait:
            return
        if model := self._wanted:
            self._start(review, audio, model, asked=True)
        elif self.unasked_model and audio != self._tried and self._is_a_recognisers(review):
            self._tried = audio
            if _size(audio) and self._unheard() and (model := self.unasked_model()):
                self._start(review, audio, model, asked=False)

    def _is_a_recognisers(self, review: Review) -> bool:
        finished = UNFINISHED_FACT not in self._transcript.facts
        return finished and review.assessment.author is Author.RECOGNISER

    def _unheard(self) -> list[range]:
        words, heard = self._transcript.words, self._findings.heard
        if not self.has_run:
            return [range(len(words))] if words else []
        left = runs(words, lambda word: word.id not in heard)
        return [run for run in left if len(run) >= _FEWEST_UNHEARD]

    def _start(self, review: Review, audio: Path, model: Path, asked: bool) -> None:
        snapshot, terms = Snapshot.of(review), self._findings.terms()
        words, language = snapshot.transcript.words, review.choice.only_language
        passages = self._unheard() or [range(len(words))]
        if not self.has_run:
            self._findings.heard.clear()
        self._wanted, self._tried, self._recording = None, audio, _size(audio)
        self._visible = self._worker.first_visible()
        cores = usable_cores() if asked else max(usable_cores() // 2, 1)

        def work(progress: Progress) -> Iterator[Revised]:
            from virgule.speech.recognise.recogniser import Recogniser
            from virgule.speech.second_opinion import second_opinion

            def giving_way(share: float) -> None:
                progress(share)
                while self.must_wait or self._worker.may_find_more:
                    time.sleep(_YIELD_S)
                    progress(share)
                self._worker.wait_for_a_pause()

            check, recogniser = WordCheck(snapshot, terms, SHOWN_FROM), Recogniser(model, cores)
            for each in second_opinion(
                check, audio, recogniser, language, giving_way, passages, lambda: self._visible
            ):
                yield words, each

        self._task = self._tasks.start(
            work, lambda _: self._end(None), each=self._take, failed=self._end
        )

    def _take(self, revised: Revised) -> None:
        self._findings.take_heard(revised)
        self._is_stored = False

    def _end(self, error: VirguleError | None) -> None:
        self.store()
        self.ended.emit(error)

    def store(self) -> None:
        """Put the findings among the facts, for a project to hold, and any new in the autosave."""
        if heard := self._findings.heard:
            text = stored(self._transcript.words, heard, self._findings.standing(), self._recording)
            self._transcript.set_fact(SECOND_OPINION_FACT, text)
            if not self._is_stored:
                self._document.autosave.keep_second_opinion(text)
        self._is_stored = True

    def forget(self) -> None:
        """Write nothing more to the autosave, which is about to be erased."""
        self.stop()
        self._is_stored = True


def _size(audio: Path | None) -> int:
    """A recording is known by its size, which moving or copying it leaves alone."""
    with suppress(OSError):
        return audio.stat().st_size if audio else 0
    return 0
