"""Turns a caption file's cues into words, noting where each stands so that it can be patched."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from virgule.formats.builder import Builder, check_word_count
from virgule.formats.subtitles.cues.markup import Shown, clipped
from virgule.formats.subtitles.cues.raw_cue import RawCue, Voice
from virgule.formats.subtitles.cues.speakers import with_labels
from virgule.transcript.source import Source, Span
from virgule.transcript.times import shares
from virgule.transcript.tokens import split_word, tokenize
from virgule.transcript.transcript import MOST_WORDS, Transcript
from virgule.transcript.word import Style

NAMED_BY_FORMAT = "named by format"
"""In `Source.details` if speakers are in fields or tags. Only a label outlasts its cue."""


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
    labelled = None
    if not any(voice.name for cue in cues for voice in cue.voices):
        labelled = with_labels(text, cues)
    if not labelled and any(cue.voices for cue in cues):
        source.details[NAMED_BY_FORMAT] = "yes"
    word_timed = any(run.time is not None for cue in cues for run in cue.runs)
    speaker = None
    for cue, following in pairwise([*(labelled or cues), None]):
        assert cue
        parts, echoes = _parts(cue), [_parts(echo) for echo in cue.echoes]
        # Automatic captions stay on screen while the next are spoken.
        until = following.start if following and cue.start < following.start < cue.end else cue.end
        times = shares([part.shown.text for part in parts], cue.start, until)
        if cue.form:
            source.details[f"form {cue.text_start}"] = cue.form
        for index, part in enumerate(parts):
            number = builder.add_cue(cue.start, cue.end, joined=index > 0)
            for each in (parts, *echoes):
                if len(each) == len(parts):
                    _note(source, each[index], number)
            speaker = part.voice.name if part.voice else speaker if labelled else None
            _add_words(builder, part.shown, times[index], word_timed, speaker, number)
    return builder.build(source, language)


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
    styles, stamps = _styles_and_stamps(shown, tokens, times[0])
    for (first, start), (stop, end) in pairwise([*stamps.items(), (len(tokens), times[1])]):
        spread = shares([word for word, _ in tokens[first:stop]], start, end)
        for index, (begins, ends) in enumerate(spread, first):
            word, space = tokens[index]
            builder.add_word(
                word,
                begins,
                ends,
                speaker,
                space="\n" if "\n" in space or "\r" in space else space[:1] and " ",
                estimated=not word_timed or stop - first > 1,
                cue=cue,
                style=styles[index],
            )


def _styles_and_stamps(
    shown: Shown, tokens: Sequence[tuple[str, str]], start: int
) -> tuple[list[Style], dict[int, int]]:
    """Return each word's style, and the times that the cue gives, by the word's number."""
    if not any(run.style or run.time is not None for run in shown.runs):
        return [Style.PLAIN] * len(tokens), {0: start}
    offset = len(shown.text) - len(shown.text.lstrip())
    styles, stamps, passed, latest = [], {0: start}, 0, start
    for index, (word, space) in enumerate(tokens):
        at = shown.run_at(offset + len(split_word(word).before))
        styles.append(shown.runs[at].style)
        for run in shown.runs[passed : at + 1]:
            if run.time is not None:
                stamps[index] = latest = max(run.time, latest)
        # The time of a later syllable is not the next word's.
        passed = shown.run_at(offset + len(word) - 1) + 1
        offset += len(word) + len(space)
    return styles, stamps
