"""Saving and exporting, with the questions that they may need to ask."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from virgule.errors import VirguleError
from virgule.formats import project_file
from virgule.formats.contract import Format
from virgule.formats.losses import left_out, loses_paragraphs, only_a_project_holds, withheld
from virgule.formats.registry import WRITABLE, format_for
from virgule.formats.writer import obstacle, write_file
from virgule.transcript.record import count_off_record, on_record
from virgule.ui.export_dialog import ExportDialog
from virgule.ui.waiting import off_thread
from virgule.ui.widgets import ask, counted, tell
from virgule.ui.workspace import Workspace

if TYPE_CHECKING:
    from virgule.ui.window import MainWindow

_PROJECT = project_file.FORMAT


def save(window: "MainWindow", workspace: Workspace) -> bool:
    """Write the file that was opened if its format holds the result, and else a project."""
    document = workspace.document
    if not (document.saves_in_place and document.format):
        return save_as(window, workspace)
    if document.format is not _PROJECT and (marks := only_a_project_holds(document.transcript)):
        text = (
            f"{document.name} cannot hold {marks}, so your work will be saved as a project. "
            f"{_left_behind(workspace) or f'{document.name} stays as it is.'} File > Export makes "
            "copies to hand on."
        )
        return bool(ask(window, text, "Save as a Project…")) and save_as(window, workspace)
    unwarned = document.format is not _PROJECT and workspace.warns_of_paragraphs
    if unwarned and loses_paragraphs(document.transcript):
        text = "A caption file cannot hold the paragraphs that you made. A project can."
        answer = ask(window, text, "Save Anyway", "Save As…")
        if answer != "Save Anyway":
            return bool(answer) and save_as(window, workspace)
        workspace.warns_of_paragraphs = False
    if document.changed_on_disk():
        text = (
            f"{document.name} was changed by another program. If you overwrite it, that "
            "program's text is kept under File > Earlier Versions."
        )
        answer = ask(window, text, "Save As…", "Overwrite It")
        if answer != "Overwrite It":
            return bool(answer) and save_as(window, workspace)
    return _settle_undecided(window, workspace, document.format, "Save") and _write(
        window, workspace, document.save
    )


def save_as(window: "MainWindow", workspace: Workspace) -> bool:
    document = workspace.document
    kinds = [each for each in WRITABLE if each.saves_in_place and each is not _PROJECT]
    marks = only_a_project_holds(document.transcript)
    others = [each for each in kinds if not (marks or obstacle(document.transcript, each))]
    title = "Save As" if document.saves_in_place and others else "Save as a Project"
    path = choose_path(window, workspace, title, [_PROJECT, *others])
    if path is None:
        return False
    try:
        target = format_for(path)
    except VirguleError as error:
        tell(window, str(error))
        return False
    if marks and target is not _PROJECT:
        text = f"{target.title} cannot hold {marks}. Save a project, and export a copy from that."
        tell(window, text)
        return False
    lost = left_out(document.transcript, target)
    text = f"{target.title} cannot hold {lost}. A Virgule project holds everything."
    if lost and not ask(window, text, "Save Anyway"):
        return False
    return _settle_undecided(window, workspace, target, "Save") and _write(
        window, workspace, lambda: document.save_as(path)
    )


def export(window: "MainWindow", workspace: Workspace) -> None:
    document = workspace.document
    dialog = ExportDialog(window, document.transcript, document.format)
    agreed = dialog.exec()
    dialog.deleteLater()
    target, options = dialog.target, dialog.options
    # Under the plain name, a redacted copy would be offered in place of the only full original.
    tail = " on the record" if count_off_record(document.transcript.words) else ""
    path = choose_path(window, workspace, "Export", [target], tail) if agreed else None
    if path is None or not _settle_undecided(window, workspace, target, "Export"):
        return
    try:
        refuse_open_file(workspace, path)
        workspace.remember_place()
        off_thread(lambda: write_file(on_record(document.transcript), path, target, options))
        said = [f"Exported {path.name}", withheld(document.transcript)]
        workspace.said.emit(". ".join(filter(None, said)))
    except VirguleError as error:
        tell(window, str(error))


def refuse_open_file(workspace: Workspace, path: Path) -> None:
    if (own := workspace.document.path) and path.resolve() == own.resolve():
        raise VirguleError(f"{path.name} is the file that is open. Export under another name.")


def _left_behind(workspace: Workspace) -> str:
    """Warn that the file that was opened is not redacted by marking its words."""
    document = workspace.document
    if document.path and count_off_record(document.transcript.words):
        return f"{document.name} stays as it is, and may still hold what is off the record."
    return ""


def may_close(window: "MainWindow", workspace: Workspace) -> bool:
    if not workspace.document.history.modified:
        return True
    answer = ask(window, f"Save the changes to {workspace.document.name}?", "Save", "Don't Save")
    return save(window, workspace) if answer == "Save" else bool(answer)


def choose_path(
    window: "MainWindow",
    workspace: Workspace,
    title: str,
    formats: Sequence[Format],
    tail: str = "",
) -> Path | None:
    document = workspace.document
    kinds = {f"{each.title} (*{each.suffixes[0]})": each.suffixes[0] for each in formats}
    stem = Path(document.name).stem + tail
    proposed = (document.folder or window.folder) / (stem + formats[0].suffixes[0])
    if proposed == document.path:
        proposed = proposed.with_stem(f"{stem} edited")
    dialog = QFileDialog(window, title, str(proposed), ";;".join(kinds))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(formats[0].suffixes[0])
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind]))
    chosen = dialog.selectedFiles()[0] if dialog.exec() else None
    dialog.deleteLater()
    return Path(chosen) if chosen else None


def _settle_undecided(
    window: "MainWindow", workspace: Workspace, target: Format, verb: str
) -> bool:
    """Offer to accept the suggestions that the file would lack. Return whether to go on."""
    count, busy = workspace.count(), workspace.worker.progress < 1 and workspace.worker.busy
    if (
        target is _PROJECT
        or not (count or busy)
        or (verb == "Save" and not workspace.asks_before_saving)
    ):
        return True
    text = (
        f"{counted(count, 'suggestion')} {'is' if count == 1 else 'are'} still undecided"
        f"{', and more may come' if busy else ''}. Only accepted ones reach the file."
    )
    without, accept = f"{verb} Without Accepting", f"Accept All and {verb}"
    answer = ask(window, text, without, accept)
    if answer == without and verb == "Save":
        workspace.asks_before_saving = False
    if answer == accept:
        if not workspace.accepting.finish_tagging():
            return False
        workspace.accepting.above(0)
    return bool(answer)


def _write(window: "MainWindow", workspace: Workspace, write: Callable[[], None]) -> bool:
    workspace.remember_place()
    first_save = workspace.document.format is not _PROJECT
    try:
        off_thread(write)
    except VirguleError as error:
        tell(window, f"{error}\n\nNothing is lost: your work is still open. Try File > Save As.")
        return False
    workspace.changed.emit()
    workspace.notices.dismiss("opening")
    count, name = workspace.count(), workspace.document.name
    undecided = f", with {counted(count, 'suggestion')} undecided" if count else ""
    workspace.said.emit(f"Saved {name}{undecided}")
    # For other formats, the offer was made before saving.
    if count and workspace.document.format is _PROJECT and first_save:
        accept = {"Accept All and Save": lambda: _accept_and_save(window, workspace)}
        workspace.notices.post("saved", f"Saved{undecided}. The project keeps them.", accept)
    return True


def _accept_and_save(window: "MainWindow", workspace: Workspace) -> None:
    if workspace.accepting.finish_tagging():
        workspace.accepting.above(0)
        save(window, workspace)
