"""Google Cloud Speech-to-Text, v1 and v2: a response, an operation or a batch."""

import re
from collections import defaultdict
from functools import cache
from typing import Any

from virgule.formats.contract import Format, FormatError, Input
from virgule.formats.recognisers.collector import Collector
from virgule.formats.recognisers.fields import dig
from virgule.formats.recognisers.pieces import Piece, letters
from virgule.formats.recognisers.vocabulary import Meaning, fields_by_meaning, plain_name
from virgule.formats.recognisers.word_times import matched
from virgule.transcript.transcript import Transcript

_WORD_FIELDS = ("starttime", "startoffset", "speakertag", "speakerlabel")


@cache
def _snake_case(name: str) -> str:
    return re.sub("(?=[A-Z])", "_", name).lower()


def _field(item: Any, *names: str) -> Any:
    """REST spells names in camel case, and the client libraries in snake case."""
    for name in names if isinstance(item, dict) else ():
        for spelling in (name, _snake_case(name)):
            if (value := item.get(spelling)) not in (None, ""):
                return value
    return None


def _results(file: Input) -> Any:
    return dig(file.json, "response", "results") or dig(file.json, "results")


def _is_foreign(result: Any) -> bool:
    """Other services have results with alternatives too, but their own times and speakers."""
    best = dig(result, "alternatives", 0)
    for item, own in ((result, ()), (best, ()), (dig(best, "words", 0), _WORD_FIELDS)):
        fields = fields_by_meaning(tuple(item) if isinstance(item, dict) else ())
        if any(
            plain_name(key) not in own for key, _ in fields[Meaning.START] + fields[Meaning.SPEAKER]
        ):
            return True
    return False


def _detect(file: Input) -> bool:
    results = _results(file)
    if isinstance(results, dict):
        names = ("inlineResult", "cloudStorageResult", "transcript", "error", "uri")
        return any("://" in uri and _field(each, *names) for uri, each in results.items())
    if not isinstance(results, list) or any(map(_is_foreign, results[:1] + results[-1:])):
        return False
    return any(
        _field(dig(result, "alternatives", 0), "transcript", "words") is not None
        or _field(result, "resultEndTime", "resultEndOffset") is not None
        for result in results
    )


def _read(file: Input) -> Transcript:
    collector, results = Collector(), _results(file)
    recordings = _batch(collector, results) if isinstance(results, dict) else [results]
    collector.add_recordings([_recording(collector, each) for each in recordings])
    return collector.finish(language=_field(dig(recordings, 0, 0), "languageCode"))


def _batch(collector: Collector, files: dict[str, Any]) -> list[Any]:
    recordings, faults = [], []
    for uri, each in files.items():
        transcript = dig(_field(each, "inlineResult") or each, "transcript")
        stored = dig(_field(each, "cloudStorageResult") or each, "uri")
        if cause := dig(each, "error", "message"):
            faults.append(f"the job for {uri} failed: {cause}")
        elif stored and not transcript:
            faults.append(f"the transcript of {uri} is not in this file but at {stored}")
        else:
            recordings.append(dig(transcript, "results") or [])
    if not recordings:
        raise FormatError(" ".join(faults[0].split()))
    for fault in faults:
        collector.warn(fault)
    return recordings


def _recording(collector: Collector, results: list[Any]) -> list[Piece]:
    # The result that carries the speakers may have no channel of its own.
    tags = [_field(result, "channelTag") or None for result in results]
    first = next(filter(None, tags), None)
    channels = defaultdict(list)
    for tag, result in zip(tags, results, strict=True):
        channels[tag or first].append(result)
    return [piece for tag, each in channels.items() for piece in _channel(collector, each, tag)]


def _channel(collector: Collector, results: list[Any], channel: object) -> list[Piece]:
    phrases: list[Piece] = []
    heard: list[Piece] = []
    start = 0
    for result in results:
        best = dig(result, "alternatives", 0) or {}
        end = _seconds(_field(result, "resultEndTime", "resultEndOffset"))
        text, confidence = best.get("transcript") or "", best.get("confidence") or None
        phrase = collector.piece(text, end and start, end, confidence, channel=channel)
        start = end or start
        words = [_word(collector, word) for word in best.get("words") or ()]
        if _starts_over(words, phrase, heard, phrases):
            heard = words
            if letters([phrase]) == letters(words):
                phrases = []
        else:
            heard += words
            phrase = phrase._replace(text=text or " ".join(word.text for word in words))
        if phrase.text.strip():
            phrases.append(phrase)
    return matched(phrases, heard)


def _starts_over(
    words: list[Piece], phrase: Piece, heard: list[Piece], phrases: list[Piece]
) -> bool:
    """With speakers, a v1 result lists every word since the start of the audio again."""
    if not phrases or not any(word.speaker for word in words):
        return False
    if not heard and letters(words) == letters(phrases):
        return True
    if heard and heard[0].start is not None and words[0].start is not None:
        return words[0].start <= heard[0].start
    return len(letters(words)) > len(letters([phrase]))


def _word(collector: Collector, word: dict[str, Any]) -> Piece:
    end = _seconds(_field(word, "endTime", "endOffset"))
    start = _seconds(_field(word, "startTime", "startOffset"))
    return collector.piece(
        # Japanese words are followed by their reading.
        word.get("word", "").partition("|")[0],
        # Protocol buffers leave out a zero, and write one for a number that is not set.
        0 if start is None and end else start,
        end,
        word.get("confidence") or None,
        _field(word, "speakerLabel") or _field(word, "speakerTag") or None,
    )


def _seconds(duration: Any) -> Any:
    if isinstance(duration, dict):
        return int(duration.get("seconds") or 0) + int(duration.get("nanos") or 0) / 1e9
    return duration.removesuffix("s") if isinstance(duration, str) else duration


FORMAT = Format("google", "Google Speech-to-Text JSON", (".json",), _detect, _read)
