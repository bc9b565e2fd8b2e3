"""Lists the captions that fail a preset, for a person to read."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from virgule.captions.checks import Breach, problems
from virgule.captions.track import ShownCaption, Track
from virgule.errors import counted
from virgule.formats.subtitles.cues.rules import CueRules
from virgule.formats.timestamps import write_stamp
from virgule.transcript.transcript import Transcript

_KINDS = {
    "speed": "too fast",
    "length": "with a long line",
    "lines": "with too many lines",
    "duration": "too short or long",
    "gap": "too close to the next",
    "frame": "off the frames",
}


class Failure(NamedTuple):
    """A caption that breaks some limits."""

    number: int
    """Counted from 1, as in an exported file."""
    span: range
    shown: ShownCaption
    breaches: Sequence[Breach]


class PresetReport(NamedTuple):
    """How a transcript's captions stand against one preset."""

    preset: str
    total: int
    failures: Sequence[Failure]

    @property
    def summary(self) -> str:
        captions = counted(self.total, "caption")
        if not self.failures:
            return f"{captions}, all within {self.preset}"
        kinds = Counter(kind for each in self.failures for kind in {b.kind for b in each.breaches})
        parts = ", ".join(f"{kinds[kind]:,} {text}" for kind, text in _KINDS.items() if kinds[kind])
        verb = "fails" if len(self.failures) == 1 else "fail"
        return f"{len(self.failures):,} of {captions} {verb} {self.preset}: {parts}"

    @property
    def text(self) -> str:
        return f"{self.summary}.\n" + "".join(
            f"\n{number}  {write_stamp(shown.start)} to {write_stamp(shown.end)}\n"
            + "".join(f"    {line}\n" for line in shown.lines)
            + "".join(f"  ! {breach.text}\n" for breach in breaches)
            for number, _, shown, breaches in self.failures
        )


def report_on(transcript: Transcript, rules: CueRules, preset: str) -> PresetReport:
    track = Track(transcript.copy())
    failures = [
        Failure(row + 1, track.span(row), track.entry(row), found)
        for row in range(len(track))
        if (found := problems(track, row, rules))
    ]
    return PresetReport(preset, len(track), failures)
