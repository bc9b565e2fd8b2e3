"""The Python API, which docs/python.md describes. Each function imports what it needs."""

import warnings
from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from virgule.transcript.transcript import Transcript

if TYPE_CHECKING:
    from virgule.wording.glossary import Term

_Text = TypeVar("_Text", str, Transcript)
_Glossary = str | PathLike[str] | Iterable[str] | None


def load(path: str | PathLike[str], *, encoding: str | None = None) -> Transcript:
    """Read a transcript of any supported format."""
    from virgule.formats.reader import read_file

    transcript = read_file(Path(path), encoding).transcript
    for warning in transcript.warnings:
        warnings.warn(f"{path}: {warning}", stacklevel=2)
    return transcript


def save(
    transcript: Transcript,
    path: str | PathLike[str],
    *,
    format: str | None = None,
    speakers: bool = True,
    times: bool = False,
    omission_signs: bool = True,
    interval: int = 0,
    title: str | None = None,
    date: str | None = None,
    notes: bool = True,
    verbatim: bool = False,
) -> None:
    """Write a transcript atomically, in the format of the path's extension unless one is named."""
    from virgule.formats.contract import Options
    from virgule.formats.registry import format_named
    from virgule.formats.writer import write_file

    target = format_named(format) if format else None
    options = Options(speakers, times, omission_signs, interval, title or "", date, notes, verbatim)
    write_file(transcript, Path(path), target, options)


def restore(
    text: _Text,
    /,
    *,
    min_confidence: float = 0,
    language: str | None = None,
    timing: bool = True,
    model: str | PathLike[str] | None = None,
    clean_read: bool = False,
    figures: bool = False,
    glossary: _Glossary = None,
    marks_by: str | None = None,
    commas: str | None = None,
) -> _Text:
    """Return a new string or transcript with marks and capitals restored.

    No word changes, unless `clean_read`, `figures` or `glossary` asks for that.
    """
    from virgule.formats.text import read_text
    from virgule.formats.text_layout import write_as_read
    from virgule.session.restorer import Restorer
    from virgule.transcript.authorship import with_choices
    from virgule.wording.advisers import Wishes

    if not isinstance(text, str | Transcript):
        raise TypeError("restore() takes a string or a Transcript; load() reads a file")
    if not 0 <= min_confidence <= 1:
        raise ValueError("min_confidence is a probability, from 0 to 1")
    wishes = Wishes(clean_read, figures, _terms(glossary))
    restorer = Restorer(
        language,
        Path(model) if model else None,
        wishes=wishes,
        min_confidence=min_confidence,
        use_timing=timing,
    )
    transcript = with_choices(read_text(text) if isinstance(text, str) else text, marks_by, commas)
    if not (choice := restorer.packs(transcript, partial(warnings.warn, stacklevel=3))):
        if isinstance(text, str):
            return text
        return text.copy()
    result = restorer.restored(transcript, choice)
    if isinstance(text, Transcript):
        return result  # type: ignore[return-value]  # mypy allows a str that is a Transcript.
    assert result.source
    result.words = [word._replace(flowed=False) for word in result.words]
    return write_as_read(result, result.source)


def transcribe(
    path: str | PathLike[str],
    *,
    size: str | None = None,
    model: str | PathLike[str] | None = None,
    download: bool = False,
    language: str | None = None,
    speakers: bool = True,
    count: int | None = None,
    glossary: _Glossary = None,
) -> Transcript:
    """Return a recording's restored transcript, with times, confidences and speakers.

    A speech model that is not on this machine is fetched only with `download`.
    """
    from virgule.learning.personal_pack import expected_names
    from virgule.session.restorer import Restorer
    from virgule.speech import transcription
    from virgule.speech.errors import RecogniserNeededError
    from virgule.speech.limits import MOST_SPEAKERS
    from virgule.speech.recognise import models
    from virgule.speech.recognise.checkpoint import Checkpoint
    from virgule.speech.recognise.job import TranscriptionJob
    from virgule.wording.advisers import Wishes

    if count is not None and not 1 <= count <= MOST_SPEAKERS:
        raise ValueError(f"count is from 1 to {MOST_SPEAKERS}")
    terms, wanted = _terms(glossary), models.model_of_size(size or models.default_size())
    folder = models.from_folder(Path(model)) if model else wanted.found()
    folder = folder or (wanted.fetch() if download else None if size else models.any_downloaded())
    if folder is None:
        raise RecogniserNeededError(
            f"transcribing needs a model; download=True fetches {wanted.offer}"
        )
    job = TranscriptionJob(Path(path), folder, language, expected_names(terms), speakers, count)
    heard = transcription.transcribe(job, checkpoint := Checkpoint(job))
    result = Restorer(language, wishes=Wishes(terms=terms)).punctuated(heard)
    checkpoint.discard()
    return result


def _terms(glossary: _Glossary) -> "list[Term]":
    from virgule.wording.term_files import read_terms, term_in_line

    if not isinstance(glossary, str | PathLike):
        return list(filter(None, map(term_in_line, glossary or ())))
    terms, problems = read_terms(Path(glossary))
    for problem in problems:
        warnings.warn(f"{glossary}: {problem}", stacklevel=3)
    return terms
