"""Gives a transcript's words their times from its recording."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from statistics import median

from virgule.errors import excerpt
from virgule.speech.align.by_phones import by_phones
from virgule.speech.align.by_silence import by_silence
from virgule.speech.sound import FRAME_MS, Sound, listening_to
from virgule.speech.spoken import is_measured, spoken_positions
from virgule.suggest.packs.choice import language_code
from virgule.suggest.packs.pack import installed_packs
from virgule.tasks import Progress, unwatched
from virgule.transcript.identification import language_of
from virgule.transcript.times import clock
from virgule.transcript.transcript import Transcript, one_line
from virgule.transcript.word import Word

_OUT_OF_STEP_MS = 1000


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
    with listening_to(audio, progress) as sound:
        return align_to(transcript, sound, language, again, model, progress)


def align_to(
    transcript: Transcript,
    sound: Sound,
    language: str | None,
    again: range,
    model: Path | None,
    progress: Progress,
) -> Alignment:
    """As `align`, for a recording that is open already."""
    words, spoken = transcript.words, spoken_positions(transcript.words)
    language = language or language_of(transcript, installed_packs())
    english = language_code(language, installed_packs()) == "en"
    wanted = {at for at in spoken if not is_measured(words[at], transcript)}
    if english:  # An estimate must never take the place of a measured time.
        wanted.update(at for at in spoken if at in again)
    if not wanted:
        kept = "only English can be timed again, so the times were kept"
        return Alignment(list(words), 0, [], [kept] if again and not english else [])
    if english:
        times, hard = by_phones(transcript, spoken, wanted, sound, model, progress)
    else:
        times, hard = by_silence(transcript, spoken, wanted, sound, progress), False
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
