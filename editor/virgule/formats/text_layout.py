"""Remembers a text file's headings and line breaks, and puts them back around edited words."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from virgule.formats.builder import Builder
from virgule.formats.heading_writer import speaker_label, time_label
from virgule.formats.headings import in_brackets
from virgule.formats.passages import FIRM_BREAK
from virgule.formats.read_back import Labelling, forms_that_read_back
from virgule.formats.text_file import TextFile
from virgule.formats.timestamps import write_stamp
from virgule.transcript.source import Source
from virgule.transcript.transcript import Paragraph, Transcript
from virgule.transcript.word import Word

_HOLDS_TIME = re.compile(r"\d[:;.]\d")


class _Opening(NamedTuple):
    """All that stood before a passage, `gap + before + name + after`, and what closed it."""

    first: int
    """The id of the passage's first word. As read, ids rise through the file."""
    opens_paragraph: bool
    speaker: str | None
    gap: str
    """White space, and lines that are neither speech nor headings."""
    before: str
    name: str
    after: str
    closing: str = ""

    @property
    def has_heading(self) -> bool:
        return bool(self.before or self.name)


def read_with_layout(file: TextFile) -> Transcript:
    """Read the speech. `write_as_read` gives the file back as it was."""
    passages, builder = file.passages, Builder()
    firsts = passages.add_to(builder, file.style_at)
    line, counted = 1, 0
    for offset, message in sorted(passages.warnings):
        line, counted = line + passages.text.count("\n", counted, offset), offset
        builder.warn(message, line)
    text, openings, closed = file.source, [], 0
    for passage, first in zip(passages.all, firsts, strict=True):
        start, end = file.place(passage.start, passage.end)
        name = file.place(*passage.name, with_markup=False) if passage.name else (start, start)
        before = text[max(file.heading_place(passage.heading_start), closed) : name[0]].lstrip()
        gap = text[closed : name[0] - len(before)]
        closed = file.place(passage.start, passage.closed)[1]
        parts = gap, before, text[slice(*name)], text[name[1] : start], text[end:closed]
        openings.append(
            _Opening(first, passage.opens_paragraph, builder.words[first].speaker, *parts)
        )
    paragraph_gap = FIRM_BREAK if passages.are_captions else "\n\n"
    details = {
        "openings": json.dumps(openings),
        "word count": str(len(builder.words)),
        "paragraph gap": paragraph_gap.replace("\n", "\r\n" if "\r\n" in text else "\n"),
        "tail": text[closed:],
        **file.note_spellings(builder.words),
    }
    return builder.build(Source(file.FORMAT, details=details))


def _openings(source: Source) -> list[_Opening]:
    return [_Opening(*each) for each in json.loads(source.details.get("openings", "[]"))]


def speakers_as_read(source: Source) -> set[str]:
    return {each.speaker for each in _openings(source) if each.speaker}


def lone_label(source: Source | None) -> str | None:
    """Return a text file's only label, if it opens the file and may as well be speech."""
    if source is None or source.format != "txt":
        return None
    headed = [each for each in _openings(source) if each.has_heading]
    if len(headed) != 1 or (only := headed[0]).first or only.before or only.after != ": ":
        return None
    return only.name if only.name.isalpha() else None


def write_as_read(transcript: Transcript, source: Source, syntax: type[TextFile] = TextFile) -> str:
    """Keep the file's own line breaks, spacing and headings, wherever they still read back."""
    writer = _Writer(transcript, source, syntax)
    said = [(each.speaker, each.text) for each in writer.paragraphs]
    # Restoring `paris: we left` adds no word to it, though `Paris:` then looks like a label.
    only_restored = not transcript.speakers and [word.id for word in transcript.words] == list(
        range(int(source.details["word count"]))
    )
    surest = Labelling.BRACKETS if only_restored else Labelling.LABELLED
    return forms_that_read_back(said, writer.parts, syntax, surest)[1]


