"""Places the words between the anchors, if the sound bears them out."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

import numpy as np

from virgule.speech.align.by_recogniser import Forced
from virgule.speech.align.lattice import STEP, WordScores, gains
from virgule.speech.align.presence import believable_spans
from virgule.speech.align.search import Said
from virgule.speech.align.senone_scores import FrameScores, hear
from virgule.speech.segmentation import CHUNK_FRAMES, RATE, activity
from virgule.speech.sound import Floats, Sound, Spans
from virgule.tasks import Progress

_MOST_WORDS, _LONGEST_WINDOW, _UNSETTLED = 160, 4000, 600
_PINNED, _CUE_SLACK, _ROOM_FOR_OVERLAP = 4, 40, 400
_ABUTTING, _EDGE_WORDS = 25, 3
_MANY = 6
_VOICES, _CROSSTALK_FRAMES = 6, 20
_MURKY_SHARE = 0.3
_WEIGHT_IF_CLEAR, _WEIGHT_IF_MURKY = 0.55, 0.3
_HINT_FRAMES, _HINT_IF_MATCHED, _HINT_IF_FORCED = 25, 40.0, 15.0


class Filling:
    """The placing of every gap in one stretch. `hints` are where Whisper put the words."""

    def __init__(
        self,
        words: Sequence[Said],
        anchors: Spans,
        hints: Forced,
        sound: Sound,
        frames: range,
        progress: Progress,
    ) -> None:
        self._words, self._sound, self._frames = words, sound, frames
        self._hints, self._progress = hints, progress
        self._anchors, self._spans = anchors, dict(anchors)
        self._turns = list(accumulate(word.opens_turn for word in words))
        self._voices: dict[str | int, int] = {}
        self._murky = len(anchors) < _MURKY_SHARE * len(words)
        shown = [(cue, start) for n, (start, _) in anchors.items() if (cue := words[n].cue)]
        inside = sum(cue.start - _CUE_SLACK <= at < cue.stop + _CUE_SLACK for cue, at in shown)
        self._cues_in_step = inside >= 0.9 * len(shown)

    def filled(self) -> Spans:
        for gap in list(self._gaps()):
            while gap:
                gap = self._fill(gap)
        return self._spans

    def _gaps(self) -> Iterator[range]:
        """An anchor's last words may have taken frames from what follows, so they are redone."""
        words, anchors, doubted = self._words, self._anchors, set[int]()
        for number, word in enumerate(words):
            if number not in anchors:
                doubted.update(range(number - 1, number + 2))
            elif (
                number - 1 in anchors
                and word.speaker != words[number - 1].speaker
                and anchors[number][0] - anchors[number - 1][1] < _ABUTTING
            ):
                doubted.update(range(number - _EDGE_WORDS, number + _EDGE_WORDS))
        for is_doubted, run in groupby(range(len(words)), doubted.__contains__):
            if is_doubted:
                numbers = list(run)
                yield range(numbers[0], numbers[-1] + 1)

    def _fill(self, gap: range) -> range:
        """Do as much of the gap as fits in one window, and return what is left."""
        before, after = self._spans.get(gap.start - 1), self._spans.get(gap.stop)
        asked = range(gap.start - bool(before), gap.stop + bool(after))
        voices = {self._voice(number) for number in asked}
        room = _ROOM_FOR_OVERLAP if len(voices) > 1 else _PINNED
        start = max(before[0] - room if before else 0, self._frames.start)
        stop = min(after[1] + room if after else self._frames.stop, self._frames.stop)
        if stop - start <= _LONGEST_WINDOW and len(asked) <= _MOST_WORDS:
            self._spans |= self._placed(asked, gap, range(start, stop))
            return range(0)
        front = range(start, min(start + _LONGEST_WINDOW, stop))
        first_words = range(asked.start, min(gap.stop, asked.start + _MOST_WORDS))
        placed = self._placed(first_words, gap, front, open_ended=True)
        settled = [n for n, (_, end) in placed.items() if end < front.stop - _UNSETTLED]
        if len(settled) >= _MANY:
            last = max(placed) if max(placed) == gap[-1] else max(settled)
            self._spans |= {number: span for number, span in placed.items() if number <= last}
            return range(last + 1, gap.stop)
        self._spans |= placed
        if after:
            rest = range(max(placed, default=gap.start - 1) + 1, asked.stop)[-_MOST_WORDS:]
            start = max(stop - _LONGEST_WINDOW, start, *(end for _, end in placed.values()))
            self._spans |= self._placed(rest, gap, range(start, stop), open_ended=True)
        return range(0)

    def _placed(self, asked: range, gap: range, window: range, open_ended: bool = False) -> Spans:
        """Place the words of `asked`. Those outside the gap keep their starts."""
        if len(window) <= _PINNED:
            return {}
        placed = self._placed_in(hear(self._sound, window), asked, gap, open_ended)
        if len(placed) < len(asked) and not open_ended:
            heard = hear(self._sound, window, locally=True)
            placed = max(placed, self._placed_in(heard, asked, gap, open_ended), key=len)
        return placed

    def _placed_in(self, heard: FrameScores, asked: range, gap: range, open_ended: bool) -> Spans:
        window = heard.frames
        weight = _WEIGHT_IF_MURKY if self._murky else _WEIGHT_IF_CLEAR
        entries = []
        for number in asked:
            self._progress(gap.start / len(self._words))
            word, starts = self._words[number], self._starts(number, gap, window)
            table = gains(self._words, number, heard, starts, weight)
            if number in self._hints.spans:
                table += self._near_hint(number, window.start + STEP * np.arange(table.shape[1]))
            required = number not in gap or number in self._anchors
            voice = self._voice(number)
            entries.append(WordScores(table, len(word.ways[0]), voice, word.opens_turn, required))
        speech = heard.speech
        for number in asked:
            start, stop = self._spans.get(number, (0, 0))
            speech[max(start - window.start, 0) : max(stop - window.start, 0)] = False
        crosstalk = len({entry.voice for entry in entries}) > 1 and self._has_crosstalk(window)
        room = int(speech.sum())
        spans = believable_spans(entries, heard, room, open_ended, self._murky, crosstalk)
        return {
            asked[entry]: (window.start + start, window.start + stop)
            for entry, (start, stop) in spans.items()
        }

    def _has_crosstalk(self, window: range) -> bool:
        chunks = (range(at, at + CHUNK_FRAMES) for at in window[::CHUNK_FRAMES])
        voices = np.concatenate([activity(self._sound.resampled(at, RATE))[1] for at in chunks])
        return bool((voices[: len(window)].sum(axis=1) > 1.5).sum() > _CROSSTALK_FRAMES)

    def _near_hint(self, number: int, starts: np.ndarray) -> Floats:
        worth = _HINT_IF_MATCHED if number in self._hints.matched else _HINT_IF_FORCED
        distances = (starts - self._hints.spans[number][0]) / _HINT_FRAMES
        return np.asarray(worth / (1 + distances**2), np.float32)

    def _starts(self, number: int, gap: range, window: range) -> range:
        if number not in gap:
            return range(self._spans[number][0], self._spans[number][0] + 1)
        if (cue := self._words[number].cue) and self._cues_in_step:
            return range(cue.start - _CUE_SLACK, cue.stop + _CUE_SLACK)
        return window

    def _voice(self, number: int) -> int:
        """Where no speakers are named, each paragraph may be another's than the one before."""
        name = self._words[number].speaker or self._turns[number] % 2
        return self._voices.setdefault(name, len(self._voices)) % _VOICES
