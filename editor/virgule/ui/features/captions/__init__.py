"""The captioner's part of the window."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from virgule.errors import VirguleError
from virgule.formats.subtitles.cues.layout import shows_labels
from virgule.transcript.edit import Edit
from virgule.ui.command import Command, switch, under, when_open
from virgule.ui.feature import Feature
from virgule.ui.features.captions import commands, dialogs
from virgule.ui.features.captions.cutting import ask_and_recut
from virgule.ui.features.captions.panel import CaptionPanel
from virgule.ui.features.captions.screening import Screening
from virgule.ui.features.captions.session import CaptionPreferences, Session
from virgule.ui.workspace import Workspace

if TYPE_CHECKING:
    from virgule.ui.window import MainWindow

_Act = Callable[[Session], Edit | None]


def _any_time(name: str, title: str, keys: str, act: _Act) -> Command:
    return when_open(f"caption_{name}", title, keys, lambda w, _: w.feature(Captions).run(act))


def _on_cues(name: str, title: str, keys: str, act: _Act) -> Command:
    def checked(session: Session) -> Edit | None:
        if not len(session.track):
            raise VirguleError("there are no captions yet; use Captions > Re-cut Captions")
        return act(session)

    return _any_time(name, title, keys, checked)


def _choice(name: str, title: str) -> Command:
    return switch(
        f"caption_{name}",
        title,
        "",
        lambda w: w.feature(Captions).toggle(name),
        lambda w: getattr(w.feature(Captions).preferences, name),
    )


def _labelled(window: "MainWindow") -> bool:
    return bool(window.workspace and shows_labels(window.workspace.document.transcript))


class Captions(Feature):
    MENUS = {
        "&Captions": [
            _any_time("recut", "&Re-cut Captions…", "Ctrl+Shift+R", ask_and_recut),
            None,
            _on_cues("next", "&Next Caption", "Alt+Down", partial(commands.step, direction=1)),
            _on_cues("back", "Pre&vious Caption", "Alt+Up", partial(commands.step, direction=-1)),
            _on_cues(
                "problem",
                "Next Caption &Problem",
                "F9",
                partial(commands.step_to_problem, direction=1),
            ),
            _on_cues(
                "problem_back",
                "Previ&ous Caption Problem",
                "Shift+F9",
                partial(commands.step_to_problem, direction=-1),
            ),
            _on_cues("play", "Pla&y the Caption", "", commands.play),
            None,
            _on_cues("split", "&Split Caption at the Caret", "Ctrl+T", commands.split),
            _on_cues("merge", "&Merge with the Next Caption", "Ctrl+M", commands.merge),
            _on_cues(
                "hand_back", "&Give Earlier Words to Previous Caption", "", commands.hand_back
            ),
            _on_cues("hand_on", "Give Later Words to Ne&xt Caption", "", commands.hand_on),
            _on_cues("line", "Break or &Join Caption Lines", "Ctrl+Shift+T", commands.break_line),
            _on_cues("balance", "&Balance Caption Lines", "", commands.balance),
            None,
            _on_cues("retime", "Re&time Caption…", "Ctrl+R", dialogs.retime),
            _on_cues("start", "St&art Caption at the Playhead", "Ctrl+[", commands.start_here),
            _on_cues("end", "&End Caption at the Playhead", "Ctrl+]", commands.end_here),
            _on_cues("shift", "S&hift Captions…", "Ctrl+Shift+M", dialogs.shift),
            _on_cues("fit", "Fit Caption Times to the &Words", "", commands.fit),
            None,
            *under(
                "&Caption Settings",
                _any_time("preset", "&Choose a Caption Preset…", "", commands.choose_preset),
                _any_time("limits", "E&dit the Caption Preset…", "", dialogs.edit_limits),
                _any_time("rate", "&Frame Rate…", "", commands.choose_rate),
                _on_cues(
                    "labels", "Speaker &Labels in Captions", "", commands.toggle_labels
                )._replace(ticked=_labelled),
                _choice("timecode", "Show SMPTE T&imecode"),
                _choice("picture", "Show the Video Pict&ure"),
            ),
        ]
    }

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.preferences = CaptionPreferences.load()

    def opened(self, workspace: Workspace) -> None:
        self.session = Session(workspace, self.preferences)
        self.panel = CaptionPanel(self.session, self.window.commands)
        self.screening = Screening(self.session, self.panel.list)
        workspace.add_tab(self.panel, "Captions")

    def closing(self, workspace: Workspace) -> None:
        self.panel.hide()
        self.screening.close()
        self.session.detach()

    def run(self, act: _Act) -> None:
        session = self.session
        session.workspace.show_tab(self.panel)
        try:
            if edit := act(session):
                session.editor.history.apply(edit)
        except VirguleError as error:
            session.workspace.said.emit(dialogs.sentence(error))

    def toggle(self, name: str) -> None:
        setattr(self.preferences, name, not getattr(self.preferences, name))
        self.preferences.store()
        if self.window.workspace:
            self.session.changed.emit()

    def restyle(self) -> None:
        if self.window.workspace:
            self.session.changed.emit()

    def fill_menu(self, menu: QMenu, position: int) -> None:
        if self.panel.isVisible() and len(self.session.track):
            for name in ("split", "merge", "hand_back", "hand_on", "line"):
                menu.addAction(self.window.commands[f"caption_{name}"])
