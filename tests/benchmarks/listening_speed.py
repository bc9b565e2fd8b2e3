"""Times the waveform on six minutes and on ten hours, and listens for gaps in playback.

    python tests/benchmarks/listening_speed.py

It needs PulseAudio's `parec`, and a null sink named `silent` as the default output.
"""

import ctypes
import json
import os
import signal
import statistics
import subprocess
import tempfile
import time
import tracemalloc
from contextlib import closing
from pathlib import Path

import numpy as np
import soundfile
from material import RATE, TONE, WORD_MS, write_tone
from PySide6.QtWidgets import QApplication

from virgule.audio.player import Player
from virgule.audio.recording import open_recording
from virgule.project.document import Document
from virgule.ui.app import FEATURES, MENUS
from virgule.ui.dialogs.save_file import close_document
from virgule.ui.features.playback.feature import Playback
from virgule.ui.shell.window import MainWindow

SIZES = (1_000, 100_000)
WORD_S, BUSY_S = WORD_MS / 1000, 3


def cost(work):
    """The median of the window's thread's processor time, in milliseconds."""
    times = []
    for _ in range(25):
        started = time.thread_time()
        work()
        times.append(1000 * (time.thread_time() - started))
    return statistics.median(times)


def measure_waveform(window, folder, size):
    starts = (WORD_S * n for n in range(size))
    words = (
        {"text": "word", "start": at, "end": at + 0.3, "speaker": "AB"[int(at) // 20 % 2]}
        for at in starts
    )
    (path := folder / f"{size}.jsonl").write_text("\n".join(map(json.dumps, words)))
    write_tone(sound := folder / f"{size}.wav", int(WORD_S * size))
    workspace = window.context.show(Document.open(path))
    workspace.session.worker.busy = False  # The tagger's time would count as the peaks'.
    QApplication.processEvents()
    tracemalloc.start()
    started = time.process_time()
    workspace.transport.attach(sound)
    wave, player = window.target(Playback).waveform, workspace.transport.player
    while wave.peaks.busy:
        time.sleep(0.01)
    figures = {
        "Peaks, in the background, ms": 1000 * (time.process_time() - started),
        "Most memory for that, MB": tracemalloc.get_traced_memory()[1] / 2**20,
    }
    tracemalloc.stop()
    workspace.transport.seek(100_000)
    workspace.transport._tick()
    QApplication.processEvents()

    def step():
        player.seek(player.position + 33)
        workspace.transport._tick()
        QApplication.processEvents()

    figures["A step of the playhead, ms"] = cost(step)
    for name, seconds in (("7 s", 7), ("a minute", 60), ("everything", 10**6)):
        wave.zoom(wave.view.scale * wave.width() / (1000 * seconds))
        figures[f"Drawing {name}, ms"] = cost(lambda: (wave.redraw(), wave.repaint()))
    close_document(window.context)
    return figures


def spin(_player):
    until = time.monotonic() + BUSY_S
    while time.monotonic() < until:
        pass


def halt_the_sound(player):
    player._output._process.send_signal(signal.SIGSTOP)
    time.sleep(0.5)
    player._output._process.send_signal(signal.SIGCONT)
    time.sleep(1)


def silence_during(load, folder, speed):
    """Play a steady tone, and return the milliseconds of silence that the sound server gave out."""
    soundfile.write(folder / "tone.wav", np.tile(TONE, 60), RATE)
    record = ["parec", "-d", "silent.monitor", "--format=s16le", "--channels=1", f"--rate={RATE}"]
    with (
        closing(Player(open_recording(folder / "tone.wav"))) as player,
        (folder / "heard").open("wb") as file,
    ):
        recorder = subprocess.Popen([*record, "--raw", "--latency-msec=20"], stdout=file)
        player.set_speed(speed)
        player.play(0)
        while player.position < 500:
            assert player.playing, player.problem
            time.sleep(0.01)
        load(player)
        recorder.terminate()
        recorder.wait()
    heard = np.fromfile(folder / "heard", np.int16)
    loud = np.abs(heard[: len(heard) // 80 * 80].reshape(-1, 80)).max(axis=1) > 1000
    assert loud.any(), "nothing was heard on the sink named silent"
    return 5 * np.count_nonzero(~loud[loud.argmax() :])


def main():
    with tempfile.TemporaryDirectory() as name:
        os.environ["VIRGULE_HOME"], folder = name, Path(name)
        app, window = QApplication([]), MainWindow(FEATURES, MENUS)
        window.show()
        small, large = (measure_waveform(window, folder, size) for size in SIZES)
        window.close()
        app.quit()
        print(f"{'At words':32}{SIZES[0]:>9,}{SIZES[1]:>9,}")
        for what in small:
            print(f"{what:32}{small[what]:9.1f}{large[what]:9.1f}")
        print(f"\n{'Milliseconds of silence at speed':48}  1×  2.5×")
        for what, load in {
            f"Python busy for {BUSY_S} s": spin,
            f"One call holding the interpreter for {BUSY_S} s": lambda _: ctypes.PyDLL(None).sleep(
                BUSY_S
            ),
            "Control: the sound process halted for 0.5 s": halt_the_sound,
        }.items():
            slow, fast = (silence_during(load, folder, speed) for speed in (1.0, 2.5))
            print(f"{what:48}{slow:4}{fast:6}")


if __name__ == "__main__":
    main()
