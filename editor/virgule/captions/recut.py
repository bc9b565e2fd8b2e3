"""Cuts a transcript into captions anew, at sentences and clauses."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from virgule.captions.cue_times import timed
from virgule.captions.dashes import dashed, undashed
from virgule.captions.draft import Draft
from virgule.captions.kept import Kept, kept_captions, walls_among
from virgule.errors import VirguleError
from virgule.formats.subtitles.cues.cutter import Cutter, turn_starts
from virgule.formats.subtitles.cues.layout import caption_spans, spoken_span
from virgule.formats.subtitles.cues.pace import paced
from virgule.formats.subtitles.cues.rules import CueRules, label_of, lines_of, width
from virgule.formats.subtitles.cues.unspaced import split_at_phrases, whole_words
from virgule.tasks import Progress, unwatched
from virgule.transcript.edit import Edit
from virgule.transcript.identification import language_of
from virgule.transcript.line_ends import ends_line
from virgule.transcript.roles import contents_of
from virgule.transcript.times import with_estimated_times
from virgule.transcript.transcript import LABELS_FACT, Transcript, one_line
from virgule.transcript.word import Cue, Word


class _Cut(NamedTuple):
    """The words of one caption to be, with where its lines begin after the first."""

    span: range
    lines: Sequence[int]
    kept: Kept | None = None


def recut(
    transcript: Transcript,
    rules: CueRules,
    labels: bool = False,
    span: range | None = None,
    progress: Progress = unwatched,
) -> Edit:
    """Cut all the words, or the whole captions in `span`, between their neighbours' times."""
    whole, language = transcript.words, language_of(transcript)
    span = range(len(whole)) if span is None else span
    draft = Draft(transcript, span, rules)
    if transcript.speakers:
        draft.facts[LABELS_FACT] = "on" if labels else "off"
    draft.close_up()
    own = _prepared(draft.words, language, transcript)
    blanks = _blanks_after(draft.words, own)
    own, contents = undashed(own, transcript.cues, contents_of(own, captioned=True))
    words = paced(with_estimated_times(own), transcript.is_captioned)
    if not words or words[0].start is None:
        missing = "the words have no times" if words else "there are no words"
        raise VirguleError(f"captions cannot be cut, as {missing}")
    before = whole[span.start - 1] if span.start else None
    labelled = set(turn_starts(words, before and before.speaker) if labels else ())
    cutter = Cutter(words, rules, language, labelled, contents)
    kept = kept_captions(words, transcript.cues, contents) if transcript.is_captioned else []
    cuts = list(_cuts(cutter, words, kept, walls_among(words, contents), rules, progress))
    texts = [_dressed(own, cut, cutter, rules, labelled, transcript) for cut in cuts]
    sizes = [_size(text, cut.span.start in labelled) for text, cut in zip(texts, cuts, strict=True)]
    cues = _times(cuts, words, sizes, rules, *_limits(transcript, span, rules))
    were = {
        (own[each.start].id, own[each.stop - 1].id) for each in caption_spans(own, transcript.cues)
    }
    draft.words = list(blanks.get(None, ()))
    for cut, text, cue in zip(cuts, texts, cues, strict=True):
        start = len(draft.words) if cut.span.start else 0
        draft.words += [each for word in text for each in (word, *blanks.get(word.id, ()))]
        # A caption that comes out as it was keeps all that its file says of it.
        same = transcript.is_captioned and (own[cut.span.start].id, own[cut.span[-1]].id) in were
        (draft.set_times if same else draft.add_caption)(range(start, len(draft.words)), cue)
    return draft.edit()


def _prepared(words: Sequence[Word], language: str, transcript: Transcript) -> list[Word]:
    """Return the words that have text, parted and joined as their script needs."""
    own = split_at_phrases([word for word in words if word.text], language, transcript.new_id)
    for at in whole_words(own, language)[1]:
        if own[at].space == " " and not own[at].flowed and own[at].cue != own[at + 1].cue:
            own[at] = own[at]._replace(space="")
    return own


def _blanks_after(words: Sequence[Word], own: Sequence[Word]) -> dict[int | None, list[Word]]:
    """Find the empty paragraphs, by the id of the word before them."""
    before = {word.id: earlier.id for earlier, word in pairwise(own)}
    blanks: dict[int | None, list[Word]] = {}
    last = own[-1].id if own else None
    for word in reversed(words):
        if word.text:
            last = before.get(word.id)
        else:
            blanks.setdefault(last, []).insert(0, word)
    return blanks


