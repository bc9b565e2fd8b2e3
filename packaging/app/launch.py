"""What the stand-alone app's executable runs."""

import ctypes.util
import os
import sys
from pathlib import Path

from virgule.cli.main import main


def keep_libraries_from_other_programs() -> None:
    """A browser or `pactl` that we start must load the system's libraries, and not ours."""
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    # Our own child processes then have to set themselves up afresh.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


def offer_portaudio() -> None:
    """sounddevice asks only the system for it."""
    ours, find = str(Path(sys._MEIPASS, "libportaudio.so.2")), ctypes.util.find_library
    ctypes.util.find_library = lambda name: ours if name == "portaudio" else find(name)


if sys.platform == "linux":
    keep_libraries_from_other_programs()
    offer_portaudio()
for name in ("stdout", "stderr"):
    if getattr(sys, name) is None:  # Windows gives none to a program without a console.
        setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
main()
