"""Keeps the video encoders x264 and x265 out of the app, as they are under the GPL.

Virgule encodes no video, but PyAV's FFmpeg does not load without libraries of those names. So each
is replaced by one whose functions do nothing. H.264 and HEVC are decoded by FFmpeg's own code.
"""

import re
import subprocess
import sys
from pathlib import Path

from contents import ENCODERS

Entry = tuple[str, str, str]
# On a Mac, PyInstaller writes a longer name into each library's header.
_FLAGS = ["-Wl,-headerpad_max_install_names"] if sys.platform == "darwin" else []


def without_encoders(entries: list[Entry], work: Path) -> list[Entry]:
    """Take and return PyInstaller's (place, source, kind) of each file."""
    codecs = next(
        source for place, source, kind in entries if "avcodec" in place and kind != "SYMLINK"
    )
    if b"libavcodec license: LGPL" not in (binary := Path(codecs).read_bytes()):
        sys.exit("This FFmpeg is itself under the GPL, so the app could not be passed on.")
    names = sorted(set(re.findall(rb"(x26[45]_\w+)\0", binary)))
    (code := work / "no_encoder.c").write_bytes(
        b"".join(b"void *%s(void) { return 0; }\n" % name for name in names)
    )

    def stand_in(place: str) -> str:
        library = work / Path(place).name
        subprocess.run(["gcc", "-shared", "-fPIC", *_FLAGS, "-o", library, code], check=True)
        return str(library)

    return [
        (place, stand_in(place) if ENCODERS.search(place) and kind != "SYMLINK" else source, kind)
        for place, source, kind in entries
    ]
