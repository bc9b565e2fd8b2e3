"""Opening transcripts, recordings, stories, the demo and recovered work."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog

from virgule.audio.companions import MEDIA_SUFFIXES, find_recording, find_transcript, is_media
from virgule.audio.recording import open_recording
from virgule.errors import VirguleError
from virgule.formats.reader import ENCODING_IS_A_GUESS, read_file
from virgule.formats.registry import READABLE
from virgule.project.document import Document
from virgule.project.first_page import first_page
from virgule.project.recovery import discard, unsaved_work
from virgule.storage import bundled
from virgule.story.folder import files_in
from virgule.story.story import Story
from virgule.transcript.suggestion import Rewording
from virgule.transcript.transcript import Transcript
from virgule.ui.context import Context
from virgule.ui.dialogs.save_file import close_document
from virgule.ui.wait import off_thread, wait_until
from virgule.ui.widgets import ask, ask_text, capital_first, tell
from virgule.ui.workspace.preview import Preview
from virgule.ui.workspace.workspace import Workspace

_TRANSCRIPT_SUFFIXES = list(dict.fromkeys(suffix for each in READABLE for suffix in each.suffixes))
DEMO_NOTICE = "demo"
_NOTES_SHOWN = 3
_ENCODINGS = {
    "Western European": "cp1252",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Chinese, simplified": "gb18030",
    "Chinese, traditional": "big5",
    "Japanese": "cp932",
    "Korean": "cp949",
    "Older Mac": "mac_roman",
    "UTF-8": "utf-8",
}


def _patterns(suffixes: Sequence[str]) -> str:
    return " ".join(f"*{suffix}" for suffix in suffixes)


def choose_transcript(context: Context) -> None:
    kinds = f"Transcripts and recordings ({_patterns([*_TRANSCRIPT_SUFFIXES, *MEDIA_SUFFIXES])})"
    start = str(context.folder)
    name, _ = QFileDialog.getOpenFileName(context.window, "Open", start, f"{kinds};;All files (*)")
    if name:
        open_paths(context, [Path(name)])


def choose_audio(workspace: Workspace) -> None:
    kinds = f"Sound and video ({_patterns(MEDIA_SUFFIXES)});;All files (*)"
    start = str(workspace.folder)
    if name := QFileDialog.getOpenFileName(workspace.window(), "Open Recording", start, kinds)[0]:
        _attach(workspace, Path(name))


def open_paths(context: Context, paths: Sequence[Path], encoding: str | None = None) -> None:
    """Open a folder, a transcript, a recording, or one of each in either order."""
    if folder := next(filter(Path.is_dir, paths), None):
        open_story(context, folder)
        return
    if paths and all(map(is_media, paths)):
        _open_recordings(context, paths)
        return
    audio = next(filter(is_media, paths), paths[1] if len(paths) > 1 else None)
    transcript = next((path for path in paths if path != audio and not is_media(path)), None)
    if transcript and not encoding and transcript.resolve() in context.parked.by_path:
        if leave_document(context) and not _resume(context, transcript):
            open_paths(context, paths)
    elif transcript and _let_go_of(context, transcript, encoding):
        _open_file(context, transcript, encoding, audio)


def _open_file(context: Context, path: Path, encoding: str | None, audio: Path | None) -> None:
    # A question about unsaved work should not be asked over another document's text.
    may_ask = context.workspace and context.workspace.document.history.modified
    preview = None
    if not may_ask and (page := off_thread(partial(first_page, path, encoding))):
        look = context.themes.current, context.settings.text_size
        covered = context.window.centralWidget()
        assert covered
        preview = Preview(covered, page, path.name, *look)
    opened = False
    try:
        opened = _open(context, partial(Document.open, path, encoding), audio, preview)
    finally:
        if preview and not opened:
            preview.remove()


def _open_recordings(context: Context, paths: Sequence[Path]) -> None:
    """One recording goes with the open document if that has none, else with its namesake."""
    audio, workspace = paths[0], context.workspace
    if workspace and len(paths) == 1:
        question = f"{audio.name} can be opened by itself, or be this transcript's recording."
        answer = (
            ask(context.window, question, "Open by Itself", "Use for This Transcript")
            if workspace.transport.player
            else "Use for This Transcript"
        )
        if answer == "Use for This Transcript":
            _attach(workspace, audio)
        if answer != "Open by Itself":
            return
    if len(paths) == 1 and (transcript := find_transcript(audio, _TRANSCRIPT_SUFFIXES)):
        open_paths(context, [transcript, audio])
    elif (workspace and workspace.task_bar.is_busy()) or new_document(context, audio):
        context.recordings_opened.emit(list(paths))


def new_document(context: Context, audio: Path | None = None) -> bool:
    """Show an empty transcript. With a recording, it takes that one's name and folder."""

    def empty() -> Document:
        if audio:
            open_recording(audio).close()
        document = Document.untitled(Transcript(), audio.stem if audio else "Untitled")
        document.folder = audio and audio.absolute().parent
        return document

    return _open(context, empty, audio)


