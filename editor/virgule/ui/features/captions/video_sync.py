"""Keeps the picture and the list with the playhead."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from virgule.audio.video import Video
from virgule.captions.shots import shot_changes
from virgule.formats.frame_rates import FrameRate
from virgule.formats.subtitles.cues.rules import lines_of
from virgule.tasks import Task
from virgule.ui.features.captions.cue_list import CueList
from virgule.ui.features.captions.model import CaptionModel
from virgule.ui.features.captions.picture import Picture, PictureLine

_TICK_MS = 33
_JUST_ENDED_MS = 80
_MOST_AT_ONCE = 4
_LEAST_TAB_LINES, _USUAL_TAB_LINES = 11, 14


class VideoSync(QObject):
    """Shows the video's picture and the caption at the playhead, and looks for shot changes."""

    found_video = Signal()

    def __init__(self, model: CaptionModel, cue_list: CueList) -> None:
        super().__init__(model)
        self._model, self._list = model, cue_list
        self.video: Video | None = None
        self.search: Task[Iterator[int]] | None = None
        """For the shot changes, once something has wanted them."""
        self._wants_shots = False
        self.picture = Picture()
        self.picture.hide()
        model.workspace.side.insertWidget(0, self.picture)
        model.workspace.side.setStretchFactor(1, 1)
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)
        model.workspace.transport.changed.connect(self._follow_recording)

    def close(self) -> None:
        self._timer.stop()
        if self.search:
            self.search.cancel()
        if self.video:
            self.video.close()
        self.video = self.search = None
        self._model.shots = []

    def fit_view(self) -> None:
        """The caption view always has a picture, as large as the side allows."""
        side, in_view = self._model.workspace.side, self._model.editor.mirror.rows is not None
        self._timer.start()
        self._tick()
        tabs = self._model.workspace.tabs
        line = tabs.fontMetrics().height()
        tabs.setMinimumHeight(_LEAST_TAB_LINES * line * in_view)
        height = max(min(side.width() * 9 // 16, side.height() - _USUAL_TAB_LINES * line), 1)
        side.setSizes([height, side.height() - height])
        if in_view:
            self.find_shots()

    def find_shots(self) -> None:
        self._wants_shots = True
        if self.video and self.video.rate and not self.search:
            work, workspace = partial(shot_changes, self.video.path), self._model.workspace
            self.search = workspace.session.tasks.start(
                work, each=self._add_shot, failed=lambda error: workspace.said.emit(str(error))
            )

    def _add_shot(self, moment: int) -> None:
        self._model.shots.append(self._model.rules.on_frame(moment))
        self._model.workspace.cues_changed.emit()

    def _follow_recording(self) -> None:
        path = self._model.workspace.transport.player and self._model.transcript.audio
        if path != (self.video and self.video.path):
            self.close()
            self.video = Video(path) if path else None
            self._timer.start()

    def _tick(self) -> None:
        model, video, player = self._model, self.video, self._model.workspace.transport.player
        rate = FrameRate.of_video(video.rate) if video and video.rate else None
        if rate != model.video_rate:
            model.video_rate = rate
            model.review_rules()
            self.found_video.emit()
        if self._wants_shots:
            self.find_shots()
        in_view = model.editor.mirror.rows is not None
        side = model.workspace.side
        room = side.height() - _LEAST_TAB_LINES * side.fontMetrics().height()
        fits = room >= self.picture.minimumHeight()
        self.picture.setVisible(bool((rate or in_view) and model.preferences.picture and fits))
        if not (player or in_view):
            self._timer.stop()
        if (
            not (self.picture.isVisible() or self._list.isVisible())
            or not model.editor.mirror.in_step
        ):
            return
        track = model.track
        moment = player.position if player else track.cue(model.row).start if len(track) else 0
        rows, playing = track.rows_at(moment), bool(player and player.playing)
        if not (rows or playing or model.stepped_to == moment):  # One just played stays up.
            rows = track.rows_at(moment - _JUST_ENDED_MS)
        if rows or not playing:
            self._list.show_on_screen(rows[-1] if rows and playing else None)
        if self.picture.isVisible():
            lines = [
                PictureLine(*pair)
                for row in rows[-_MOST_AT_ONCE:]
                for pair in zip(track.entry(row).lines, lines_of(track.words(row)), strict=True)
            ]
            if video:
                video.want(moment, round(self.picture.width() * self.picture.devicePixelRatio()))
            caption = (video and video.problem) or model.time_text(moment)
            self.picture.display(video.still if video else None, lines, caption)
