"""Shows which captions fail the preset, and saves that for a client or a colleague."""

from pathlib import Path

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QPlainTextEdit, QVBoxLayout

from virgule.captions.report import PresetReport, report_on
from virgule.errors import VirguleError
from virgule.storage import write_atomically
from virgule.transcript.record import on_record
from virgule.ui.features.captions.model import CaptionModel
from virgule.ui.wait import off_thread
from virgule.ui.widgets import run_dialog, tell


def report_of(model: CaptionModel) -> PresetReport:
    """A report may be handed on, so it holds nothing that is off the record."""
    rules = model.rules
    return off_thread(lambda: report_on(on_record(model.transcript), rules, model.preset_name))


class ReportDialog(QDialog):
    """The report as text, which can be copied or saved."""

    def __init__(self, model: CaptionModel) -> None:
        super().__init__(model.workspace.window())
        self.setWindowTitle("Caption Report")
        name = model.workspace.document.name
        self._proposed = model.workspace.folder / f"{model.workspace.document.stem} report.txt"
        self.text = QPlainTextEdit(f"{name}: {report_of(model).text}", readOnly=True)
        self.text.setAccessibleName("Report")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        buttons = QDialogButtonBox()
        buttons.addButton("Save…", QDialogButtonBox.ButtonRole.ActionRole).clicked.connect(
            self.save
        )
        buttons.addButton("Close", QDialogButtonBox.ButtonRole.RejectRole).setDefault(True)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.addWidget(self.text)
        column.addWidget(buttons)
        self.resize(720, 480)

    def save(self) -> None:
        chosen, _ = QFileDialog.getSaveFileName(self, "Save Report", str(self._proposed), "*.txt")
        try:
            if chosen:
                write_atomically(Path(chosen), self.text.toPlainText().encode())
        except VirguleError as error:
            tell(self, str(error))


def show_report(model: CaptionModel) -> None:
    run_dialog(ReportDialog(model))
