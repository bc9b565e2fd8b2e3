"""Exporting a copy: one dialog for its format, its contents and its name."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QLayout,
    QLineEdit,
    QWidget,
)

from virgule.errors import VirguleError, counted
from virgule.formats.contract import Format, Holds, Options
from virgule.formats.documents.print_layout import title_and_date
from virgule.formats.losses import left_out, withheld
from virgule.formats.project_file import FORMAT as PROJECT
from virgule.formats.registry import format_named
from virgule.formats.writer import departures, obstacle, shows_omissions
from virgule.session.export_choice import ExportPreferences, offered_formats
from virgule.suggest.focus import Focus
from virgule.transcript.verbatim import deletions
from virgule.ui.dialogs.save_file import ask_path
from virgule.ui.wait import off_thread
from virgule.ui.widgets import answer_buttons, ask, button, label, tell
from virgule.ui.workspace.workspace import Workspace

_TIMES = {
    "None": (False, 0),
    "At each paragraph": (True, 0),
    "At each paragraph, and every 15 seconds": (True, 15),
    "At each paragraph, and every 30 seconds": (True, 30),
    "At each paragraph, and every minute": (True, 60),
    "At each paragraph, and every 2 minutes": (True, 120),
    "At each paragraph, and every 5 minutes": (True, 300),
}
_WIDTH_IN_CHARACTERS = 56


def export(workspace: Workspace) -> None:
    dialog = ExportDialog(workspace)
    agreed = dialog.exec()
    path, target, options, accepts = dialog.path, dialog.target, dialog.options, dialog.accepts
    dialog.deleteLater()
    if not agreed or (accepts and not workspace.bulk.above(0)):
        return
    workspace.remember_place()
    try:
        off_thread(workspace.session.saving.export, path, target, options)
    except VirguleError as error:
        tell(workspace.window(), str(error))
        return
    said = [f"Exported {path.name}", withheld(workspace.document.transcript)]
    workspace.said.emit(". ".join(filter(None, said)))
    workspace.notices.dismiss("departures")
    if remarks := off_thread(departures, workspace.document.transcript, target, options):
        workspace.notices.post("departures", f"In {path.name}, {'. '.join(remarks)}.")
    workspace.exported.emit(target)


class ExportDialog(QDialog):
    """Shows only the choices that the transcript and the chosen format leave open."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.window())
        self.setWindowTitle("Export")
        self._workspace, self._rules = workspace, workspace.session.saving
        self._transcript = transcript = workspace.document.transcript
        self._last = last = ExportPreferences.load()
        self._confirmed: Path | None = None
        self._timed = any(word.start is not None for word in transcript.words)
        self._noted = any(word.highlighted or word.note for word in transcript.words)
        self._named, self._withheld = bool(transcript.speakers), withheld(transcript)

        self.choice = QComboBox(maxVisibleItems=30)
        likely, others = offered_formats(transcript)
        for each in (*likely, *others):
            self.choice.addItem(f"{each.title} ({each.suffixes[0]})", each.name)
        self.choice.insertSeparator(len(likely))
        self._select(last.format_for(transcript))
        self._proposed = self._rules.proposed_path(
            self.target, workspace.folder, self._rules.export_tail
        )
        self._offered = str(_unused(self._proposed))
        self.file = QLineEdit(self._offered)
        self.file.setAccessibleName("File")
        self.file.setMinimumWidth(_WIDTH_IN_CHARACTERS * self.fontMetrics().averageCharWidth())
        self.title = QLineEdit(workspace.document.stem)
        self.date = QLineEdit(title_and_date(Options())[1])
        self.wording, changes = QComboBox(), len(deletions(transcript.words))
        self.wording.addItem("Clean: as it reads now")
        self.wording.addItem(f"Verbatim: with the words deleted in {counted(changes, 'place')}")
        self.times = QComboBox()
        self.times.addItems(list(_TIMES))
        chosen = (
            at for at, key in enumerate(_TIMES.values()) if key == (last.times, last.interval)
        )
        self.times.setCurrentIndex(next(chosen, 0))
        self.speakers = _box("Name the speakers", last.speakers)
        self.notes = _box("Include my highlights and notes", last.notes)
        self.signs = _box("Write […] where words are off the record", last.omission_signs)
        self.accept_all = _box(self._undecided(), False)
        self.losses = label(muted=True, wrap=True)
        self.losses.setFixedHeight(3 * self.fontMetrics().lineSpacing())
        buttons = answer_buttons(self, "Export")
        self.export = buttons.buttons()[0]

        self._form = form = QFormLayout(self)
        form.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        form.addRow("&Format", self.choice)
        form.addRow("File", row := QHBoxLayout())
        row.addWidget(self.file)
        row.addWidget(browse := button("Choose…", self._browse))
        browse.setAutoDefault(False)
        form.addRow("&Title", self.title)
        form.addRow("&Date", self.date)
        form.addRow("&Wording", self.wording)
        form.setRowVisible(self.wording, changes > 0)
        form.addRow("Ti&mes", self.times)
        for widget in (self.speakers, self.notes, self.signs, self.accept_all, self.losses):
            form.addRow("", widget)
        form.addRow(buttons)
        self.choice.currentIndexChanged.connect(self._follow_format)
        self.file.textChanged.connect(self._follow_name)
        self.times.currentIndexChanged.connect(self._describe)
        self.accept_all.toggled.connect(self._describe)
        self._describe()

    @property
    def target(self) -> Format:
        return format_named(self.choice.currentData())

    @property
    def path(self) -> Path:
        """A bare name goes beside the document, and a name with no extension gets the format's."""
        typed = self.file.text().strip()
        has_suffix = typed.lower().endswith(self.target.suffixes)
        path = Path(typed if has_suffix else typed + self.target.suffixes[0])
        with suppress(RuntimeError):
            path = path.expanduser()
        return self._proposed.parent / path

    @property
    def options(self) -> Options:
        times, interval = _TIMES[self.times.currentText() if self._shows(self.times) else "None"]
        return Options(
            speakers=self.speakers.isChecked() or not self._shows(self.speakers),
            times=times,
            interval=interval,
            omission_signs=self.signs.isChecked(),
            title=self.title.text(),
            date=self.date.text(),
            notes=self.notes.isChecked(),
            verbatim=self.wording.currentIndex() == 1,
        )

    @property
    def accepts(self) -> bool:
        return self._shows(self.accept_all) and self.accept_all.isChecked()

    def _shows(self, widget: QWidget) -> bool:
        return self._form.isRowVisible(widget)

    def _undecided(self) -> str:
        worker = self._workspace.session.worker
        if worker.may_find_more:
            return "First accept every suggested mark and capital"
        return f"First accept the suggested marks and capitals ({worker.count():,})"

    def _select(self, target: Format) -> None:
        self.choice.setCurrentIndex(self.choice.findData(target.name))

    def _follow_format(self) -> None:
        typed, suffixes = self.file.text().strip(), self.target.suffixes
        if typed == self._offered:
            self._offered = str(_unused(self._proposed.with_suffix(suffixes[0])))
            self.file.setText(self._offered)
        elif _format_of(typed) and not typed.lower().endswith(suffixes):
            self.file.setText(str(Path(typed).with_suffix(suffixes[0])))
        self._describe()

    def _follow_name(self, typed: str) -> None:
        if not typed.strip().lower().endswith(self.target.suffixes) and (
            named := _format_of(typed)
        ):
            self._select(named)
        self._enable_export()

    def _browse(self) -> None:
        if path := ask_path(self, "Export", [self.target], self.path):
            self._confirmed = path  # That dialog has asked before replacing it.
            self.file.setText(str(path))

    def _describe(self) -> None:
        target, show = self.target, self._form.setRowVisible
        show(self.title, target.has_pages)
        show(self.date, target.has_pages)
        show(self.times, self._timed and Holds.TIMES not in target.holds)
        show(self.speakers, self._named and target is not PROJECT)
        show(self.notes, self._noted and target.has_pages)
        show(self.signs, bool(self._withheld) and shows_omissions(target))
        show(self.accept_all, self._rules.leaves_undecided(target))
        self._problem = obstacle(self._transcript, target)
        # These are not expected in a copy that is handed on, so their loss is not mentioned.
        missed = ~(Holds.DECISIONS | Holds.CONFIDENCE | Holds.WORD_TIMES | Holds.TIMES)
        lost = off_thread(left_out, self._transcript, target, self.options, missed)
        undecided = self._shows(self.accept_all) and not self.accepts
        remarks = [self._withheld, "Undecided suggestions are left out" * undecided]
        review = self._workspace.session.review
        if review and review.focus is not Focus.EVERYTHING and target is not PROJECT:
            remarks.append(f"Only {review.focus} are shown, and other suggestions are left out")
        remarks.append(lost and f"This format has no place for {lost}")
        remarks = [self._problem[:1].upper() + self._problem[1:]] if self._problem else remarks
        self.losses.setText(" ".join(f"{remark}." for remark in remarks if remark))
        self._enable_export()

    def _enable_export(self) -> None:
        self.export.setEnabled(bool(self.file.text().strip()) and not self._problem)

    def accept(self) -> None:
        path = self.path
        try:
            self._rules.refuse_open_file(path)
            if not path.parent.is_dir():
                raise VirguleError(f"There is no folder {path.parent}.")
            replaces = path != self._confirmed and path.exists()
        except (VirguleError, OSError) as error:
            tell(self, str(error))
            return
        if not replaces or ask(self, f"{path.name} exists already. Replace it?", "Replace"):
            self._remember()
            super().accept()

    def _remember(self) -> None:
        last = self._last
        last.choose_format(self._transcript, self.target)
        last.times, last.interval = _TIMES[self.times.currentText()]
        last.speakers, last.notes = self.speakers.isChecked(), self.notes.isChecked()
        last.omission_signs = self.signs.isChecked()
        last.store()


def _box(text: str, ticked: bool) -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(ticked)
    return box


def _format_of(name: str) -> Format | None:
    suffix = Path(name.strip()).suffix.lower()
    with suppress(VirguleError):
        if suffix in (named := format_named(suffix)).suffixes:
            return named
    return None


def _unused(path: Path) -> Path:
    """Number the name if it is taken, so that Enter never replaces a file."""
    numbered = (path.with_stem(f"{path.stem} {number}") for number in count(2))
    return next(each for each in numbered if not each.exists()) if path.exists() else path
