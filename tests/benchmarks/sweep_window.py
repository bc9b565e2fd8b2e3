"""The sweep's parts that drive the real window. A job counts until the window is idle again."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

import material
import window_speed
from measuring import cpu_clock, seconds
from PySide6.QtCore import QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

import virgule
from virgule.ui.app import FEATURES, MENUS
from virgule.ui.dialogs import open_file
from virgule.ui.features.playback.feature import Playback
from virgule.ui.features.speech.feature import Speech
from virgule.ui.shell.window import MainWindow

_APPLICATION = QApplication([])
qInstallMessageHandler(lambda _kind, _place, text: None if "This plugin" in text else print(text))
_LEFT_OUT = ("stall", "bare", "memory", "the rest")
"""Rows of `window_speed` that are not the cost of a whole job."""
_warm = set()
window_speed.clock = cpu_clock


def _warmed(measure):
    """Have a part run once uncounted, as the first document loads models and fonts."""

    def rows(sample):
        with new_window() as window:
            return list(measure(window, sample))

    def part(sample):
        if measure not in _warm:
            _warm.add(measure)
            rows(sample._replace(folder=Path(tempfile.mkdtemp(dir=sample.folder))))
        return rows(sample)

    return part


@contextmanager
def new_window():
    window = MainWindow(FEATURES, MENUS)
    window.show()
    yield window
    if window.workspace:
        window.workspace.document.history.mark_saved()
    window.close()
    window.deleteLater()


def _cost(work, done=lambda: True):
    def job():
        work()
        window_speed.run_until(done)
        QApplication.processEvents()

    return seconds(job)


def _confirmed(command):
    """Run a command, and take its dialog as it comes."""
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().accept())
    command.trigger()


def _open(window, path):
    open_file.open_paths(window.context, [path])
    window_speed.run_until(lambda: not window.workspace.session.worker.busy)
    return window.workspace


@_warmed
def reviewing(window, sample):
    texts = [word.text for word in material.bare(sample.talk).words]
    window_speed.write_talk(path := sample.folder / "talk.jsonl", texts, sample.count)
    for name, milliseconds in window_speed.measure(window, path):
        if not any(word in name for word in _LEFT_OUT):
            yield name, milliseconds / 1000


@_warmed
def tools(window, sample):
    virgule.save(material.bare(sample.talk), path := sample.folder / "talk.jsonl")
    material.write_tone(sound := sample.folder / "sound.wav", sample.talk.words[-1].end // 1000)
    yield "Open, to the last suggestion", _cost(lambda: _open(window, path))
    workspace = window.workspace
    wave = window.target(Playback).waveform
    yield "Waveform", _cost(lambda: workspace.transport.attach(sound), lambda: not wave.peaks.busy)
    field = workspace.find_bar.field
    field.setText("the")
    yield "Find", _cost(lambda: field.textEdited.emit("the"))
    yield "Re-cut", _cost(lambda: _confirmed(window.commands["caption_recut"]))
    assert workspace.document.transcript.cues
    workspace.document.autosave.flush()
    for number in range(1, workspace.tabs.count()):
        title = workspace.tabs.tabText(number)
        yield f"The {title} tab", _cost(lambda n=number: workspace.tabs.setCurrentIndex(n))
    project = sample.folder / "talk.virgule"
    workspace.remember_place()
    yield "Save a project", _cost(lambda: workspace.session.saving.save(project))
    yield "Close it", _cost(window.commands["close"].trigger)
    yield "Open it", _cost(lambda: _open(window, project))


@_warmed
def listening(window, sample):
    text, _ = material.write_speech(sample.folder / "talk.txt", sample.count)
    transcript = _open(window, text).document.transcript
    bar = window.target(Speech).bar
    yield "Align", _cost(window.commands["align"].trigger, lambda: not bar.is_busy())
    assert transcript.words[-1].start
    command = window.commands["find_speakers"]
    yield "Find speakers", _cost(lambda: _confirmed(command), lambda: not bar.is_busy())
    assert transcript.speakers
