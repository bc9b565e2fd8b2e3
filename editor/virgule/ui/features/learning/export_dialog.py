"""Shows the text that an export of corrections would hold, and offers to mask it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from virgule.errors import counted
from virgule.learning.exchange.preview import texts_by_document
from virgule.learning.profiles import contributor_label
from virgule.learning.store import Row, StoredCorrection
from virgule.tasks import Progress
from virgule.ui.wait import wait_for
from virgule.ui.widgets import answer_buttons, label, tell


class CorrectionsExportDialog(QDialog):
    """Shows the text that an export of corrections would hold, and asks how to write it."""

    def __init__(self, parent: QWidget, rows: Sequence[Row]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export Corrections")
        self.resize(680, 540)
        self.rows = self._plain = rows
        self._masked: Sequence[Row] | None = None
        self._has_sound = any(isinstance(r, StoredCorrection) and r.correction.audio for r in rows)
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("The text of the export")
        self.contributor = QLineEdit(contributor_label(None))
        self.masking = QCheckBox("&Mask names and numbers. This can miss some, so read the text")
        self.caveats = label(muted=True, wrap=True)
        self.clips = QCheckBox("Add an &audio clip of each decision")
        buttons = answer_buttons(self, "Export…")
        form = QFormLayout(self)
        about = f"The {counted(len(rows), 'row')} hold this text. File names are left out."
        for widget in (label(about, wrap=True), self.text, self.masking, self.caveats, self.clips):
            form.addRow(widget)
        form.addRow("&Contributor", self.contributor)
        form.addRow(buttons)
        self.masking.toggled.connect(self._preview)
        self._preview()

    def _preview(self) -> None:
        from virgule.learning.exchange.masks import caveats, masked

        if self.masking.isChecked() and self._masked is None:
            self._masked = wait_for(self, "Finding names…", partial(masked, self._plain))
            self.masking.setChecked(self._masked is not None)
        self.rows = rows = (self.masking.isChecked() and self._masked) or self._plain
        said = caveats(rows) if self.masking.isChecked() else []
        self.caveats.setText(" ".join(f"{each}." for each in said))
        self.caveats.setVisible(bool(said))
        self.clips.setEnabled(self._has_sound and not self.masking.isChecked())
        self.clips.setChecked(self.clips.isChecked() and self.clips.isEnabled())
        found = wait_for(self, "Collecting the text…", lambda _: texts_by_document(rows)) or {}
        self.text.setPlainText("\n\n".join(text for texts in found.values() for text in texts))


def export_rows(parent: QWidget, rows: Sequence[Row], folder: Path) -> None:
    from virgule.learning.exchange.exporter import write_export

    if not rows:
        tell(parent, "There is nothing to export.")
        return
    dialog = CorrectionsExportDialog(parent, rows)
    if dialog.exec() and (
        name := QFileDialog.getSaveFileName(
            parent, "Name a New Folder for the Export", str(folder / "corrections")
        )[0]
    ):
        chosen, who = dialog.rows, contributor_label(dialog.contributor.text())
        is_masked, clips = dialog.masking.isChecked(), dialog.clips.isChecked()

        def write(progress: Progress) -> list[str]:
            path = Path(name)
            return write_export(
                chosen, path, who, is_masked=is_masked, clips=clips, progress=progress
            )

        if (warnings := wait_for(parent, "Exporting…", write)) is not None:
            tell(parent, "\n".join([f"Exported {counted(len(rows), 'row')} to {name}.", *warnings]))
    dialog.deleteLater()
