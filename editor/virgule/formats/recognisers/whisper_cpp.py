"""whisper.cpp's JSON, with or without its tokens."""

import codecs
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from virgule.formats.contract import Format, Input
from virgule.formats.recognisers.collector import Collector
from virgule.formats.recognisers.fields import dig
from virgule.formats.recognisers.pieces import Piece, joined, self_spaced
from virgule.formats.recognisers.word_times import matched
from virgule.transcript.transcript import Transcript

_OPENING = re.compile(rb"[\x80-\xff]{0,3}\s*\{")
_TRANSCRIPTION = re.compile(rb'"transcription"\s*:\s*\[')
_OWN_KEYS = re.compile(rb'"(?:systeminfo|offsets)"\s*:')
_SPECIAL_TOKEN = re.compile(r"\[_\w+\]|<\|.*\|>")


class _SplitUtf8(Input):
    """A token may hold half a character, whose bytes must wait for the other half."""

    @cached_property
    def decoded(self) -> str:
        return self.data.decode("utf-8", "surrogateescape")


def _detect(file: Input) -> bool:
    # Without its zero bytes, a copy that a Windows shell saved as UTF-16 is found too.
    head = file.data[:20_000].replace(b"\0", b"")
    return bool(_OPENING.match(head) and _TRANSCRIPTION.search(head) and _OWN_KEYS.search(head))


def _read(file: Input) -> Transcript:
    collector = Collector()
    root = (file if b"\0" in file.data[:4] else _SplitUtf8(file.data)).json
    segments = root["transcription"]
    phrases = list(_mended(_segments(collector, segments)))
    if broken := sum("\ufffd" in phrase.text for phrase in phrases):
        collector.warn(f"segments with bytes that are not UTF-8, shown as \ufffd: {broken}")
    if any(phrase.text.startswith(" ") for phrase in phrases):
        phrases = _run_on(phrases)
    heard = [word for segment in segments for word in _words(collector, segment)]
    pieces = matched([collector.with_cue(phrase) for phrase in phrases], heard)
    return collector.finish(pieces, _language(root))


def _language(root: dict[str, Any]) -> object:
    return "en" if dig(root, "params", "translate") else dig(root, "result", "language")


def _piece(collector: Collector, item: dict[str, Any]) -> Piece:
    start, end = dig(item, "offsets", "from"), dig(item, "offsets", "to")
    speaker = None if item.get("speaker") == "?" else item.get("speaker")
    return collector.piece(item["text"], start, end, item.get("p"), speaker, per_second=1000)


def _segments(collector: Collector, segments: list[Any]) -> Iterator[Piece]:
    turn = False
    for segment in segments:
        text = segment.get("text") or "".join(token["text"] for token in _tokens(segment))
        yield _piece(collector, segment | {"text": text})._replace(starts_paragraph=turn)
        turn = bool(segment.get("speaker_turn_next"))


def _tokens(segment: dict[str, Any]) -> list[Any]:
    tokens = segment.get("tokens") or ()
    return [token for token in tokens if not _SPECIAL_TOKEN.fullmatch(token["text"])]


def _words(collector: Collector, segment: dict[str, Any]) -> list[Piece]:
    words = joined(self_spaced(_mended(_piece(collector, token) for token in _tokens(segment))))
    return collector.inside(_piece(collector, segment | {"text": ""}), words)


def _run_on(phrases: list[Piece]) -> list[Piece]:
    """`--max-len` cuts segments between any two tokens, so also inside a word."""
    spaced = list(self_spaced(phrases))
    return [
        phrase._replace(joins=phrase.joins and spaced[index - 1].end == phrase.start)
        for index, phrase in enumerate(spaced)
    ]


def _mended(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Merge pieces until each ends on a whole character."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    waiting: list[Piece] = []
    for piece in pieces:
        data = piece.text.encode("utf-8", "surrogateescape")
        waiting.append(piece._replace(text=decoder.decode(data)))
        if not decoder.getstate()[0]:
            yield waiting[0]._replace(text="".join(p.text for p in waiting), end=piece.end)
            waiting = []
    if waiting:
        text = "".join(piece.text for piece in waiting) + decoder.decode(b"", final=True)
        yield waiting[0]._replace(text=text, end=waiting[-1].end)


FORMAT = Format("whisper.cpp", "whisper.cpp JSON", (".json",), _detect, _read, binary=True)
