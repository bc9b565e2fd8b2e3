"""Tells what a JSON field holds by its name, however that is spelled."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

_AROUND = "(?:t|time|audio|segment|seg|word)?(?:{})(?:time|timestamp|timecode|offset|at|ts|tc)?"
_PARTS = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*")
_UNITS = {
    name: per_second
    for per_second, names in (
        (1, "s sec secs seconds"),
        (1000, "ms msec millis milliseconds"),
        (1_000_000, "us micros microseconds"),
        (10_000_000, "ticks"),
        (1_000_000_000, "ns nanos nanoseconds"),
    )
    for name in names.split()
}
# whisper.cpp's bindings count hundredths, and Azure's SDK counts ticks.
_UNITS_OF_KEYS = {"t0": 100, "t1": 100, "Offset": 10_000_000, "Duration": 10_000_000}


class Meaning(StrEnum):
    """What a field can hold. Each value lists patterns for its names, the best first."""

    TEXT = (
        "predtext punctuatedword display displaytext text transcript transcription word lexical "
        "partial utterance utt sentence"
    )
    VAGUE_TEXT = "content body value segment token caption speech dialogue line message words w"
    """These names are common in other JSON, so they count only beside a time or a speaker."""
    START = (
        _AROUND.format("start|begin|from") + " offsets?|onset|timestamps?|ts|t0 "
        "time(?:s|code|incall|range)?|st|bg|s|t"
    )
    END = _AROUND.format("end|stop|to|finish|until") + " t1|et|ed|e"
    DURATION = "d?dur(?:ation)?|d"
    SPEAKER = (
        "speaker(?:display)?name speakerinfo speaker(?:label|id|tag|number|no|index|idx)?|"
        "spk(?:id)? participant(?:name|role|id)?|who|talker|person|user(?:name)? "
        "speaker(?!s$|names|map|.*(?:conf|count|turn|change|score|colou?r|labels)).+ role name"
    )
    CHANNEL = "channel(?:label|index|id|tag|number)?"
    CONFIDENCE = "confidence|conf|probability|prob|p score"
    LOG_PROBABILITY = "logprob"
    KIND = "type|messagetype|message"
    FINAL = "(?:is)?final"
    PARTIAL = "(?:is)?partial"
    STATUS = "recognitionstatus"
    RECORDING = "audiofilepath"
    LANGUAGE = "detectedlanguage language(?:code)?|locale|lang languages"
    ALTERNATIVES = "alternatives|nbest"
    NAMES = "speaker(?:s|names|map|mapping)"
    ASIDE = (
        ".*(?:translat|summar|entit|chapter|topic|sentiment|highlight|keyword|categor|safety).* "
        "combined.*|.*redact.*|edited.*|oridict|spokenform|word(?:alternatives|confidence) "
        "char(?:acter)?s?|phon(?:e|eme)s|logprobs|intents|search|audioevents|additionalformats "
        "metadata|usage|errors?|warnings?|details|.*config|.*params|id|index|seek|temperature"
    )
    """Analyses, settings and second copies, which are never the transcript."""
    UNKNOWN = ""


class Field(NamedTuple):
    """A key, and the unit that its name states."""

    key: str
    per_second: int | None


@lru_cache(maxsize=4096)
def plain_name(key: str) -> str:
    return re.sub(r"[\W_]", "", key).lower()


@lru_cache(maxsize=1024)
def fields_by_meaning(keys: tuple[str, ...]) -> dict[Meaning, list[Field]]:
    """List, for each meaning, the keys that may have it, the best first."""
    ranked: dict[Meaning, list[tuple[int, int, Field]]] = {meaning: [] for meaning in Meaning}
    for key in keys:
        for meaning, rank, length, per_second in _meanings(key):
            ranked[meaning].append((rank, length, Field(key, per_second)))
    return {
        meaning: [each[2] for each in sorted(found, key=lambda each: each[:2])]
        for meaning, found in ranked.items()
    }


@lru_cache(maxsize=4096)
def _meanings(key: str) -> list[tuple[Meaning, int, int, int | None]]:
    *stem, last = [part.lower() for part in _PARTS.findall(key)] or [""]
    name, per_second = plain_name(key), _UNITS_OF_KEYS.get(key)
    if stem and last in _UNITS:
        name, per_second = "".join(stem[:-1] if stem[-1] == "in" else stem), _UNITS[last]
    # Of `offset` and `offsetInTicks`, the one that states its unit is the surer.
    length = 0 if per_second else len(name)
    return [
        (meaning, rank, length, per_second)
        for meaning in Meaning
        for rank, pattern in enumerate(meaning.value.split())
        if re.fullmatch(pattern, name)
    ] or [(Meaning.UNKNOWN, 0, 0, None)]
