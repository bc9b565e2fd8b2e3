"""Reads reference texts: transcripts, corpus files, pairs and the IWSLT token lists."""

import json
import lzma
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from virgule.errors import VirguleError
from virgule.formats.builder import Builder, milliseconds
from virgule.formats.reader import read_file
from virgule.transcript.record import on_record
from virgule.transcript.transcript import Transcript

_IWSLT_LINE = re.compile(rb"[^\t\n]*\t(?:O|COMMA|PERIOD|QUESTION)\r?\n")
_IWSLT_MARKS = {"O": "", "COMMA": ",", "PERIOD": ".", "QUESTION": "?"}
_CLITIC = re.compile(r"n't|'(?:s|re|m|ll|ve|d)")


class Reference(NamedTuple):
    """A person's transcript, against which others are scored."""

    transcript: Transcript
    recognised: dict[str, Transcript]
    """What recognisers wrote for the same speech, by their names."""
    is_pair: bool = False
    """It is there for its recogniser alone, and recurs for others."""


def read_references(path: Path) -> Iterator[Reference]:
    try:
        with (lzma.open if path.suffix == ".xz" else open)(path, "rb") as stream:
            first = stream.readline(1 << 16)
        if _IWSLT_LINE.fullmatch(first):
            yield Reference(_iwslt(path.read_text(encoding="utf-8")), {})
        elif re.match(rb'\{\s*"id":.{1,300}"(?:turns|words|machine)":\s*\[', first):
            yield from map(corpus_reference, corpus_documents(path))
        else:
            yield Reference(on_record(read_file(path).transcript, signs=False), {})
    except OSError as error:
        raise VirguleError(f"{path}: cannot be opened: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, EOFError, lzma.LZMAError) as error:
        raise VirguleError(f"{path}: damaged reference: {error}") from error


def corpus_documents(path: Path) -> Iterator[dict[str, Any]]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rb") as lines:
        yield from (json.loads(line) for line in lines if line.strip())


def corpus_reference(document: dict[str, Any]) -> Reference:
    if "machine" in document:
        human = corpus_transcript({"turns": document["human"]})
        return Reference(human, {document["recogniser"]: _machine_side(document["machine"])}, True)
    systems = document.get("asr", {})
    recognised = {name: corpus_transcript({"words": words}) for name, words in systems.items()}
    return Reference(corpus_transcript(document), recognised)


def _machine_side(words: list[list[Any]]) -> Transcript:
    """In a pair made from captions, a cue's times stand on its first and its last word."""
    builder, cue = Builder(), None
    captioned = any(start is None and end is not None for _, start, end, *_ in words)
    for text, start, end, speaker, confidence in words:
        start, end = milliseconds(start), milliseconds(end)
        if captioned and start is not None:
            cue = builder.add_cue(start, start)
        if cue is not None and end is not None:
            builder.cues[cue] = builder.cues[cue]._replace(end=end)
        name = None if speaker is None else str(speaker)
        builder.add_text(text, start, end, name, confidence=confidence, cue=cue)
    return builder.build()


def corpus_transcript(document: dict[str, Any]) -> Transcript:
    builder = Builder()
    for turn in document.get("turns", ()):
        builder.add_text(turn["text"], speaker=turn.get("speaker"))
        builder.end_paragraph()
    # In WikiPunct a final hyphen is the dash. Elsewhere it is a word cut off.
    dashed = document.get("id", "").startswith(("wikinews", "wikitalks"))
    for text, start, end, speaker in document.get("words", ()):
        text = text[:-1] + "—" if dashed and text.endswith("-") else text
        name = None if speaker is None else str(speaker)
        builder.add_text(text, milliseconds(start), milliseconds(end), name)
    return builder.build(estimate=False)


def _iwslt(text: str) -> Transcript:
    words: list[str] = []
    marks: list[str] = []
    for line in filter(None, text.split("\n")):
        token, label = line.split("\t")
        if words and (not token or _CLITIC.fullmatch(token)):
            words[-1] += token
            marks[-1] = _IWSLT_MARKS[label] or marks[-1]
        else:
            words.append(token)
            marks.append(_IWSLT_MARKS[label])
    builder = Builder()
    for word, mark in zip(words, marks, strict=True):
        # After an abbreviation's dot, another member of the family has to stand for the stop.
        builder.add_word(word + ("!" if mark == "." and word.endswith(".") else mark))
    return builder.build()
