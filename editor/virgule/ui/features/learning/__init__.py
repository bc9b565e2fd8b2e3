"""Queues the user's corrections, learns from them, and puts what was learned to use."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog

from virgule.errors import VirguleError
from virgule.learning.deep import require_extra
from virgule.learning.personal_pack import news_of_upgrade
from virgule.learning.profiles import LearningPreferences, activate
from virgule.learning.queue import CorrectionQueue
from virgule.learning.summary import Model, Survey, survey
from virgule.learning.versions import Shelf
from virgule.ui.feature import Feature
from virgule.ui.features.learning import menus
from virgule.ui.features.learning.browser import Browser
from virgule.ui.features.learning.learner import Learner
from virgule.ui.features.learning.panel import LearningPanel
from virgule.ui.features.learning.recorder import Recorder
from virgule.ui.widgets import ask, ask_text, counted, tell
from virgule.ui.workspace import Workspace

if TYPE_CHECKING:
    from virgule.ui.window import MainWindow

ENOUGH_WORDS = 1000
_TICK_MS, _PAUSE_S, _SURVEY_EVERY_S = 200, 1.5, 10


class Learning(Feature):
    MENUS = menus.MENUS

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        preferences = LearningPreferences.load()
        self.profile: str = preferences.profile
        self.automatic: bool = preferences.automatic
        self.queue = CorrectionQueue()
        self.learner: Learner = Learner(self)
        self.recorder: Recorder | None = None
        self.panel: LearningPanel | None = None
        self.survey: Survey | None = None
        self._surveying: Future[Survey] | None = None
        self._survey_due, self._writes_seen, self._held_off = 0.0, 0, False
        self._began_unasked = False
        self._told_of_upgrade: set[tuple[str, str]] = set()
        self.learner.ended.connect(self._learned)
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)

    def opened(self, workspace: Workspace) -> None:
        self.recorder = Recorder(workspace, self.queue, self.profile)
        self.panel = LearningPanel(self)
        workspace.add_tab(self.panel, "Learning")
        workspace.worker.began.connect(self._favour_names)
        self.survey_soon()
        self._timer.start()

    def closing(self, workspace: Workspace) -> None:
        assert self.recorder
        self.recorder.detach()
        self.recorder = self.panel = None
        self._timer.stop()

    def shut_down(self) -> None:
        self.learner.cancel()
        self.queue.close()

    def status(self) -> str:
        if self.window.workspace:
            self.window.workspace.report("The correction queue", self.queue.problem)
        parts = [
            "not learned from"
            if self.excluded
            else f"{counted(self.queue.size, 'correction')} queued",
            *[f"profile {self.profile}"] * bool(self.survey and len(self.survey.profiles) > 1),
            *[f"learning, {self.learner.progress:.0%}"] * self.learner.running,
        ]
        return " · ".join(parts)

    @property
    def excluded(self) -> bool:
        return bool(self.recorder and self.recorder.excluded)

    def survey_soon(self) -> None:
        self._survey_due, self._surveying = 0, None

    def _tick(self) -> None:
        """All of this waits for a pause, so that no suggestion changes under the user's hands."""
        assert self.recorder and self.panel
        self.panel.excluded.setChecked(self.excluded)
        if (now := time.monotonic()) - self.recorder.edited_at < _PAUSE_S:
            return
        self.recorder.catch_up()
        self._offer_earlier_profile(self.recorder)
        if self._surveying is None:
            if now >= self._survey_due or self.queue.writes != self._writes_seen:
                self._survey_due, self._writes_seen = now + _SURVEY_EVERY_S, self.queue.writes
                job = partial(survey, profile=self.profile, in_full=self.panel.isVisible())
                self._surveying = self.queue.submit(job)
        elif self._surveying.done():
            surveyed, self._surveying = self._surveying, None
            if not surveyed.exception():
                self._take(surveyed.result())

    def _take(self, found: Survey) -> None:
        assert self.window.workspace and self.panel
        former, self.survey, worker = self.survey, found, self.window.workspace.worker
        if self.panel.isVisible():
            self.panel.show_survey(found)
        if former is None or former.names != found.names:
            self._favour_names()
        if former and former.in_use != found.in_use:
            worker.choose_again()
        self._tell_of_upgrade(found, self.window.workspace)
        due = found.to_learn_again or max(found.waiting.values(), default=0) >= ENOUGH_WORDS
        if due and self.automatic and not (self._held_off or worker.busy or self.learner.running):
            self._began_unasked = True
            self.learner.start(self.profile)

    def _tell_of_upgrade(self, found: Survey, workspace: Workspace) -> None:
        for pack, lost in found.to_learn_again.items():
            if (found.profile, pack.id) not in self._told_of_upgrade:
                self._told_of_upgrade.add((found.profile, pack.id))
                offers: dict[str, Callable[[], object]] = {}
                if not self.automatic:
                    offers["Learn Now"] = self.learn
                if lost == "deep":
                    offers["Learn Deeply…"] = self.learn_deeply
                text = f"{news_of_upgrade(pack)}."
                text += " Quick learning does that by itself." * self.automatic
                workspace.notices.post(f"upgrade of {pack.language}", text, offers)

    def _favour_names(self) -> None:
        if (
            self.survey
            and self.window.workspace
            and (worker := self.window.workspace.worker).review
        ):
            worker.review.set_terms("corrected", self.survey.names)
            worker.wake()

    def _offer_earlier_profile(self, recorder: Recorder) -> None:
        if (found := recorder.earlier_profile) and found.done() and self.window.workspace:
            recorder.earlier_profile = None
            if not found.exception() and (name := found.result()) not in (None, self.profile):
                text = f"This document was last corrected in the profile {name}."
                offer = {"Switch to It": partial(self.switch_profile, str(name))}
                self.window.workspace.notices.post("profile", text, offer)

    def show_panel(self, workspace: Workspace) -> None:
        assert self.panel
        workspace.show_tab(self.panel)
        self.panel.setFocus()

    def learn(self, deep: bool = False, finished: tuple[str, ...] = ()) -> None:
        if self.recorder:
            self.recorder.catch_up()
        self.queue.flush()
        if self._began_unasked and (deep or finished):
            self.learner.cancel()
        if self.learner.running:
            tell(self.window, "Learning is already under way.")
        else:
            self._began_unasked = False
            self.learner.start(self.profile, deep, finished)

    def learn_deeply(self) -> None:
        try:
            require_extra()
        except VirguleError as error:
            tell(self.window, f"{error}.")
            return
        text = (
            "Deep learning takes a few minutes for every 50,000 corrected words. You can work "
            "meanwhile, and stop it and resume later."
        )
        if ask(self.window, text, "Start"):
            self.learn(deep=True)

    def learn_finished(self) -> None:
        title, folder = "Learn from Finished Transcripts", str(self.window.folder)
        if names := QFileDialog.getOpenFileNames(self.window, title, folder)[0]:
            self.learn(finished=tuple(names))

    def _learned(self, whole: bool) -> None:
        self._held_off = not whole  # What failed or was stopped is not begun again unasked.
        self.window.statusBar().showMessage(self.learner.message.replace("\n", " "), 8000)
        self.survey_soon()

    def use(self, model: Model) -> None:
        try:
            Shelf.of(self.profile, model.pack.language).use(model.version)
        except VirguleError as error:
            tell(self.window, f"{error}.")
        self.survey_soon()

    def toggle_automatic(self) -> None:
        preferences = LearningPreferences.load()
        self.automatic = preferences.automatic = not self.automatic
        preferences.store()

    def new_profile(self) -> None:
        question, known = (
            "Choose a profile, or type a new name:",
            LearningPreferences.load().profiles,
        )
        if name := ask_text(self.window, "Profile", question, self.profile, known):
            self.switch_profile(name)

    def switch_profile(self, name: str) -> None:
        try:
            self.profile = activate(name)
        except VirguleError as error:
            tell(self.window, f"{error}.")
        if self.recorder:
            self.recorder.catch_up()
            self.recorder.profile = self.profile
        self.survey_soon()

    def browse(self) -> None:
        if self.recorder:
            self.recorder.catch_up()
        self.queue.flush()
        browser = Browser(self.window, self.profile, self.window.folder)
        browser.exec()
        browser.deleteLater()
        self.survey_soon()

    def toggle_exclusion(self) -> None:
        text = (
            "Erase this document's corrections and all that was learned from it, and queue no more?"
        )
        if self.recorder and (self.excluded or ask(self.window, text, "Erase")):
            self.recorder.set_excluded(not self.excluded)

    def forget(self, workspace: Workspace) -> None:
        text = (
            "Erase this document's corrections, and every version learned from it? Its autosaves "
            "hold its text too, but without them a crash loses what is unsaved now."
        )
        answer = ask(self.window, text, "Erase", "Erase, with Autosaves")
        if answer and self.recorder:
            self.recorder.forget()
            if answer != "Erase":
                workspace.document.autosave.forget()
