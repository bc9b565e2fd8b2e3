"""Edits to who said what, and to where the paragraphs part."""

from virgule.transcript.edit import Edit, Origin, difference
from virgule.transcript.flow import flowed
from virgule.transcript.pieces import is_long
from virgule.transcript.tokens import is_han, split_word
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word


def rename_speaker(transcript: Transcript, old: str, new: str) -> Edit | None:
    """With another speaker's name, this merges the two."""
    name = " ".join(new.split())
    words = transcript.words
    renamed = [word._replace(speaker=name) if word.speaker == old else word for word in words]
    return difference(0, words, renamed, Origin.COMMAND) if name else None


def assign_speaker(transcript: Transcript, span: range, speaker: str) -> Edit | None:
    """Give words to a speaker. Part of a paragraph becomes a paragraph of its own."""
    name, words, start = " ".join(speaker.split()), transcript.words, max(span.start - 1, 0)
    if not (name and span):
        return None
    old = words[start : span.stop]
    new = [w._replace(speaker=name) if i in span else w for i, w in enumerate(old, start)]
    if span.start and old[0].speaker != name and not old[0].ends_paragraph:
        new[0] = _closing(new[0])
    if span.stop < len(words) and words[span.stop].speaker != name and not old[-1].ends_paragraph:
        new[-1] = _closing(new[-1])
    return difference(start, old, new, Origin.COMMAND)


def label_as_speech(transcript: Transcript, name: str) -> Edit | None:
    """Turn a speaker that was read from the text's first word back into that word."""
    words = transcript.words
    freed = [word._replace(speaker=None) if word.speaker == name else word for word in words]
    return difference(0, words, [Word(transcript.new_id(), f"{name}:"), *freed], Origin.COMMAND)


def split_paragraph(transcript: Transcript, index: int) -> Edit | None:
    """Begin a paragraph at this word."""
    if not 0 < index < len(transcript.words):
        return None
    before = transcript.words[index - 1]
    return difference(index - 1, [before], [_closing(before)], Origin.COMMAND)


def join_paragraphs(transcript: Transcript, first: int, count: int) -> Edit | None:
    """Make one of these shown paragraphs. The words keep their speakers."""
    span = transcript.word_range(first, count)
    old = transcript.words[span.start : span.stop]
    new = [word for word in old[:-1] if word.text] + old[-1:]
    for index, word in enumerate(new[:-1]):
        if word.ends_paragraph:
            sides = (split_word(each.text).core for each in (word, new[index + 1]))
            space = "" if all(map(is_han, sides)) else " "
            new[index] = word._replace(space=space, flowed=False, file_space=None)
    # Each keystroke lays out its whole paragraph, so a very long one gets breaks of our own.
    return difference(span.start, old, flowed(new) if is_long(old, new) else new, Origin.COMMAND)


def _closing(word: Word) -> Word:
    if word.space.endswith("\n"):
        return word
    return word._replace(space="\n", flowed=False, file_space=None)
