"""The options for cutting captions, which several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from virgule.captions.presets import load_preset
from virgule.captions.recut import recut
from virgule.captions.timecode import DEFAULT_RATE, read_rate
from virgule.cli.console import say
from virgule.errors import VirguleError
from virgule.formats import project_file
from virgule.formats.contract import Format
from virgule.formats.frame_rates import RATES
from virgule.formats.subtitles.cues.layout import shows_labels
from virgule.formats.subtitles.cues.rules import CueRules
from virgule.transcript.history import History
from virgule.transcript.identification import language_of
from virgule.transcript.record import on_record
from virgule.transcript.transcript import LABELS_FACT, RATE_FACT, Transcript

if TYPE_CHECKING:
    from virgule.captions.report import PresetReport

_PRESETS = "netflix, bbc, dcmp, or a preset of your own"
Recut = Annotated[
    str | None, typer.Option(metavar="PRESET", help=f"Cut captions anew: {_PRESETS}.")
]
PresetName = Annotated[
    str | None, typer.Option(metavar="NAME", help=f"Also check captions against {_PRESETS}.")
]
Fps = Annotated[
    str | None,
    typer.Option(
        metavar="RATE", help="The video's frame rate, which every caption time is to fit."
    ),
]
NamedSpeakers = Annotated[
    bool | None,
    typer.Option(
        "--speakers/--no-speakers",
        help="Write speakers' names. With --recut, the default is a captioner's own labels alone.",
    ),
]


class Captioning:
    """What `--recut`, `--preset` and `--fps` ask for. Wrong values are reported at once."""

    def __init__(
        self,
        preset: str | None,
        fps: str | None,
        speakers: bool | None = None,
        language: str | None = None,
    ) -> None:
        self._preset, self._speakers, self._language = preset, speakers, language
        self._rate = None if fps is None else read_rate(fps)
        if preset is not None:
            load_preset(preset)

    def rules(self, transcript: Transcript) -> CueRules:
        rate = self._rate or RATES.get(transcript.facts.get(RATE_FACT, ""))
        language = (self._language or language_of(transcript)).partition("-")[0].lower()
        preset = load_preset(self._preset or "netflix", language)
        return preset.rules(rate or DEFAULT_RATE, on_frames=rate is not None)

    def report(self, transcript: Transcript) -> "PresetReport":
        from virgule.captions.report import report_on

        return report_on(transcript, self.rules(transcript), Path(self._preset or "").stem)

    def names_speakers(self, transcript: Transcript, target: Format) -> bool:
        if self._speakers is not None:
            return self._speakers
        labelled = transcript.facts.get(LABELS_FACT) == "on"
        return self._preset is None or labelled or target is project_file.FORMAT

    def applied(self, transcript: Transcript, name: str) -> Transcript:
        """Change the transcript itself, and say how many captions still fail."""
        if not (self._preset or self._rate) or not any(word.text for word in transcript.words):
            return transcript
        from virgule.captions.edits import CueEditor  # These load numpy.
        from virgule.captions.track import Track

        history, rules = History(transcript), self.rules(transcript)
        try:
            if self._preset is None:
                if not len(track := Track(transcript.copy())):
                    raise VirguleError("it has no captions yet, so --fps needs --recut")
                history.apply(CueEditor(track, rules, "").snap(range(len(track))))
                return transcript
            labels = self._speakers
            labels = _has_captioners_labels(transcript) if labels is None else labels
            history.apply(recut(transcript, rules, labels))
        except VirguleError as error:
            raise VirguleError(f"{name}: {error}") from error
        if (report := self.report(on_record(transcript))).failures:
            say(f"{name}: {report.summary}")
        return transcript


def _has_captioners_labels(transcript: Transcript) -> bool:
    """Captions for deaf viewers name a speaker in capitals. `SPEAKER_00` is a recogniser's."""
    names = transcript.speakers
    return shows_labels(transcript) and all(n.isupper() and "SPEAKER" not in n for n in names)
