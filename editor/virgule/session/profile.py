"""The user's side of a session, which outlasts each document."""

from collections.abc import Sequence
from functools import partial

from virgule.errors import VirguleError
from virgule.learning import lessons
from virgule.learning.profiles import LearningPreferences, activate
from virgule.learning.queue import CorrectionQueue
from virgule.learning.summary import Survey
from virgule.session.events import Event
from virgule.session.learner import Learner


class Profile:
    """The profile in use, with the correction queue and the process that learns from it."""

    def __init__(self) -> None:
        preferences = LearningPreferences.load()
        self.name, self.learns_automatically = preferences.profile, preferences.automatic
        self.queue, self.learner = CorrectionQueue(), Learner()
        self.survey: Survey | None = None
        """What was queued and learned, when that was last looked up."""
        self.upgrades_told: set[tuple[str, str]] = set()
        """The profile and the pack of each upgrade that the user has been told of."""
        self.switched: Event[[]] = Event()
        self.flushing: Event[[]] = Event()
        """Whatever is still to be queued must be queued now."""
        self._began_unasked = False

    def switch(self, name: str) -> None:
        """Use another profile, creating it if need be."""
        self.flushing.emit()
        self.name = activate(name)
        self.switched.emit()

    def toggle_automatic(self) -> None:
        preferences = LearningPreferences.load()
        self.learns_automatically = preferences.automatic = not self.learns_automatically
        preferences.store()

    def flush(self) -> None:
        """Wait until the queue holds every correction so far."""
        self.flushing.emit()
        self.queue.flush()

    def learn(self, deep: bool = False, finished: Sequence[str] = ()) -> None:
        """Start learning from the queue, and from these finished transcripts."""
        self.flush()
        if self._began_unasked and (deep or finished or self.learner.trial_only):
            self.learner.cancel()
        if self.learner.running:
            raise VirguleError("Learning is already under way")
        self._began_unasked = False
        self.learner.start(self.name, deep, finished)

    def learn_unasked(self, trial_only: bool = False) -> None:
        """Start quick learning or a trial, unless the last run failed or was stopped."""
        if self.learner.completed and not self.learner.running:
            self._began_unasked = True
            self.learner.start(self.name, trial_only=trial_only)

    def switch_lesson(self, key: str, on: bool) -> None:
        self.queue.submit(partial(lessons.switch, profile=self.name, key=key, on=on))

    def close(self) -> None:
        self.learner.cancel()
        self.queue.close()
