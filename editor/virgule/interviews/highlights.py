"""Exports the highlights as a document, with a folder of audio clips beside it."""

import re
import shutil
import tempfile
import threading
from collections.abc import Sequence
from contextlib import ExitStack, closing
from itertools import pairwise
from pathlib import Path

import soundfile

from virgule.audio.clips import Interval, clip, off_record_times
from virgule.audio.recording import Recording, open_recording
from virgule.errors import VirguleError
from virgule.formats.registry import format_for
from virgule.interviews.layouts import LAYOUTS, Entry
from virgule.interviews.passages import passages
from virgule.interviews.quotes import quotes
from virgule.storage import write_atomically
from virgule.transcript.record import private_notes
from virgule.transcript.word import Word

_PADDING_MS, _PADDING_OF_AN_ESTIMATE_MS = 300, 1000
_BLOCK_MS = 30_000
_OUR_CLIP = re.compile(r"highlight-\d{2,}\.wav")


def quotable(words: Sequence[Word]) -> list[Sequence[Word]]:
    """Return the words of each highlight that has something on the record."""
    highlights = (each.words for each in passages(words) if not each.off_record)
    return [each for each in highlights if any(w.text and not w.off_record for w in each)]


class HighlightsExport:
    """`run` may be on a worker thread, while another asks for `progress` or sets `cancelled`."""

    def __init__(self, words: Sequence[Word], name: str, path: Path, audio: Path | None) -> None:
        if (kind := format_for(path).name) not in LAYOUTS:
            raise VirguleError(f"{path}: highlights are written as .docx, .html or .md")
        self._words, self._name, self._path, self._audio = list(words), name, path, audio
        self._layout = LAYOUTS[kind]
        self.highlights = quotable(words)
        # With the extension, so that two documents of one name never share their clips.
        self.folder = path.with_name(f"{path.name} clips")
        self.cancelled = threading.Event()
        self._done = self.clips = 0

    def progress(self) -> float:
        return self._done / max(len(self.highlights), 1)

    def run(self) -> None:
        """Write everything or, if cancelled or failing on the way, leave the folder as it was."""
        try:
            with ExitStack() as stack:
                drafts = tempfile.TemporaryDirectory(prefix=".virgule-", dir=self._path.parent)
                draft = Path(stack.enter_context(drafts))
                sound = None
                if self._audio:
                    sound = stack.enter_context(closing(open_recording(self._audio)))
                entries = self._entries(sound, draft)
                if not self.cancelled.is_set():
                    write_atomically(self._path, self._layout(f"Highlights: {self._name}", entries))
                    self._replace_clips(draft)
        except (OSError, soundfile.SoundFileError) as error:
            cause = getattr(error, "strerror", None) or error
            raise VirguleError(f"{self._path}: cannot be written: {cause}") from error

    def _entries(self, sound: Recording | None, draft: Path) -> list[Entry]:
        private, silenced = private_notes(self._words), off_record_times(self._words)
        silenced += _deleted_times(self._words)
        entries = []
        for number, words in enumerate(self.highlights, 1):
            entry = Entry(quotes(words), None if words[0].note in private else words[0].note)
            name, span = f"highlight-{number:02}.wav", _span(words)
            if sound and span and self._write_clip(sound, span, silenced, draft / name):
                entry = entry._replace(clip=f"{self.folder.name}/{name}")
                self.clips += 1
            entries.append(entry)
            self._done = number
        return entries

    def _write_clip(
        self, sound: Recording, span: Interval, silenced: Sequence[Interval], path: Path
    ) -> bool:
        """Return whether there is anything to hear."""
        audible = False
        with soundfile.SoundFile(path, "w", sound.rate, 1, "PCM_16") as file:
            for start in range(*span, _BLOCK_MS):
                if self.cancelled.is_set():
                    break
                block = start, min(start + _BLOCK_MS, span[1])
                file.write(samples := clip(sound, block, silenced, self.cancelled))
                audible = audible or bool(samples.any())
        if not audible:
            path.unlink()
        return audible

    def _replace_clips(self, draft: Path) -> None:
        """An earlier export's clips may hold words that have gone off the record since."""
        for old in self.folder.glob("*"):
            if _OUR_CLIP.fullmatch(old.name):
                old.unlink()
        for new in draft.iterdir():
            self.folder.mkdir(exist_ok=True)
            shutil.move(new, self.folder / new.name)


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
