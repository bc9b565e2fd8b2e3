"""Groups a transcript's words into the captions of a new file."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from virgule.formats.contract import FormatError, Options
from virgule.formats.subtitles.cues.cutter import Cutter, turn_starts
from virgule.formats.subtitles.cues.markup import NOBODY
from virgule.formats.subtitles.cues.pace import paced
from virgule.formats.subtitles.cues.reader import NAMED_BY_FORMAT
from virgule.formats.subtitles.cues.rules import CueRules, label_of, lines_of
from virgule.formats.subtitles.cues.unspaced import split_at_phrases, whole_words
from virgule.transcript.identification import language_of
from virgule.transcript.times import with_estimated_times
from virgule.transcript.transcript import LABELS_FACT, Transcript
from virgule.transcript.word import Cue, Style, Word

_MOST_LEAD_MS = 500


class Line(NamedTuple):
    """One line of a caption that is to be written."""

    words: Sequence[Word]
    speaker: str | None
    opens_turn: bool = False


class Caption(NamedTuple):
    """A caption that is to be written."""

    start: int
    end: int
    lines: list[Line]
    place: int | None = None
    """None leaves it where the format, or the block that it replaces, puts it."""

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line.words]


def timed_words(transcript: Transcript) -> list[Word]:
    """Return the words with a start and an end each, for a format that cannot do without."""
    words = with_estimated_times([word for word in transcript.words if word.text])
    if words and words[0].start is None:
        raise FormatError("this format needs times, and the transcript has none")
    return words


def shows_labels(transcript: Transcript) -> bool:
    """Until the user says, captions are labelled if their file was."""
    if chosen := transcript.facts.get(LABELS_FACT):
        return chosen == "on"
    source = transcript.source
    return bool(source and source.spans and NAMED_BY_FORMAT not in source.details)


def same_caption(cues: Sequence[Cue], before: int | None, number: int | None) -> bool:
    """Tell whether a word of cue `number` is shown with the word before it."""
    if number == before:
        return True
    if number is None or before is None:
        return False
    return cues[number].joined and cues[number][:2] == cues[before][:2]


def caption_spans(words: Sequence[Word], cues: Sequence[Cue]) -> list[range]:
    """Return the words of each caption, or of each of a recogniser's segments."""
    pairs = enumerate(pairwise(words), 1)
    starts = [at for at, (word, after) in pairs if not same_caption(cues, word.cue, after.cue)]
    return [range(*edges) for edges in pairwise([0, *starts, len(words)])] if words else []


def captions(
    transcript: Transcript, options: Options, line_length: int = 42, anew: bool = False
) -> list[Caption]:
    """Keep captions' cues and lines. Cut other text, or any if `anew`, into cues of two lines."""
    if transcript.is_captioned and not anew:
        result = list(_as_they_are(transcript))
    else:
        # Players need cues in order, and one speaker's turn may begin inside another's.
        cut = _cut(transcript, options, CueRules(line_length))
        result = _readable(sorted(cut, key=lambda caption: caption.start))
    speaker, named = None, transcript.facts.get(LABELS_FACT) != "off"
    for caption in result:
        for index, line in enumerate(caption.lines):
            name = line.speaker if options.speakers else None
            caption.lines[index] = Line(line.words, name, named and name != speaker)
            speaker = name
    return result


def _as_they_are(transcript: Transcript) -> Iterator[Caption]:
    caption, before = None, None
    for number, group in groupby(timed_words(transcript), key=lambda word: word.cue):
        words = list(group)
        lines = [Line(line, line[0].speaker) for line in lines_of(words)]
        if caption and same_caption(transcript.cues, before, number):
            caption.lines.extend(lines)
        else:
            cue = spoken_span(words) if number is None else transcript.cues[number]
            yield (caption := Caption(cue.start, cue.end, lines, words[0].place))
        before = number


def spoken_span(words: Sequence[Word]) -> Cue:
    start = next((word.start for word in words if word.start is not None), 0)
    return Cue(start, max([start, *(word.end or 0 for word in words)]))


def _cut(transcript: Transcript, options: Options, rules: CueRules) -> Iterator[Caption]:
    """Cut inside a recogniser's segments, whose own edges stay, and their times if they fit."""
    language, words = language_of(transcript), timed_words(transcript)
    words = split_at_phrases(paced(words, transcript.is_captioned), language, lambda: -1)
    cutter = Cutter(words, rules, language, turn_starts(words) if options.speakers else ())
    walls = {at for at, (word, after) in enumerate(pairwise(words), 1) if word.cue != after.cue}
    walls -= {at + 1 for at in whole_words(words, language)[1]}
    edges = walls | {0, len(words)}
    for span in cutter.cues(walls):
        start, end, _ = spoken_span(words[span.start : span.stop])
        first, last = words[span.start].cue, words[span.stop - 1].cue
        if first is not None and span.start in edges:
            segment = transcript.cues[first]
            start = segment.start if start - segment.start <= _MOST_LEAD_MS else start
        if last is not None and span.stop in edges:
            end = min(transcript.cues[last].end, max(end, start + rules.longest_ms))
        breaks = pairwise([span.start, *cutter.lines(span.start, span.stop), span.stop])
        lines = [Line(words[at:to], words[at].speaker) for at, to in breaks]
        yield Caption(start, end, lines, words[span.start].place)


def _readable(cut: Sequence[Caption]) -> list[Caption]:
    """Hold a brief caption on screen for longer, where the next one leaves room."""
    limits, shortest = [*(caption.start for caption in cut[1:]), math.inf], CueRules().shortest_ms
    return [
        caption._replace(end=max(caption.end, int(min(caption.start + shortest, limit))))
        for caption, limit in zip(cut, limits, strict=False)
    ]


def labelled(result: Sequence[Caption], label: Callable[[str], str] = str) -> list[Caption]:
    """Make each speaker's name a word of the line where the turn begins."""

    def with_label(line: Line) -> Line:
        if not line.opens_turn:
            return Line(line.words, None)
        if not line.speaker:
            first, *rest = line.words
            return Line([first._replace(text=NOBODY + first.text), *rest], None)
        text = label_of(label(line.speaker)).rstrip()
        name = line.words[0]._replace(text=text, space=" ", style=Style.PLAIN)
        return Line([name, *line.words], None)

    return [caption._replace(lines=list(map(with_label, caption.lines))) for caption in result]
