"""The questions that caption commands ask. A dialog stays open until its answer works."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from virgule.captions.presets import LIMITS, shipped_presets, store_preset
from virgule.captions.timecode import read_time
from virgule.errors import VirguleError, counted
from virgule.formats.frame_rates import RATES
from virgule.ui.features.captions.model import CaptionModel
from virgule.ui.wait import off_thread
from virgule.ui.widgets import answer_buttons, capital_first, label, run_dialog

_LIMIT_TITLES = {
    "line_length": "&Characters a line",
    "lines": "&Lines",
    "reading_speed": "Characters a &second",
    "shortest_ms": "S&hortest, in ms",
    "longest_ms": "Lon&gest, in ms",
    "gap_frames": "Gap, in &frames",
}
_DASHES = {
    "-Hyphen": "-",
    "- Hyphen and space": "- ",
    "– Dash and space": "– ",
    "Never share a caption": "",
}


class CaptionForm(QDialog):
    """Asks for some values, and stays open until `carry_out` works with them."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        rows: Mapping[str, QWidget],
        note: str,
        carry_out: Callable[[], object],
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.rows, self._carry_out = rows, carry_out
        self.note = label(note, muted=True, wrap=True)
        self.note.setMinimumSize(380, 2 * self.fontMetrics().lineSpacing() * bool(note))
        buttons = answer_buttons(self, title.split()[0])
        form = QFormLayout(self)
        for name, widget in rows.items():
            form.addRow("" if isinstance(widget, QCheckBox) else name, widget)
        form.addRow(self.note)
        form.addRow(buttons)

    def accept(self) -> None:
        try:
            self._carry_out()
        except VirguleError as error:
            self.note.setText(sentence(error))
            self.note.setStyleSheet(f"color: {self.palette().text().color().name()}; font: bold")
        else:
            super().accept()

    def ask(self) -> bool:
        return run_dialog(self)


def sentence(error: VirguleError) -> str:
    return f"{capital_first(error)}."


def tick_box(text: str, ticked: bool) -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(ticked)
    return box


class _TimeField(QLineEdit):
    """A time, or with a sign a change to it. Up and Down move it by a frame."""

    def __init__(self, model: CaptionModel, moment: int) -> None:
        super().__init__(model.time_text(moment))
        self._model, self._moment = model, moment
        self.selectAll()

    def reset(self, moment: int) -> None:
        self._moment = moment
        self.setText(self._model.time_text(moment))

    def value(self) -> int:
        text = self.text().strip()
        if text == self._model.time_text(self._moment):
            return self._moment  # Timecode would round it to a frame.
        return read_time(text, self._model.rate) + self._moment * (text[:1] in "+-−")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}.get(Qt.Key(event.key()))
        if step is None:
            super().keyPressEvent(event)
            return
        rate = self._model.rate
        try:
            moment = rate.time_of(max(rate.frame_at(self.value()) + step, 0))
        except VirguleError:
            return
        self.setText(self._model.time_text(moment))
        if self._model.workspace.transport.player:
            self._model.workspace.transport.seek(moment)


def retime(model: CaptionModel) -> None:
    row = model.row
    start, end = (_TimeField(model, moment) for moment in model.track.cue(row)[:2])
    CaptionForm(
        model.workspace,
        f"Retime Caption {row + 1}",
        {"&Start": start, "&End": end},
        f"A time, a timecode at {model.rate.name} fps, or a change such as +200ms or -3f. "
        "Up and Down move by a frame.",
        lambda: model.editor.history.apply(model.cues.retime(row, start.value(), end.value())),
    ).ask()


