"""Writes a caption file, by patching or afresh, so that it reads back as what was written."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from virgule.formats.contract import FormatError, Input, Options
from virgule.formats.lines import with_line_feeds
from virgule.formats.subtitles.cues.layout import Caption, Line, captions
from virgule.formats.subtitles.cues.markup import JOINER, Dialect, Patch
from virgule.formats.subtitles.cues.patch import applied, corrections, name_at
from virgule.formats.subtitles.cues.reader import NAMED_BY_FORMAT
from virgule.formats.subtitles.cues.rebuild import Blocks, Label, rebuilt
from virgule.formats.subtitles.cues.rules import label_of
from virgule.formats.subtitles.cues.speakers import bracketed
from virgule.transcript.source import Source
from virgule.transcript.transcript import CUES_EDITED, LABELS_FACT, Transcript
from virgule.transcript.word import Style

_Read = Callable[[str], Transcript]


class Writer(NamedTuple):
    name: str
    dialect: Dialect
    read: Callable[[Input], Transcript]
    afresh: Callable[[Sequence[Caption]], str]
    blocks: Blocks | None
    names_speakers: bool = True
    """The format has a place of its own for a speaker, which is not shown."""

    def write(self, transcript: Transcript, options: Options) -> str:
        """Whether `Ana:` is a label depends on the whole file, so the reader is asked."""
        read = lru_cache(2)(lambda text: self.read(Input(text.encode(), encoding="utf-8")))
        text, labels = self._rendered(transcript, options, set(), read)
        unchanged = transcript.source is not None and text == transcript.source.text
        if unchanged or not (labels or any(":" in word.text for word in transcript.words)):
            return text
        found = _labels(read(text))
        if missed := labels - {name for name, _ in found}:
            text, labels = self._rendered(transcript, options, missed, read)
            labels |= {bracketed(name)[1:-1] for name in missed}
            found = _labels(read(text))
        return applied(text, [Patch(at, at, JOINER) for name, at in found if name not in labels])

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
                    return text, labels
                labels.clear()
        result = captions(transcript, options)
        in_text = choice == "on" or not self.names_speakers
        return self.afresh(_labelled(result, label) if in_text else result), labels

    def _in_place(
        self, transcript: Transcript, source: Source, options: Options, label: Label, read: _Read
    ) -> str | None:
        had_labels = NAMED_BY_FORMAT not in source.details
        choice = transcript.facts.get(LABELS_FACT)
        wants_labels = choice == "on" if choice else had_labels
        same_names = not transcript.speakers or (options.speakers and wants_labels == had_labels)
        if CUES_EDITED not in transcript.facts and (same_names or not options.speakers):
            patches = corrections(transcript, source, self.dialect, label) if same_names else None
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
            lambda caption: _labelled([caption], label)[0] if in_text else caption,
        )
        if text and not options.speakers and _still_names(text, original.source, transcript):
            return None
        # Times and speakers may be inherited from outside a cue, so the reader is asked.
        try:
            found = captions(read(text), Options()) if text else []
        except FormatError:  # Such as a style that needs a namespace which the file lacks.
            return None
        return text if _outline(found, not in_text) == _outline(wanted, not in_text) else None


def _still_names(text: str, source: Source, transcript: Transcript) -> bool:
    """Tell whether what was kept of the file, such as a style or a comment, names a speaker."""
    names = {name_at(source, span).strip() for span in source.spans if span.names_speaker} - {""}
    if not names:
        return False
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")
    return len(pattern.findall(text)) > len(pattern.findall(transcript.text))


def _labels(written: Transcript) -> list[tuple[str, int]]:
    source = written.source
    if source is None or NAMED_BY_FORMAT in source.details:
        return []
    return [(name_at(source, span), span.start) for span in source.spans if span.names_speaker]


def _outline(result: Sequence[Caption], with_speakers: bool) -> set[tuple[int, int, str]]:
    return {  # ASS holds hundredths of a second.
        ((each.start + 5) // 10, (each.end + 5) // 10, with_speakers * (line.speaker or ""))
        for each in result
        for line in each.lines
    }


def _labelled(result: Sequence[Caption], label: Label) -> list[Caption]:
    """Make each speaker's name a word of the line where the turn begins."""

    def with_label(line: Line) -> Line:
        if not (line.speaker and line.opens_turn):
            return Line(line.words, None)
        text = label_of(label(line.speaker)).rstrip()
        name = line.words[0]._replace(text=text, space=" ", style=Style.PLAIN)
        return Line([name, *line.words], None)

    return [caption._replace(lines=list(map(with_label, caption.lines))) for caption in result]
