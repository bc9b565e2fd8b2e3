"""The questions that caption commands ask. A dialog stays open until its answer works."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from virgule.captions.presets import LIMITS, Preset, shipped_presets, store_preset
from virgule.captions.timecode import read_time
from virgule.errors import VirguleError
from virgule.ui.features.captions.model import CaptionModel
from virgule.ui.widgets import answer_buttons, counted, label

_LIMIT_TITLES = {
    "line_length": "&Characters a line",
    "lines": "&Lines",
    "reading_speed": "Characters a &second",
    "shortest_ms": "S&hortest, in ms",
    "longest_ms": "Lon&gest, in ms",
    "gap_frames": "Gap, in &frames",
}


class CaptionForm(QDialog):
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
        agreed = self.exec()
        self.deleteLater()
        return bool(agreed)


def sentence(error: VirguleError) -> str:
    return f"{str(error)[:1].upper()}{str(error)[1:]}."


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


def shift(model: CaptionModel) -> None:
    rows, track = model.rows, model.track
    scopes = {
        f"The {counted(len(rows), 'selected caption')}" if len(rows) > 1 else "This caption": rows,
        "From here to the end": range(rows.start, len(track)),
        "All captions": range(len(track)),
    }
    amount, scope = QLineEdit(placeholderText="+1500ms"), QComboBox()
    scope.addItems(list(scopes))
    # Words that lie outside their caption have been aligned with the sound, and are right.
    cue, words = track.cue(rows.start), track.words(rows.start)
    agree = cue.start <= (words[len(words) // 2].start or 0) <= cue.end
    with_words = tick_box("Move the &words' times too", model.transcript.from_captions and agree)

    def carry_out() -> None:
        change = read_time(amount.text(), model.rate)
        edit = model.cues.shift(scopes[scope.currentText()], change, with_words.isChecked())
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

    def carry_out() -> None:
        values = {
            k: box.value() if box.decimals() else int(box.value()) for k, box in boxes.items()
        }
        try:
            chosen = Preset(**values)  # type: ignore[arg-type]
        except ValueError as error:
            raise VirguleError("the shortest time is more than the longest") from error
        model.choose_preset(store_preset(name.text(), chosen, model.language))

    CaptionForm(
        model.workspace,
        "Save a Preset",
        {"&Name": name} | {_LIMIT_TITLES[field]: box for field, box in boxes.items()},
        "A wide character, as in Chinese, counts as two.",
        carry_out,
    ).ask()
