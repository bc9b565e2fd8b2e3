"""A second opinion as JSON: which words have been listened to, and the findings on them."""

import json
import zlib
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from virgule.transcript.record import runs
from virgule.transcript.suggestion import Aspect, Placed, Rewording, Suggestion
from virgule.transcript.tokens import word_key
from virgule.transcript.word import Word
from virgule.wording.misheard.findings import Revision

_PASSAGE_WORDS = 50
"""Each passage has a checksum, so that one which has changed is listened to again alone."""


def stored(
    words: Sequence[Word], heard: Container[int], found: Iterable[Placed], recording: int
) -> str:
    """`heard` has the ids of words, and `recording` tells one recording from another."""
    passages = [
        words[start : min(start + _PASSAGE_WORDS, run.stop)]
        for run in runs(words, lambda word: word.id in heard)
        for start in run[::_PASSAGE_WORDS]
    ]
    findings = [
        [words[at].id, s.length, s.kind, s.runner_up, s.value, s.confidence, s.reason, s.offers]
        for at, s in found
        if words[at].id in heard
    ]
    checksums = [(each[0].id, len(each), _checksum(each)) for each in passages]
    return json.dumps({"recording": recording, "passages": checksums, "findings": findings})


def restored(words: Sequence[Word], text: str) -> tuple[Revision, int] | None:
    """Return what still holds for these words, and its recording. Damaged text gives None."""
    with suppress(ValueError, TypeError, LookupError, OverflowError, RecursionError):
        opinion, places = json.loads(text), {word.id: at for at, word in enumerate(words)}
        heard = set[int]()
        for first, count, checksum in opinion["passages"]:
            at, count = places.get(first), min(count, _PASSAGE_WORDS)
            if at is not None and _checksum(words[at : at + count]) == checksum:
                heard.update(range(at, min(at + count, len(words))))
        found = list(_findings(opinion["findings"], places, heard))
        return Revision(heard, found), int(opinion["recording"])
    return None


def _findings(rows: Iterable[Any], places: dict[int, int], heard: set[int]) -> Iterator[Placed]:
    for first, length, kind, present, value, chance, reason, offers in rows:
        at = places.get(first, -1)
        if length > 0 and 0 <= chance <= 1 and heard.issuperset(range(at, at + length)):
            suggestion = Suggestion(
                Aspect.WORDING,
                str(value),
                chance,
                str(present),
                1 - chance,
                length=length,
                reason=str(reason),
                kind=Rewording(kind),
                offers=tuple((str(text), share) for text, share in offers if 0 <= share <= 1),
            )
            yield Placed(at, suggestion)


def _checksum(words: Iterable[Word]) -> int:
    keys = " ".join([word_key(word.text) for word in words])
    return zlib.crc32(keys.encode(errors="replace"))
