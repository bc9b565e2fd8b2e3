"""Cuts a transcript into captions anew, at sentences and clauses."""

import math
from collections.abc import Sequence

from virgule.captions.cue_times import timed
from virgule.captions.draft import Draft
from virgule.errors import VirguleError
from virgule.formats.subtitles.cues.cutter import Cutter, turn_starts
from virgule.formats.subtitles.cues.layout import spoken_span
from virgule.formats.subtitles.cues.rules import Rules, label_of, width
from virgule.tasks import Progress, unwatched
from virgule.transcript.edit import Edit
from virgule.transcript.identification import language_of
from virgule.transcript.times import with_estimated_times
from virgule.transcript.transcript import LABELS_FACT, Transcript, one_line
from virgule.transcript.word import Word


def recut(
    transcript: Transcript,
    rules: Rules,
    labels: bool = False,
    span: range | None = None,
    progress: Progress = unwatched,
) -> Edit:
    """Cut all the words, or the whole captions in `span`, between their neighbours' times."""
    whole = transcript.words
    span = range(len(whole)) if span is None else span
    draft = Draft(transcript, span)
    if transcript.speakers:
        draft.facts[LABELS_FACT] = "on" if labels else "off"
    draft.close_up()
    places = draft.spoken()
    words = with_estimated_times([draft.words[at] for at in places])
    if not words or words[0].start is None:
        missing = "the words have no times" if words else "there are no words"
        raise VirguleError(f"captions cannot be cut, as {missing}")
    before = whole[span.start - 1] if span.start else None
    after = whole[span.stop] if span.stop < len(whole) else None
    labelled = set(turn_starts(words, before and before.speaker) if labels else ())
    cutter = Cutter(words, rules, language_of(transcript), labelled)
    cuts = cutter.cues(progress=progress)
    earliest, latest = 0, math.inf
    if before and before.cue is not None:
        earliest = transcript.cues[before.cue].end + rules.gap_ms
    if after and after.cue is not None:
        latest = transcript.cues[after.cue].start - rules.gap_ms
    spoken = [spoken_span(words[cut.start : cut.stop]) for cut in cuts]
    sizes = [_size(words[cut.start : cut.stop], cut.start in labelled) for cut in cuts]
    edges = [0, *places[1:], len(span)]
    for cut, cue in zip(cuts, timed(spoken, sizes, rules, earliest, latest), strict=True):
        own = range(edges[cut.start], edges[cut.stop])
        draft.add_caption(own, cue)
        draft.set_lines(own, [places[at - 1] for at in cutter.lines(cut.start, cut.stop)])
    return draft.edit()


def _size(words: Sequence[Word], labelled: bool) -> int:
    return width(labelled * label_of(words[0].speaker or "") + one_line(words))
