"""Shows what the session queues and learns."""

from collections.abc import Callable
from functools import partial

from virgule.errors import VirguleError, counted
from virgule.formats.project_file import FORMAT as PROJECT
from virgule.learning.personal_pack import news_of_upgrade
from virgule.learning.profiles import DEFAULT
from virgule.learning.summary import Survey
from virgule.suggest.packs.pack import Pack
from virgule.transcript.first_wording import erasing_first_wording
from virgule.ui.context import Context, Feature
from virgule.ui.features.learning.operations import switch_profile
from virgule.ui.features.learning.panel import LearningPanel
from virgule.ui.wait import off_thread
from virgule.ui.widgets import ask, tell
from virgule.ui.workspace.workspace import Workspace

_KEPT = (
    "Another file of this document is open in another window, or has unsaved work, so its "
    "autosave was kept. Close it or recover that work, and then erase again."
)


class Learning(Feature):
    """Adds the Learning tab, and the notices and status of learning."""

    def __init__(self, context: Context, workspace: Workspace) -> None:
        super().__init__(context, workspace)
        self.recorder, scheduler = self.session.recorder, self.session.scheduler
        self.panel = LearningPanel(context, self.session)
        workspace.add_tab(self.panel, "Learning")
        scheduler.surveyed.connect(self._surveyed)
        scheduler.upgraded.connect(self._tell_of_upgrade)
        scheduler.other_profile_found.connect(self._offer_profile)

    def status(self) -> str:
        profile, learner = self.context.profile, self.context.profile.learner
        self.panel.show_progress()
        self.panel.excluded.setChecked(self.is_excluded())
        count = profile.queue.sizes[profile.name]
        kept = f"{counted(count, 'correction')} kept on this computer" * (count > 0)
        withheld = self.is_excluded() or self.recorder.withheld
        parts = [
            "not learning from this document" if withheld else kept,
            f"profile {profile.name}" * (count > 0 or profile.name != DEFAULT),
            *[f"learning, {learner.progress:.0%}"] * (learner.running and not learner.trial_only),
        ]
        return " · ".join(filter(None, parts))

    def _surveyed(self, survey: Survey) -> None:
        if self.panel.isVisible():
            self.panel.show_survey(survey)

    def _tell_of_upgrade(self, pack: Pack, lost: str) -> None:
        automatic = self.context.profile.learns_automatically
        offers: dict[str, Callable[[], object]] = {}
        if not automatic:
            offers["Learn Now"] = self.context.commands["learn"].trigger
        if lost == "deep":
            offers["Learn Deeply…"] = self.context.commands["learn_deeply"].trigger
        text = f"{news_of_upgrade(pack)}." + " Quick learning does that by itself." * automatic
        self.workspace.notices.post(f"upgrade of {pack.language}", text, offers)

    def _offer_profile(self, name: str) -> None:
        text = f"This document was last corrected in the profile {name}."
        offer = {"Switch to It": partial(switch_profile, self.context, name)}
        self.workspace.notices.post("profile", text, offer)

    def show_tab(self) -> None:
        self.workspace.show_tab(self.panel)
        self.panel.setFocus()

    def is_excluded(self) -> bool:
        return self.recorder.excluded

    def toggle_exclusion(self) -> None:
        text = (
            "Erase this document's corrections and all that was learned from it, and keep no more?"
        )
        if self.is_excluded() or ask(self.context.window, text, "Erase"):
            self.recorder.set_excluded(not self.is_excluded())

    def forget(self) -> None:
        text = (
            "Erase this document's corrections, and every version learned from it? Its autosaves "
            "hold its text too, but without them a crash loses what is unsaved now."
        )
        if unwording := off_thread(erasing_first_wording, self.session.transcript.words):
            text += " The first wording of what you changed is erased too."
        if answer := ask(self.context.window, text, "Erase", "Erase, with Autosaves"):
            if unwording:
                self.session.history.apply(unwording)
                if self.session.document.format is PROJECT:
                    advice = "Until you save, the project's file still holds the first wording."
                    save = {"Save": self.context.commands["save"].trigger}
                    self.workspace.notices.post("saved", advice, save)
            self.session.second_opinion.forget()
            erasing, document = self.recorder.forget(), self.session.document
            try:
                family = off_thread(erasing.result)
                kept = answer != "Erase" and off_thread(document.forget_autosaves, family)
            except VirguleError as error:
                tell(self.context.window, f"Not everything could be erased: {error}.")
                return
            self.session.findings.recall(self.context.profile)
            if kept:
                tell(self.context.window, _KEPT)
            else:
                self.workspace.said.emit("Erased")
