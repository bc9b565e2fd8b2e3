"""Turns captions for deaf viewers into plain subtitles: removes sound labels and names."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from virgule.captions.dashes import opens_with_dash, with_dash, without_dash
from virgule.captions.draft import Draft
from virgule.formats.subtitles.cues.layout import caption_spans
from virgule.transcript.edit import Edit
from virgule.transcript.roles import DASHES, contents_of
from virgule.transcript.transcript import CUES_EDITED, LABELS_FACT, Transcript
from virgule.transcript.word import Role, Word


def remove_sounds(transcript: Transcript) -> Edit | None:
    """Remove labels such as `[door slams]`, and any caption or dash that is left with no words."""
    words = transcript.words
    roles = contents_of(words, transcript.is_captioned).roles
    gone = {at for at, role in enumerate(roles) if role is Role.SOUND}
    return _without(transcript, gone, None) if gone else None


def remove_names(transcript: Transcript, dash: str) -> Edit | None:
    """Stop naming speakers on screen. Where two share a caption, each gets a `dash`."""
    words = transcript.words
    roles = contents_of(words, transcript.is_captioned).roles
    gone = {
        at
        for at, role in enumerate(roles)
        if role is Role.TURN and words[at].text.strip(DASHES + ">")
    }
    return _without(transcript, gone, dash) if gone or transcript.speakers else None


def _without(transcript: Transcript, gone: set[int], dash: str | None) -> Edit:
    words = transcript.words
    draft, turns = (
        Draft(transcript, range(len(words))),
        contents_of(words, transcript.is_captioned).turns,
    )
    if dash is not None and transcript.speakers:
        draft.facts[LABELS_FACT] = "off"
    if not transcript.is_captioned:
        del draft.facts[CUES_EDITED]
    dashed: dict[int, str] = {}
    for span in caption_spans(transcript.words, transcript.cues):
        parts = list(_turns(words, span, turns))
        said = [
            left
            for part in parts
            if (
                left := [at for at in part if at not in gone and words[at].text.strip(DASHES + ">")]
            )
        ]
        own = next(
            (words[part.start] for part in parts if opens_with_dash(words[part.start])), None
        )
        if gone.isdisjoint(span) and (dash is None or own):
            continue
        shared = len(said) > 1 and transcript.is_captioned
        style = dash if own is None else own.text[0] + " " * (len(own.text) == 1)
        for part in parts:
            left = next((each for each in said if each[0] in part), [])
            gone.update(at for at in part if not left or (at < left[0] and words[at].text != ">>"))
            if left and (own or (shared and style)):
                dashed[words[left[0]].id] = style if shared and style else ""
    draft.drop(gone)
    draft.words = [
        each
        for word in draft.words
        for each in (_dashed(word, dashed[word.id], transcript) if word.id in dashed else [word])
    ]
    return draft.edit()


def _dashed(word: Word, dash: str, transcript: Transcript) -> list[Word]:
    bare = without_dash([word])
    return with_dash(bare, dash, transcript.new_id) if dash else bare


def _turns(words: Sequence[Word], span: range, turns: set[int]) -> Iterator[range]:
    starts = [at for at in span[1:] if at in turns or words[at].speaker != words[at - 1].speaker]
    return (range(*edges) for edges in pairwise([span.start, *starts, span.stop]))
