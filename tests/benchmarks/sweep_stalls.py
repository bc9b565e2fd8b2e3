"""The sweep's part that runs every command of the window, and notes its longest stall.

A stall is the time for which the window's event loop does not turn. Each dialog is answered as it
comes, and an edit is undone again.
"""

import itertools
import time
from functools import partial
from typing import NamedTuple

import material
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QInputDialog,
    QLineEdit,
    QMessageBox,
    QProgressDialog,
)
from sweep_window import new_window
from window_speed import pause, run_until

import virgule
from virgule.formats.registry import WRITABLE
from virgule.ui.dialogs import open_file
from virgule.ui.dialogs.export import ExportDialog

_AFTERWARDS_MS = 250
"""Views catch up with an edit from timers, and that counts too."""
_NOT_RUN = {
    "they choose a file or another command": "open folder recent audio encoding import_terms "
    "speakers_from_rttm palette quit",
    "they work in another process": "learn learn_deeply learn_finished",
    "they need speech": "transcribe transcribe_story hear_marks align find_speakers second_opinion",
    "they have steps of their own": "new demo close close_story save_as export versions undo redo",
}
"""Why the `text` part leaves some commands out."""
_ON_EVERYTHING = (
    "copy cut speaker join_paragraphs accept_rest highlight note tag copy_quote checked off_record "
    "paragraph_language"
).split()
_ON_ALL_CAPTIONS = [
    f"caption_{name}" for name in ("balance", "shift", "fit", "italic", "top", "role", "delete")
]
_ANSWERS = {"Shift Captions": "1500ms"}
clock = time.perf_counter


class Timing(NamedTuple):
    """In seconds."""

    total: float
    stall: float
    processor_stall: float
    """The same, counting only the time in which one of our threads ran."""


def timing(work, done=lambda: True):
    ticks, timer = [], QTimer(interval=1)
    timer.timeout.connect(tick := lambda: ticks.append((clock(), time.process_time())))
    timer.start()
    tick()
    work()
    run_until(done)
    total = clock() - ticks[0][0]
    pause(_AFTERWARDS_MS)
    tick()
    timer.stop()
    gaps = [(b[0] - a[0], b[1] - a[1]) for a, b in itertools.pairwise(ticks)]
    return Timing(total, max(gaps)[0], max(map(min, gaps)))


