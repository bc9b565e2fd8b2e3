"""Exports the recording, or the sound of a passage, with silence for what is off the record."""

from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import soundfile

from virgule.audio.clips import FOREVER, Interval, off_record_times, write_clip
from virgule.audio.recording import open_recording
from virgule.errors import VirguleError
from virgule.storage import draft_folder, put_in_place
from virgule.transcript.word import Word

SOUND_FORMATS = {".wav": "WAV", ".mp3": "MP3", ".flac": "FLAC"}
_PADDING_MS, _PADDING_OF_AN_ESTIMATE_MS = 300, 1000


def write_recording(
    audio: Path,
    words: Sequence[Word],
    passage: range | None,
    path: Path,
    progress: Callable[[float], None],
) -> Path:
    """Write a passage's sound or, with None, all of it. A failure leaves an old file as it was."""
    if path.suffix.lower() not in SOUND_FORMATS:
        raise VirguleError(f"{path}: sound is written as .wav, .mp3 or .flac")
    if path.exists() and audio.exists() and path.samefile(audio):
        raise VirguleError(f"{path.name} is the recording itself. Export under another name")
    span = (0, FOREVER) if passage is None else span_of(words[passage.start : passage.stop])
    if span is None:
        raise VirguleError("These words have no times, or are all off the record")
    # Where the first wording is known, what was deleted was on the record.
    unknown = deleted_times(words, lambda word: word.first_wording is not None)
    try:
        with draft_folder(path.parent) as drafts, closing(open_recording(audio)) as sound:
            draft = drafts / f"draft{path.suffix}"
            if not write_clip(sound, span, off_record_times(words) + unknown, draft, progress):
                raise VirguleError(
                    "The file would be silent throughout. If the word times are too rough to "
                    "tell what is off the record, choose Tools > Align Words first"
                )
            put_in_place(draft, path.resolve())
    except (OSError, soundfile.SoundFileError) as error:
        raise unwritable(path, error) from error
    return path


def unwritable(path: Path, error: Exception) -> VirguleError:
    cause = getattr(error, "strerror", None) or getattr(error, "error_string", error)
    return VirguleError(f"{path}: cannot be written: {cause}")


def deleted_times(
    words: Sequence[Word], explains: Callable[[Word], bool] = lambda _: False
) -> list[Interval]:
    """Deleted words may have been off the record. As read, ids are consecutive."""
    edge = Word(-1, "", end=0)
    return [
        (word.end, following.start)
        for word, following in pairwise([edge, *words])
        if following.id != word.id + 1 and word.end is not None and following.start is not None
        if not (explains(word) or explains(following))
    ]


def span_of(words: Sequence[Word]) -> Interval | None:
    """Return when those of the words that are on the record are said, with a little to spare."""
    public = [word for word in words if word.text and not word.off_record]
    times = [time for word in public for time in (word.start, word.end) if time is not None]
    if not times:
        return None
    guessed = any(word.estimated or word.end is None for word in (public[0], public[-1]))
    padding = _PADDING_OF_AN_ESTIMATE_MS if guessed else _PADDING_MS
    return min(times) - padding, max(times) + padding
