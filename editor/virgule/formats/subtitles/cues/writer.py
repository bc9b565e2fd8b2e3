"""Writes a caption file, by patching or afresh, so that it reads back as what was written."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from virgule.formats.contract import FormatError, Input, Options
from virgule.formats.lines import with_line_feeds
from virgule.formats.subtitles.cues.layout import Caption, captions, labelled
from virgule.formats.subtitles.cues.markup import JOINER, Dialect, Patch
from virgule.formats.subtitles.cues.patch import applied, corrections, name_at
from virgule.formats.subtitles.cues.places import row_of
from virgule.formats.subtitles.cues.reader import NAMED_BY_FORMAT
from virgule.formats.subtitles.cues.rebuild import Blocks, Label, rebuilt
from virgule.formats.subtitles.cues.speakers import bracketed
from virgule.transcript.source import Source
from virgule.transcript.transcript import CUES_EDITED, LABELS_FACT, Transcript

_SAMPLED_LINES = 400
_Read = Callable[[str], Transcript]


class Writer(NamedTuple):
    """Writes one caption format."""

    name: str
    dialect: Dialect
    read: Callable[[Input], Transcript]
    afresh: Callable[[Sequence[Caption]], str]
    blocks: Blocks | None
    names_speakers: bool = True
    """The format has a place of its own for a speaker, which is not shown."""
    completed: Callable[[str], str] = str
    """Declares what rewritten cues refer to, in a file that is changed in place."""

    def write(self, transcript: Transcript, options: Options) -> str:
        read = lru_cache(2)(lambda text: self.read(Input(text.encode(), encoding="utf-8")))
        text, source = self._with_labels(transcript, options, read), transcript.source
        if not (source and source.format == self.name and _first_repeat(source)):
            return text
        if text == source.text or _by_cue(read(text)) == _by_cue(transcript):
            return text
        # After these edits, the lines of rolling captions would no longer be known as repeats.
        plain = transcript.copy()
        plain.source = replace(source, text="")
        return self._with_labels(plain, options, read)

    def _with_labels(self, transcript: Transcript, options: Options, read: _Read) -> str:
        """Whether `Ana:` is a label depends on the whole file, so the reader is asked."""
        text, labels = self._rendered(transcript, options, set(), read)
        unchanged = transcript.source is not None and text == transcript.source.text
        if unchanged or not (labels or any(":" in word.text for word in transcript.words)):
            return text
        found, in_brackets = _labels(read(text)), set[str]()
        while missed := labels - in_brackets - {name for name, _ in found}:
            in_brackets |= missed
            text, labels = self._rendered(transcript, options, in_brackets, read)
            found = _labels(read(text))
        labels |= {bracketed(name)[1:-1] for name in in_brackets}
        unmeant = [at for name, at in found if name not in labels and text[at] != "("]
        return applied(text, [Patch(at, at, JOINER) for at in unmeant])

    def _rendered(
        self, transcript: Transcript, options: Options, in_brackets: set[str], read: _Read
    ) -> tuple[str, set[str]]:
        """Return the file, and the names that it is meant to have as labels."""
        labels: set[str] = set()

        def label(name: str) -> str:
            labels.add(name)
            return bracketed(name) if name in in_brackets else name

        source, choice = transcript.source, transcript.facts.get(LABELS_FACT)
        if source and source.format == self.name and source.text:
            if not source.spans and not any(word.text for word in transcript.words):
                return with_line_feeds(source.text), labels
            if source.spans:
                if (text := self._in_place(transcript, source, options, label, read)) is not None:
                    return text if _first_repeat(source) else _not_rolling(text, read), labels
                labels.clear()
        result = captions(transcript, options)
        in_text = choice == "on" or not self.names_speakers
        text = self.afresh(labelled(result, label) if in_text else result)
        return _not_rolling(text, read), labels

    def _in_place(
        self, transcript: Transcript, source: Source, options: Options, label: Label, read: _Read
    ) -> str | None:
        had_labels = NAMED_BY_FORMAT not in source.details
        choice = transcript.facts.get(LABELS_FACT)
        wants_labels = choice == "on" if choice else had_labels
        same_names = not transcript.speakers or (options.speakers and wants_labels == had_labels)
        if CUES_EDITED not in transcript.facts and (same_names or not options.speakers):
            patches = corrections(transcript, source, self.dialect, label) if same_names else None
            if patches is not None or not same_names:
                return None if patches is None else applied(source.text, patches)
        original = read(source.text)
        if not (self.blocks and original.source and original.source.spans == source.spans):
            return None
        original.source.newline = source.newline
        wanted = captions(transcript, options)
        in_text = wants_labels or not self.names_speakers
        text = rebuilt(
            transcript,
            original,
            wanted,
            self.dialect,
            self.blocks,
            label if same_names else None,
            lambda caption: labelled([caption], label)[0] if in_text else caption,
        )
        text = text and self.completed(text)
        # Times and speakers may be inherited from outside a cue, so the reader is asked.
        try:
            found = captions(read(text), Options()) if text else []
        except FormatError:  # Such as a style that needs a namespace which the file lacks.
            return None
        same = _outline(found, not in_text) == _outline(wanted, not in_text)
        places = {(_hundredths(each.start), row_of(each.place)) for each in found}
        placed = all((_hundredths(c.start), row_of(c.place)) in places for c in wanted if c.place)
        return text if same and placed else None


def _first_repeat(source: Source) -> int | None:
    """Return where a cue's text first stands again, as in rolling captions."""
    spans = [span for span in source.spans if not span.names_speaker]
    return next((again.start for span, again in pairwise(spans) if span.cue == again.cue), None)


def _not_rolling(text: str, read: _Read) -> str:
    """Mark a line that is really said again, if the file would be taken for rolling captions."""
    lines = [line for line in map(str.strip, text.splitlines()[:_SAMPLED_LINES]) if line]
    if len(set(lines)) == len(lines) or not (source := read(text).source):
        return text
    at = _first_repeat(source)
    return text if at is None else applied(text, [Patch(at, at, JOINER)])


def _by_cue(transcript: Transcript) -> list[tuple[int, str]]:
    starts = groupby(transcript.words, lambda w: w.cue is not None and transcript.cues[w.cue].start)
    return [(at, text) for at, words in starts if (text := "".join([w.text for w in words]))]


def _labels(written: Transcript) -> list[tuple[str, int]]:
    source = written.source
    if source is None or NAMED_BY_FORMAT in source.details:
        return []
    names = [(name_at(source, span), span.start) for span in source.spans if span.names_speaker]
    return [(name, at) for name, at in names if name]


def _outline(result: Sequence[Caption], with_speakers: bool) -> set[tuple[int, int, str]]:
    return {
        (_hundredths(each.start), _hundredths(each.end), with_speakers * (line.speaker or ""))
        for each in result
        for line in each.lines
    }


def _hundredths(milliseconds: int) -> int:
    """ASS holds no finer times."""
    return (milliseconds + 5) // 10
