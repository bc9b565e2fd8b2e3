"""The captions as blocks on the waveform."""

from collections.abc import Mapping, Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from virgule.captions.shots import nearest_shot
from virgule.transcript.edit import Edit
from virgule.ui.features.captions.model import CaptionModel
from virgule.ui.workspace.cue_blocks import CueBlock, Grip

_SHORTEST_CUE_MS = 100
_MOST_DESCRIBED = 150
_MENU = ("play", "start", "end", "retime", "", "merge", "delete", "", "italic", "top", "shots")


class WaveformBlocks:
    """Gives the waveform its captions, and turns a drag of one into an edit."""

    def __init__(self, model: CaptionModel, commands: Mapping[str, QAction]) -> None:
        self._model, self._commands = model, commands

    @property
    def shots(self) -> Sequence[int]:
        return self._model.shots

    def between(self, start: float, end: float, draft: Edit | None) -> list[CueBlock]:
        model, track = self._model, self._model.track
        rows, moved = track.rows_between(start, end), draft.new_cueing.cues if draft else {}
        described, current, blocks = len(rows) <= _MOST_DESCRIBED, model.row, []
        for row in rows:
            number = model.transcript.words[track.span(row).start].cue
            cue = (number is not None and moved.get(number)) or track.cue(row)
            text = " ".join(track.entry(row).lines) if described else ""
            blocks.append(CueBlock(row, *cue[:2], text, model.is_faulty(row), row == current))
        return blocks

    def dragged(self, row: int, grip: Grip, change: int, reach: float) -> Edit | None:
        """An edge stops short of its neighbour's far one, and a whole caption of its near one."""
        track, gap = self._model.track, self._model.rules.gap_ms
        cue, room = track.cue(row), _SHORTEST_CUE_MS + gap
        # An end is drawn to where it would leave the gap before a shot change.
        edges = {"start": [cue.start], "end": [cue.end + gap], "whole": [cue.start, cue.end + gap]}
        for edge in edges[grip]:
            if (shot := nearest_shot(self.shots, edge + change, reach)) is not None:
                change = shot - edge
                break
        before = track.cue(row - 1) if row else None
        after = track.cue(row + 1) if row + 1 < len(track) else None
        slack = cue.end - cue.start - _SHORTEST_CUE_MS
        if grip == "start":
            least, most = (before.start + room if before else 0) - cue.start, slack
        elif grip == "end":
            least, most = -slack, after.end - room - cue.end if after else change
        else:
            least = (before.end + gap if before else 0) - cue.start
            most = after.start - gap - cue.end if after else change
        change = min(max(change, min(least, 0)), max(most, 0))
        if grip == "whole":
            return self._model.cues.shift(range(row, row + 1), change, False) if change else None
        start, end = cue.start + change * (grip == "start"), cue.end + change * (grip == "end")
        return self._model.cues.retime(row, start, end) if change and start < end else None

    def choose(self, row: int) -> None:
        self._model.go_to(range(row, row + 1), seek=False)

    def fill_menu(self, menu: QMenu, on_caption: bool) -> None:
        for name in _MENU if on_caption else ("insert",):
            if name:
                menu.addAction(self._commands[f"caption_{name}"])
            else:
                menu.addSeparator()
