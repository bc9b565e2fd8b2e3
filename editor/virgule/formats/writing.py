"""Writes a transcript in any format, and tells beforehand what that format cannot hold."""

import os
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from virgule.formats import project_file
from virgule.formats.contract import Format, FormatError, Holds, Options
from virgule.formats.registry import format_for
from virgule.formats.subtitles import loses_cues
from virgule.storage import write_atomically
from virgule.transcript.record import count_off_record, on_record
from virgule.transcript.transcript import LABELS_FACT, Transcript
from virgule.transcript.word import Word

_DESCRIPTIONS = {
    Holds.SPEAKERS: "speakers",
    Holds.TIMES: "times",
    Holds.WORD_TIMES: "word times",
    Holds.STYLE: "italics and other styling",
    Holds.CONFIDENCE: "the recogniser's confidence",
    Holds.DECISIONS: "your rejections",
    Holds.HIGHLIGHTS: "your highlights",
}


def rendered(transcript: Transcript, target: Format, options: Options) -> str | bytes:
    """Return an export, which never holds what is off the record."""
    assert target.write
    return target.write(on_record(transcript), options)


def write_file(
    transcript: Transcript, path: Path, target: Format | None = None, options: Options | None = None
) -> None:
    """Export atomically, in the format of the path's extension unless another is given.

    A project that is written over the file that it was read from is saved whole instead.
    """
    target = target or format_for(path)
    whole = is_own_project(transcript, path, target)
    _write(transcript if whole else on_record(transcript), path, target, options or Options())


def is_own_project(transcript: Transcript, path: Path, target: Format) -> bool:
    return target is project_file.FORMAT and transcript.read_from == path.resolve()


def save_file(transcript: Transcript, path: Path, target: Format) -> None:
    """Write the user's own copy, which must neither lose their marks nor hand them out unmarked."""
    if target is not project_file.FORMAT and (marks := only_a_project_holds(transcript)):
        raise FormatError(f"{path}: cannot hold {marks}; a project can, or export a copy")
    _write(transcript, path, target, Options())


def _write(transcript: Transcript, path: Path, target: Format, options: Options) -> None:
    assert target.write
    if transcript.audio:
        transcript = transcript.copy()
        with suppress(ValueError):  # On another drive, the link stays absolute.
            transcript.audio = Path(os.path.relpath(str(transcript.audio), path.absolute().parent))
    try:
        content = target.write(transcript, options)
    except FormatError as error:
        raise FormatError(f"{path}: {error}") from error
    write_atomically(path, _encoded(content, transcript, target))


def _encoded(content: str | bytes, transcript: Transcript, target: Format) -> bytes:
    """Use UTF-8, or the encoding and line ends of the file that was read if it had this format."""
    if isinstance(content, bytes):
        return content
    source = transcript.source
    if source is None or source.format != target.name or not target.saves_in_place:
        return content.encode()
    if not source.spans:
        content = content.replace("\n", source.newline)
    try:
        return ("\ufeff" * source.byte_order_mark + content).encode(source.encoding)
    except UnicodeEncodeError:
        return content.encode("utf-8-sig")


def left_out(transcript: Transcript, target: Format, options: Options | None = None) -> str:
    """Name what the transcript has and a file of this format would lack, if anything."""
    has = Holds.NOTHING
    words = transcript.words
    for feature, present in (
        (Holds.SPEAKERS, any(word.speaker for word in words)),
        (Holds.TIMES, any(word.start is not None for word in words)),
        (Holds.WORD_TIMES, any(word.start is not None and not word.estimated for word in words)),
        (Holds.STYLE, any(word.style for word in words)),
        (Holds.CONFIDENCE, any(word.confidence is not None for word in words)),
        (Holds.DECISIONS, any(word.mark_settled and not word.mark_confidence for word in words)),
        (Holds.HIGHLIGHTS, any(word.highlighted or word.note for word in words)),
    ):
        if present:
            has |= feature
    kept = target.holds | (Holds.TIMES if options and options.times else Holds.NOTHING)
    if transcript.source and transcript.source.format == target.name and target.saves_in_place:
        kept |= ~(Holds.DECISIONS | Holds.HIGHLIGHTS)
    if transcript.facts.get(LABELS_FACT) == "off" and target.name in ("srt", "sbv"):
        kept &= ~Holds.SPEAKERS  # These can name a speaker only on screen.
    if Holds.TIMES not in kept:
        has &= ~Holds.WORD_TIMES
    names = [_DESCRIPTIONS[feature] for feature in has & ~kept]
    names += ["your captions"] * loses_cues(transcript, target)
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def only_a_project_holds(transcript: Transcript) -> str:
    """Name the marks that Save must not drop, if there are any."""
    words = [word for word in transcript.words if word.text]
    marks = {
        "highlights and notes": any(word.highlighted or word.note for word in words),
        "off-the-record marks": any(word.off_record for word in words),
    }
    return " or ".join(name for name, present in marks.items() if present)


def withheld(transcript: Transcript) -> str:
    """Say how much an export leaves out as off the record, if anything."""
    count = count_off_record(transcript.words)
    if count == 1:
        return "1 word is off the record, and is left out"
    return f"{count:,} words are off the record, and are left out" if count else ""


def loses_paragraphs(transcript: Transcript) -> bool:
    """Tell whether the user broke a paragraph in a caption file, which has no place for that."""
    if not transcript.from_captions:
        return False
    return any(a.speaker == b.speaker and "\n" in a.space for a, b in pairwise(transcript.words))


def obstacle(transcript: Transcript, target: Format) -> str:
    """Say why the transcript cannot be written in this format at all, if it cannot."""
    if any(word.start is not None for word in transcript.words):
        return ""
    try:
        rendered(Transcript([Word(0, "untimed")]), target, Options())
    except FormatError as error:
        return str(error)
    return ""
