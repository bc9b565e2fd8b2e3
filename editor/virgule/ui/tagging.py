"""Runs the tagger on worker threads, visible text first. The window only ever polls it."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QObject, QTimer, Signal

from virgule.errors import VirguleError
from virgule.learning.personal_pack import personalised
from virgule.suggest.packs.choice import Choice, choose_packs
from virgule.suggest.paragraphs import settle_breaks
from virgule.suggest.restoration import usable_cores
from virgule.suggest.review import Job, Review
from virgule.suggest.stretch import Floats
from virgule.suggest.taggers.tagger import load_tagger
from virgule.transcript.transcript import Change, Transcript
from virgule.ui.waiting import is_waiting

_POLL_MS = 10
_TYPING_PAUSE_S = 0.15
_WORDS_THAT_MAY_CHANGE_LANGUAGE = 8


def _loaded(transcript: Transcript) -> Choice:
    choice = choose_packs(transcript, personalise=personalised)
    for pack in filter(None, {choice.pack, *choice.others.values()}):
        load_tagger(pack)
    return choice


class TaggingWorker(QObject):
    changed = Signal()
    """The suggestions or the progress did."""
    began = Signal(Review)
    """There is a new review, which has no terms or advisers yet."""
    failed = Signal(VirguleError)

    def __init__(self, transcript: Transcript, first_visible: Callable[[], int]) -> None:
        super().__init__()
        self.review: Review | None = None
        self._transcript, self._first_visible = transcript, first_visible
        # One core is left to the window and the sound.
        self._threads = max(usable_cores() - 1, 1)
        self._pool = ThreadPoolExecutor(self._threads, "tagger")
        self._loading: Future[Choice] | None = None
        self._running: dict[Future[Floats], Job] = {}
        self._resume_at, self._settling = 0.0, False
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        transcript.listeners.append(self._edited)
        self.choose_again()

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    @property
    def progress(self) -> float:
        return 1 - self.review.untagged / max(len(self._transcript.words), 1) if self.review else 0

    def choose_again(self) -> None:
        """Look at the languages and the learned versions anew. If none differs, nothing changes."""
        self._loading = self._pool.submit(_loaded, self._transcript.copy())
        self._timer.start()

    def wake(self) -> None:
        """Catch up with a change to the review's terms or advisers."""
        if self.review:
            self._timer.start()

    def cancel(self) -> None:
        self._timer.stop()
        self._transcript.listeners.remove(self._edited)
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _edited(self, change: Change) -> None:
        pasted = len(change.new) - len(change.old) >= _WORDS_THAT_MAY_CHANGE_LANGUAGE
        if pasted or any(
            old.id == new.id and old.language != new.language
            for old, new in zip(change.old, change.new, strict=False)
        ):
            self.choose_again()
        elif self.review and not self._settling:
            self._resume_at = time.monotonic() + _TYPING_PAUSE_S
            if not self._timer.isActive():
                self._timer.start()

    def _poll(self) -> None:
        if is_waiting():
            return
        if self._loading and self._loading.done():
            loading, self._loading = self._loading, None
            try:
                self._begin(loading.result())
            except VirguleError as error:
                self._give_up()
                self.failed.emit(error)
        if not self.review or time.monotonic() < self._resume_at:
            return
        worked = self._collect(self.review) or self.review.decode_some()
        self._dispatch(self.review)
        if not (worked or self._running or self._loading or self.review.untagged):
            self._timer.stop()
            worked = True
        if worked:
            self.changed.emit()

    def _begin(self, choice: Choice) -> None:
        if not (self.review and self.review.choice == choice):
            self._drop_review()
            self.review = Review(self._transcript, choice)
            self.began.emit(self.review)

    def _give_up(self) -> None:
        self._drop_review()
        self._timer.stop()

    def _drop_review(self) -> None:
        if self.review:
            self.review.detach()
        self.review, self._running = None, {}

    def _collect(self, review: Review) -> bool:
        done = [future for future in self._running if future.done()]
        for future in done:
            job = self._running.pop(future)
            if future.exception():  # Its words would stay untagged, and be waited for, for ever.
                self._give_up()
                self.changed.emit()
            tagged = review.finish(job, future.result())
            self._settling = True
            settle_breaks(review, tagged)
            self._settling = False
        return bool(done)

    def _dispatch(self, review: Review) -> None:
        while len(self._running) < self._threads and (
            job := review.next_job(self._first_visible())
        ):
            self._running[self._pool.submit(job.run)] = job
