"""Re-cuts captions from the window: asks how, and does the work on another thread."""

from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from threading import Event

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QComboBox, QProgressDialog, QWidget

from virgule.captions.presets import load_preset, preset_files
from virgule.captions.recutting import recut
from virgule.errors import VirguleError
from virgule.formats.subtitles.cue_writing import shows_labels
from virgule.transcript.edit import Edit
from virgule.transcript.word import Word
from virgule.ui.features.captions.dialogs import Form, tick_box
from virgule.ui.features.captions.session import Session
from virgule.ui.widgets import counted

_UNANNOUNCED_S = 0.1
_POLL_MS = 30


def ask_and_recut(session: Session) -> None:
    workspace, transcript = session.workspace, session.transcript
    chosen = (
        session.rows if len(session.track) and session.editor.textCursor().hasSelection() else ()
    )
    presets, scope = QComboBox(), QComboBox()
    presets.addItems(sorted(preset_files()))
    presets.setCurrentText(session.preset_name)
    scope.addItems([f"The {counted(len(chosen), 'selected caption')}"] * bool(chosen))
    scope.addItem("The whole transcript")
    labels = tick_box("Show &speakers' names", shows_labels(transcript))
    undecided = workspace.count() or (workspace.worker.busy and workspace.worker.progress < 1)
    accept = tick_box("&Accept the undecided suggestions first", False)
    rows: dict[str, QWidget] = {"&Preset": presets, "C&ut": scope}
    rows |= {"labels": labels} if transcript.speakers else {}
    rows |= {"accept": accept} if undecided else {}
    note = "Captions are cut at the marks in the text. Undecided suggestions do not count."
    title = "Re-cut Captions" if len(session.track) else "Cut Captions"
    form = Form(
        workspace, title, rows, note * bool(undecided), lambda: load_preset(presets.currentText())
    )
    if not form.ask():
        return
    session.choose_preset(presets.currentText())
    if accept.isChecked():
        if not workspace.finish_tagging():
            return
        workspace.accept_above(0)
    partly = chosen and scope.currentIndex() == 0
    span = session.track.span(session.rows.start, len(session.rows)) if partly else None
    if edit := _worked_out(session, labels.isChecked(), span):
        session.editor.history.apply(edit)
        workspace.said.emit(f"Cut into {counted(len(edit.new_cueing.cues), 'caption')}.")


def _worked_out(session: Session, labels: bool, span: range | None) -> Edit | None:
    """Return None if the user cancels."""
    cancelled, share = Event(), [0.0]

    def progress(done: float) -> None:
        share[0] = done
        if cancelled.is_set():
            raise VirguleError("cancelled")

    pool = ThreadPoolExecutor(1, "recut")
    job = pool.submit(recut, session.transcript.copy(), session.rules, labels, span, progress)
    pool.shutdown(wait=False)
    if wait([job], _UNANNOUNCED_S).not_done:
        dialog = QProgressDialog("Cutting captions…", "Cancel", 0, 101, session.workspace)
        dialog.setWindowModality(Qt.WindowModality.WindowModal)
        timer = QTimer(dialog, interval=_POLL_MS)
        timer.timeout.connect(
            lambda: dialog.accept() if job.done() else dialog.setValue(int(100 * share[0]))
        )
        timer.start()
        finished = dialog.exec()
        timer.stop()
        dialog.deleteLater()
        if not finished:
            cancelled.set()
            return None
    edit = job.result()
    now = session.transcript.words[edit.start : edit.start + len(edit.old)]
    if len(now) != len(edit.old):
        raise VirguleError("the text changed meanwhile; cut it again")
    return replace(edit, old=now, new=list(map(_carried_over, now, edit.old, edit.new)))


def _carried_over(now: Word, old: Word, new: Word) -> Word:
    """Workers may have moved a paragraph's break or retimed a word while the cuts were found."""
    return new if now is old else now._replace(cue=new.cue, file_space=new.file_space)
