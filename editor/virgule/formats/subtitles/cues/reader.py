"""Turns a caption file's cues into words, noting where each stands so that it can be patched."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from virgule.formats.builder import Builder, check_word_count
from virgule.formats.subtitles.cues.highlights import without_highlights
from virgule.formats.subtitles.cues.markup import Run, Shown, clipped
from virgule.formats.subtitles.cues.places import BOTTOM, row_of
from virgule.formats.subtitles.cues.raw_cue import RawCue, Voice
from virgule.formats.subtitles.cues.signs import mark_signs, mark_translations
from virgule.formats.subtitles.cues.speakers import with_labels
from virgule.transcript.source import Source, Span
from virgule.transcript.times import shares
from virgule.transcript.tokens import split_word, tokenize
from virgule.transcript.transcript import MOST_WORDS, Transcript

NAMED_BY_FORMAT = "named by format"
"""In `Source.details` if speakers are in fields or tags. Only a label outlasts its cue."""
_LOOKAHEAD = 10


class _Part(NamedTuple):
    """What one speaker says in a cue."""

    voice: Voice | None
    start: int
    end: int
    shown: Shown


def read_cues(
    name: str, text: str, cues: Sequence[RawCue], builder: Builder, language: str | None = None
) -> Transcript:
    source = Source(name, text=text)
    cues, labelled = without_highlights(cues), None
    if not any(voice.name for cue in cues for voice in cue.voices):
        labelled = with_labels(text, cues)
    if not labelled and any(cue.voices for cue in cues):
        source.details[NAMED_BY_FORMAT] = "yes"
    word_timed = any(run.time is not None for cue in cues for run in cue.runs)
    # Some tools align every cue to the left, which says nothing about any one of them.
    placed = len({cue.place for cue in cues}) > 1 or any(row_of(c.place) != BOTTOM for c in cues)
    speaker = None
    for at, cue in enumerate(labelled or cues):
        parts, echoes = _parts(cue), [_parts(echo) for echo in cue.echoes]
        until = _spoken_until(cue, cues[at + 1 : at + _LOOKAHEAD])
        times = shares([part.shown.text for part in parts], cue.start, until)
        if cue.form:
            source.details[f"form {cue.text_start}"] = cue.form
        first = len(builder.words)
        for index, part in enumerate(parts):
            number = builder.add_cue(cue.start, cue.end, joined=index > 0)
            for each in (parts, *echoes):
                if len(each) == len(parts):
                    _note(source, each[index], number)
            speaker = part.voice.name if part.voice else speaker if labelled else None
            _add_words(builder, part.shown, times[index], word_timed, speaker, number)
        place = cue.place if placed and cue.place != BOTTOM else None
        if place or cue.role:
            own = builder.words[first:]
            builder.words[first:] = [word._replace(place=place, role=cue.role) for word in own]
    mark_signs(builder.words)
    mark_translations(builder.words, builder.cues)
    return builder.build(source, language)


def _spoken_until(cue: RawCue, later: Sequence[RawCue]) -> int:
    """Automatic captions stay on screen while the next are spoken. A sign cuts no speech short."""
    starts = (each.start for each in later if (each.place, each.role) == (cue.place, cue.role))
    following = next(starts, cue.end)
    return following if cue.start < following < cue.end and not cue.role else cue.end


def _parts(cue: RawCue) -> list[_Part]:
    edges = [*(voice.part_start for voice in cue.voices), cue.text_end]
    starts = [cue.text_start, *(voice.text_start for voice in cue.voices)]
    parts = [
        _Part(voice, start, end, Shown(clipped(cue.runs, start, end)))
        for voice, start, end in zip([None, *cue.voices], starts, edges, strict=True)
    ]
    return parts if parts[0].shown.text.strip() or not cue.voices else parts[1:]


def _note(source: Source, part: _Part, cue: int) -> None:
    source.spans.append(Span(part.start, part.end, cue))
    if (voice := part.voice) and voice.place:
        source.spans.append(Span(*voice.place, cue, names_speaker=True))
        if source.text[slice(*voice.place)] != voice.name:
            source.details[f"name {voice.place[0]}"] = voice.name
        if voice.form:
            source.details[f"form {voice.place[0]}"] = voice.form


def _add_words(
    builder: Builder,
    shown: Shown,
    times: tuple[int, int],
    word_timed: bool,
    speaker: str | None,
    cue: int,
) -> None:
    check_word_count(len(shown.text.split(maxsplit=MOST_WORDS)))
    tokens = list(tokenize(shown.text.rstrip() + " "))
    runs, stamps = _runs_and_stamps(shown, tokens, times[0])
    for (first, start), (stop, end) in pairwise([*stamps.items(), (len(tokens), times[1])]):
        if stop > first and (until := runs[stop - 1].until) and start < until < end:
            end = until
        spread = shares([word for word, _ in tokens[first:stop]], start, end)
        for index, (begins, ends) in enumerate(spread, first):
            (word, space), run = tokens[index], runs[index]
            builder.add_word(
                word,
                begins,
                ends,
                speaker,
                space="\n" if "\n" in space or "\r" in space else space[:1] and " ",
                estimated=not word_timed or stop - first > 1,
                cue=cue,
                style=run.style,
            )
            if run.colour:
                builder.words[-1] = builder.words[-1]._replace(colour=run.colour)


def _runs_and_stamps(
    shown: Shown, tokens: Sequence[tuple[str, str]], start: int
) -> tuple[list[Run], dict[int, int]]:
    """Return the run that styles each word, and the times that the cue gives, by word number."""
    if not any(run.style or run.colour or run.time is not None for run in shown.runs):
        return [Run(0, 0, "")] * len(tokens), {0: start}
    offset = len(shown.text) - len(shown.text.lstrip())
    runs, stamps, passed, latest = [], {0: start}, 0, start
    for index, (word, space) in enumerate(tokens):
        at = shown.run_at(offset + len(split_word(word).before))
        for run in shown.runs[passed : at + 1]:
            if run.time is not None:
                stamps[index] = latest = max(run.time, latest)
        # The time of a later syllable is not the next word's.
        passed = shown.run_at(offset + len(word) - 1) + 1
        runs.append(shown.runs[at]._replace(until=shown.runs[passed - 1].until))
        offset += len(word) + len(space)
    return runs, stamps
