"""Gives a transcript's words their times from its recording."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from statistics import median

from virgule.errors import excerpt
from virgule.speech.align.by_phones import by_phones
from virgule.speech.align.by_recogniser import by_recogniser
from virgule.speech.align.heard_marks import with_heard_marks
from virgule.speech.align.listener import Listener
from virgule.speech.errors import HardToHearError, RecogniserNeededError, WrongRecordingError
from virgule.speech.sound import FRAME_MS, Sound, Spans, listening_to
from virgule.speech.spoken import is_measured, spoken_positions
from virgule.suggest.packs.choice import language_code
from virgule.suggest.packs.pack import installed_packs
from virgule.tasks import Progress, part, unwatched
from virgule.transcript.identification import language_of
from virgule.transcript.times import clock
from virgule.transcript.transcript import Transcript, one_line
from virgule.transcript.word import Word

_OUT_OF_STEP_MS = 1000
_CONTEXT_WORDS, _MARGIN_MS = 3, 150
_LEAST_SHARE_OF_WORDS, _LEAST_SHARE_OF_SOUND = 0.1, 0.2


@dataclass(frozen=True)
class Alignment:
    """The result of aligning a transcript with its recording."""

    words: list[Word]
    """The whole transcript's, with their new times."""
    timed: int
    unheard: list[int]
    """The positions of the words that were looked for and not found."""
    remarks: list[str]
    hard: bool = False
    """A speech model, which was not given, would probably do better."""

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
    marks: bool = False,
    progress: Progress = unwatched,
) -> Alignment:
    """Time the words that have no measured time, and those at the positions `again`.

    `model` is Whisper's folder. English needs it only for hard passages. With `marks`, it also
    gives each word the marks that it hears.
    """
    with listening_to(audio, progress) as sound:
        return align_to(transcript, sound, language, again, model, progress, marks)


def align_to(
    transcript: Transcript,
    sound: Sound,
    language: str | None,
    again: range,
    model: Path | None,
    progress: Progress,
    marks: bool = False,
) -> Alignment:
    """As `align`, for a recording that is open already."""
    words, spoken = transcript.words, spoken_positions(transcript.words)
    language = language or language_of(transcript, installed_packs())
    language = language_code(language, installed_packs())
    listener = Listener(model, sound, language) if model else None
    wanted = {at for at in spoken if at in again or not is_measured(words[at], transcript)}
    if wanted and language != "en" and not listener:
        raise RecogniserNeededError("aligning a language other than English needs a speech model")
    stretches = [each for each in _stretches(words, spoken, wanted, sound.frames) if each[1]]
    times: Spans = {}
    done = hard = 0
    total = sum(len(frames) for _, frames in stretches)
    own = progress
    if marks and listener:  # First, as aligning can then use what was heard.
        words = with_heard_marks(words, spoken, listener, part(progress, 0, 0.7))
        own = part(progress, 0.7, 1)
    for positions, frames in stretches:
        share = part(own, done / total, (done + len(frames)) / total)
        if listener and language != "en":
            texts = [words[at].text for at in positions]
            found = by_recogniser(texts, frames, listener, share).spans
        else:
            found, is_hard = by_phones(transcript, positions, frames, sound, listener, share)
            hard += is_hard * len(positions)
        times |= {positions[number]: span for number, span in found.items()}
        done += len(frames)
    if 2 * len(wanted) > len(spoken):
        _check_recording(times, len(wanted), sound, listener)
    timed = list(words)
    for at in wanted:
        if at in times:
            start, end = (frame * FRAME_MS for frame in times[at])
            timed[at] = words[at]._replace(start=start, end=end, estimated=False, unheard=False)
        else:
            timed[at] = words[at]._replace(estimated=words[at].start is not None, unheard=True)
    return Alignment(
        timed,
        len(wanted & times.keys()),
        sorted(wanted - times.keys()),
        list(_on_captions(transcript, timed)),
        2 * hard > len(wanted) and not listener,
    )


def _check_recording(times: Spans, asked: int, sound: Sound, listener: Listener | None) -> None:
    heard = sum(stop - start for start, stop in times.values())
    if len(times) < _LEAST_SHARE_OF_WORDS * asked and heard < _LEAST_SHARE_OF_SOUND * sound.frames:
        sign = "the transcript's words are not heard in it"
        if listener:
            raise WrongRecordingError(sound.path, sign)
        raise HardToHearError(sound.path, sign, "If it is, a speech model may make them out")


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
