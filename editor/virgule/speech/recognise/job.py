"""What to transcribe, and the parts in which the result comes."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from virgule.transcript.marks import mark_after
from virgule.transcript.times import pause
from virgule.transcript.word import Word

_PARAGRAPH_PAUSE_MS = 3000


class TranscriptionJob(NamedTuple):
    """One recording to transcribe, and how."""

    audio: Path
    model: Path
    """Whisper's folder."""
    language: str | None = None
    terms: tuple[str, ...] = ()
    speakers: bool = True
    speaker_count: int | None = None
    """By default it is estimated."""


class Instalment(NamedTuple):
    """The next words, in one language. They have no ids yet."""

    words: list[Word]
    language: str
    until: int
    """The recording is done up to this millisecond."""


def with_breaks(words: Sequence[Word]) -> list[Word]:
    """Start a paragraph at a change of speaker or language, and after a long pause."""
    result = list(words)
    for at, after in enumerate(words[1:]):
        word = words[at]
        if (word.speaker, word.language) != (after.speaker, after.language) or (
            pause(word, after) > _PARAGRAPH_PAUSE_MS and mark_after(word.text).ends_sentence
        ):
            result[at] = word._replace(space="\n", flowed=False)
    return result
