"""The captioner's part of the window."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from virgule.errors import VirguleError
from virgule.formats.contract import Format
from virgule.formats.subtitles import social
from virgule.formats.subtitles.cues.layout import shows_labels
from virgule.formats.subtitles.registry import CAPTION_FORMATS
from virgule.transcript.edit import Edit
from virgule.transcript.transcript import Change
from virgule.ui.context import Context, Feature
from virgule.ui.features.captions import operations
from virgule.ui.features.captions.blocks import WaveformBlocks
from virgule.ui.features.captions.dialogs import sentence
from virgule.ui.features.captions.model import CaptionModel, CaptionPreferences
from virgule.ui.features.captions.panel import CaptionPanel
from virgule.ui.features.captions.recut_dialog import ask_and_recut
from virgule.ui.features.captions.report_dialog import report_of, show_report
from virgule.ui.features.captions.video_sync import VideoSync
from virgule.ui.features.captions.view import CaptionView
from virgule.ui.workspace.workspace import Workspace

Operation = Callable[[CaptionModel], Edit | None]


class Captions(Feature):
    """Adds the Captions tab, the caption view and the picture, and carries out their commands."""

    def __init__(self, context: Context, workspace: Workspace) -> None:
        super().__init__(context, workspace)
        self.model = CaptionModel(workspace, context.preferences(CaptionPreferences))
        self.panel = CaptionPanel(self.model, context.commands)
        self.video_sync = VideoSync(self.model, self.panel.list)
        workspace.add_tab(self.panel, "Captions")
        self.view = CaptionView(self.model)
        workspace.cue_blocks = WaveformBlocks(self.model, context.commands)
        workspace.exported.connect(self._exported)
        workspace.editor.joins_captions.connect(self._join)
        self.video_sync.found_video.connect(self._offer_frames)
        self.session.transcript.listeners.append(self._leave_if_uncut)

    def close(self) -> None:
        self.panel.hide()
        self.video_sync.close()
        self.model.detach()
        self.session.transcript.listeners.remove(self._leave_if_uncut)

    def restyle(self) -> None:
        self.model.changed.emit()

    def fill_menu(self, menu: QMenu, position: int) -> None:
        if (self.panel.isVisible() or self.view.is_on) and len(self.model.track):
            for name in ("split", "merge", "hand_back", "hand_on", "line", "italic", "delete"):
                menu.addAction(self.context.commands[f"caption_{name}"])

    def has_labels(self) -> bool:
        return shows_labels(self.session.transcript)

    def in_view(self) -> bool:
        return self.view.is_on

    def toggle_view(self) -> None:
        """A transcript with no captions is cut first."""
        if not (self.view.is_on or len(self.model.track)):
            self.carry_out(ask_and_recut, needs_cues=False)
        if self.view.is_on or len(self.model.track):
            self._set_view(not self.view.is_on)

    def _set_view(self, on: bool) -> None:
        self.view.set_on(on)
        if on:
            self.workspace.tabs.setCurrentWidget(self.panel)
        self.panel.catch_up()
        self.video_sync.fit_view()

    def _leave_if_uncut(self, _: Change) -> None:
        if self.view.is_on and not self.session.transcript.is_captioned:
            self._set_view(False)

    def insert(self) -> None:
        """A caption with no text yet can be seen, and typed into, only in the caption view."""
        if not self.view.is_on and (len(self.model.track) or not self.session.transcript.words):
            self._set_view(True)
        self.carry_out(operations.insert, needs_cues=bool(self.session.transcript.words))

    def with_shots(self, operation: Operation) -> None:
        """Wait for the search only where the operation needs every shot change."""
        self.video_sync.find_shots()
        search = self.video_sync.search
        if search is None:
            self.workspace.said.emit("There is no video. Choose one with File > Open Recording.")
        elif search.active and operation is operations.snap_to_shots:
            self.workspace.said.emit(f"Still looking for shot changes: {search.share:.0%} done.")
        else:
            self.carry_out(operation, needs_cues=operation is operations.snap_to_shots)

    def _join(self, row: int) -> None:
        word = self.model.track.span(row).stop
        self.carry_out(lambda model: model.cues.merge(row), needs_cues=True)
        self.workspace.editor.move_caret(self.workspace.editor.mirror.position_of(word))

    def _offer_frames(self) -> None:
        """Opening a video changes no time unasked."""
        model = self.model
        times = (time for row in range(len(model.track)) for time in model.track.cue(row)[:2])
        if model.video_rate and any(model.rules.on_frame(time) != time for time in times):
            text = f"Some caption times lie between the frames, at {model.rate.name} a second."
            snap = self.context.commands["caption_frames"].trigger
            self.workspace.notices.post("frames", text, {"Put Them on Frames": snap})

    def _exported(self, target: Format) -> None:
        self.workspace.notices.dismiss("caption report")
        if target in CAPTION_FORMATS and target not in social.FORMATS and len(self.model.track):
            report = report_of(self.model)
            if report.failures:
                offers = {"Show the Report": partial(show_report, self.model)}
                self.workspace.notices.post("caption report", f"{report.summary}.", offers)

    def carry_out(self, operation: Operation, needs_cues: bool) -> None:
        if not self.view.is_on:
            self.workspace.show_tab(self.panel)
        try:
            if needs_cues and not len(self.model.track):
                raise VirguleError("there are no captions yet; use Captions > Re-cut Captions")
            if edit := operation(self.model):
                with self.editor.keeping_caret():
                    self.session.history.apply(edit)
        except VirguleError as error:
            self.workspace.said.emit(sentence(error))
