"""Offers a recording's other sound tracks, and says when the transcript outlasts the recording."""

from virgule.audio.companions import overrun
from virgule.audio.recording import tracks_of
from virgule.audio.tracks import SoundTrack, choose_track
from virgule.errors import VirguleError
from virgule.ui.widgets import ask_choice, capital_first
from virgule.ui.workspace.workspace import Workspace


class RecordingNotices:
    """Looks at each recording that is attached to the document."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._transcript = workspace, workspace.document.transcript
        self._tracks: list[SoundTrack] = []
        workspace.transport.attached.connect(self._attached)

    def _attached(self) -> None:
        notices, player = self._workspace.notices, self._workspace.transport.player
        assert player and self._transcript.audio
        self._tracks = tracks_of(self._transcript.audio)
        notices.dismiss("tracks")
        notices.dismiss("length")
        if self.has_choice():
            text = f"The recording has {len(self._tracks)} sound tracks. {self._heard} is played."
            notices.post("tracks", text, {"Choose Track…": self.choose})
        if problem := overrun(self._transcript.words, player.recording.duration):
            notices.post("length", f"{capital_first(problem)}.")

    @property
    def _heard(self) -> str:
        return next(track.title for track in self._tracks if track.is_heard)

    def has_choice(self) -> bool:
        return len(self._tracks) > 1

    def choose(self) -> None:
        titles, path = [track.title for track in self._tracks], self._transcript.audio
        chosen = ask_choice(self._workspace, "Sound Track", "Listen to:", titles, self._heard)
        if not (chosen and path):
            return
        choose_track(path, titles.index(chosen))
        try:
            self._workspace.transport.attach(path)
        except VirguleError as error:
            self._workspace.notices.post("audio", str(error))
        if self._tracks and self._heard == chosen:
            self._workspace.notices.dismiss("tracks")
