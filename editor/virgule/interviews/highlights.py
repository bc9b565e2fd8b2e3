"""Exports the highlights as a document, with a folder of audio clips beside it."""

import re
import shutil
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext
from pathlib import Path
from typing import NamedTuple

import soundfile

from virgule.audio.clips import Interval, off_record_times, write_clip
from virgule.audio.recording import open_recording
from virgule.errors import VirguleError, counted
from virgule.formats.registry import format_for
from virgule.interviews.layouts import LAYOUTS, ExportedHighlight
from virgule.interviews.passages import MarkedPassage, passages
from virgule.interviews.quotes import Quote, quotes
from virgule.interviews.recordings import deleted_times, span_of, unwritable
from virgule.storage import draft_folder, write_atomically
from virgule.transcript.checked import is_checked
from virgule.transcript.record import private_notes
from virgule.transcript.word import Word

_OUR_CLIP = re.compile(r"highlight-\d{2,}\.wav")


class Highlights(NamedTuple):
    """What one transcript gives to an export of highlights."""

    name: str
    passages: Sequence[MarkedPassage]
    audio: Path | None
    silenced: Sequence[Interval]


def highlights_of(words: Sequence[Word], name: str, audio: Path | None) -> Highlights:
    """Take each highlight that has something on the record, without any private note."""
    private, found = private_notes(words), []
    for each in passages(words):
        if not each.off_record and is_quotable(each.words):
            public = [w._replace(note=None) if w.note in private else w for w in each.words]
            found.append(each._replace(words=public))
    silenced = off_record_times(words) + deleted_times(words) if found else []
    return Highlights(name, found, audio, silenced)


def is_quotable(words: Sequence[Word]) -> bool:
    return any(word.text and not word.off_record for word in words)


class Exported(NamedTuple):
    """What an export of highlights wrote."""

    path: Path
    folder: Path
    highlights: int
    clips: int
    clips_wanted: int
    """How many of the highlights have a recording."""

    def summary(self, noun: str) -> str:
        said = f"Exported {counted(self.highlights, noun)} to {self.path.name}"
        if self.clips:
            said += f", with {counted(self.clips, 'clip')} in the folder “{self.folder.name}”"
        if missing := self.clips_wanted - self.clips:
            said += (
                f". No clip was made of {missing:,}, for lack of sound or of word times exact "
                "enough to keep clear of what is off the record"
            )
        return said + "."


def write_highlights(
    sources: Sequence[Highlights],
    title: str,
    path: Path,
    progress: Callable[[float], None],
    name_sources: bool = False,
) -> Exported:
    """Write everything or, if it fails or `progress` raises, leave the folder as it was."""
    if not (layout := LAYOUTS.get(format_for(path).name)):
        raise VirguleError(f"{path}: highlights are written as .docx, .html or .md")
    total = sum(len(source.passages) for source in sources)
    # With the extension, so that two documents of one name never share their clips.
    folder, entries = path.with_name(f"{path.name} clips"), list[ExportedHighlight]()

    def report(_: float) -> None:
        progress(len(entries) / total)

    try:
        with draft_folder(path.parent) as drafts:
            for name, own, audio, silenced in sources:
                with closing(open_recording(audio)) if audio else nullcontext() as sound:
                    for said in (passage.words for passage in own):
                        entry, span = _entry(said, name * name_sources), span_of(said)
                        draft = drafts / f"highlight-{len(entries) + 1:02}.wav"
                        if sound and span and write_clip(sound, span, silenced, draft, report):
                            entry = entry._replace(clip=f"{folder.name}/{draft.name}")
                        entries.append(entry)
            progress(1)
            write_atomically(path, layout(title, entries))
            _replace_clips(folder, drafts)
    except (OSError, soundfile.SoundFileError) as error:
        raise unwritable(path, error) from error
    wanted = sum(len(source.passages) for source in sources if source.audio)
    return Exported(path, folder, total, sum(bool(entry.clip) for entry in entries), wanted)


def _entry(words: Sequence[Word], name: str) -> ExportedHighlight:
    # Like a note, the tags on words that are off the record may name them.
    tags = None if any(word.off_record for word in words) else words[0].tags
    checked = "against the sound" * is_checked([word for word in words if not word.off_record])
    remarks = {"Note": words[0].note, "Tags": tags, "Checked": checked}
    cited = [Quote(text, ", ".join(filter(None, [by, name]))) for text, by in quotes(words)]
    return ExportedHighlight(cited, {label: remark for label, remark in remarks.items() if remark})


def _replace_clips(folder: Path, drafts: Path) -> None:
    """An earlier export's clips may hold words that have gone off the record since."""
    for old in folder.glob("*"):
        if _OUR_CLIP.fullmatch(old.name):
            old.unlink()
    for new in drafts.iterdir():
        folder.mkdir(exist_ok=True)
        shutil.move(new, folder / new.name)
