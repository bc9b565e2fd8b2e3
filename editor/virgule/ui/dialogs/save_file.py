"""Saving and closing, with the questions that the session's rules call for."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from virgule.errors import VirguleError, counted
from virgule.formats.contract import Format
from virgule.formats.project_file import FORMAT as PROJECT
from virgule.formats.registry import format_for
from virgule.ui.context import Context
from virgule.ui.wait import off_thread
from virgule.ui.widgets import ask, run_dialog, tell
from virgule.ui.workspace.workspace import Workspace


def save(workspace: Workspace) -> bool:
    """Write the file that was opened if its format holds the result, and else a project."""
    document = workspace.document
    if not (document.saves_in_place and document.format):
        return save_as(workspace)
    objections = workspace.session.saving.objections()
    while objection := off_thread(lambda: next(objections, None)):
        answer = ask(workspace.window(), objection.text, *objection.answers)
        if answer != objection.overruled_by:
            return bool(answer) and save_as(workspace)
    return _settle_undecided(workspace, document.format) and save_to(workspace, None)


def save_as(workspace: Workspace) -> bool:
    rules, window = workspace.session.saving, workspace.window()
    formats = rules.formats()
    title = "Save As" if workspace.document.saves_in_place and formats[1:] else "Save as a Project"
    if (path := choose_path(workspace, title, formats)) is None:
        return False
    try:
        warning = off_thread(rules.losses, target := format_for(path))
    except VirguleError as error:
        tell(window, str(error))
        return False
    if warning and not ask(window, warning, "Save Anyway"):
        return False
    return _settle_undecided(workspace, target) and save_to(workspace, path)


def close_document(context: Context) -> bool:
    """Close what is open, asking about unsaved work. Return False if the user keeps it."""
    if not (workspace := context.workspace):
        return True
    document = workspace.document
    if document.history.modified:
        answer = ask(context.window, f"Save the changes to {document.name}?", "Save", "Don't Save")
        if not (save(workspace) if answer == "Save" else answer):
            return False
    context.drop_workspace()
    off_thread(document.close)
    return True


def choose_path(
    workspace: Workspace, title: str, formats: Sequence[Format], tail: str = ""
) -> Path | None:
    proposed = workspace.session.saving.proposed_path(formats[0], workspace.folder, tail)
    return ask_path(workspace.window(), title, formats, proposed)


def ask_path(window: QWidget, title: str, formats: Sequence[Format], proposed: Path) -> Path | None:
    kinds = {f"{each.title} (*{each.suffixes[0]})": each.suffixes[0] for each in formats}
    dialog = QFileDialog(window, title, str(proposed), ";;".join(kinds))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(formats[0].suffixes[0])
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind]))
    chosen = dialog.selectedFiles()[0] if run_dialog(dialog) else None
    return Path(chosen) if chosen else None


def _settle_undecided(workspace: Workspace, target: Format) -> bool:
    """Offer to accept the suggestions that the file would lack. Return whether to go on."""
    rules, worker = workspace.session.saving, workspace.session.worker
    if not rules.leaves_undecided(target) or not rules.warns_of_undecided:
        return True
    count = worker.count()
    text = (
        f"{counted(count, 'suggestion')} {'is' if count == 1 else 'are'} still undecided"
        f"{', and more may come' * worker.may_find_more}. Only accepted ones reach the file."
    )
    without, accept = "Save Without Accepting", "Accept All and Save"
    answer = ask(workspace.window(), text, without, accept)
    if answer == without:
        rules.warns_of_undecided = False
    return workspace.bulk.above(0) if answer == accept else bool(answer)


def save_to(workspace: Workspace, path: Path | None) -> bool:
    """Write this file, or with None the one that was opened, and ask nothing."""
    workspace.remember_place()
    document, first_save = workspace.document, workspace.document.format is not PROJECT
    try:
        off_thread(workspace.session.saving.save, path)
    except VirguleError as error:
        advice = "Nothing is lost: your work is still open. Try File > Save As."
        tell(workspace.window(), f"{error}\n\n{advice}")
        return False
    workspace.changed.emit()
    workspace.notices.dismiss("opening")
    count = workspace.session.worker.count()
    undecided = f", with {counted(count, 'suggestion')} undecided" if count else ""
    workspace.said.emit(f"Saved {document.name}{undecided}")
    # For other formats, the offer was made before saving.
    if count and document.format is PROJECT and first_save:
        accept = {"Accept All and Save": lambda: workspace.bulk.above(0) and save(workspace)}
        workspace.notices.post("saved", f"Saved{undecided}. The project keeps them.", accept)
    return True
