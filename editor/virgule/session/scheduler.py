"""Decides when to learn from the queue, and puts what was learned to use."""

import time
from concurrent.futures import Future
from functools import partial
from typing import Any

from virgule.learning.summary import Survey, survey
from virgule.session.events import Event
from virgule.session.profile import Profile
from virgule.session.recorder import Recorder
from virgule.session.worker import TaggingWorker
from virgule.suggest.packs.pack import Lessons, Pack
from virgule.tasks import Task, Tasks

ENOUGH_WORDS, ENOUGH_FOR_A_TRIAL = 1000, 250
_PAUSE_S, _SURVEY_EVERY_S = 1.5, 10


class LearningScheduler:
    """Surveys the queue in the pauses between edits, so that no suggestion changes in mid-work."""

    def __init__(
        self, profile: Profile, recorder: Recorder, worker: TaggingWorker, tasks: Tasks
    ) -> None:
        self.in_full = False
        """Whether surveys include the list of lessons, which only a panel shows."""
        self.surveyed: Event[[Survey]] = Event()
        self.upgraded: Event[[Pack, str]] = Event()
        """A pack was replaced, and lost this kind of learning."""
        self.other_profile_found: Event[[str]] = Event()
        """The document was last corrected in this profile."""
        self._profile, self._recorder, self._worker, self._tasks = profile, recorder, worker, tasks
        self._surveying: Task[Survey] | None = None
        self._survey_due = 0.0
        self._seen: object = None
        self._applied: dict[str, Lessons] = {}
        worker.began.connect(lambda _: self._apply_lessons())
        tasks.start(partial(_result_of, recorder.earlier_profile), self._compare, failed=_ignore)

    def survey_soon(self) -> None:
        self._survey_due = 0
        if self._surveying:
            self._surveying.cancel()

    def advance(self) -> None:
        profile, now = self._profile, time.monotonic()
        profile.learner.advance()
        if now - self._recorder.edited_at < _PAUSE_S:
            return
        self._recorder.catch_up()
        state = profile.queue.writes, profile.learner.message
        is_due = now >= self._survey_due or state != self._seen
        if is_due and not (self._surveying and self._surveying.active):
            self._survey_due, self._seen = now + _SURVEY_EVERY_S, state
            job = profile.queue.submit(partial(survey, profile=profile.name, in_full=self.in_full))
            self._surveying = self._tasks.start(
                partial(_result_of, job), self._take, failed=_ignore
            )

    def _compare(self, earlier: str | None) -> None:
        if earlier and earlier != self._profile.name:
            self.other_profile_found.emit(earlier)

    def _take(self, found: Survey) -> None:
        if time.monotonic() - self._recorder.edited_at < _PAUSE_S:
            self.survey_soon()
            return
        profile = self._profile
        former, profile.survey = profile.survey, found
        self.surveyed.emit(found)
        if found.applied != self._applied:
            self._applied = found.applied
            self._apply_lessons()
        if former and former.in_use != found.in_use:
            self._worker.choose_again()
        for pack, lost in found.to_learn_again.items():
            if (found.profile, pack.id) not in profile.upgrades_told:
                profile.upgrades_told.add((found.profile, pack.id))
                self.upgraded.emit(pack, lost)
        enough = max(found.waiting.values(), default=0) >= ENOUGH_WORDS
        due = profile.learns_automatically and (enough or bool(found.to_learn_again))
        if (due or found.untried >= ENOUGH_FOR_A_TRIAL) and not self._worker.busy:
            profile.learn_unasked(trial_only=not due)

    def _apply_lessons(self) -> None:
        if self._worker.review:
            self._worker.review.set_lessons(self._applied)
            self._worker.wake()


def _result_of(job: Future[Any], _progress: object) -> Any:
    return job.result()


def _ignore(_error: object) -> None:
    """The queue keeps its failure in `problem`."""
