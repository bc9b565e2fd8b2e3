"""Gives a transcript's words their times from its recording."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, groupby
from pathlib import Path
from statistics import median

from virgule.errors import VirguleError, excerpt
from virgule.listening.alignment.anchoring import anchors
from virgule.listening.alignment.by_silence import speech_frames, spread
from virgule.listening.alignment.filling import Filling
from virgule.listening.alignment.letters import Letters
from virgule.listening.alignment.pronouncing import pronunciations, spelling
from virgule.listening.alignment.search import Said
from virgule.listening.sound import FRAME_MS, Progress, Sound, listening_to, part, unwatched
from virgule.listening.spoken import is_measured, language_of, spoken_positions
from virgule.restore.choosing import language_code
from virgule.restore.pack import installed_packs
from virgule.transcript.times import clock
from virgule.transcript.transcript import Transcript, one_line
from virgule.transcript.word import Word

_CONTEXT_WORDS, _MARGIN_MS = 3, 150
_LEAST_SHARE_OF_WORDS, _LEAST_SHARE_OF_SOUND = 0.1, 0.2
_HARD_SHARE, _FEWEST_HARD_WORDS = 0.2, 10
_OUT_OF_STEP_MS = 1000
_FEWEST_FRAMES_A_WORD = 5

Times = dict[int, tuple[int, int]]
"""Frames, by position in the transcript."""


class WrongRecordingError(VirguleError):
    pass


@dataclass(frozen=True)
class Alignment:
    words: list[Word]
    """The whole transcript's, with their new times."""
    timed: int
    unheard: list[int]
    """The positions of the words that were looked for and not found."""
    remarks: list[str]
    hard: bool = False
    """The larger model, which was not given, would probably do better."""

    def unheard_passages(self) -> Iterator[str]:
        for _, run in groupby(enumerate(self.unheard), lambda pair: pair[1] - pair[0]):
            positions = [position for _, position in run]
            words = self.words[positions[0] : positions[-1] + 1]
            earlier = (self.words[at].end for at in range(positions[0] - 1, -1, -1))
            after = next((end for end in earlier if end is not None), 0)
            text = (
                one_line(words)
                if len(words) <= 12
                else f"{one_line(words[:6])} … {one_line(words[-4:])}"
            )
            yield f"after {clock(after)}: {excerpt(text, 200)}"


def align(
    transcript: Transcript,
    audio: Path,
    *,
    language: str | None = None,
    again: range = range(0),
    model: Path | None = None,
    progress: Progress = unwatched,
) -> Alignment:
    """Time the words that have no measured time, and those at the positions `again`.

    `model` is the file of `downloads.LETTERS`, which helps in the hard passages.
    """
    words, spoken = transcript.words, spoken_positions(transcript.words)
    language = language or language_of(transcript)
    english = language_code(language, installed_packs()) == "en"
    wanted = {at for at in spoken if not is_measured(words[at], transcript)}
    if english:  # An estimate must never take the place of a measured time.
        wanted.update(at for at in spoken if at in again)
    with listening_to(audio, progress) as sound:
        if not wanted:
            kept = ["only English can be timed again, so the times were kept"] if again else []
            return Alignment(list(words), 0, [], [] if english else kept)
        if english:
            stretches = list(_stretches(words, spoken, wanted, sound.frames))
            letters = Letters(model, sound) if model else None
            times, hard = _by_phones(transcript, stretches, sound, letters, progress)
        else:
            times, hard = _by_silence(transcript, spoken, wanted, sound, progress), False
    timed = list(words)
    for at in wanted:
        if at in times:
            start, end = (frame * FRAME_MS for frame in times[at])
            timed[at] = words[at]._replace(
                start=start, end=end, estimated=not english, unheard=False
            )
        else:
            timed[at] = words[at]._replace(estimated=words[at].start is not None, unheard=True)
    remarks = list(_on_captions(transcript, timed))
    if not english:
        remarks.append(
            f"only English can be followed word by word, and this is taken for {language!r}: "
            "the times are estimates from speech and silence"
        )
    return Alignment(
        timed,
        len(wanted & times.keys()),
        sorted(wanted - times.keys()),
        remarks,
        hard and not model,
    )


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


def _by_phones(
    transcript: Transcript,
    stretches: list[tuple[list[int], range]],
    sound: Sound,
    letters: Letters | None,
    progress: Progress,
) -> tuple[Times, bool]:
    """Also tell whether many words were not plain to hear."""
    times: Times = {}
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
        2 * asked > len(spoken_positions(transcript.words))
        and len(times) < _LEAST_SHARE_OF_WORDS * asked
        and heard < _LEAST_SHARE_OF_SOUND * sound.frames
    ):
        raise WrongRecordingError(
            f"{sound.path}: the transcript's words are not heard in it; is it the right recording?"
        )
    return times, asked - plain > max(_HARD_SHARE * asked, _FEWEST_HARD_WORDS)


def _said(transcript: Transcript, positions: list[int]) -> Iterator[Said]:
    words, last = transcript.words, None
    for at in positions:
        word = words[at]
        opens = (
            last is None
            or (words[last].speaker, words[last].cue) != (word.speaker, word.cue)
            or any("\n" in each.space for each in words[last:at])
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


def _by_silence(
    transcript: Transcript, spoken: list[int], wanted: set[int], sound: Sound, progress: Progress
) -> Times:
    """Words keep within their cue, their timed paragraph, or the gap between timed neighbours."""
    words, speech = transcript.words, speech_frames(sound, progress)
    paragraphs = [0, *accumulate("\n" in word.space and word.start is not None for word in words)]
    runs = groupby(spoken, lambda at: (at in wanted, words[at].cue, paragraphs[at]))
    times: Times = {}
    for run in [list(run) for (is_wanted, *_), run in runs if is_wanted]:
        first, last = words[run[0]], words[run[-1]]
        earlier = (words[at].end for at in range(run[0] - 1, -1, -1))
        later = (words[at].start for at in range(run[-1] + 1, len(words)))
        start = next((t for t in chain([first.start], earlier) if t is not None), 0)
        end = next((t for t in chain([last.end], later) if t is not None), sound.frames * FRAME_MS)
        frames = range(start // FRAME_MS, end // FRAME_MS)
        if speech[frames.start : frames.stop].sum() >= _FEWEST_FRAMES_A_WORD * len(run):
            times |= zip(run, spread([words[at].text for at in run], speech, frames), strict=True)
    if not times and len(wanted) == len(spoken):
        raise WrongRecordingError(
            f"{sound.path}: it holds too little speech for this text; is it the right recording?"
        )
    return times


def _on_captions(transcript: Transcript, timed: Sequence[Word]) -> Iterator[str]:
    lags = [
        old.start - new.start
        for old, new in zip(transcript.words, timed, strict=True)
        if old.cue is not None and old.estimated and not new.estimated
        if old.start is not None and new.start is not None
    ]
    if lags and abs(lag := median(lags)) > _OUT_OF_STEP_MS:
        side = "after" if lag > 0 else "before"
        yield f"the captions come {abs(lag) / 1000:.1f} s {side} the speech, and were not moved"