def choose_story(context: Context) -> None:
    start = str(context.folder)
    if name := QFileDialog.getExistingDirectory(context.window, "Open a Folder as a Story", start):
        open_story(context, Path(name))


def open_story(context: Context, folder: Path) -> None:
    """The document that is shown stays, if it belongs to the folder."""
    story = Story(folder.resolve())
    try:
        off_thread(partial(files_in, story.folder))
    except VirguleError as error:
        tell(context.window, f"{error}.")
        return
    if context.story and context.story.folder == story.folder:
        return
    if close_story(context) and (_belongs_to(story, context) or close_document(context)):
        context.folder = story.folder
        context.show_story(story)


def close_story(context: Context) -> bool:
    """Close the story's documents, asking about unsaved work. Return False if one is kept."""
    if _belongs_to(context.story, context) and not close_document(context):
        return False
    for path in context.parked.close_saved():
        if not (close_document(context) and _resume(context, path) and close_document(context)):
            return False
    context.show_story(None)
    return True


def close_everything(context: Context) -> bool:
    return close_document(context) and close_story(context)


def leave_document(context: Context) -> bool:
    """Park the document if it belongs to the story, and else close it. Return whether it went."""
    if not _belongs_to(context.story, context):
        return close_document(context)
    context.park_workspace()
    return True


def _belongs_to(story: Story | None, context: Context) -> bool:
    path = context.workspace.document.path if context.workspace else None
    return bool(story and path and story.holds(path))


def _resume(context: Context, path: Path) -> bool:
    if not (parked := context.parked.take(path)):
        return False
    workspace = show(context, parked.document)
    QTimer.singleShot(0, workspace, partial(workspace.return_to, parked.place))
    return True


def reopen_with_encoding(context: Context) -> None:
    path = context.workspace.document.path if context.workspace else None
    if path is None:
        return
    if name := ask_text(
        context.window, "Reopen with Encoding", "Encoding:", "Western European", list(_ENCODINGS)
    ):
        open_paths(context, [path], _ENCODINGS.get(name, name))


def _let_go_of(context: Context, path: Path, encoding: str | None) -> bool:
    """Close the document if it is this file, so that it can be read again, provided that it can."""
    present = context.workspace.document.path if context.workspace else None
    if present is None or present.resolve() != path.resolve():
        return True
    try:
        off_thread(partial(read_file, path, encoding))
    except VirguleError as error:
        tell(context.window, str(error))
        return False
    return close_document(context)


def open_demo(context: Context) -> None:
    folder = bundled("resources") / "demo"
    transcript = read_file(folder / "interview.jsonl").transcript
    transcript.audio = folder / "interview.opus"
    if (
        _open(context, lambda: Document.untitled(transcript, "Demo interview"))
        and context.workspace
    ):
        introduce_demo(context.workspace)


