"""Whisper's JSON and its relatives': the OpenAI API, faster-whisper, WhisperX, transformers."""

from typing import Any

from virgule.formats.contract import Format, Input
from virgule.formats.recognisers.collector import Collector
from virgule.formats.recognisers.fields import dig, first_of
from virgule.formats.recognisers.pieces import Piece, letters, self_spaced
from virgule.formats.recognisers.word_times import matched
from virgule.transcript.times import clock
from virgule.transcript.transcript import Transcript

_LISTS = ("segments", "chunks", "word_segments")
_LISTS_BESIDE_TEXT = {"words", "logprobs", "languages"}


def _detect(file: Input) -> bool:
    root = file.json
    if isinstance(root, list):
        return dig(root, 0, "end") is not None and _is_text(dig(root, 0, "text"))
    if not isinstance(root, dict) or root.get("error"):
        return False
    lists = {name for name, value in root.items() if isinstance(value, list)}
    if any(root[name] == [] or _is_timed_text(root[name][0]) for name in lists & {*_LISTS}):
        return True
    if _is_text(dig(root, "words", 0, "word")):
        return True
    return _is_text(root.get("text")) and (lists <= _LISTS_BESIDE_TEXT or "seek" in root)


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_timed_text(item: object) -> bool:
    return isinstance(item, dict) and not item.keys().isdisjoint(("text", "word", "words"))


def _read(file: Input) -> Transcript:
    collector = Collector()
    root = {"segments": file.json} if isinstance(file.json, list) else file.json
    if root.get("chunks"):
        pieces = _chunks(collector, root)
    elif any(segment.get("words") for segment in root.get("segments") or ()):
        pieces = [piece for each in root["segments"] for piece in _segments(collector, [each])]
    else:
        # The API lists the words, without their marks, apart from the segments.
        whole = {name: root.get(name) for name in ("text", "start", "end")}
        words = root.get("words") or root.get("word_segments")
        pieces = _segments(collector, root.get("segments") or [whole], words)
    return collector.finish(pieces, root.get("language") or root.get("language_code"))


def _segments(collector: Collector, segments: list[Any], words: Any = None) -> list[Piece]:
    phrases = [_piece(collector, {**each, "text": each.get("text") or ""}) for each in segments]
    heard = [_piece(collector, word) for word in words or segments[0].get("words") or ()]
    written, listed = letters(phrases), letters(heard)
    use_words = len(phrases) == 1 and len(listed) > len(written)
    if written and not _is_within(listed, written):
        place, kept = clock(max(phrases[0].start or 0, 0)), "words" if use_words else "text"
        collector.warn(f"from {place} the text and its words disagree; kept the {kept}")
    if use_words:
        space = "" if any(word.text.startswith(" ") for word in heard) else " "
        phrases = [phrases[0]._replace(text=space.join(word.text for word in heard))]
    return matched([collector.with_cue(phrase) for phrase in phrases], heard)


def _is_within(part: str, whole: str) -> bool:
    remaining = iter(whole)
    return all(character in remaining for character in part)


def _piece(collector: Collector, item: Any) -> Piece:
    if isinstance(item, list):
        # Older faster-whisper words are tuples, which JSON writes without their field names.
        item = dict(zip(("start", "end", "word", "probability"), item, strict=False))
    start, end = item.get("timestamp") or (item.get("start"), item.get("end"))
    return collector.piece(
        first_of(item, "word", "text"),
        start,
        end,
        first_of(item, "probability", "confidence", "score"),
        first_of(item, "speaker", "speaker_id"),
    )


def _chunks(collector: Collector, root: dict[str, Any]) -> list[Piece]:
    """A chunk is a segment or a word. insanely-fast-whisper lists them again with speakers."""
    chunks = [_piece(collector, chunk) for chunk in root["chunks"]]
    if dig(root, "speakers", 0, "text") is not None:
        labelled = [_piece(collector, chunk) for chunk in root["speakers"]]
        chunks[: len(labelled)] = labelled
    if "".join(chunk.text for chunk in chunks).split() == (root.get("text") or "").split():
        chunks = list(self_spaced(chunks))
    if any(len(chunk.text.split()) > 1 for chunk in chunks):
        return matched([collector.with_cue(chunk) for chunk in chunks], [])
    return chunks


FORMAT = Format("whisper", "Whisper JSON", (".json",), _detect, _read)