class User:
    """Runs commands, and takes what each dialog offers."""

    def __init__(self, window, folder):
        self.window, self.folder, self.format = window, folder, None
        self._numbers, self._answered = itertools.count(), set()
        QTimer(window, interval=30, timeout=self._notice).start()

    def _notice(self):
        dialog = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if dialog and dialog not in self._answered and not isinstance(dialog, QProgressDialog):
            self._answered.add(dialog)
            QTimer.singleShot(0, dialog, partial(self._answer, dialog))

    def _answer(self, dialog):
        name = str(self.folder / f"out {next(self._numbers)}")
        if isinstance(dialog, QMessageBox):
            dialog.defaultButton().click()
        elif isinstance(dialog, QDialog):
            if isinstance(dialog, QFileDialog):
                dialog.findChild(QLineEdit, "fileNameEdit").setText(name)
            elif isinstance(dialog, ExportDialog):
                dialog.choice.setCurrentIndex(dialog.choice.findData(self.format))
                dialog.file.setText(name)
            elif isinstance(dialog, QInputDialog):
                editable = dialog.isComboBoxEditable()
                dialog.setTextValue("Ada" if editable else dialog.comboBoxItems()[-1])
            elif text := _ANSWERS.get(dialog.windowTitle()):
                dialog.findChild(QLineEdit).setText(text)
            dialog.accept()
        dialog.close()

    @property
    def workspace(self):
        return self.window.workspace

    def is_tagged(self):
        return not self.workspace.session.worker.busy

    def is_idle(self):
        return not self.workspace.session.busy

    def open(self, path):
        opening = partial(open_file.open_paths, self.window.context, [path])
        yield f"open {path.suffix}", timing(opening)
        yield "tag it and find misheard words", timing(int, self.is_idle)

    def run(self, name, title=None, done=lambda: True):
        yield title or name, timing(self.window.commands[name].trigger, done)

    def edit(self, title, work):
        """Time the work, and the undoing of any edit that it makes."""
        history, edits = self.workspace.document.history, []
        history.listeners.append(note := lambda edit, _: edits.append(edit))
        yield title, timing(work)
        history.listeners.remove(note)
        if edits:
            yield from self.run("undo", f"{title}, undone")

    def run_each(self, names, on_everything=False):
        for name in names:
            editor, command = self.workspace.editor, self.window.commands[name]
            editor.move_caret(editor.mirror.position_of(len(editor.transcript.words) // 2))
            editor.setFocus()
            editor.selectAll() if on_everything else editor.step()
            pause(_AFTERWARDS_MS if on_everything else 20)
            yield from self.edit(name + ", on everything" * on_everything, command.trigger)
            if command.isCheckable():
                yield from self.edit(f"{name}, again", command.trigger)
            self.workspace.transport.pause()


def _in_window(steps):
    def part(sample):
        with new_window() as window:
            yield from steps(User(window, sample.folder), sample)

    return part


def _opened(user, sample, transcript):
    virgule.save(transcript, path := sample.folder / "talk.virgule")
    material.write_tone(path.with_suffix(".wav"), transcript.words[-1].end // 1000 + 1)
    yield from user.open(path)


@_in_window
def text(user, sample):
    yield from _opened(user, sample, material.bare(sample.talk))
    workspace, commands = user.workspace, user.window.commands
    yield from user.edit("accept all", partial(workspace.bulk.above, 0))
    yield from user.run("redo", "accept all, redone")
    yield from user.run("undo", "accept all, undone again")
    left_out = " ".join(_NOT_RUN.values()).split()
    names = (name for name in commands if name not in left_out and "caption_" not in name)
    yield from user.run_each(names)
    yield from user.run_each(_ON_EVERYTHING, on_everything=True)
    workspace.editor.move_caret(0)
    yield from user.edit("paste everything", commands["paste"].trigger)
    bar = workspace.find_bar
    bar.begin()
    bar.field.setText("the")
    bar.replacement.setText("that one")
    yield "find a word", timing(partial(bar.field.textEdited.emit, "the"))
    yield from user.edit("replace all", bar.replace_all)


@_in_window
def files(user, sample):
    yield from _opened(user, sample, sample.talk)
    yield from user.run("highlight")
    for each in WRITABLE:
        user.format = each.name
        yield from user.run("export", f"export {each.name}")
    yield from user.run("save_as")
    yield from user.run("off_record")
    yield from user.run("versions", "restore a version")
    yield from user.run("close")


@_in_window
def captions(user, sample):
    yield from _opened(user, sample, sample.talk)
    yield from user.edit("cut into captions", user.window.commands["caption_recut"].trigger)
    yield from user.run("redo", "cut into captions, redone")
    yield from user.run_each(name for name in user.window.commands if "caption_" in name)
    yield from user.run("caption_view")
    yield from user.run_each(["caption_recut", *_ON_ALL_CAPTIONS], on_everything=True)


@_in_window
def story(user, sample):
    (folder := sample.folder / "story").mkdir()
    words = sample.talk.words
    for number in range(10):
        own = words[number * len(words) // 10 : (number + 1) * len(words) // 10]
        own = [word._replace(highlighted=at % 500 < 20) for at, word in enumerate(own)]
        virgule.save(virgule.Transcript(own), folder / f"{number}.virgule")
    opening = partial(open_file.open_paths, context := user.window.context, [folder])
    yield (
        "open a folder",
        timing(opening, lambda: len(context.story.parts) == 10),
    )
    yield from user.open(folder / "0.virgule")
    for name in ("search_story", "quotes", "next_transcript", "export_quotes", "close_story"):
        yield from user.run(name)
