"""For English: follows the words sound by sound, first the sure ones and then those between."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from virgule.speech.align.anchors import anchors
from virgule.speech.align.gaps import Filling
from virgule.speech.align.letters import Letters
from virgule.speech.align.search import Said
from virgule.speech.errors import HardToHearError, WrongRecordingError
from virgule.speech.sound import FRAME_MS, Sound, Spans
from virgule.tasks import Progress, part
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word
from virgule.wording.pronunciations import pronunciations, spelling

_CONTEXT_WORDS, _MARGIN_MS = 3, 150
_LEAST_SHARE_OF_WORDS, _LEAST_SHARE_OF_SOUND = 0.1, 0.2
_HARD_SHARE, _FEWEST_HARD_WORDS = 0.2, 10


def by_phones(
    transcript: Transcript,
    spoken: list[int],
    wanted: set[int],
    sound: Sound,
    model: Path | None,
    progress: Progress,
) -> tuple[Spans, bool]:
    """Return the frames by position, and whether many words were not plain to hear."""
    stretches = list(_stretches(transcript.words, spoken, wanted, sound.frames))
    letters = Letters(model, sound) if model else None
    times: Spans = {}
    plain = 0
    done, total = 0, sum(len(frames) for _, frames in stretches)
    for positions, frames in stretches:
        if frames:
            own = part(progress, done / total, (done + len(frames)) / total)
            said = list(_said(transcript, positions))
            sure = anchors(said, sound, frames, part(own, 0, 0.5))
            spans = {number: (each.start, each.stop) for number, each in sure.items()}
            found = Filling(said, spans, sound, frames, letters, part(own, 0.5, 1)).filled()
            times |= {positions[number]: span for number, span in found.items()}
            done, plain = done + len(frames), plain + len(sure)
    heard = sum(stop - start for start, stop in times.values())
    asked = sum(len(positions) for positions, _ in stretches)
    if (
        2 * asked > len(spoken)
        and len(times) < _LEAST_SHARE_OF_WORDS * asked
        and heard < _LEAST_SHARE_OF_SOUND * sound.frames
    ):
        sign = "the transcript's words are not heard in it"
        if model:
            raise WrongRecordingError(sound.path, sign)
        advice = "If it is, aligning with a larger model may make them out"
        raise HardToHearError(sound.path, sign, advice)
    return times, asked - plain > max(_HARD_SHARE * asked, _FEWEST_HARD_WORDS)


def _stretches(
    words: Sequence[Word], spoken: list[int], wanted: set[int], length: int
) -> Iterator[tuple[list[int], range]]:
    """Yield each run of wanted words, with a few timed ones around it and the frames they span."""
    asked = {
        near
        for number, at in enumerate(spoken)
        if at in wanted
        for near in spoken[max(number - _CONTEXT_WORDS, 0) : number + _CONTEXT_WORDS + 1]
    }
    for is_asked, group in groupby(spoken, asked.__contains__):
        if is_asked:
            run = list(group)
            known = [words[at] for at in run if at not in wanted]
            start, stop = 0, length
            if run[0] not in wanted:
                start = (min(word.start or 0 for word in known) - _MARGIN_MS) // FRAME_MS
            if run[-1] not in wanted:
                stop = (max(word.end or 0 for word in known) + _MARGIN_MS) // FRAME_MS
            yield run, range(max(start, 0), min(stop, length))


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
            spelling(word.text),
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