def _cuts(
    cutter: Cutter,
    words: Sequence[Word],
    kept: Sequence[Kept],
    walls: set[int],
    rules: CueRules,
    progress: Progress,
) -> Iterator[_Cut]:
    done = 0
    for each in [*kept, None]:
        stop = each.span.start if each else len(words)
        for span in cutter.cues(walls, range(done, stop), progress):
            yield _Cut(span, cutter.lines(span.start, span.stop))
        if each:
            yield from _kept_cuts(cutter, words, each, rules)
            done = each.span.stop


def _kept_cuts(
    cutter: Cutter, words: Sequence[Word], kept: Kept, rules: CueRules
) -> Iterator[_Cut]:
    """A song or a sound that breaks the limits is cut, but within its own time."""
    span, lines = kept.span, lines_of(words[kept.span.start : kept.span.stop])
    longest = max(width(one_line(line)) for line in lines)
    if kept.is_fixed or (len(lines) <= rules.lines and longest <= rules.line_length):
        yield _Cut(span, [at + 1 for at in span[:-1] if ends_line(words[at])], kept)
        return
    parts = [span] if cutter.fits(span.start, span.stop) else cutter.cues((), span)
    edges = [kept.cue.start, *(words[part.start].start or 0 for part in parts[1:]), kept.cue.end]
    for part, times in zip(parts, pairwise(edges), strict=True):
        yield _Cut(part, cutter.lines(part.start, part.stop), kept._replace(cue=Cue(*times)))


def _dressed(
    words: Sequence[Word],
    cut: _Cut,
    cutter: Cutter,
    rules: CueRules,
    labelled: set[int],
    transcript: Transcript,
) -> list[Word]:
    """Return a caption's words with their line breaks and, if two speakers share it, dashes."""
    own = [
        words[at]._replace(file_space="\n" if at + 1 in cut.lines else None)
        if ends_line(words[at]) != (at + 1 in cut.lines)
        else words[at]
        for at in cut.span
    ]
    turns = [at for at in cut.span[1:] if at in cutter.turns]
    if not turns or labelled.intersection(turns) or (cut.kept and cut.kept.is_fixed):
        return own
    return dashed(own, [at - cut.span.start for at in turns], rules, transcript.new_id)


def _size(words: Sequence[Word], labelled: bool) -> int:
    label = labelled * label_of(words[0].speaker or "")
    return width(label) + sum(width(one_line(line)) for line in lines_of(words))


def _limits(transcript: Transcript, span: range, rules: CueRules) -> tuple[int, float]:
    words, cues = transcript.words, transcript.cues
    before = words[span.start - 1].cue if span.start else None
    after = words[span.stop].cue if span.stop < len(words) else None
    return (
        0 if before is None else cues[before].end + rules.gap_ms,
        math.inf if after is None else cues[after].start - rules.gap_ms,
    )


def _times(
    cuts: Sequence[_Cut],
    words: Sequence[Word],
    sizes: Sequence[int],
    rules: CueRules,
    earliest: int,
    latest: float,
) -> list[Cue]:
    """Time the speech between the kept captions, passing under those that are shown beside it."""
    cues = {number: cut.kept.cue for number, cut in enumerate(cuts) if cut.kept}
    in_line = [number for number, cut in enumerate(cuts) if not (cut.kept and cut.kept.overlays)]
    runs = [list(group) for _, group in groupby(in_line, cues.__contains__)]
    for run, following in pairwise([*runs, []]):
        if run[0] in cues:
            for number, after in pairwise(run):
                cue, end = cues[number], cues[after].start - rules.gap_ms
                is_fixed = (kept := cuts[number].kept) and kept.is_fixed
                if cue.start < end < cue.end <= cues[after].start and not is_fixed:
                    cues[number] = cue._replace(end=end)
            earliest = max(cues[number].end for number in run) + rules.gap_ms
            continue
        spoken = [spoken_span(words[cuts[n].span.start : cuts[n].span.stop]) for n in run]
        limit = cues[following[0]].start - rules.gap_ms if following else latest
        if limit - earliest < len(run) * (rules.gap_ms + 1):  # The file's cues are out of order.
            earliest, limit = min(earliest, spoken[0].start), math.inf
        cues.update(
            zip(run, timed(spoken, [sizes[n] for n in run], rules, earliest, limit), strict=True)
        )
    return [cues[number] for number in range(len(cuts))]
