"""Re-cuts captions from the window: asks how, and does the work on another thread."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QWidget

from virgule.captions.presets import load_preset, preset_files
from virgule.captions.recut import recut
from virgule.errors import counted
from virgule.formats.subtitles.cues.layout import shows_labels
from virgule.ui.features.captions.dialogs import CaptionForm, tick_box
from virgule.ui.features.captions.model import CaptionModel
from virgule.ui.features.captions.report_dialog import report_of
from virgule.ui.wait import wait_for


def ask_and_recut(model: CaptionModel) -> None:
    workspace, transcript = model.workspace, model.transcript
    chosen = model.rows if len(model.track) and model.editor.textCursor().hasSelection() else ()
    presets, scope = QComboBox(), QComboBox()
    presets.addItems(sorted(preset_files()))
    presets.setCurrentText(model.preset_name)
    scope.addItems([f"The {counted(len(chosen), 'selected caption')}"] * bool(chosen))
    scope.addItem("The whole transcript")
    labels = tick_box("Show &speakers' names", shows_labels(transcript))
    undecided = workspace.session.worker.count() or workspace.session.worker.may_find_more
    accept = tick_box("&Accept the undecided suggestions first", False)
    rows: dict[str, QWidget] = {"&Preset": presets, "C&ut": scope}
    rows |= {"labels": labels} if transcript.speakers else {}
    rows |= {"accept": accept} if undecided else {}
    note = "Captions are cut at the marks in the text. Undecided suggestions do not count."
    title = "Re-cut Captions" if len(model.track) else "Cut Captions"
    form = CaptionForm(
        workspace, title, rows, note * bool(undecided), lambda: load_preset(presets.currentText())
    )
    if not form.ask():
        return
    model.choose_preset(presets.currentText())
    if accept.isChecked() and not workspace.bulk.above(0):
        return
    partly = chosen and scope.currentIndex() == 0
    span = model.track.span(model.rows.start, len(model.rows)) if partly else None
    work = partial(recut, model.transcript, model.rules, labels.isChecked(), span)
    if edit := wait_for(workspace, "Cutting captions…", work):
        with model.editor.keeping_caret():
            model.editor.history.apply(edit)
        if not partly:
            workspace.notices.dismiss("frames")
        workspace.said.emit(f"{report_of(model).summary}.")
