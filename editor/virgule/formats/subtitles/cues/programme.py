"""Broadcasters' timecode begins at one hour or at ten, and the recording at zero."""

from collections.abc import Callable, Sequence

from virgule.formats.builder import Builder
from virgule.formats.subtitles.cues.markup import Run
from virgule.formats.subtitles.cues.raw_cue import RawCue

_CUSTOMARY = ("01:00:00:00", "10:00:00:00")
_LEADER_MS, _LATEST_FIRST_CUE_MS = 2 * 60_000, 10 * 60_000


def customary_start(
    cues: Sequence[RawCue], builder: Builder, time_of: Callable[[str], int | None]
) -> int:
    """Return when the programme begins, for a file that does not say. Tell the user if not at 0."""
    for timecode in _CUSTOMARY if cues else ():
        start = time_of(timecode) or 0
        if -_LEADER_MS < cues[0].start - start < _LATEST_FIRST_CUE_MS and cues[-1].start >= start:
            builder.warn(f"the programme is taken to start at {timecode}; times count from there")
            return start
    return 0


def from_start(cues: Sequence[RawCue], start: int) -> list[RawCue]:
    def moved(time: int) -> int:
        return max(time - start, 0)

    def timed(run: Run) -> Run:
        return run._replace(time=run.time and moved(run.time), until=run.until and moved(run.until))

    return [
        cue._replace(start=moved(cue.start), end=moved(cue.end), runs=list(map(timed, cue.runs)))
        if start
        else cue
        for cue in cues
    ]
