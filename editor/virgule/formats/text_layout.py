"""Remembers a text file's headings and line breaks, and puts them back around edited words."""

import json
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from virgule.formats.contract import Options
from virgule.formats.heading_writer import heading_parts
from virgule.formats.passages import FIRM_BREAK, Passages
from virgule.transcript.source import Source
from virgule.transcript.tokens import tokenize
from virgule.transcript.transcript import Paragraph, Transcript
from virgule.transcript.word import Word


class _Opening(NamedTuple):
    """All that stood before a passage: `gap + before + name + after`."""

    first: int
    """The id of the passage's first word. As read, ids rise through the file."""
    opens_paragraph: bool
    speaker: str | None
    gap: str
    before: str
    name: str
    after: str

    @property
    def has_heading(self) -> bool:
        return bool(self.before or self.name)


def layout_details(
    passages: Passages, firsts: Sequence[int], words: Sequence[Word]
) -> dict[str, str]:
    """Return the `Source.details` that `write_as_read` needs."""
    text, openings, end = passages.text, [], 0
    written: list[str] = []
    for passage, first in zip(passages.all, firsts, strict=True):
        name_start, name_end = passage.name or (passage.start, passage.start)
        before = text[end:name_start].lstrip()
        gap = text[end : name_start - len(before)]
        parts = gap, before, text[name_start:name_end], text[name_end : passage.start]
        openings.append(_Opening(first, passage.opens_paragraph, words[first].speaker, *parts))
        written += [word for word, _ in tokenize(text[passage.start : passage.end])]
        end = passage.end
    # The editor shows a stand-in for characters that it cannot hold.
    originals = [
        (w.id, w.text, was) for w, was in zip(words, written, strict=True) if w.text != was
    ]
    paragraph_gap = FIRM_BREAK if passages.are_captions else "\n\n"
    return {
        "openings": json.dumps(openings),
        "originals": json.dumps(originals),
        "word count": str(len(words)),
        "paragraph gap": paragraph_gap.replace("\n", "\r\n" if "\r\n" in text else "\n"),
        "tail": text[end:],
    }


def lone_label(source: Source | None) -> str | None:
    """Return a text file's only label, if it opens the file and may as well be speech."""
    if source is None or source.format != "txt":
        return None
    openings = [_Opening(*each) for each in json.loads(source.details.get("openings", "[]"))]
    headed = [each for each in openings if each.has_heading]
    if len(headed) != 1 or (only := headed[0]).first or only.before or only.after != ": ":
        return None
    return only.name if only.name.isalpha() else None


def write_as_read(transcript: Transcript, source: Source) -> str:
    """Keep the file's own line breaks, spacing and headings."""
    details = source.details
    openings = [_Opening(*each) for each in json.loads(details["openings"])]
    originals = {(id_, shown): was for id_, shown, was in json.loads(details["originals"])}
    timed = any(word.start is not None for word in transcript.words)
    finder = _Finder(openings, int(details["word count"]))
    pieces: list[str] = []
    speaker = None
    for paragraph in _paragraphs(transcript):
        opening = finder.for_paragraph(paragraph)
        if not pieces:
            pieces.append(openings[0].gap if openings else "")
        elif opening and opening.opens_paragraph:
            pieces.append(opening.gap)
        else:
            pieces.append(details["paragraph gap"])
        pieces.append(_heading(opening, paragraph, speaker, timed))
        speaker, previous = paragraph.speaker, None
        for word in paragraph.words:
            if previous:
                # The heading of a paragraph that was joined to this one goes with its break.
                line = finder.for_word(word)
                if line and not line.opens_paragraph and (previous.space or line.has_heading):
                    pieces += [line.gap, _heading(line, paragraph, speaker, timed)]
                else:
                    pieces.append((previous.cue is None and previous.file_space) or previous.space)
            pieces.append(originals.get((word.id, word.text), word.text))
            previous = word
    return "".join(pieces) + details["tail"]


def _paragraphs(transcript: Transcript) -> list[Paragraph]:
    """Write a break of ours only where the sentence's end is itself a correction."""
    words = [
        word._replace(flowed=False)
        if word.flowed and not word.mark_settled and word.mark_confidence is None
        else word
        for word in transcript.words
    ]
    return list(Transcript(words).paragraphs())


def _heading(opening: _Opening | None, paragraph: Paragraph, last: str | None, timed: bool) -> str:
    speaker = paragraph.speaker
    if opening and opening.name and speaker == opening.speaker:
        return opening.before + opening.name + opening.after
    if opening and opening.name and speaker:
        return opening.before + speaker + opening.after
    kept = opening.before if opening and not opening.name else ""
    if speaker == last:
        return kept
    return kept + "".join(heading_parts(paragraph, Options(times=timed and not kept), last))


class _Finder:
    """Hands each opening to the first word that is left of its passage, in the file's order."""

    def __init__(self, openings: Sequence[_Opening], word_count: int) -> None:
        self._openings, self._word_count = openings, word_count
        self._firsts = [opening.first for opening in openings]
        self._used = 0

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
        return max(
            reversed(self._openings[start:stop]),
            key=lambda each: (bool(each.name), each.has_heading, each.opens_paragraph),
        )
