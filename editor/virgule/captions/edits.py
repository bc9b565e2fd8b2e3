"""Splits, merges, shifts and retimes captions. Each function returns one edit, or says why not."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from virgule.captions.cue_times import timed
from virgule.captions.draft import Draft
from virgule.captions.shots import nearest_shot
from virgule.captions.track import Track
from virgule.errors import VirguleError
from virgule.formats.frame_rates import FrameRate
from virgule.formats.subtitles.cues.cutter import Cutter, turn_starts
from virgule.formats.subtitles.cues.layout import shows_labels, spoken_span
from virgule.formats.subtitles.cues.rules import CueRules, width
from virgule.transcript.edit import Edit
from virgule.transcript.line_ends import ends_line
from virgule.transcript.word import Cue, Role


class CueEditor:
    """Makes the edits that move cuts, line breaks and times, within some rules."""

    def __init__(self, track: Track, rules: CueRules, language: str) -> None:
        self._track, self._rules, self._language = track, rules, language

    def _draft(self, row: int, count: int = 1) -> Draft:
        return Draft(self._track.transcript, self._track.span(row, count), self._rules)

    def _offset(self, position: int, row: int, count: int = 1) -> int:
        """Return a word's place in these captions, if they have words on both sides of it."""
        span, words = self._track.span(row, count), self._track.transcript.words
        sides = words[span.start : position], words[position : span.stop]
        if not all(any(word.text for word in side) for side in sides):
            raise VirguleError("put the caret between two words of a caption")
        return position - span.start

    def _cutter(self, draft: Draft, places: list[int], speaker: str | None) -> Cutter:
        words = [draft.words[at] for at in places]
        labelled = turn_starts(words, speaker) if shows_labels(self._track.transcript) else ()
        return Cutter(words, self._rules, self._language, labelled)

    def _set_best_lines(self, draft: Draft, span: range, row: int) -> None:
        before = span.start - 1
        speaker = draft.words[before].speaker if span.start else self._track.speaker_before(row)
        places = [at for at in span if draft.words[at].text]
        lines = self._cutter(draft, places, speaker).lines(0, len(places))
        words = draft.words
        ends = [places[at - 1] for at in lines]
        # A speaker's part begins a line anyway, and a second language keeps its own.
        ends = [at for at in ends if words[at].speaker == words[at + 1].speaker]
        if not any(words[at].role is Role.TRANSLATION for at in span):
            draft.set_lines(span, ends)

    def _part(self, draft: Draft, at: int, whole: Cue) -> tuple[Cue, Cue]:
        """Share a stretch of time at a word. Its own time may lie outside, after an alignment."""
        gap, moment = self._rules.gap_ms, draft.words[at].start
        if moment is None or not whole.start + gap < moment < whole.end:
            sizes = [width(word.text) + 1 for word in draft.words]
            moment = whole.start + (whole.end - whole.start) * sum(sizes[:at]) // sum(sizes)
        end = moment - gap if moment - gap > whole.start else moment
        return Cue(whole.start, end), Cue(moment, whole.end)

    def split(self, position: int) -> Edit:
        """Begin a new caption with this word."""
        row = self._track.row_of(position)
        draft, at = self._draft(row), self._offset(position, row)
        first, second = self._part(draft, at, self._track.cue(row))
        draft.add_caption(range(at, len(draft.words)), second)
        draft.set_times(range(at), first)
        for span in (range(at), range(at, len(draft.words))):
            self._set_best_lines(draft, span, row)
        return draft.edit()

    def merge(self, row: int, count: int = 2) -> Edit:
        if row + count > len(self._track):
            raise VirguleError("there is no caption after this one")
        draft, cues = self._draft(row, count), [self._track.cue(row + n) for n in range(count)]
        own, everything = len(self._track.span(row)), range(len(draft.words))
        draft.close_up()
        draft.assign(everything[own:], draft.words[own - 1].cue)
        draft.set_times(everything, Cue(min(c.start for c in cues), max(c.end for c in cues)))
        self._set_best_lines(draft, everything, row)
        return draft.edit()

    def move_cut(self, row: int, position: int) -> Edit:
        """Make the caption after `row` begin with this word, which is in one of the two."""
        if not 0 <= row < len(self._track) - 1:
            raise VirguleError("there is no caption on that side")
        draft, at = self._draft(row, 2), self._offset(position, row, 2)
        own, everything = len(self._track.span(row)), range(len(draft.words))
        start, end = self._track.cue(row).start, self._track.cue(row + 1).end
        draft.close_up()
        draft.assign(range(own, at), draft.words[own - 1].cue)
        draft.assign(range(at, own), draft.words[own].cue)
        if draft.words[at].cue != self._track.words(row + 1)[0].cue:
            # It would begin with a further speaker's part of a cue, which cannot stand alone.
            draft.add_caption(everything[at:], Cue(start, end))
        times = self._part(draft, at, Cue(start, max(start, end)))
        for span, cue in zip((everything[:at], everything[at:]), times, strict=True):
            draft.set_times(span, cue)
            self._set_best_lines(draft, span, row)
        return draft.edit()

    def toggle_line_break(self, position: int) -> Edit:
        """Begin a line with this word, or no longer. In a full caption the nearest break moves."""
        row = self._track.row_of(position)
        draft, at = self._draft(row), self._offset(position, row) - 1
        ends = {n for n, word in enumerate(draft.words[:-1]) if ends_line(word)}
        if at not in ends and ends and len(ends) + 1 >= self._rules.lines:
            ends.remove(min(ends, key=lambda end: abs(end - at)))
        draft.close_up()
        draft.set_lines(range(len(draft.words)), ends ^ {at})
        return draft.edit()

    def balance_lines(self, rows: range) -> Edit:
        draft, start = self._draft(rows.start, len(rows)), self._track.span(rows.start).start
        draft.close_up()
        for span in map(self._track.span, rows):
            self._set_best_lines(draft, range(span.start - start, span.stop - start), rows.start)
        return draft.edit()

    def retime(self, row: int, start: int | None = None, end: int | None = None) -> Edit:
        """Set a caption's times. A neighbour that it runs into gives way, if it can."""
        track, gap, was = self._track, self._rules.gap_ms, self._track.cue(row)
        start, end = was.start if start is None else start, was.end if end is None else end
        cue = Cue(self._rules.on_frame(start), self._rules.on_frame(end))
        if not 0 <= cue.start < cue.end:
            raise VirguleError("a caption must end after it starts, and not start before zero")
        cues = {row: cue}
        if row and cue.start < was.start:
            before = track.cue(row - 1)
            if before.start < cue.start - gap < before.end:
                cues[row - 1] = Cue(before.start, cue.start - gap)
        if row + 1 < len(track) and cue.end > was.end:
            after = track.cue(row + 1)
            if after.start < cue.end + gap < after.end:
                cues[row + 1] = Cue(cue.end + gap, after.end)
        return self._with_times(cues, reshares=True).edit()

    def start_in_turn(self, row: int, start: int) -> Edit:
        """Start a caption, and push along any that it would pass, which are still to be timed."""
        track, was = self._track, self._track.cue(row)
        cues = {row: Cue(start, was.end if start < was.end else start + was.end - was.start)}
        if row + 1 == len(track) or start < track.cue(row + 1).start:
            return self.retime(row, *cues[row][:2])
        for later in range(row + 1, len(track)):
            cue, free = track.cue(later), cues[later - 1].end + self._rules.gap_ms
            if cue.start >= free:
                break
            cues[later] = Cue(free, free + cue.end - cue.start)
        return self._with_times(cues, reshares=True).edit()

    def shift(self, rows: range, change: int, with_words: bool = True) -> Edit:
        """Move captions. Estimated word times always go with them."""
        return self._mapped(rows, lambda moment: moment + change, with_words)

    def sync(
        self, first: tuple[int, int], second: tuple[int, int], with_words: bool = True
    ) -> Edit:
        """Stretch and move all captions, so that two times become two others, each `(old, new)`."""
        before, after = second[0] - first[0], second[1] - first[1]
        if before * after <= 0:
            raise VirguleError("the two points must differ, and stay in their order")
        return self._mapped(
            range(len(self._track)),
            lambda moment: first[1] + round((moment - first[0]) * after / before),
            with_words,
        )

    def convert_rate(self, old: FrameRate, new: FrameRate, with_words: bool = True) -> Edit:
        """Keep each caption on its frames, in a video that is played at another rate."""
        factor = old.per_second / new.per_second
        editor = CueEditor(self._track, replace(self._rules, frames=new), self._language)
        rows = range(len(self._track))
        return editor._mapped(rows, lambda t: round(t * factor), with_words)

    def snap(self, rows: range) -> Edit:
        """Put every time of these captions on a frame of the rules."""
        return self._with_times({row: self._track.cue(row) for row in rows}).edit()

    def snap_to_shots(self, rows: range, shots: Sequence[int]) -> Edit:
        """Start a caption on a shot change that is near, and end it a gap before one.

        A time stays if moving it would overlap a neighbour, or leave the caption too brief.
        """
        track, gap = self._track, self._rules.gap_ms

        def wanted(row: int) -> Cue:
            cue = track.cue(row)
            start, end = nearest_shot(shots, cue.start), nearest_shot(shots, cue.end + gap)
            end = cue.end if end is None else end - gap
            start = cue.start if start is None else start
            least = min(self._rules.shortest_ms, cue.end - cue.start)
            choices = Cue(start, end), Cue(start, cue.end), Cue(cue.start, end), cue
            return next(each for each in choices if each.end - each.start >= least)

        around = range(max(rows.start - 1, 0), min(rows.stop + 1, len(track)))
        cues = {row: wanted(row) if row in rows else track.cue(row) for row in around}
        for row, following in pairwise(around):
            if cues[following].start - cues[row].end < gap:
                cues[row] = cues[row]._replace(end=min(cues[row].end, track.cue(row).end))
                start = max(cues[following].start, track.cue(following).start)
                cues[following] = cues[following]._replace(start=start)
        return self._with_times({row: cues[row] for row in rows}, reshares=True).edit()

    def _mapped(self, rows: range, moved: Callable[[int], int], with_words: bool) -> Edit:
        was = zip(rows, map(self._track.cue, rows), strict=True)
        cues = {row: Cue(moved(cue.start), moved(cue.end)) for row, cue in was}
        if min(cue.start for cue in cues.values()) < 0:
            raise VirguleError("that would put a caption before zero")
        draft = self._with_times(cues)
        for at, word in enumerate(draft.words):
            if (with_words or word.estimated) and word.start is not None:
                start, end = moved(word.start), moved(word.end or word.start)
                draft.words[at] = word._replace(start=max(start, 0), end=max(end, 0))
        return draft.edit()

    def fit(self, rows: range) -> Edit:
        """Time captions by their words and the rules, keeping their cuts."""
        track, gap = self._track, self._rules.gap_ms
        spoken = [
            track.cue(row) if all(word.estimated for word in words) else spoken_span(words)
            for row, words in zip(rows, map(track.words, rows), strict=True)
        ]
        sizes = [sum(map(width, track.entry(row).lines)) for row in rows]
        earliest = track.cue(rows.start - 1).end + gap if rows.start else 0
        latest = track.cue(rows.stop).start - gap if rows.stop < len(track) else math.inf
        if latest - earliest < len(rows) * (gap + 1):
            raise VirguleError("the captions on either side leave no room; select them too")
        cues = timed(spoken, sizes, self._rules, earliest, latest)
        return self._with_times(dict(zip(rows, cues, strict=True))).edit()

    def _with_times(self, cues: dict[int, Cue], reshares: bool = False) -> Draft:
        draft, start = self._draft(min(cues), len(cues)), self._track.span(min(cues)).start
        for row, cue in cues.items():
            span = self._track.span(row)
            own = range(span.start - start, span.stop - start)
            draft.set_times(own, cue)
            if reshares:
                draft.share_estimates(own, cue)
        return draft
