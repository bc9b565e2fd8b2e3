"""Azure Speech: batch and fast transcription, and the SDK's results."""

from typing import Any

from virgule.formats.contract import Format, FormatError, Input
from virgule.formats.recognisers.collector import Collector
from virgule.formats.recognisers.fields import dig, first_of, listed
from virgule.formats.recognisers.pieces import Piece
from virgule.formats.recognisers.word_times import matched
from virgule.transcript.times import clock
from virgule.transcript.transcript import Transcript

_TICKS_A_SECOND = 10_000_000
# Fast transcription's preview left the unit out of the name.
_FAST_OFFSETS = ("offsetMilliseconds", "offset")
# The JavaScript SDK writes the first two as numbers.
_NO_FAULT = ("Success", "EndOfDictation", 0, 5, None)


def _phrases(file: Input) -> Any:
    root = file.json
    offsets = (dig(root, "phrases", 0, name) for name in _FAST_OFFSETS)
    if dig(root, "phrases") == [] or any(offset is not None for offset in offsets):
        return root["phrases"]
    if any(dig(listed(root), 0, name) is not None for name in ("RecognitionStatus", "NBest")):
        return listed(root)
    return dig(root, "recognizedPhrases")


def _detect(file: Input) -> bool:
    return isinstance(_phrases(file), list)


def _read(file: Input) -> Transcript:
    collector, language = Collector(), None
    pieces: list[Piece] = []
    faults = []
    for phrase in _phrases(file):
        pieces += _pieces(collector, phrase)
        language = language or phrase.get("locale") or dig(phrase, "PrimaryLanguage", "Language")
        if (status := first_of(phrase, "recognitionStatus", "RecognitionStatus")) not in _NO_FAULT:
            place = clock(max(_piece(collector, phrase, "").start or 0, 0))
            faults.append(f"recognition failed at {place}: {status}")
    if faults and not pieces:
        raise FormatError(faults[0])
    for fault in faults:
        collector.warn(fault)
    return collector.finish(pieces, language)


def _pieces(collector: Collector, phrase: dict[str, Any]) -> list[Piece]:
    best = dig(first_of(phrase, "nBest", "NBest"), 0) or phrase
    text = first_of(best, "display", "Display", "DisplayText", "text", "lexical", "Lexical")
    # Only displayWords are spelled as the text is: the others say "twenty five" for "25".
    words = first_of(best, "displayWords", "DisplayWords") or first_of(best, "words", "Words")
    heard = [
        _piece(collector, word, first_of(word, "displayText", "text", "word", "Word"))
        for word in words or ()
    ]
    whole = phrase | {"confidence": first_of(best, "confidence", "Confidence")}
    text = text or phrase.get("DisplayText") or " ".join(word.text for word in heard)
    return matched([_piece(collector, whole, text)], heard)


def _piece(collector: Collector, item: dict[str, Any], text: object) -> Piece:
    start, per_second = first_of(item, "offsetInTicks", "Offset"), _TICKS_A_SECOND
    duration = first_of(item, "durationInTicks", "Duration")
    if start is None:
        start, per_second = first_of(item, *_FAST_OFFSETS), 1000
        duration = first_of(item, "durationMilliseconds", "duration")
    speaker = first_of(item, "speaker", "SpeakerId")
    return collector.piece(
        text,
        start,
        confidence=first_of(item, "confidence", "Confidence"),
        speaker=None if speaker == "Unknown" else speaker,
        channel=first_of(item, "channel", "Channel"),
        duration=duration,
        per_second=per_second,
    )


FORMAT = Format("azure", "Azure Speech JSON", (".json",), _detect, _read)
