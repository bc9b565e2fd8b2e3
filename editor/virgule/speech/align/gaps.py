"""Places the words between the anchors, if the sound bears them out."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, groupby

from virgule.speech.align.lattice import Entry, gains
from virgule.speech.align.letters import Letters, letter_gains
from virgule.speech.align.presence import believable_spans
from virgule.speech.align.search import Said
from virgule.speech.align.senone_scores import hear
from virgule.speech.sound import Sound, Spans
from virgule.tasks import Progress

_MOST_WORDS, _LONGEST_WINDOW, _UNSETTLED = 160, 4000, 600
_PINNED, _CUE_SLACK, _ROOM_FOR_OVERLAP = 4, 40, 400
_ABUTTING, _EDGE_WORDS = 25, 3
_MANY = 6
_VOICES = 6
_MURKY_SHARE = 0.3
_WEIGHT_IF_CLEAR, _WEIGHT_IF_MURKY, _WEIGHT_OF_LETTERS = 0.55, 0.3, 0.7


class Filling:
    def __init__(
        self,
        words: Sequence[Said],
        anchors: Spans,
        sound: Sound,
        frames: range,
        letters: Letters | None,
        progress: Progress,
    ) -> None:
        self._words, self._sound, self._frames = words, sound, frames
        self._letters, self._progress = letters, progress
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
        tick = partial(self._progress, gap.start / len(self._words))
        if len(window) <= _PINNED:
            return {}
        heard = hear(self._sound, window)
        hard = sum(number not in self._anchors for number in asked) >= _MANY
        letters = self._letters.scores(window, tick) if self._letters and hard else None
        weight = _WEIGHT_IF_MURKY if self._murky else _WEIGHT_IF_CLEAR
        entries = []
        for number in asked:
            tick()
            word, starts = self._words[number], self._starts(number, gap, window)
            table = gains(self._words, number, heard, starts, weight)
            if letters is not None and word.spelling:
                table += _WEIGHT_OF_LETTERS * letter_gains(word.spelling, letters, table.shape)
            required = number not in gap or number in self._anchors
            voice = self._voice(number)
            entries.append(Entry(table, len(word.ways[0]), voice, word.opens_turn, required))
        speech = heard.speech
        for number in asked:
            start, stop = self._spans.get(number, (0, 0))
            speech[max(start - window.start, 0) : max(stop - window.start, 0)] = False
        spans = believable_spans(entries, heard, int(speech.sum()), open_ended, self._murky)
        return {
            asked[entry]: (window.start + start, window.start + stop)
            for entry, (start, stop) in spans.items()
        }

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
