"""Virgule restores punctuation and capitals to speech transcripts.

`load`, `restore` and `save` are the Python API; docs/python.md describes them.
"""

import importlib
import os
import warnings
from os import PathLike
from pathlib import Path
from typing import overload

from virgule.errors import VirguleError
from virgule.transcript.transcript import Transcript

__version__ = "0.1.0"
__all__ = ["Transcript", "VirguleError", "load", "restore", "save"]

# Unless this is set before it loads, onnxruntime keeps a device id and uploads usage reports.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# The first import of a subpackage binds its name here. Doing it now lets the function keep it.
importlib.import_module("virgule.restore")


def load(path: str | PathLike[str], *, encoding: str | None = None) -> Transcript:
    """Read a transcript of any supported format."""
    from virgule.formats.reading import read_file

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
) -> None:
    """Write a transcript atomically, in the format of the path's extension unless one is named."""
    from virgule.formats.contract import Options
    from virgule.formats.registry import format_named
    from virgule.formats.writing import write_file

    target = format_named(format) if format else None
    write_file(transcript, Path(path), target, Options(speakers, times))


@overload
def restore(
    text: str,
    /,
    *,
    min_confidence: float = ...,
    language: str | None = ...,
    timing: bool = ...,
    model: str | PathLike[str] | None = ...,
) -> str: ...
@overload
def restore(
    text: Transcript,
    /,
    *,
    min_confidence: float = ...,
    language: str | None = ...,
    timing: bool = ...,
    model: str | PathLike[str] | None = ...,
) -> Transcript: ...
def restore(
    text: str | Transcript,
    /,
    *,
    min_confidence: float = 0,
    language: str | None = None,
    timing: bool = True,
    model: str | PathLike[str] | None = None,
) -> str | Transcript:
    """Return a new string or transcript with marks and capitals restored, and nothing else."""
    from virgule.formats.text import read_text, write_as_read
    from virgule.learning.personal import personalised
    from virgule.restore.choosing import NoPackError, choose_packs
    from virgule.restore.restoring import accept_all, reviewed

    if not isinstance(text, str | Transcript):
        raise TypeError("restore() takes a string or a Transcript; load() reads a file")
    if not 0 <= min_confidence <= 1:
        raise ValueError("min_confidence is a probability, from 0 to 1")
    transcript = read_text(text) if isinstance(text, str) else text
    try:
        choice = choose_packs(transcript, language, Path(model) if model else None, personalised)
    except NoPackError as error:
        warnings.warn(str(error), stacklevel=2)
        return text if isinstance(text, str) else text.copy()
    for code in choice.unserved:
        warnings.warn(f"in some paragraphs, {NoPackError(code)}", stacklevel=2)
    restored = accept_all(reviewed(transcript, choice, timing), min_confidence)
    if isinstance(text, Transcript):
        return restored
    assert restored.source
    restored.words = [word._replace(flowed=False) for word in restored.words]
    return write_as_read(restored, restored.source)
