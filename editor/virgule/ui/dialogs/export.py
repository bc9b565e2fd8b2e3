"""Asks for the format of an export, and says what that format cannot hold."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QFormLayout, QWidget

from virgule.formats import project_file
from virgule.formats.contract import Format, Holds, Options
from virgule.formats.losses import left_out, withheld
from virgule.formats.registry import WRITABLE, format_named
from virgule.formats.writer import obstacle, shows_omissions
from virgule.transcript.transcript import Transcript
from virgule.ui.widgets import answer_buttons, label


class ExportDialog(QDialog):
    """Asks for the format and the options of an export."""

    def __init__(self, parent: QWidget, transcript: Transcript, opened: Format | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self._transcript = transcript
        self._timed = any(word.start is not None for word in transcript.words)
        self._formats = sorted(WRITABLE, key=lambda each: each.title)
        self.choice = QComboBox()
        self.choice.addItems([f"{each.title} ({each.suffixes[0]})" for each in self._formats])
        again = opened if opened and opened.write and opened is not project_file.FORMAT else None
        self.choice.setCurrentIndex(self._formats.index(again or format_named("txt")))
        self._speakers = QCheckBox("Speakers' names")
        self._speakers.setChecked(True)
        self._times = QCheckBox("The time of each paragraph")
        self._signs = QCheckBox("[…] where words are off the record")
        self._signs.setChecked(True)
        self.losses = label(muted=True, wrap=True)
        self.losses.setMinimumSize(340, 3 * self.losses.fontMetrics().lineSpacing())
        buttons = answer_buttons(self, "Export…")
        self.export = buttons.buttons()[0]
        form = QFormLayout(self)
        form.addRow("Format", self.choice)
        form.addRow("Include", self._speakers)
        form.addRow("", self._times)
        if text := withheld(transcript):
            form.addRow("", self._signs)
            form.addRow(label(f"{text}."))
        form.addRow(self.losses)
        form.addRow(buttons)
        self.choice.currentIndexChanged.connect(self._describe)
        self._times.toggled.connect(self._describe)
        self._describe()

    @property
    def target(self) -> Format:
        return self._formats[self.choice.currentIndex()]

    @property
    def options(self) -> Options:
        return Options(self._speakers.isChecked(), self._times.isChecked(), self._signs.isChecked())

    def _describe(self) -> None:
        named = bool(self._transcript.speakers)
        self._speakers.setEnabled(named and self.target is not project_file.FORMAT)
        if self.target is project_file.FORMAT:
            self._speakers.setChecked(True)
        self._times.setEnabled(self._timed and Holds.TIMES not in self.target.holds)
        self._signs.setEnabled(shows_omissions(self.target))
        lost = left_out(self._transcript, self.target, self.options)
        problem = obstacle(self._transcript, self.target)
        self.export.setEnabled(not problem)
        warning = f"The file will not hold {lost}." if lost else ""
        self.losses.setText(f"{problem[0].upper()}{problem[1:]}." if problem else warning)
