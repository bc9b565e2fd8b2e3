"""Reads a screenful of a long file, in a time that hardly depends on its length.

The file is cut short and given to its usual reader. The result is only to be looked at: a reader
that saw the rest might choose other speakers or paragraphs.
"""

import re
from io import BytesIO

from virgule.formats import project_file
from virgule.formats.contract import Input
from virgule.formats.reader import read_stream
from virgule.transcript.transcript import Transcript

_SCREENFUL = 800
"""In words."""
_FIRST_BYTES, _LARGEST_SHARE, _LONG_PROJECT_BYTES = 8192, 0.1, 1 << 20
_OPENS_JSON = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:\{\s*\"|\[\s*\{)")
_NEXT_OBJECT = re.compile(rb"\}(?=\s*,\s*\{)")
_STRING = re.compile(rb'("[^"\\]*+(?:\\.[^"\\]*+)*+")')
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_CLOSERS = bytes.maketrans(b"[{", b"]}")


def first_words(data: bytes, name: str, encoding: str | None = None) -> Transcript | None:
    """Return a text's first words or those at a project's caret, or None if the file is short.

    What cannot be read in part, such as a Word file, raises a `FormatError`.
    """
    assert project_file.FORMAT.detect
    if project_file.FORMAT.detect(file := Input(data)):
        is_long = len(data) > _LONG_PROJECT_BYTES
        return project_file.read_project(file, _SCREENFUL) if is_long else None
    size = _FIRST_BYTES
    while size < _LARGEST_SHARE * len(data):
        part = _json_part(data, size) or _text_part(data, size)
        # An encoding that is guessed from a part may be wrong.
        transcript = read_stream(BytesIO(part), name, encoding or "utf-8").transcript
        if len(transcript.words) >= _SCREENFUL:
            return transcript
        size = int(size * min(1.2 * _SCREENFUL / max(len(transcript.words), 1), 16))
    return None


def _text_part(data: bytes, size: int) -> bytes:
    """Cut at the end of a line or, in a very long line, of a word or a Chinese character."""
    ends = (data.rfind(each, size // 2, size) for each in (b"\n", b" ", b"\xe5"))
    return data[: next((end for end in ends if end > 0), size)]


def _json_part(data: bytes, size: int) -> bytes | None:
    """Keep the first objects of the first list, and close the brackets that are then open."""
    is_lines = data[:size].count(b"}\n{") or data[:size].count(b"}\r\n{")
    first = _OPENS_JSON.match(data) and not is_lines and _NEXT_OBJECT.search(data)
    if not (first and (last := _NEXT_OBJECT.search(data, first.end() + size))):
        return None
    pieces = _STRING.split(data[: last.end()])
    still_open = bytearray()
    for bracket in b"".join(pieces[::2]).translate(None, _NOT_BRACKETS):
        if bracket in b"[{":
            still_open.append(bracket)
        else:
            del still_open[-1:]
    # Many recognisers begin with the whole text in one string.
    pieces[1::2] = [b'""' if len(each) > _FIRST_BYTES else each for each in pieces[1::2]]
    return b"".join(pieces) + still_open[::-1].translate(_CLOSERS)
