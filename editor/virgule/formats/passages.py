"""Parts a document's text into speech and headings, and tells where its paragraphs end."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from virgule.errors import excerpt
from virgule.formats.builder import Builder, check_word_count
from virgule.formats.clocks import ALL_ZERO
from virgule.formats.headings import Heading, find_headings, name_of
from virgule.formats.page_furniture import furniture
from virgule.formats.subtitles.cues.rules import width
from virgule.formats.timestamps import read_stamp
from virgule.transcript.marks import mark_after
from virgule.transcript.times import shares, with_estimated_times
from virgule.transcript.tokens import split_word, tokenize
from virgule.transcript.transcript import MOST_WORDS
from virgule.transcript.word import Style

FIRM_BREAK = "\n\n\n"
"""Ends a paragraph whatever the text around it looks like."""

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
INLINE_TIME = re.compile(
    r"(?:(?<!\S)[\[(<]|#)(\d{1,3}:[0-5]\d:[0-5]\d(?:[.,-]\d{1,3})?)(?:[\])>](?!\S)|#)"
)
_LINE_ENDS = re.compile(r"\n\s*")
_LONGEST_WRAPPED_LINE = 160
_TYPICAL_CAPTION = 100
_HOUR = 3_600_000


class SpokenLine(NamedTuple):
    """The speech of one line, or of part of one, and what the headings before it said."""

    start: int
    end: int
    speaker: str | None
    name: tuple[int, int] | None
    """Where a heading just before it names the speaker."""
    time: int | None
    until: int | None
    heading_start: int
    closed: int
    """The end of the time stamp that closes its line, or else `end`."""
    opens_paragraph: bool = True


class Passages:
    """The speech in a text whose lines end in line feeds, by its offsets.

    `block_lines` are the lines, counted from 0, that begin a paragraph, if the format says so.
    """

    def __init__(self, text: str, block_lines: Container[int] | None = None) -> None:
        check_word_count(len(text.split(maxsplit=MOST_WORDS)))
        self.text = text
        self.warnings: list[tuple[int, str]] = []
        """Each with the offset that it is about."""
        found = self._speech()
        seams = [self._breaks(*pair) for pair in pairwise(found)]
        if block_lines is None:
            self.are_captions = self._are_captions(found, seams)
            fewest = 3 if self.are_captions else 2 if self._are_wrapped(found) else 1
        else:
            self.are_captions, fewest = False, 2
            steps = (text.count("\n", *gap) for gap in pairwise([0, *(p.start for p in found)]))
            for index, (before, line) in enumerate(pairwise(accumulate(steps))):
                seams[index] += fewest * (line != before and line in block_lines)
        self.all = found[:1] + [
            passage._replace(opens_paragraph=breaks >= fewest)
            for passage, breaks in zip(found[1:], seams, strict=True)
        ]

    def _speech(self) -> list[SpokenLine]:
        found: list[SpokenLine] = []
        speaker, name, time, until, opened = None, None, None, None, None
        last_timed = 0
        for line, heading in self._headed_lines():
            at, before = line.start(), len(found)
            opened = at if opened is None else opened
            if heading and heading.name:
                if name:
                    whose = excerpt(self.text[slice(*name)])
                    self.warnings.append((name[0], f"no speech follows the heading of {whose}"))
                name = at + heading.name[0], at + heading.name[1]
                speaker = name_of(self.text[slice(*name)])
            if heading and heading.time is not None:
                time, until = heading.time, heading.until
            at += heading.length if heading else 0
            for stamp in [*INLINE_TIME.finditer(self.text, at, line.end()), None]:
                if speech := _LINE.search(self.text, at, stamp.start() if stamp else line.end()):
                    start, end = speech.span()
                    last_timed = last_timed if time is None else len(found)
                    found.append(
                        SpokenLine(start, end, speaker, name, time, until, opened or 0, end)
                    )
                    name, time, until, opened = None, None, None, None
                if stamp:
                    opened = stamp.start() if opened is None else opened
                    at, time = stamp.end(), read_stamp(stamp[1].replace("-", "."))
            if len(found) > before and opened is not None:
                # f4 and MAXQDA stamp a paragraph's end, which is where the next one begins.
                timed = found[last_timed]
                found[last_timed] = timed._replace(time=timed.time or 0, until=time)
                found[-1], opened = found[-1]._replace(closed=line.end()), None
        if opened is not None:
            self.warnings.append((opened, "no speech follows the last heading"))
        times = [time for each in found for time in (each.time, each.until) if time is not None]
        if len(times) > 1 and not any(times):
            self.warnings.append((0, ALL_ZERO))
        return found

    def _headed_lines(self) -> Iterator[tuple[re.Match[str], Heading | None]]:
        lines = list(_LINE.finditer(self.text))
        texts = [line.group() for line in lines]
        headings, remarks = find_headings(texts)
        self.warnings += [(0, remark) for remark in remarks]
        skipped: set[int] = set()
        for numbers, what in furniture(texts, headings):
            skipped.update(numbers)
            if what:
                remark = f"{what} is not shown, as nobody said it"
                self.warnings.append((lines[numbers[0]].start(), remark))
        origin = next((each.time or 0 for each in headings if each and each.of_day), 0)
        if origin >= _HOUR:
            self.warnings.append((0, "the times are times of day; they are counted from the first"))
        for number, (line, heading) in enumerate(zip(lines, headings, strict=True)):
            if heading and heading.of_day and origin >= _HOUR:
                heading = heading._replace(time=((heading.time or 0) - origin) % (24 * _HOUR))
            if number not in skipped:
                yield line, heading

    def _breaks(self, before: SpokenLine, after: SpokenLine) -> int:
        """Count the line ends in a row between two passages. A label is as good as two."""
        ends_with_f4_stamp = self.text.endswith("#", before.end, before.closed)
        if before.speaker != after.speaker or ends_with_f4_stamp:
            return len(FIRM_BREAK)
        ends = _LINE_ENDS.search(self.text, before.closed, after.start)
        return max(ends.group().count("\n") if ends else 0, 2 if after.name else 0)

    def _are_captions(self, found: Sequence[SpokenLine], seams: Sequence[int]) -> bool:
        """Tell captions copied out of their file: small blocks that stop in mid-sentence."""
        blocks = 1 + sum(breaks > 1 for breaks in seams)
        # In short pieces, so that one long paragraph is not measured to its end.
        columns = accumulate(
            width(self.text[at : min(at + _TYPICAL_CAPTION, each.end)])
            for each in found
            for at in range(each.start, each.end, _TYPICAL_CAPTION)
        )
        if any(so_far > _TYPICAL_CAPTION * blocks for so_far in columns):
            return False
        gaps = [pair for pair, breaks in zip(pairwise(found), seams, strict=True) if breaks == 2]
        run_on = [after for before, after in gaps if not self._is_finished(before)]
        if len(gaps) >= 4:
            return 3 * len(run_on) > len(gaps)
        # So few blocks count only where marks and case both show that a sentence goes on.
        goes_on = sum(self.text[each.start].islower() for each in run_on)
        return 2 * goes_on > len(gaps) and any(map(self._is_finished, found))

    def _is_finished(self, passage: SpokenLine) -> bool:
        return mark_after(self.text[passage.start : passage.end].split()[-1]).ends_sentence

    @staticmethod
    def _are_wrapped(found: Sequence[SpokenLine]) -> bool:
        lengths = [each.end - each.start for each in found]
        long = [length for length in lengths if length > _LONGEST_WRAPPED_LINE]
        same_width = len(long) > 2 and max(long) - min(long) < 25
        return same_width or 2 * sum(long) <= sum(lengths)

    def add_to(
        self, builder: Builder, style_at: Callable[[int], Style] = lambda _: Style.PLAIN
    ) -> list[int]:
        """Add the words, with estimated times. Return the id of each passage's first word."""
        firsts = []
        for passage in self.all:
            if passage.opens_paragraph:
                builder.end_paragraph()
            firsts.append(len(builder.words))
            at, time = passage.start, passage.time
            for word, space in tokenize(self.text[at : passage.end] + " "):
                style = style_at(at + len(split_word(word).before))
                builder.add_word(word, time, None, passage.speaker, space=space, style=style)
                at, time = at + len(word) + len(space), None
        self._estimate_times(builder, firsts)
        return firsts

    def _estimate_times(self, builder: Builder, firsts: Sequence[int]) -> None:
        words = builder.words
        timed = [pair for pair in zip(firsts, self.all, strict=True) if pair[1].time is not None]
        if not timed:
            return
        stops = [first for first, _ in timed[1:]] + [len(words)]
        for (first, passage), stop in zip(timed, stops, strict=True):
            if passage.time is not None and passage.until is not None:
                texts = [word.text for word in words[first:stop]]
                for i, (start, end) in enumerate(shares(texts, passage.time, passage.until), first):
                    words[i] = words[i]._replace(start=start, end=end)
        words[:] = [word._replace(estimated=True) for word in with_estimated_times(words)]
