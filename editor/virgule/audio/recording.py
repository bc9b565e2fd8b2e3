"""A recording as mono samples that can be read from any place, without holding it in memory."""

import tempfile
import threading
from pathlib import Path
from typing import Protocol

import av
import numpy as np
import soundfile
from numpy.typing import NDArray

from virgule.audio.decoder import mono_blocks, open_container
from virgule.audio.tracks import SoundTrack, sound_of, sound_tracks
from virgule.errors import VirguleError
from virgule.storage import user_folder, user_home

Samples = NDArray[np.float32]

_SEEKS_EXACTLY = {"WAV", "WAVEX", "RF64", "W64", "AIFF", "FLAC"}
_HIGHEST_DECODED_RATE = 24_000
_SAMPLE_BYTES = 2


class AudioError(VirguleError):
    """A recording cannot be opened or read."""


class Recording(Protocol):
    """Mono samples at `rate` a second. Several threads may read at once."""

    rate: int

    @property
    def duration(self) -> int:
        """In milliseconds."""

    def read(self, start: int, count: int) -> Samples | None:
        """Return up to `count` samples: none past the end, and None if not yet decoded."""

    def close(self) -> None: ...


def tracks_of(path: Path) -> list[SoundTrack]:
    """List a file's sound tracks. There are none to choose from if FFmpeg cannot read it."""
    try:
        with open_container(path) as container:
            return sound_tracks(container)
    except (av.FFmpegError, OSError, UnicodeError):
        return []


def open_recording(path: Path) -> Recording:
    if not path.is_file():
        raise AudioError(f"{path}: there is no such file")
    try:
        sound = soundfile.SoundFile(path)
    # The last two are for a name that ends in `.raw`, and one that is not valid in the locale.
    except (soundfile.SoundFileError, TypeError, UnicodeError):
        return _Decoded(path)
    if sound.format in _SEEKS_EXACTLY and sound.frames:
        return _Direct(sound)
    sound.close()
    return _Decoded(path)


class _Direct:
    def __init__(self, sound: soundfile.SoundFile) -> None:
        self._sound, self._lock = sound, threading.Lock()
        self.rate: int = sound.samplerate
        self.duration: int = 1000 * sound.frames // self.rate

    def read(self, start: int, count: int) -> Samples:
        try:
            with self._lock:
                if start != self._sound.tell():
                    self._sound.seek(min(start, self._sound.frames))
                channels = self._sound.read(count, "float32", always_2d=True)
        except soundfile.SoundFileError as error:
            raise AudioError(f"{self._sound.name}: the recording is damaged: {error}") from error
        samples: Samples = sum(channels.T[1:], channels[:, 0]) / np.float32(channels.shape[1])
        return samples

    def close(self) -> None:
        self._sound.close()


class _Decoded:
    """Decodes in the background into a nameless file, as seeks in compressed sound drift."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._container = open_container(path)
        except PermissionError as error:
            raise AudioError(f"{path}: cannot be opened: {error.strerror}") from error
        except (av.FFmpegError, OSError) as error:
            raise AudioError(f"{path}: not a recording that can be played") from error
        if not self._container.streams.audio:
            self._container.close()
            raise AudioError(f"{path}: the file has no sound")
        if not (decoder := sound_of(self._container).codec_context):
            self._container.close()
            raise AudioError(f"{path}: its sound is in a form that cannot be decoded")
        try:
            self._pcm = tempfile.TemporaryFile(dir=user_folder())  # noqa: SIM115
        except OSError as error:
            self._container.close()
            cause = f"{user_home()} cannot be written: {error.strerror}"
            raise AudioError(f"{path}: cannot be decoded, as {cause}") from error
        self.rate = min(decoder.rate or _HIGHEST_DECODED_RATE, _HIGHEST_DECODED_RATE)
        self._stated_duration = (self._container.duration or 0) // 1000
        self._decoded = 0
        self._failure: Exception | None = None
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._decoder = threading.Thread(target=self._decode, name="decoder", daemon=True)
        self._decoder.start()

    @property
    def duration(self) -> int:
        so_far = 1000 * self._decoded // self.rate
        return max(so_far, self._stated_duration) if self._decoder.is_alive() else so_far

    def _decode(self) -> None:
        try:
            for samples in mono_blocks(self._container, self.rate):
                if self._closing.is_set():
                    return
                with self._lock:
                    self._pcm.seek(self._decoded * _SAMPLE_BYTES)
                    self._pcm.write(samples)
                    self._decoded += len(samples) // _SAMPLE_BYTES
        except (av.FFmpegError, OSError, ValueError) as error:
            self._failure = error
        finally:
            self._container.close()

    def read(self, start: int, count: int) -> Samples | None:
        decoding = self._decoder.is_alive()
        with self._lock:
            if start + count > self._decoded and decoding:
                return None
            self._pcm.seek(start * _SAMPLE_BYTES)
            data = self._pcm.read(count * _SAMPLE_BYTES)
        if not data and self._failure:
            raise AudioError(f"{self._path}: cannot be decoded past this point: {self._failure}")
        return np.frombuffer(data, np.int16).astype(np.float32) / np.float32(32768)

    def close(self) -> None:
        self._closing.set()
        self._decoder.join()
        self._pcm.close()