class _Writer:
    def __init__(self, transcript: Transcript, source: Source, syntax: type[TextFile]) -> None:
        # A break of ours is written only where the sentence's end is itself a correction.
        draft = transcript.copy()
        draft.words = words = [
            word._replace(flowed=False)
            if word.flowed and not word.mark_settled and word.mark_confidence is None
            else word
            for word in transcript.words
        ]
        self.paragraphs = list(draft.paragraphs())
        self._details, self._syntax, self._openings = source.details, syntax, _openings(source)
        self._spell = syntax.speller(source.details, self.paragraphs)
        self._timed = any(word.start is not None for word in words)

    def parts(self, forms: Sequence[Labelling]) -> list[str]:
        self._finder = finder = _Finder(self._openings, int(self._details["word count"]))
        self._closing = ""
        parts: list[str] = []
        last = None
        for paragraph, form in zip(self.paragraphs, forms, strict=True):
            opening = finder.for_paragraph(paragraph)
            asides = finder.take_asides()
            if not parts:
                gap = (self._openings[0].gap if self._openings else "") + asides.lstrip()
            elif opening and opening.opens_paragraph and opening.first:
                gap = asides or opening.gap
            else:
                gap = asides or self._details["paragraph gap"]
            if opening:
                gap, self._closing = self._closing + gap, opening.closing
            heading = self._heading(opening, paragraph, last, form)
            parts.append(gap + heading + "".join(self._speech(paragraph, form)))
            last = paragraph.speaker
        ending = self._closing + finder.take_asides(to_end=True).rstrip() + self._details["tail"]
        return [*parts[:-1], "".join(parts[-1:]) + ending]

    def _speech(self, paragraph: Paragraph, form: Labelling) -> Iterator[str]:
        one_line, previous, finder = form is Labelling.LABELLED, None, self._finder
        spell = self._syntax.spelled_afresh if one_line else self._spell
        for word in paragraph.words:
            text = spell(word)
            line = finder.for_word(word) if previous and word.id >= finder.next_first else None
            if not previous:
                text = self._syntax.as_speech(text) if form else text
            # The heading of a paragraph that was joined to this one goes with its break.
            elif line and not line.opens_paragraph and (previous.space or line.has_heading):
                if one_line:
                    yield f"{self._closing} {self._syntax.heading(_stamp(line, word.start), '')}"
                else:
                    gap = line.gap if line.gap.isspace() or not line.gap else "\n"
                    yield self._closing + gap
                    yield self._heading(line, paragraph, paragraph.speaker, form)
                    text = self._syntax.as_speech(text) if form else text
            else:
                yield (previous.cue is None and previous.file_space) or previous.space
            if line:
                self._closing = line.closing
            yield text
            previous = word

    def _heading(
        self, opening: _Opening | None, paragraph: Paragraph, last: str | None, form: Labelling
    ) -> str:
        speaker, syntax = paragraph.speaker, self._syntax
        if form is Labelling.LABELLED:
            return syntax.heading(_stamp(opening, paragraph.start), speaker_label(speaker, form))
        if opening and opening.name and speaker == opening.speaker and not (form and speaker):
            return opening.before + opening.name + opening.after
        if opening and opening.name and speaker:
            name, after = speaker, opening.after
            if opening.before.endswith("["):
                name = in_brackets(speaker)
            elif form:
                name = f"[{in_brackets(speaker)}]" + ":" * after.startswith(("\n", "\r"))
            return opening.before + syntax.escaped(name) + after
        kept = opening.before if opening and not opening.name else ""
        if speaker == last:
            return kept
        # Where stamps close the paragraphs, the one before gives this paragraph's start.
        timed = self._timed and not (kept or self._closing)
        time = time_label(paragraph.start if timed else None)
        return kept + syntax.heading(time, speaker_label(speaker, form))


def _stamp(opening: _Opening | None, time: int | None) -> str:
    """Write the time of a heading that had one, in the form that is read anywhere in a line."""
    if time is None or not (opening and _HOLDS_TIME.search(opening.before + opening.after)):
        return ""
    return f"[{write_stamp(time).removesuffix('.000')}] "


class _Finder:
    """Hands each opening to the first word that is left of its passage, in the file's order."""

    def __init__(self, openings: Sequence[_Opening], word_count: int) -> None:
        self._openings, self._word_count = openings, word_count
        self._firsts = [opening.first for opening in openings]
        self.next_first = 0
        """No word with a lower id has an opening left."""
        self._used, self._asides_taken = 0, 1

    def for_paragraph(self, paragraph: Paragraph) -> _Opening | None:
        """Words typed at the start of a paragraph go after its heading."""
        old = (word for word in paragraph.words if word.id < self._word_count)
        return self.for_word(next(old, paragraph.words[0]))

    def for_word(self, word: Word) -> _Opening | None:
        stop = bisect_right(self._firsts, word.id)
        if word.id >= self._word_count or stop <= self._used:
            return None
        # Whole lines may be gone. Of those in this paragraph, the fullest heading stays.
        start = stop - 1
        while start > self._used and not self._openings[start].opens_paragraph:
            start -= 1
        self._used = stop
        self.next_first = self._firsts[stop] if stop < len(self._firsts) else self._word_count
        fullest = max(
            reversed(self._openings[start:stop]),
            key=lambda each: (bool(each.name), each.has_heading, each.opens_paragraph),
        )
        return fullest._replace(closing=self._openings[stop - 1].closing)

    def take_asides(self, to_end: bool = False) -> str:
        """Return the lines passed so far that are not speech. No edit removes them."""
        stop = len(self._openings) if to_end else max(self._used, 1)
        gaps = [each.gap for each in self._openings[self._asides_taken : stop] if each.gap.strip()]
        self._asides_taken = stop
        return "".join(map(str.rstrip, gaps[:-1])) + "".join(gaps[-1:])
