"""Turns captions for deaf viewers into plain subtitles: removes sound labels and names."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from virgule.captions.dashes import with_dash, without_dash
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
    """Remove these words. With a `dash`, names are going, and it shows the turns in their place."""
    words, draft = transcript.words, Draft(transcript, range(len(transcript.words)))
    turns = contents_of(words, transcript.is_captioned).turns
    if dash is not None and transcript.speakers:
        draft.facts[LABELS_FACT] = "off"
    if not transcript.is_captioned:
        del draft.facts[CUES_EDITED]
    dashes: dict[int, str] = {}
    for span in caption_spans(words, transcript.cues):
        named = dash is not None and len({words[at].speaker for at in span}) > 1
        if named or not gone.isdisjoint(span):
            parts = list(_turns(words, span, turns))
            dashes |= _mend_turns(words, parts, gone, dash if transcript.is_captioned else None)
    draft.drop(gone)
    draft.words = [
        each
        for word in draft.words
        for each in (_dashed(word, dashes[word.id], transcript) if word.id in dashes else [word])
    ]
    return draft.edit()


def _mend_turns(
    words: Sequence[Word], parts: Sequence[range], gone: set[int], dash: str | None
) -> dict[int, str]:
    """Add a caption's lone dashes to `gone`. Return the dash for each turn's first word, by id."""
    openers = [words[part.start].text for part in parts]
    if own := next((text for text in openers if text[:1] and text[0] in DASHES), ""):
        dash = own[0] + " " * (len(own) == 1)
    elif any(text.startswith(">") for text in openers):
        dash = None
    firsts = []
    for part in parts:
        said = (at for at in part if at not in gone and words[at].text.strip(DASHES + ">"))
        first = next(said, part.stop)
        firsts += [words[first].id] if first in part else []
        gone.update(at for at in range(part.start, first) if first not in part or dash)
    return dict.fromkeys(firsts, dash * (len(firsts) > 1)) if dash else {}


def _dashed(word: Word, dash: str, transcript: Transcript) -> list[Word]:
    bare = without_dash([word])
    return with_dash(bare, dash, transcript.new_id) if dash else bare


def _turns(words: Sequence[Word], span: range, turns: set[int]) -> Iterator[range]:
    starts = [at for at in span[1:] if at in turns or words[at].speaker != words[at - 1].speaker]
    return (range(*edges) for edges in pairwise([span.start, *starts, span.stop]))
