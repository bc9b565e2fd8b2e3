"""Opens a transcript of any format, telling which by its content."""

import codecs
import re
import unicodedata
from pathlib import Path
from typing import BinaryIO, NamedTuple

from virgule.formats import project_file, text
from virgule.formats.clocks import ALL_ZERO
from virgule.formats.contract import Format, FormatError, Input, cause_of
from virgule.formats.registry import READABLE
from virgule.transcript.source import Source
from virgule.transcript.transcript import Transcript

MOST_BYTES = 256 * 1024 * 1024
ENCODING_IS_A_GUESS = "is a guess; if letters look wrong, name another"
# What a reader meets when a file has its format's outline but not its contents.
_MALFORMED = (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError)
_WRAPPED_JSON = re.compile(r'(?:(?:```|//|#).*\n\s*){1,5}(?:\[\s*)?\{\s*"')
_NOT_TEXT = ("Cc", "Co", "Cn")
"""Unicode's categories of control, private and unassigned characters."""


class Opened(NamedTuple):
    """A transcript, and the format that it was read from."""

    transcript: Transcript
    format: Format


def read_file(path: Path, encoding: str | None = None) -> Opened:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise _too_large(str(path))
        with path.open("rb") as stream:
            opened = read_stream(stream, str(path), encoding)
    except OSError as error:
        raise FormatError(f"{path}: cannot be opened: {error.strerror}") from error
    opened.transcript.read_from = path.resolve()
    if opened.transcript.audio:
        opened.transcript.audio = path.absolute().parent / opened.transcript.audio
    return opened


def read_stream(stream: BinaryIO, name: str, encoding: str | None = None) -> Opened:
    data = stream.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise _too_large(name)
    try:
        return read_input(Input(data, Path(name).suffix, encoding))
    except FormatError as error:
        raise FormatError(f"{name}: {error}") from error
    except RecursionError as error:
        raise FormatError(f"{name}: nested too deeply to be a transcript") from error


def _too_large(name: str) -> FormatError:
    return FormatError(f"{name}: larger than {MOST_BYTES >> 20} MB, the limit for a transcript")


def read_input(file: Input) -> Opened:
    if file.data.startswith(b"%PDF-"):
        raise FormatError("PDF cannot be opened; save the document as DOCX or plain text")
    title = "file"
    try:
        found = next(each for each in READABLE if each.detect and each.detect(file))
        if found.name == "srt" and text.is_from_teams(file):
            found = text.FORMAT
        title = found.title
        if found is text.FORMAT:
            _refuse_if_not_prose(file)
        assert found.read
        transcript = found.read(file)
    except _MALFORMED as error:
        raise FormatError(f"damaged {title}: {cause_of(error)}") from error
    transcript.source = transcript.source or Source(found.name)
    if found is not project_file.FORMAT and _all_at_zero(transcript):
        transcript.warnings.append(ALL_ZERO)
    if not found.binary:
        _note_spelling(transcript.source, file)
        if file.encoding_is_a_guess:
            transcript.warnings.append(f"the encoding {file.encoding} {ENCODING_IS_A_GUESS}")
    return Opened(transcript, found)


def _all_at_zero(transcript: Transcript) -> bool:
    if any(warning.endswith(ALL_ZERO) for warning in transcript.warnings):
        return False
    if len(transcript.cues) > 1 and not any(cue.start or cue.end for cue in transcript.cues):
        return True
    return len(transcript.words) > 1 and all(word.start == 0 for word in transcript.words)


def _refuse_if_not_prose(file: Input) -> None:
    if _WRAPPED_JSON.match(file.head):
        raise FormatError("line 1: remove the comment or code fence that stands before the JSON")
    if file.xml is not None:
        raise FormatError("this XML is in no transcript layout that Virgule knows")
    odd = [c for c in set(file.head) if unicodedata.category(c) in _NOT_TEXT and not c.isspace()]
    # Bytes that are not text can be decoded in most old encodings, but are hardly ever UTF-8.
    share = 1 / 3 if file.encoding.lower().startswith("utf-8") else 1 / 100
    if sum(map(file.head.count, odd)) > 2 + len(file.head) * share:
        raise FormatError("not a transcript: the file holds binary data")


def _note_spelling(source: Source, file: Input) -> None:
    """Remember the encoding and line ends, so that a save changes neither."""
    name = codecs.lookup(file.encoding).name
    marked = name in ("utf-8-sig", "utf-16", "utf-32") or file.decoded.startswith("\ufeff")
    if name in ("utf-16", "utf-32"):
        name += "-le" if file.data.startswith(codecs.BOM_LE) else "-be"
    # Plain ASCII fits any detected encoding, and what the user adds to it is best kept as UTF-8.
    plain = file.decoded.isascii() and len(file.decoded) == len(file.data)
    source.encoding = "utf-8" if plain or name == "utf-8-sig" else name
    source.byte_order_mark = marked
    if newline := re.search(r"\r\n?|\n", file.text):
        source.newline = newline.group()
