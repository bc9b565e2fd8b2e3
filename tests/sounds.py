"""Makes recordings whose pitch tells the time, and listens to the null sink."""

import queue
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import av
import numpy as np
import soundfile

from support import wait_for

HEARD_RATE = 16_000


def pitch_at(second):
    return 300 + 100 * second


def write_scale(path, seconds=10, rate=16_000):
    time = np.arange(rate) / rate
    notes = [0.4 * np.sin(2 * np.pi * pitch_at(second) * time) for second in range(seconds)]
    soundfile.write(path, np.concatenate(notes), rate)
    return path


def write_two_tracks(path):
    """A second of silence, and a second of sound that is marked as the default."""
    with av.open(str(path), "w") as container:
        streams = [container.add_stream("pcm_s16le", 8000, layout="mono") for _ in range(2)]
        streams[1].disposition = av.stream.Disposition.default
        streams[1].metadata["language"] = "deu"
        for level, stream in zip((0, 16_000), streams, strict=True):
            frame = av.AudioFrame.from_ndarray(np.full((1, 8000), level, np.int16), "s16", "mono")
            frame.rate, frame.pts = 8000, 0
            container.mux(stream.encode(frame))
    return path


@contextmanager
def listening(sink="silent"):
    """Yield a function that lists the seconds of the scale heard so far, a tenth at a time."""
    command = ["parec", "-d", f"{sink}.monitor", "--format=s16le", "--channels=1", "--raw"]
    with tempfile.NamedTemporaryFile() as file:
        recorder = subprocess.Popen(
            [*command, f"--rate={HEARD_RATE}", "--latency-msec=20"], stdout=file
        )

        def heard():
            samples = np.fromfile(file.name, np.int16) / 32768
            size = HEARD_RATE // 10
            tenths = samples[: len(samples) // size * size].reshape(-1, size)
            loud = tenths[tenths.std(axis=1) > 0.15] if len(tenths) else tenths
            pitches = np.abs(np.fft.rfft(loud)).argmax(axis=1) * 10
            return [round((pitch - 300) / 100) for pitch in pitches]

        try:
            wait_for(lambda: Path(file.name).stat().st_size)
            yield heard
        finally:
            recorder.kill()
            recorder.wait()


def add_headphones():
    """Plug in a second output. Return a function that unplugs it."""
    sink = ["sink_name=phones", "norewinds=1", "sink_properties=device.description=Headphones"]
    module = subprocess.check_output(["pactl", "load-module", "module-null-sink", *sink], text=True)
    return lambda: subprocess.check_call(["pactl", "unload-module", module.strip()])


class PedalPort:
    """Stands in for hidapi, with at most one pedal plugged in."""

    def __init__(self, monkeypatch, model=(0x05F3, 0x00FF)):
        self.model, self.readable, self.reports = model, True, queue.SimpleQueue()
        for name in ("hid", "hidraw"):
            monkeypatch.setitem(sys.modules, name, self)
        monkeypatch.setattr("virgule.audio.pedals.LOOK_EVERY_S", 0.02)

    def enumerate(self, vendor, product):
        found = {"vendor_id": vendor, "product_id": product, "path": b"pedal"}
        return [found | {"usage_page": 12, "usage": 3}] * ((vendor, product) == self.model)

    def device(self):
        return self

    def open_path(self, path):
        if not self.readable:
            raise OSError("open failed")

    def read(self, size, timeout_ms):
        if self.model is None:
            raise OSError("read error")
        with suppress(queue.Empty):
            return self.reports.get(timeout=timeout_ms / 1000)
        return []

    def close(self):
        pass
