"""The captioner's part of the window."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu

from virgule.errors import VirguleError
from virgule.formats.subtitles.cues.layout import shows_labels
from virgule.transcript.edit import Edit
from virgule.ui.context import Context, Feature
from virgule.ui.features.captions.dialogs import sentence
from virgule.ui.features.captions.model import CaptionModel, CaptionPreferences
from virgule.ui.features.captions.panel import CaptionPanel
from virgule.ui.features.captions.video_sync import VideoSync
from virgule.ui.workspace.workspace import Workspace

Operation = Callable[[CaptionModel], Edit | None]


class Captions(Feature):
    """Adds the Captions tab and the video picture, and carries out operations on captions."""

    def __init__(self, context: Context, workspace: Workspace) -> None:
        super().__init__(context, workspace)
        self.model = CaptionModel(workspace, context.preferences(CaptionPreferences))
        self.panel = CaptionPanel(self.model, context.commands)
        self.video_sync = VideoSync(self.model, self.panel.list)
        workspace.add_tab(self.panel, "Captions")
        workspace.retime_cue = self.model.retime_edge

    def close(self) -> None:
        self.panel.hide()
        self.video_sync.close()
        self.model.detach()

    def restyle(self) -> None:
        self.model.changed.emit()

    def fill_menu(self, menu: QMenu, position: int) -> None:
        if self.panel.isVisible() and len(self.model.track):
            for name in ("split", "merge", "hand_back", "hand_on", "line"):
                menu.addAction(self.context.commands[f"caption_{name}"])

    def has_labels(self) -> bool:
        return shows_labels(self.session.transcript)

    def carry_out(self, operation: Operation, needs_cues: bool) -> None:
        self.workspace.show_tab(self.panel)
        try:
            if needs_cues and not len(self.model.track):
                raise VirguleError("there are no captions yet; use Captions > Re-cut Captions")
            if edit := operation(self.model):
                self.session.history.apply(edit)
        except VirguleError as error:
            self.workspace.said.emit(sentence(error))
