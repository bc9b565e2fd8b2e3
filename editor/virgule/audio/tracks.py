"""Which of a file's sound tracks is heard: the one that the user chose, or else its default."""

from dataclasses import dataclass, field
from hashlib import sha256
from os import fsencode
from pathlib import Path
from typing import NamedTuple

import av
from av.container import InputContainer

from virgule.preferences import Preferences

_LAYOUTS = {0: "cannot be decoded", 1: "mono", 2: "stereo"}


class SoundTrack(NamedTuple):
    """One of a file's sound tracks, as it is offered to the user."""

    title: str
    is_heard: bool


@dataclass
class _Choices(Preferences):
    """Kept by recording, so that playing, aligning and cutting clips all hear the same track."""

    FILE = "tracks.json"

    tracks: dict[str, int] = field(default_factory=dict)


def _key(path: Path) -> str:
    """A file's name may be confidential, so it is not stored."""
    return sha256(fsencode(path.resolve())).hexdigest()


def choose_track(path: Path, number: int) -> None:
    """Remember a sound track, counted from 0, for every later use of this file."""
    choices = _Choices.load()
    choices.tracks[_key(path)] = number
    choices.store()


def sound_of(container: InputContainer) -> av.AudioStream:
    streams = container.streams.audio
    if len(streams) > 1:
        chosen = _Choices.load().tracks.get(_key(Path(container.name.removeprefix("file:"))))
        if isinstance(chosen, int) and 0 <= chosen < len(streams) and streams[chosen].codec_context:
            return streams[chosen]
    default = av.stream.Disposition.default
    return max(streams, key=lambda s: (bool(s.codec_context), bool(s.disposition & default)))


def sound_tracks(container: InputContainer) -> list[SoundTrack]:
    tracks = []
    for number, stream in enumerate(container.streams.audio, 1):
        count = stream.codec_context.layout.nb_channels if stream.codec_context else 0
        layout = _LAYOUTS.get(count, f"{count} channels")
        language = None if stream.language == "und" else stream.language
        facts = ", ".join(filter(None, (stream.metadata.get("title"), language, layout)))
        tracks.append(SoundTrack(f"Track {number} ({facts})", stream is sound_of(container)))
    return tracks
