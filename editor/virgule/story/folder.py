"""Lists the transcripts and recordings in a folder and its subfolders."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from virgule.audio.companions import is_media
from virgule.errors import VirguleError
from virgule.formats.registry import transcripts_among

MOST_FILES = 1000
"""Transcripts and recordings together."""
MOST_ENTRIES = 20_000
"""Files and folders of any kind."""
_PASSED_OVER = re.compile(r"\..*|~\$.*|.*\.rttm|.*\.(docx|html?|md) clips", re.IGNORECASE)
"""Hidden files, Word's lock files, turns without words, and the clips of exported quotes."""
_EXPORTED_SOUND = re.compile(r"(.+) (clip [0-9.]+|on the record)")
"""The names that are offered for a clip and for a silenced recording."""


class Files(NamedTuple):
    """What a story's folder holds."""

    transcripts: list[Path]
    recordings: list[Path]


def files_in(folder: Path) -> Files:
    def fail(error: OSError) -> None:
        if Path(error.filename) == folder:
            raise VirguleError(f"{folder}: cannot be opened as a folder: {error.strerror}")

    found, seen = Files([], []), 0
    for parent, folders, names in os.walk(folder, onerror=fail):
        seen += len(folders) + len(names)
        folders[:] = [name for name in folders if not _PASSED_OVER.fullmatch(name)]
        paths = [Path(parent, name) for name in names if not _PASSED_OVER.fullmatch(name)]
        found.transcripts.extend(
            p for p in transcripts_among(paths) if p.stem != quotes_name(folder)
        )
        stems = {path.stem for path in paths}
        found.recordings.extend(
            p for p in paths if is_media(p) and p.is_file() and not _is_export(p, stems)
        )
        if seen > MOST_ENTRIES or sum(map(len, found)) > MOST_FILES:
            raise VirguleError(
                f"{folder}: too large for a story, which has at most {MOST_FILES:,} transcripts "
                f"and recordings among {MOST_ENTRIES:,} files; choose a folder inside it"
            )
    return found


def _is_export(recording: Path, stems: set[str]) -> bool:
    match = _EXPORTED_SOUND.fullmatch(recording.stem)
    return bool(match and match[1] in stems)


def quotes_name(folder: Path) -> str:
    """Name the export of a story's quotes, which is no transcript of it."""
    return f"{folder.name} quotes"


def in_natural_order(name: str) -> list[tuple[int, str]]:
    """A key by which `day 2` comes before `day 10`."""
    return [(int(n or 0), rest) for n, rest in re.findall(r"([0-9]*)([^0-9]*)", name.casefold())]
