"""Finds the recording that belongs to a transcript, and the other way round."""

import os
from collections.abc import Sequence
from pathlib import Path

from virgule.transcript.times import clock
from virgule.transcript.word import Word

MEDIA_SUFFIXES = (
    *(".wav", ".flac", ".mp3", ".m4a", ".ogg", ".oga", ".opus", ".aac", ".aiff", ".aif", ".wma"),
    *(".mp4", ".mov", ".mkv", ".webm", ".m4v", ".avi", ".wmv", ".3gp", ".mka", ".m4b"),
    *(".mxf", ".mpg", ".mpeg", ".vob", ".ts", ".mts", ".m2ts", ".flv", ".amr", ".caf", ".ac3"),
)
_LEEWAY_MS, _LEEWAY_SHARE = 5000, 0.02


def overrun(words: Sequence[Word], length: int) -> str:
    """Say so if the words go on well past the end of a recording of this many milliseconds."""
    last = max((word.start or 0 for word in words), default=0)
    if not length or last <= length * (1 + _LEEWAY_SHARE) + _LEEWAY_MS:
        return ""
    return (
        f"the transcript runs to {clock(last)}, but the recording ends at {clock(length)}. "
        "It may belong to another recording, or count its times from another start"
    )


def is_media(path: Path) -> bool:
    return path.suffix.lower() in MEDIA_SUFFIXES


def find_recording(transcript: Path, linked: Path | None = None) -> Path | None:
    """Try the link, then its name beside the transcript, then the transcript's own name.

    `talk.en.vtt`, `talk.words.json` and `talk.mp3.json` all lead to `talk.mp3`.
    """
    if linked and linked.is_file():
        return linked
    names = [linked.name] if linked else []
    parts = transcript.name.split(".")
    for count in range(len(parts) - 1, max(len(parts) - 3, 0), -1):
        names += [".".join(parts[:count]) + suffix for suffix in MEDIA_SUFFIXES]
    return _first_present(transcript.parent, names)


def find_transcript(recording: Path, suffixes: Sequence[str]) -> Path | None:
    stems = (recording.stem, recording.name)
    return _first_present(recording.parent, [stem + end for end in suffixes for stem in stems])


def _first_present(folder: Path, names: Sequence[str]) -> Path | None:
    try:
        # A story asks once for each of its files, and names are far quicker to make than paths.
        present = {name.lower(): name for name in os.listdir(folder)}  # noqa: PTH208
    except OSError:
        return None
    return next((folder / present[key] for key in map(str.lower, names) if key in present), None)
