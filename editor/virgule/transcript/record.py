"""What is on the record: the transcript as anyone but its owner may see it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from virgule.transcript.authorship import AUTHOR_FACT, COMMAS_FACT, SURVEY_FACT
from virgule.transcript.first_wording import without_first_wording
from virgule.transcript.omissions import with_signs
from virgule.transcript.secret_gaps import without_gaps
from virgule.transcript.source import Source, Span
from virgule.transcript.transcript import (
    CUES_EDITED,
    LABELS_FACT,
    LANGUAGE_FACT,
    NO_LEARNING_FACT,
    RATE_FACT,
    RECOGNISER_FACT,
    Transcript,
)
from virgule.transcript.verbatim import verbatim_words
from virgule.transcript.word import Word

_SAFE_FACTS = (
    *(CUES_EDITED, LABELS_FACT, LANGUAGE_FACT, NO_LEARNING_FACT, RATE_FACT),
    *(AUTHOR_FACT, COMMAS_FACT, SURVEY_FACT, RECOGNISER_FACT),
)


def runs(words: Sequence[Word], key: Callable[[Word], object]) -> Iterator[range]:
    """Yield each stretch of words that share a true value of `key`."""
    start = 0
    for value, group in groupby(words, key):
        stop = start + len(list(group))
        if value:
            yield range(start, stop)
        start = stop


def count_off_record(words: Sequence[Word]) -> int:
    return sum(bool(word.text) for word in words if word.off_record)


def private_notes(words: Sequence[Word]) -> set[str]:
    """A note on words that are off the record may well repeat them."""
    return {word.note for word in words if word.off_record and word.note}


def on_record(transcript: Transcript, signs: bool = True) -> Transcript:
    """Return the transcript without its off-the-record words and all that could give them away.

    With `signs`, `[…]` shows each omission. The result is built from what is known to be safe:
    the file's own text, the tagger's scores and the link to the recording stay behind.
    """
    if not any(word.off_record for word in transcript.words):
        return transcript
    private = private_notes(transcript.words)
    private_tags = {word.tags for word in transcript.words if word.off_record and word.tags}
    words: list[Word] = []
    for word in without_gaps(with_signs(transcript.words) if signs else transcript.words):
        if not word.off_record:
            word = word._replace(tags=None) if word.tags in private_tags else word
            words.append(word._replace(note=None) if word.note in private else word)
        elif words and not words[-1].space.endswith("\n") and _parts(word, words[-1]):
            words[-1] = words[-1]._replace(space=word.space, file_space=None, flowed=False)
        elif words and word.file_space and word.cue == words[-1].cue:
            words[-1] = words[-1]._replace(file_space=word.file_space)  # A caption's line ends.
    source = source_without_text(transcript)
    words = without_first_wording(words)
    result = Transcript(words, list(transcript.cues), source, transcript.language)
    result.facts = {name: fact for name, fact in transcript.facts.items() if name in _SAFE_FACTS}
    result.identity = transcript.identity
    result.reserve_ids_of(transcript)
    return result


def in_wording(transcript: Transcript, verbatim: bool) -> Transcript:
    """Return the transcript with or without its deleted words, and with no first wording."""
    if all(word.first_wording is None for word in transcript.words):
        return transcript
    if not verbatim:
        return replace(transcript, words=without_first_wording(transcript.words))
    words, source = verbatim_words(transcript), source_without_text(transcript)
    return replace(transcript, words=without_first_wording(words), source=source, tagging=None)


def source_without_text(transcript: Transcript) -> Source | None:
    """With places but no text to patch, captions keep their cues and are written afresh."""
    return Source("", spans=[Span(0, 0, 0)]) if transcript.from_captions else None


def _parts(removed: Word, before: Word) -> bool:
    return removed.has_hard_break or (bool(removed.space) and not before.space)
