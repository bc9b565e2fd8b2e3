"""Lists and opens sound outputs. Only the sound process imports this."""

import os
import re
import subprocess
from typing import Any

import sounddevice

_LATENCY_S = 0.15


def sinks() -> dict[str, str]:
    """Map the outputs of PulseAudio or PipeWire to their ids. PortAudio shows them all as one."""
    try:
        listing = subprocess.run(
            ["pactl", "list", "sinks"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=os.environ | {"LC_ALL": "C.UTF-8", "LANGUAGE": "C"},
            timeout=3,
        ).stdout.decode(errors="replace")
    except (OSError, subprocess.TimeoutExpired):
        return {}
    found = re.findall(r"^\tName: (.+)\n\tDescription: (.+)$", listing, re.M)
    return {title: name for name, title in found}


def _cards() -> dict[str, int]:
    """A system may list each card once for every one of its sound interfaces."""
    return {
        device["name"]: device["index"]
        for device in sounddevice.query_devices()
        if device["max_output_channels"] and device["hostapi"] == sounddevice.default.hostapi
    }


def rescan() -> None:
    # PortAudio lists devices only as it starts, and has no public way to look again.
    sounddevice._terminate()
    sounddevice._initialize()


def names() -> list[str]:
    rescan()
    return list(sinks() or _cards())


def open_output(name: str) -> tuple[Any, str]:
    """Return a stream and its device's name, which is "" for the default or if `name` is absent."""
    os.environ.pop("PULSE_SINK", None)
    if name and (sink := sinks().get(name)):
        os.environ["PULSE_SINK"] = sink
        card = _cards().get("pulse")
    else:
        if name and name not in _cards():
            rescan()
        card = _cards().get(name)
        name = "" if card is None else name
    rate = int(sounddevice.query_devices(card, "output")["default_samplerate"])
    stream = sounddevice.RawOutputStream(
        rate, device=card, channels=1, dtype="float32", latency=_LATENCY_S
    )
    return stream, name


def sink_is_gone() -> bool:
    """The sound server moves a stream to the loudspeakers when its headphones are unplugged."""
    sink = os.environ.get("PULSE_SINK")
    present = sinks() if sink else {}  # Also empty if the server is slow to answer.
    return bool(present) and sink not in present.values()
