"""Keeps the picture and the list with the playhead."""

from PySide6.QtCore import QObject, QTimer

from virgule.audio.video import Video
from virgule.formats.frame_rates import FrameRate
from virgule.ui.features.captions.cue_list import CueList
from virgule.ui.features.captions.model import CaptionModel
from virgule.ui.features.captions.picture import Picture

_TICK_MS = 33
_JUST_ENDED_MS = 80


class VideoSync(QObject):
    """Shows the video's picture and the caption at the playhead."""

    def __init__(self, model: CaptionModel, cue_list: CueList) -> None:
        super().__init__(model)
        self._model, self._list = model, cue_list
        self.video: Video | None = None
        self.picture = Picture()
        self.picture.hide()
        model.workspace.side.insertWidget(0, self.picture)
        model.workspace.side.setStretchFactor(1, 1)
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)
        model.workspace.transport.changed.connect(self._follow_recording)

    def close(self) -> None:
        self._timer.stop()
        if self.video:
            self.video.close()
            self.video = None

    def _follow_recording(self) -> None:
        path = self._model.workspace.transport.player and self._model.transcript.audio
        if path != (self.video and self.video.path):
            self.close()
            if path:
                self.video = Video(path)
                self._timer.start()

    def _tick(self) -> None:
        model, video, player = self._model, self.video, self._model.workspace.transport.player
        if not (video and player):
            return
        rate = FrameRate.of_video(video.rate) if video.rate else None
        if rate != model.video_rate:
            model.video_rate = rate
            model.review_rules()
        self.picture.setVisible(bool(rate and model.preferences.picture))
        if not (self.picture.isVisible() or self._list.isVisible()):
            return
        moment, track = player.position, model.track
        rows = track.rows_at(moment)
        if not (rows or player.playing):  # A caption that was just played stays up.
            rows = track.rows_at(moment - _JUST_ENDED_MS)
        if not player.playing or rows:
            self._list.show_on_screen(rows[-1] if rows and player.playing else None)
        if self.picture.isVisible():
            video.want(moment, round(self.picture.width() * self.picture.devicePixelRatio()))
            lines = [line for row in rows[-2:] for line in track.entry(row).lines]
            self.picture.display(video.still, lines, video.problem or model.time_text(moment))
