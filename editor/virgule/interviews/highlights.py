"""Exports the highlights as a document, with a folder of audio clips beside it."""

import re
import shutil
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import soundfile

from virgule.audio.clips import Interval, clip, off_record_times
from virgule.audio.recording import Recording, open_recording
from virgule.errors import VirguleError
from virgule.formats.registry import format_for
from virgule.interviews.layouts import LAYOUTS, Entry
from virgule.interviews.passages import passages
from virgule.interviews.quotes import quotes
from virgule.storage import draft_folder, write_atomically
from virgule.transcript.record import private_notes
from virgule.transcript.word import Word

_PADDING_MS, _PADDING_OF_AN_ESTIMATE_MS = 300, 1000
_BLOCK_MS = 30_000
_OUR_CLIP = re.compile(r"highlight-\d{2,}\.wav")


def quotable(words: Sequence[Word]) -> list[Sequence[Word]]:
    """Return the words of each highlight that has something on the record."""
    highlights = (each.words for each in passages(words) if not each.off_record)
    return [each for each in highlights if any(w.text and not w.off_record for w in each)]


class Exported(NamedTuple):
    highlights: int
    clips: int
    folder: Path


def write_highlights(
    words: Sequence[Word],
    name: str,
    path: Path,
    audio: Path | None,
    progress: Callable[[float], None],
) -> Exported:
    """Write everything or, if it fails or `progress` raises, leave the folder as it was."""
    if not (layout := LAYOUTS.get(format_for(path).name)):
        raise VirguleError(f"{path}: highlights are written as .docx, .html or .md")
    highlights, private = quotable(words), private_notes(words)
    silenced = off_record_times(words) + _deleted_times(words)
    # With the extension, so that two documents of one name never share their clips.
    folder, entries = path.with_name(f"{path.name} clips"), []
    try:
        with (
            draft_folder(path.parent) as drafts,
            closing(open_recording(audio)) if audio else nullcontext() as sound,
        ):
            for done, said in enumerate(highlights):
                report = partial(progress, done / len(highlights))
                entry = Entry(quotes(said), None if said[0].note in private else said[0].note)
                draft, span = drafts / f"highlight-{done + 1:02}.wav", _span(said)
                if sound and span and _write_clip(sound, span, silenced, draft, report):
                    entry = entry._replace(clip=f"{folder.name}/{draft.name}")
                entries.append(entry)
            progress(1)
            write_atomically(path, layout(f"Highlights: {name}", entries))
            _replace_clips(folder, drafts)
    except (OSError, soundfile.SoundFileError) as error:
        cause = getattr(error, "strerror", None) or error
        raise VirguleError(f"{path}: cannot be written: {cause}") from error
    return Exported(len(entries), sum(bool(entry.clip) for entry in entries), folder)


def _write_clip(
    sound: Recording,
    span: Interval,
    silenced: Sequence[Interval],
    path: Path,
    report: Callable[[], None],
) -> bool:
    """Return whether there is anything to hear."""
    audible = False
    with soundfile.SoundFile(path, "w", sound.rate, 1, "PCM_16") as file:
        for start in range(*span, _BLOCK_MS):
            report()
            block = start, min(start + _BLOCK_MS, span[1])
            file.write(samples := clip(sound, block, silenced, report))
            audible = audible or bool(samples.any())
    if not audible:
        path.unlink()
    return audible


def _replace_clips(folder: Path, drafts: Path) -> None:
    """An earlier export's clips may hold words that have gone off the record since."""
    for old in folder.glob("*"):
        if _OUR_CLIP.fullmatch(old.name):
            old.unlink()
    for new in drafts.iterdir():
        folder.mkdir(exist_ok=True)
        shutil.move(new, folder / new.name)


def _deleted_times(words: Sequence[Word]) -> list[Interval]:
    """Deleted words may have been off the record. As read, ids are consecutive."""
    edge = Word(-1, "", end=0)
    return [
        (word.end, following.start)
        for word, following in pairwise([edge, *words])
        if following.id != word.id + 1 and word.end is not None and following.start is not None
    ]


def _span(words: Sequence[Word]) -> Interval | None:
    public = [word for word in words if word.text and not word.off_record]
    times = [time for word in public for time in (word.start, word.end) if time is not None]
    guessed = any(word.estimated or word.end is None for word in (public[0], public[-1]))
    padding = _PADDING_OF_AN_ESTIMATE_MS if guessed else _PADDING_MS
    return (min(times) - padding, max(times) + padding) if times else None