def introduce_demo(workspace: Workspace) -> None:
    keys = {name: sign.text() for name, sign in workspace.panel.keys.items()}
    aims = {"play": "listen", "accept": "accept a suggestion", "reject": "reject it"}
    hints = ", ".join(f"{keys[name]} to {aim}" for name, aim in aims.items() if keys[name])
    text = "This interview and its voices are synthetic." + (hints and f" Press {hints}.")
    show = {"Show a Misheard Word": partial(_show_misheard_word, workspace)}
    workspace.notices.post(DEMO_NOTICE, text, show)


def _show_misheard_word(workspace: Workspace) -> None:
    session = workspace.session

    def done() -> bool:
        session.advance()
        return not (session.worker.busy or session.findings.is_looking)

    if wait_until(workspace, "Looking for misheard words…", done, float) and session.review:
        found = (p for p in session.review.wordings() if p.suggestion.kind is Rewording.MISHEARD)
        if placed := next(found, None):
            workspace.editor.step_to(placed)
        else:
            workspace.said.emit("There is no misheard word to review.")
    workspace.editor.setFocus()


def offer_recovery(context: Context) -> None:
    """Offer back what a crash left unsaved, one document at a time until one is taken."""
    for unsaved in unsaved_work():
        when = datetime.fromtimestamp(unsaved.state.time).strftime("%d %B at %H:%M")
        text = f"Virgule closed with unsaved work on {unsaved.state.name}, last edited on {when}."
        answer = ask(context.window, text, "Recover", "Discard", cancel="Later")
        if answer == "Discard":
            discard(unsaved)
        elif answer and _open(context, partial(Document.recover, unsaved)):
            return


def _open(
    context: Context,
    load: Callable[[], Document],
    audio: Path | None = None,
    preview: Preview | None = None,
) -> bool:
    """Load first, so that a bad file costs nothing that is open."""
    try:
        document = off_thread(load)
    except VirguleError as error:
        if preview:
            preview.hide()
        tell(context.window, str(error))
        return False
    if not leave_document(context):
        document.autosave.close()
        return False
    workspace = show(context, document, audio, covered=bool(preview))
    if preview:
        preview.hand_over(workspace.editor)
    return True


def show(
    context: Context, document: Document, audio: Path | None = None, covered: bool = False
) -> Workspace:
    workspace = context.show(document, covered)
    notices = workspace.notices
    notes, document.notes = document.notes, []
    if notes:
        summary = "\n".join(map(capital_first, notes[:_NOTES_SHOWN]))
        offers: dict[str, Callable[[], object]] = {}
        if len(notes) > _NOTES_SHOWN:
            offers[f"Show All {len(notes):,}"] = lambda: tell(
                context.window, summary, "\n".join(notes)
            )
        if any(ENCODING_IS_A_GUESS in note for note in notes):
            offers["Choose Encoding…"] = context.commands["encoding"].trigger
        notices.post("opening", summary, offers)
    if project := document.other_project:
        opener = {"Open the Project": partial(open_paths, context, [project.path])}
        unlearned = " Nothing is learned from this copy." * project.has_secrets
        notices.post("project", f"{project}.{unlearned}", opener)
    linked = document.transcript.audio
    beside = (document.folder or Path()) / document.name
    if audio := audio or (find_recording(beside, linked) if document.folder or linked else None):
        _attach(workspace, audio)
    elif linked:
        offer = {"Locate…": lambda: choose_audio(workspace)}
        notices.post("audio", f"The recording {linked.name} was not found.", offer)
    return workspace


def _attach(workspace: Workspace, audio: Path) -> None:
    try:
        workspace.transport.attach(audio)
        workspace.notices.dismiss("audio")
    except VirguleError as error:
        workspace.notices.post("audio", str(error))
