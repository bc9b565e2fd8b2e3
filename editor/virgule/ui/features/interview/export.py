"""Exports the highlights, with progress and a way to cancel."""

from functools import partial

from virgule.errors import VirguleError, counted
from virgule.formats.registry import format_named
from virgule.interviews.highlights import highlights_of, write_highlights
from virgule.interviews.layouts import LAYOUTS
from virgule.interviews.passages import highlight_of
from virgule.transcript.record import runs
from virgule.ui.dialogs.save_file import choose_path
from virgule.ui.features.interview.annotations import undecided_in
from virgule.ui.wait import wait_for
from virgule.ui.widgets import ask, tell
from virgule.ui.workspace.workspace import Workspace


def export_highlights(workspace: Workspace) -> None:
    window = workspace.window()
    document, transcript = workspace.document, workspace.document.transcript
    name = document.stem
    if not highlights_of(transcript.words, name, None).passages:
        tell(window, "No passage that is on the record is highlighted yet.")
        return
    audio = transcript.audio if workspace.transport.player else None
    formats = [format_named(name) for name in LAYOUTS]
    path = choose_path(workspace, "Export Highlights", formats, " highlights")
    if path is None or not _settle_undecided(workspace):
        return
    try:
        workspace.session.saving.refuse_open_file(path)
    except VirguleError as error:
        tell(window, str(error))
        return
    sources = [highlights_of(transcript.words, name, audio)]
    work = partial(write_highlights, sources, f"Highlights: {name}", path)
    if exported := wait_for(window, "Cutting the clips…", work):
        workspace.notices.post("highlights", exported.summary("highlight"))


def _settle_undecided(workspace: Workspace) -> bool:
    """Offer to accept the suggestions inside the highlights. Return whether to go on."""
    if not workspace.bulk.finish_tagging():
        return False
    spans = runs(workspace.editor.transcript.words, highlight_of)
    pending = list(dict.fromkeys(p for span in spans for p in undecided_in(workspace.editor, span)))
    if not pending:
        return True
    text = f"The highlights have {counted(len(pending), 'undecided suggestion')}."
    accept = "Accept Them and Export"
    answer = ask(workspace.window(), text, "Export Without Accepting", accept)
    if answer == accept:
        workspace.editor.accept_many(pending)
    return bool(answer)
