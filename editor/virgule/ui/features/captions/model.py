"""One document's captions: the rules in force, the list of them, and which are at fault."""

from dataclasses import dataclass, replace
from functools import cached_property

from PySide6.QtCore import QObject, Signal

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
from virgule.transcript.identification import language_of
from virgule.transcript.transcript import RATE_FACT
from virgule.ui.workspace.workspace import Workspace

_UNCHECKED, _SOUND, _FAULTY = 0, 1, 2
_ROWS_A_TURN = 50


@dataclass
class CaptionPreferences(Preferences):
    """How the user likes to caption."""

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
        self.shots: list[int] = []
        """The times of the video's shot changes, as far as they have been found."""
        self.stepped_to: int | None = None
        """The frame that the user last stepped to, which is shown just as it is."""
        self._track: Track | None = None
        self._verdicts = bytearray()
        self._labelled = shows_labels(self.transcript)
        self._rate_name = self.transcript.facts.get(RATE_FACT)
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
        chosen = self.transcript.facts.get(RATE_FACT) in RATES
        return self.preset.rules(self.rate, on_frames=chosen or self.video_rate is not None)

    @cached_property
    def _limits(self) -> CueRules:
        """Times that are off the frames are told once for all, not for each caption."""
        return replace(self.rules, frames=None)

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
        for name in ("language", "preset", "rules", "_limits"):
            self.__dict__.pop(name, None)
        self._verdicts = bytearray(len(self._verdicts))
        self.changed.emit()
        self.workspace.cues_changed.emit()

    def time_text(self, moment: int) -> str:
        return self.rate.timecode(moment) if self.preferences.timecode else write_stamp(moment)

    def _follow(self, first: int, old: int, new: int) -> None:
        self._verdicts[first : first + old] = bytes(new)
        for neighbour in (first - 1, first + new):
            if 0 <= neighbour < len(self._verdicts):
                self._verdicts[neighbour] = _UNCHECKED
        if self._rate_name != (name := self.transcript.facts.get(RATE_FACT)):
            self._rate_name = name
            self.review_rules()
        if self._labelled != shows_labels(self.transcript):
            self._labelled, self._verdicts = not self._labelled, bytearray(len(self._verdicts))
        self.changed.emit()

    def problems(self, row: int) -> list[Breach]:
        return problems(self.track, row, self._limits)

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
        self.editor.move_caret(start := self.editor.mirror.position_of(span.start))
        if len(rows) > 1:
            self.editor.select(start, self.editor.end_of(span.stop - 1))
        elif seek and self.workspace.transport.player:
            self.workspace.transport.seek(self.track.cue(rows.start).start)

    def centre(self, row: int) -> None:
        """Bring a caption to the middle of the text and of the waveform."""
        editor, cue = self.editor, self.track.cue(row)
        top = editor.word_box(self.track.span(row).start).top()
        bar = editor.verticalScrollBar()
        bar.setValue(bar.value() + int(top) - editor.viewport().height() // 2)
        self.workspace.centred.emit((cue.start + cue.end) // 2)
