"""Runs the tagger as tasks, the text in view first."""

import time
from collections.abc import Callable
from functools import partial

from virgule.errors import VirguleError
from virgule.learning.personal_pack import personalised
from virgule.session.events import Event
from virgule.suggest.packs.choice import Choice, choose_packs
from virgule.suggest.paragraphs import settle_breaks
from virgule.suggest.restoration import usable_cores
from virgule.suggest.review import Groundwork, Job, Review
from virgule.suggest.stretch import Floats
from virgule.suggest.taggers.tagger import load_tagger
from virgule.tasks import Progress, Tasks
from virgule.transcript.transcript import Change, Transcript

_TYPING_PAUSE_S = 0.15
_WORDS_THAT_MAY_CHANGE_LANGUAGE = 8
_Loaded = tuple[Choice, Groundwork | None]


def _loaded(transcript: Transcript, present: Choice | None, _: Progress) -> _Loaded:
    choice = choose_packs(transcript, personalise=personalised)
    for pack in filter(None, {choice.pack, *choice.others.values()}):
        load_tagger(pack)
    return choice, None if choice == present else Groundwork.of(transcript)


def _scores(job: Job, _: Progress) -> Floats:
    return job.run()


class TaggingWorker:
    """Keeps a transcript's review tagged and decoded, a short piece at each `advance`."""

    def __init__(self, transcript: Transcript, woken: Callable[[], object]) -> None:
        self.transcript, self.busy = transcript, False
        self.review: Review | None = None
        self.first_visible: Callable[[], int] = int
        """Returns the word from which tagging goes on."""
        self.changed: Event[[]] = Event()
        """The suggestions or the progress did."""
        self.began: Event[[Review]] = Event()
        """There is a new review, which has no terms or advisers yet."""
        self.failed: Event[[VirguleError]] = Event()
        self._woken, self._choosing, self._jobs = woken, Tasks(), Tasks()
        # One core is left to the window and the sound.
        self._threads = max(usable_cores() - 1, 1)
        self._resume_at, self._settling = 0.0, False
        transcript.listeners.append(self._edited)
        self.choose_again()

    @property
    def progress(self) -> float:
        return 1 - self.review.untagged / max(len(self.transcript.words), 1) if self.review else 0

    @property
    def may_find_more(self) -> bool:
        return self.busy and self.progress < 1

    @property
    def final_count(self) -> int | None:
        """How many suggestions of any kind are undecided, once all have been found."""
        review = None if self.busy else self.review
        return review.count() + review.count_wordings() if review else None

    def count(self, least_confidence: float = 0) -> int:
        """Count the undecided suggestions that are at least this sure."""
        return self.review.count(least_confidence) if self.review else 0

    def choose_again(self) -> None:
        """Look at the languages and the learned versions anew. If none differs, nothing changes."""
        self._choice_is_due = True
        self.wake()

    def wake(self) -> None:
        """Catch up with a change to the review's words, terms or advisers."""
        if not self.busy:
            self.busy = True
            self._woken()

    def cancel(self) -> None:
        self.transcript.listeners.remove(self._edited)
        self._jobs.cancel()
        self.busy = False

    def _edited(self, change: Change) -> None:
        pasted = len(change.new) - len(change.old) >= _WORDS_THAT_MAY_CHANGE_LANGUAGE
        pairs = zip(change.old, change.new, strict=False) if change.retexted is None else ()
        if pasted or any(old.id == new.id and old.language != new.language for old, new in pairs):
            self.choose_again()
        elif self.review and not self._settling:
            self.wake()

    def pause(self) -> None:
        """Leave the interpreter to the user's next keys for a moment."""
        self._resume_at = time.monotonic() + _TYPING_PAUSE_S

    def wait_for_a_pause(self) -> None:
        """Hold up a task that runs Python on another thread for as long as the user types."""
        while (left := self._resume_at - time.monotonic()) > 0:
            time.sleep(left)

    def advance(self) -> None:
        if not self.busy or time.monotonic() < self._resume_at:
            return
        self._choosing.deliver()
        # A choice that is under way is left to finish, or a growing text would never get one.
        if self._choice_is_due and not self._choosing.busy:
            self._choice_is_due = False
            present = self.review.choice if self.review else None
            work = partial(_loaded, self.transcript.copy(), present)
            self._choosing.start(work, self._begin, failed=self._fail)
        try:
            worked = self._jobs.deliver() or bool(self.review and self.review.decode_some())
        except Exception:  # The job's words would stay untagged, and be waited for, for ever.
            self._drop_review()
            raise
        while self.review and len(self._jobs) < self._threads:
            if not (job := self.review.next_job(self.first_visible())):
                break
            self._jobs.start(partial(_scores, job), partial(self._take, self.review, job))
        self.busy = worked or self._jobs.busy or self._choosing.busy
        if worked or not self.busy:
            self.changed.emit()

    def _begin(self, loaded: _Loaded) -> None:
        choice, groundwork = loaded
        if not (self.review and self.review.choice == choice):
            self._drop_review()
            self.review = Review(self.transcript, choice, groundwork=groundwork)
            self.began.emit(self.review)

    def _fail(self, error: VirguleError) -> None:
        self._drop_review()
        self.failed.emit(error)

    def _drop_review(self) -> None:
        if self.review:
            self.review.detach()
        self.review = None
        self._jobs.cancel()

    def _take(self, review: Review, job: Job, scores: Floats) -> None:
        tagged = review.finish(job, scores)
        self._settling = True
        settle_breaks(review, tagged)
        self._settling = False
