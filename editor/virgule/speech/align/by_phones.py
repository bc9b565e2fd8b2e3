"""For English: follows the words sound by sound, first the sure ones and then those between."""

from collections.abc import Iterator
from itertools import pairwise

from virgule.speech.align.anchors import anchors
from virgule.speech.align.by_recogniser import Forced, by_recogniser
from virgule.speech.align.gaps import Filling
from virgule.speech.align.listener import Listener
from virgule.speech.align.search import Said
from virgule.speech.sound import FRAME_MS, Sound, Spans
from virgule.tasks import Progress, part
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word
from virgule.wording.pronunciations import pronunciations

_HARD_SHARE, _FEWEST_HARD_WORDS = 0.2, 8
_GAP_IF_HARD, _GAP_IF_CLEAR = 4, 20
"""Words with no anchor that are worth asking Whisper about, which is many times slower."""
_CONTEXT_WORDS, _NEAR_FRAMES = 12, 1500


def by_phones(
    transcript: Transcript,
    positions: list[int],
    frames: range,
    sound: Sound,
    listener: Listener | None,
    progress: Progress,
) -> tuple[Spans, bool]:
    """Return the frames by number, and whether so many words were hard that a listener helps."""
    said = list(_said(transcript, positions))
    sure = anchors(said, sound, frames, part(progress, 0, 0.2 if listener else 0.5))
    hard = len(said) - len(sure) > _HARD_SHARE * len(said)
    spans = {number: (each.start, each.stop) for number, each in sure.items()}
    hints = Forced({}, set())
    if listener:
        passages = _hard_passages(len(said), spans, frames, _GAP_IF_HARD if hard else _GAP_IF_CLEAR)
        for done, (numbers, within) in enumerate(passages):
            texts = [transcript.words[positions[number]].text for number in numbers]
            share = part(part(progress, 0.2, 0.8), done / len(passages), (done + 1) / len(passages))
            found = by_recogniser(texts, within, listener, share)
            hints.spans.update({numbers[n]: span for n, span in found.spans.items()})
            hints.matched.update(numbers[n] for n in found.matched)
    rest = part(progress, 0.8 if listener else 0.5, 1)
    return hints.spans | Filling(said, spans, hints, sound, frames, rest).filled(), hard and len(
        said
    ) - len(sure) >= _FEWEST_HARD_WORDS


def _hard_passages(
    count: int, anchors: Spans, frames: range, gap: int
) -> list[tuple[range, range]]:
    """Return the words and frames around each long gap. Near ones are joined, to fill windows."""
    passages: list[tuple[range, range]] = []
    for before, after in pairwise([-1, *anchors, count]):
        if after - before <= gap:
            continue
        first, last = before, after
        while first - 1 in anchors and before - first < _CONTEXT_WORDS:
            first -= 1
        while last + 1 in anchors and last - after < _CONTEXT_WORDS:
            last += 1
        start = anchors[first][0] if first > 0 else frames.start
        stop = anchors[last][1] if last < count - 1 else frames.stop
        if passages and start - passages[-1][1].stop < _NEAR_FRAMES:
            first, start = (each.start for each in passages.pop())
        passages.append((range(max(first, 0), min(last + 1, count)), range(start, stop)))
    return passages


def _said(transcript: Transcript, positions: list[int]) -> Iterator[Said]:
    words, last = transcript.words, None
    for at in positions:
        word = words[at]
        opens = (
            last is None
            or (words[last].speaker, words[last].cue) != (word.speaker, word.cue)
            or any(each.has_hard_break for each in words[last:at])
        )
        yield Said(
            pronunciations(word.text),
            opens,
            word.speaker,
            _shown(transcript, word),
        )
        last = at


def _shown(transcript: Transcript, word: Word) -> range | None:
    if word.cue is None:
        return None
    cue = transcript.cues[word.cue]
    return range(cue.start // FRAME_MS, cue.end // FRAME_MS)