def _words_too(model: CaptionModel) -> QCheckBox:
    """Words that lie outside their caption have been aligned with the sound, and are right."""
    cue, words = model.track.cue(model.row), model.track.words(model.row)
    agree = cue.start <= (words[len(words) // 2].start or 0) <= cue.end
    return tick_box("Move the &words' times too", model.transcript.from_captions and agree)


class _SyncPoint:
    """A caption's number, and when it should start."""

    def __init__(self, model: CaptionModel, row: int) -> None:
        self._model, self.number = model, QSpinBox(minimum=1, maximum=len(model.track))
        self.number.setValue(row + 1)
        self.time = _TimeField(model, self._start())
        self.number.valueChanged.connect(lambda: self.time.reset(self._start()))

    def _start(self) -> int:
        return self._model.track.cue(self.number.value() - 1).start

    def times(self) -> tuple[int, int]:
        return self._start(), self.time.value()


def sync(model: CaptionModel) -> None:
    """The selection's first and last captions are offered, or else the file's."""
    rows = model.rows if len(model.rows) > 1 else range(len(model.track))
    early, late = (_SyncPoint(model, row) for row in (rows[0], rows[-1]))
    with_words = _words_too(model)

    def carry_out() -> None:
        edit = off_thread(model.cues.sync, early.times(), late.times(), with_words.isChecked())
        model.editor.history.apply(edit)

    CaptionForm(
        model.workspace,
        "Sync Captions",
        {
            "&Early caption": early.number,
            "Should &start at": early.time,
            "&Late caption": late.number,
            "Should s&tart at": late.time,
            "words": with_words,
        },
        "All captions are moved and stretched to match. Up and Down move a time by a frame.",
        carry_out,
    ).ask()


def convert_rate(model: CaptionModel) -> None:
    old, new, with_words = QComboBox(), QComboBox(), _words_too(model)
    for box in (old, new):
        box.addItems(list(RATES))
    old.setCurrentText(model.rate.name)
    new.setCurrentText((model.video_rate or model.rate).name)

    def carry_out() -> None:
        rates = RATES[old.currentText()], RATES[new.currentText()]
        if rates[0] == rates[1]:
            raise VirguleError("choose two different rates")
        model.editor.history.apply(
            off_thread(model.cues.convert_rate, *rates, with_words.isChecked())
        )

    CaptionForm(
        model.workspace,
        "Convert Frame Rate",
        {"Captions were made &for": old, "The &video plays at": new, "words": with_words},
        "Each caption keeps its frames, as for a film that was sped up or slowed down.",
        carry_out,
    ).ask()


def shift(model: CaptionModel) -> None:
    rows, track = model.rows, model.track
    scopes = {
        f"The {counted(len(rows), 'selected caption')}" if len(rows) > 1 else "This caption": rows,
        "From here to the end": range(rows.start, len(track)),
        "All captions": range(len(track)),
    }
    amount, scope = QLineEdit(placeholderText="+1500ms"), QComboBox()
    scope.addItems(list(scopes))
    with_words = _words_too(model)

    def carry_out() -> None:
        change = read_time(amount.text(), model.rate)
        edit = off_thread(
            model.cues.shift, scopes[scope.currentText()], change, with_words.isChecked()
        )
        model.editor.history.apply(edit)

    CaptionForm(
        model.workspace,
        "Shift Captions",
        {"&By": amount, "&Move": scope, "words": with_words},
        f"Such as 1500ms, -2.5s, 12f, or 00:00:01:12 at {model.rate.name} fps. "
        "A minus sign moves them earlier.",
        carry_out,
    ).ask()


def edit_limits(model: CaptionModel) -> None:
    preset, present = model.preset, model.preset_name
    name = QLineEdit(f"my {present}" if present in shipped_presets() else present)
    boxes = {field: QDoubleSpinBox(decimals=int(field == "reading_speed")) for field in LIMITS}
    for field, box in boxes.items():
        box.setRange(*LIMITS[field])
        box.setValue(getattr(preset, field))
    dashes = QComboBox()
    dashes.addItems(list(_DASHES))
    dashes.setCurrentText(next((text for text in _DASHES if _DASHES[text] == preset.dash), ""))

    def carry_out() -> None:
        values = {
            k: box.value() if box.decimals() else int(box.value()) for k, box in boxes.items()
        }
        try:
            chosen = replace(preset, dash=_DASHES[dashes.currentText()], **values)  # type: ignore[arg-type]
        except ValueError as error:
            raise VirguleError("the shortest time is more than the longest") from error
        model.choose_preset(store_preset(name.text(), chosen, model.language))

    CaptionForm(
        model.workspace,
        "Save a Preset",
        {"&Name": name}
        | {_LIMIT_TITLES[field]: box for field, box in boxes.items()}
        | {"&Two speakers": dashes},
        "A wide character, as in Chinese, counts as two.",
        carry_out,
    ).ask()
