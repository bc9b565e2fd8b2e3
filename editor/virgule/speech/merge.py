"""Brings what was heard in a snapshot into a transcript that may have been edited since."""

from collections.abc import Container, Sequence

from virgule.speech.speakers.turns import with_speakers
from virgule.transcript.edit import Edit, Origin, difference
from virgule.transcript.tokens import word_key
from virgule.transcript.word import Word


def merged(
    present: Sequence[Word],
    snapshot: Sequence[Word],
    heard: Sequence[Word],
    loose_breaks: Container[int] = (),
) -> Edit | None:
    """The user's own changes win: a retyped word keeps its time, and a chosen speaker stays.

    `loose_breaks` are the ids of words that end a paragraph only if the speaker changes there.
    """
    results = {old.id: (old, new) for old, new in zip(snapshot, heard, strict=True)}
    relabelled = any(old.speaker != new.speaker for old, new in results.values())
    former_names = {word.speaker for word in snapshot} | {None}
    words, speakers = list(present), {}
    for at, word in enumerate(present):
        old, new = results.get(word.id, (None, None))
        if old is None or new is None:
            if word.speaker and word.speaker not in former_names:
                speakers[at] = word.speaker
            continue
        if name := new.speaker if word.speaker == old.speaker else word.speaker:
            speakers[at] = name
        unchanged = (word.start, word.end) == (old.start, old.end)
        if unchanged and (word.text == old.text or word_key(word.text) == word_key(old.text)):
            words[at] = word._replace(
                start=new.start,
                end=new.end,
                estimated=new.estimated,
                unheard=new.unheard,
                heard_marks=new.heard_marks,
            )
        if word.id in loose_breaks and relabelled and word.has_hard_break:
            words[at] = words[at]._replace(space=" ")
    return difference(
        0, present, with_speakers(words, speakers) if relabelled else words, Origin.COMMAND
    )
