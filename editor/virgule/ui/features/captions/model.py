"""One document's captions: the rules in force, the list of them, and which are at fault."""

from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QTextCursor

from virgule.captions.checks import Breach, problems
from virgule.captions.edits import CueEditor
from virgule.captions.presets import DEFAULT_PRESET, PRESET_FACT, Preset, load_preset
from virgule.captions.timecode import DEFAULT_RATE
from virgule.captions.track import Track
from virgule.errors import VirguleError
from virgule.formats.frame_rates import RATES, FrameRate
from virgule.formats.subtitles.cues.layout import shows_labels
from virgule.formats.subtitles.cues.rules import CueRules
from virgule.formats.timestamps import write_stamp
from virgule.preferences import Preferences
from virgule.transcript.edit import Edit
from virgule.transcript.identification import language_of
from virgule.transcript.transcript import RATE_FACT
from virgule.ui.workspace.workspace import Workspace

_UNCHECKED, _SOUND, _FAULTY = 0, 1, 2
_ROWS_A_TURN = 150
_SHORTEST_CUE_MS = 100


@dataclass
class CaptionPreferences(Preferences):
    FILE = "captions.json"

    preset: str = DEFAULT_PRESET
    timecode: bool = False
    picture: bool = True


class CaptionModel(QObject):
    """A document's captions and their problems, worked out only once something asks for them."""

    changed = Signal()

    def __init__(self, workspace: Workspace, preferences: CaptionPreferences) -> None:
        super().__init__(workspace)
        self.workspace, self.preferences = workspace, preferences
        self.editor, self.transcript = workspace.editor, workspace.document.transcript
        self.preset_name = self.transcript.facts.get(PRESET_FACT, preferences.preset)
        self.video_rate: FrameRate | None = None
        self._track: Track | None = None
        self._verdicts = bytearray()
        self._labelled = shows_labels(self.transcript)
        workspace.session.worker.began.connect(lambda _: self.review_rules())  # For its language.

    def detach(self) -> None:
        if self._track is not None:
            self._track.detach()

    @property
    def track(self) -> Track:
        if self._track is None:
            self._track = Track(self.transcript)
            self._track.listeners.append(self._follow)
            self._verdicts = bytearray(len(self._track))
        return self._track

    @property
    def rate(self) -> FrameRate:
        chosen = RATES.get(self.transcript.facts.get(RATE_FACT, ""))
        return chosen or self.video_rate or DEFAULT_RATE

    @cached_property
    def language(self) -> str:
        return language_of(self.transcript)

    @cached_property
    def preset(self) -> Preset:
        try:
            return load_preset(self.preset_name, self.language)
        except VirguleError as error:
            self.preset_name = DEFAULT_PRESET
            self.workspace.notices.post("preset", f"Using {DEFAULT_PRESET}, as {error}.")
            return load_preset(DEFAULT_PRESET, self.language)

    @cached_property
    def rules(self) -> CueRules:
        return self.preset.rules(self.rate)

    @property
    def cues(self) -> CueEditor:
        return CueEditor(self.track, self.rules, self.language)

    def choose_preset(self, name: str) -> None:
        """This changes no caption, so it leaves nothing to save. A project keeps it if saved."""
        self.preset_name = self.preferences.preset = self.transcript.facts[PRESET_FACT] = name
        self.preferences.store()
        self.workspace.notices.dismiss("preset")
        self.review_rules()

    def review_rules(self) -> None:
        for name in ("language", "preset", "rules"):
            self.__dict__.pop(name, None)
        self._verdicts = bytearray(len(self._verdicts))
        self.changed.emit()

    def retime_edge(self, word: int, is_start: bool, moment: int) -> Edit | None:
        """The edge stops short of the caption's other one, and of its neighbour's far one."""
        track, row = self.track, self.track.row_of(word)
        cue, room = track.cue(row), _SHORTEST_CUE_MS + self.rules.gap_ms
        if is_start:
            low, high = track.cue(row - 1).start + room if row else 0, cue.end - _SHORTEST_CUE_MS
        else:
            low = cue.start + _SHORTEST_CUE_MS
            high = track.cue(row + 1).end - room if row + 1 < len(track) else moment
        edge = cue.start if is_start else cue.end
        moment = min(max(moment, min(low, edge)), max(high, edge))
        start, end = (moment, cue.end) if is_start else (cue.start, moment)
        return self.cues.retime(row, start, end) if moment != edge and start < end else None

    def time_text(self, moment: int) -> str:
        return self.rate.timecode(moment) if self.preferences.timecode else write_stamp(moment)

    def _follow(self, first: int, old: int, new: int) -> None:
        self._verdicts[first : first + old] = bytes(new)
        for neighbour in (first - 1, first + new):
            if 0 <= neighbour < len(self._verdicts):
                self._verdicts[neighbour] = _UNCHECKED
        if self._labelled != shows_labels(self.transcript):
            self._labelled, self._verdicts = not self._labelled, bytearray(len(self._verdicts))
        self.changed.emit()

    def problems(self, row: int) -> list[Breach]:
        return problems(self.track, row, self.rules)

    def is_faulty(self, row: int) -> bool:
        if self._verdicts[row] == _UNCHECKED:
            self._verdicts[row] = _FAULTY if self.problems(row) else _SOUND
        return self._verdicts[row] == _FAULTY

    def count_faulty(self) -> int | None:
        """Check a few more captions. Return None while some are still unchecked."""
        row = 0
        for _ in range(_ROWS_A_TURN):
            if (row := self._verdicts.find(_UNCHECKED, row)) < 0:
                return self._verdicts.count(_FAULTY)
            self.is_faulty(row)
        return None

    @property
    def row(self) -> int:
        """The caption at the caret."""
        return self.track.row_of(self.editor.caret_word())

    @property
    def rows(self) -> range:
        """The captions that the selection touches, or the one at the caret."""
        cursor = self.editor.textCursor()
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        edges = map(self.editor.mirror.word_at, (start, max(start, end - 1)))
        first, last = map(self.track.row_of, edges)
        return range(first, last + 1)

    @property
    def next_word(self) -> int:
        """The word after the break that is nearest to the caret."""
        word, caret = self.editor.caret_word(), self.editor.textCursor().position()
        return word + (2 * caret > self.editor.mirror.position_of(word) + self.editor.end_of(word))

    def go_to(self, rows: range, seek: bool = True) -> None:
        """Put the caret at one caption, and the playhead too, or select several."""
        span = self.track.span(rows.start, len(rows))
        self.editor.move_caret(self.editor.mirror.position_of(span.start))
        if len(rows) > 1:
            cursor = self.editor.textCursor()
            cursor.setPosition(self.editor.end_of(span.stop - 1), QTextCursor.MoveMode.KeepAnchor)
            self.editor.setTextCursor(cursor)
        elif seek and self.workspace.transport.player:
            self.workspace.transport.seek(self.track.cue(rows.start).start)
