"""SRT and WebVTT with a cue for each of a recogniser's tokens: whisper.cpp's `--max-len 1`.

These are word times, not captions, so they are read as a recogniser's output is.
"""

import re

from virgule.formats.builder import Builder
from virgule.formats.contract import Format, Holds, Input
from virgule.formats.timestamps import STAMP, read_stamp
from virgule.transcript.transcript import Transcript

_CUE = re.compile(
    rf"(?<![^\r\n])({STAMP}) --> ({STAMP})[ \t]*(?:\r\n?|\n)"
    r"(?:\(speaker (\d+|\?)\)|<v Speaker(\d+|\?)>)?([^\r\n]*)"
)
_FEWEST_CUES = 3


def _detect(file: Input) -> bool:
    """A token that begins a word has a space before it, which no caption needs."""
    texts = [match[5] for match in _CUE.finditer(file.head) if match[5].strip()]
    spaced = sum(text[0] == " " for text in texts)
    lines = sum(bool(line.strip()) for line in file.head.splitlines())
    return (
        len(texts) >= _FEWEST_CUES
        and len(texts) < 3 * spaced < 3 * len(texts)
        and lines <= 3 * file.head.count("-->") + 2
        and all(len(text.split()) == 1 for text in texts)
    )


def _read(file: Input) -> Transcript:
    words: list[tuple[str, int, int, str | None]] = []
    ended = True
    for start, end, in_brackets, in_tag, text in _CUE.findall(file.text):
        if not (ended or text[:1].isspace()):
            joined, began, _, speaker = words[-1]
            words[-1] = joined.rstrip() + text, began, read_stamp(end), speaker
        elif text.strip():
            number = (in_brackets or in_tag).strip("?")
            speaker = f"Speaker {number}" if number else words[-1][3] if words else None
            words.append((text, read_stamp(start), read_stamp(end), speaker))
        ended = not text.strip()
    builder = Builder()
    for word in words:
        builder.add_text(*word)
    return builder.build()


FORMAT = Format(
    "token-cues",
    "whisper.cpp tokens as captions",
    (".srt", ".vtt"),
    _detect,
    _read,
    holds=Holds.SPEAKERS | Holds.TIMES | Holds.WORD_TIMES,
)
