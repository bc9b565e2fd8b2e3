"""Writes a transcript in any format."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from virgule.formats import project_file
from virgule.formats.contract import Format, FormatError, Options
from virgule.formats.former_names import former_names, without_names
from virgule.formats.losses import only_a_project_holds
from virgule.formats.registry import format_for
from virgule.storage import write_atomically
from virgule.transcript.record import in_wording, on_record
from virgule.transcript.transcript import SECOND_OPINION_FACT, Transcript
from virgule.transcript.word import Word

_FOR_PROGRAMS = ("jsonl", "rttm")
"""Formats in which every word is taken for speech, so that they get no sign of an omission."""


def rendered(transcript: Transcript, target: Format, options: Options) -> str | bytes:
    """Return an export, which never holds what is off the record."""
    assert target.write
    return target.write(_public(transcript, target, options), options)


def _public(transcript: Transcript, target: Format, options: Options) -> Transcript:
    if SECOND_OPINION_FACT in transcript.facts:  # It may offer a name that the user replaced.
        (transcript := transcript.copy()).set_fact(SECOND_OPINION_FACT, None)
    # Without an identity, it has never been edited in the window: a command made all its changes.
    starts_project = target is project_file.FORMAT and not transcript.identity
    names = former_names(transcript, options)
    if options.verbatim or not starts_project:
        transcript = in_wording(transcript, options.verbatim)
    transcript = on_record(transcript, options.omission_signs and shows_omissions(target))
    return without_names(transcript, names, target, options)


def departures(transcript: Transcript, target: Format, options: Options) -> list[str]:
    """Say where an export had to differ from the captions as they were cut and timed."""
    if target.departures is None:
        return []
    return target.departures(_public(transcript, target, options), options)


def shows_omissions(target: Format) -> bool:
    return target.name not in _FOR_PROGRAMS


def write_file(
    transcript: Transcript, path: Path, target: Format | None = None, options: Options | None = None
) -> None:
    """Export atomically, in the format of the path's extension unless another is given.

    A project that is written over the file that it was read from is saved whole instead.
    """
    target, options = target or format_for(path), options or Options()
    options = replace(options, title=options.title or path.stem)
    whole = is_own_project(transcript, path, target)
    _write(transcript if whole else _public(transcript, target, options), path, target, options)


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


def obstacle(transcript: Transcript, target: Format) -> str:
    """Say why the transcript cannot be written in this format at all, if it cannot."""
    if any(word.start is not None for word in transcript.words):
        return ""
    try:
        rendered(Transcript([Word(0, "untimed")]), target, Options())
    except FormatError as error:
        return str(error)
    return ""
