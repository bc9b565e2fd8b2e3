"""Word times and speakers from the recording, and the mark on text that is not in it."""

from PySide6.QtGui import QTextCharFormat

from virgule.transcript.word import Word
from virgule.ui.command import when_open
from virgule.ui.feature import Feature
from virgule.ui.features.recording.session import Session
from virgule.ui.workspace import Workspace


class FromRecording(Feature):
    session: Session

    MENUS = {
        "&Tools": [
            when_open(
                "align",
                "Align &Words",
                "Ctrl+Shift+W",
                lambda w, _: w.feature(FromRecording).session.align(),
            ),
            when_open(
                "find_speakers",
                "&Find Speakers…",
                "Ctrl+Shift+D",
                lambda w, _: w.feature(FromRecording).session.find_speakers(),
            ),
            when_open(
                "speakers_from_rttm",
                "Speakers from &RTTM…",
                "",
                lambda w, _: w.feature(FromRecording).session.read_rttm(),
            ),
            when_open(
                "next_unheard",
                "Next Text &Not in the Recording",
                "",
                lambda w, _: w.feature(FromRecording).session.next_unheard(),
            ),
            when_open(
                "stop_listening",
                "St&op Aligning or Finding Speakers",
                "",
                lambda w, _: w.feature(FromRecording).session.bar.cancel(),
            )._replace(possible=lambda w, _: w.feature(FromRecording).session.bar.busy),
        ]
    }
    RANK = -1

    def opened(self, workspace: Workspace) -> None:
        self.session = Session(workspace)
        workspace.editor.decorators.append(self._look)
        workspace.editor.explainers.append(lambda word: "Not found in the recording" * word.unheard)

    def closing(self, workspace: Workspace) -> None:
        self.session.bar.release()

    def _look(self, _: int, word: Word) -> QTextCharFormat | None:
        if not word.unheard:
            return None
        look, colour = QTextCharFormat(), self.window.themes.current["problem"]
        look.setForeground(colour)
        look.setUnderlineColor(colour)
        look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DashUnderline)
        return look
