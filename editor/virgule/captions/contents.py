"""Adds and deletes captions, and sets how they look. Each function returns one edit."""

from collections.abc import Callable

from virgule.captions.draft import Draft, spaced
from virgule.captions.track import Track
from virgule.errors import VirguleError
from virgule.formats.subtitles.cues.rules import CueRules
from virgule.transcript.edit import Edit
from virgule.transcript.times import shares
from virgule.transcript.tokens import tokenize
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Cue, Role, Style, Word

_NEW_CAPTION_MS, _LEAST_ROOM_MS = 2000, 200


def insert_caption(track: Track, rules: CueRules, moment: int, text: str = "") -> Edit:
    """Begin a caption in the silence at `moment`. It lasts two seconds, or until the next."""
    transcript, tokens = track.transcript, list(tokenize(" ".join(text.split()))) or [("", "")]
    if transcript.words and not len(track):
        raise VirguleError("there are no captions yet; cut them first")
    row = track.rows_before(moment)
    start = max(moment, track.cue(row - 1).end + rules.gap_ms) if row else moment
    end = start + _NEW_CAPTION_MS
    end = min(end, track.cue(row).start - rules.gap_ms) if row < len(track) else end
    if end - start < _LEAST_ROOM_MS or start - moment > rules.gap_ms:
        raise VirguleError("there is no room for a caption here; go to a silence")
    at = track.span(row, 0).start
    draft = Draft(transcript, range(max(at - 1, 0), min(at + 1, len(transcript.words))), rules)
    old, first = draft.words, min(at, 1)
    speaker = old[0].speaker if old else None
    times = shares([each for each, _ in tokens], start, end)
    new = [
        Word(transcript.new_id(), each, space, begins, ends, True, speaker)
        for (each, space), (begins, ends) in zip(tokens, times, strict=True)
    ]
    draft.words = [*old[:first], *new, *old[first:]]
    for junction in (first - 1, first + len(new) - 1):
        if 0 < junction + 1 < len(draft.words):
            draft.words[junction] = spaced(*draft.words[junction : junction + 2])
    draft.add_caption(range(first, first + len(new)), Cue(start, end))
    return draft.edit()


def delete_captions(track: Track, rows: range) -> Edit:
    draft = Draft(track.transcript, track.span(rows.start, len(rows)))
    if len(rows) == len(track):  # What is typed next needs a caption to go into.
        draft.words = [draft.words[0]._replace(id=track.transcript.new_id(), text="", space="")]
    else:
        draft.drop(range(len(draft.words)))
    return draft.edit()


def toggle_style(transcript: Transcript, span: range, style: Style) -> Edit:
    """Give the words a style, such as italics, or take it away if they all have it."""
    has = all(style in transcript.words[at].style for at in span if transcript.words[at].text)
    return _changed(
        transcript, span, lambda w: w._replace(style=w.style & ~style | style * (not has))
    )


def set_place(track: Track, rows: range, place: int) -> Edit:
    """Move captions on screen, to a place that is numbered as on a number pad."""
    span = track.span(rows.start, len(rows))
    return _changed(track.transcript, span, lambda word: word._replace(place=place))


def set_role(track: Track, rows: range, role: Role) -> Edit:
    """Say that captions are speech, on-screen text or lyrics, where their file does not."""
    span = track.span(rows.start, len(rows))
    return _changed(track.transcript, span, lambda word: word._replace(role=role))


def _changed(transcript: Transcript, span: range, change: Callable[[Word], Word]) -> Edit:
    draft = Draft(transcript, span)
    draft.words = list(map(change, draft.words))
    return draft.edit()
