"""Tells what a table's columns hold, by their titles."""

import re
from collections.abc import Sequence

_TITLES = {
    "text": "text word transcript transcription content speech utterance dialogue",
    "start": "start starttime begin begintime time timestamp timecode timespan from in "
    "timein tcin timecodein inpoint",
    "end": "end endtime stop to out timeout tcout timecodeout outpoint",
    "speaker": "speaker speakername speakerid speakerlabel name participant",
    "paragraph": "paragraph",
    "confidence": "confidence",
    "joined": "joined",
}
_MEANINGS = {title: meaning for meaning, titles in _TITLES.items() for title in titles.split()}
_IN_MILLISECONDS = re.compile(r"[\W_](?:ms|msec|milliseconds)\W*$")
_DECORATION = re.compile(rf"{_IN_MILLISECONDS.pattern}|\([^()]*\)|[\W_]")


def meaning_of(title: str) -> str | None:
    return _MEANINGS.get(_DECORATION.sub("", title.lower()))


def states_milliseconds(titles: Sequence[str]) -> bool:
    return any(meaning_of(t) == "start" and _IN_MILLISECONDS.search(t.lower()) for t in titles)


def is_header(cells: Sequence[str]) -> bool:
    meanings = list(map(meaning_of, cells))
    known = sum(map(bool, meanings))
    # Prose with commas may hold such words too, but among others.
    return (
        "text" in meanings
        and not {"start", "speaker"}.isdisjoint(meanings)
        and (known > 2 or known == sum(map(bool, cells)))
    )
