"""`virgule convert`."""

from typing import Annotated

import typer

from virgule.captions.presets import load_preset
from virgule.captions.recut import recut as recutting
from virgule.captions.timecode import DEFAULT_RATE, RATE_FACT, RATES
from virgule.cli.batch import Destination, run_batch
from virgule.cli.options import Encoding, Inputs, Output, Times, To
from virgule.errors import VirguleError
from virgule.formats.contract import Options
from virgule.transcript.history import History
from virgule.transcript.identification import language_of
from virgule.transcript.transcript import Transcript

_Speakers = Annotated[
    bool | None,
    typer.Option(
        "--speakers/--no-speakers",
        help="Write speakers' names. By default they are written, except with --recut.",
    ),
]
_Recut = Annotated[
    str | None,
    typer.Option(
        metavar="PRESET", help="Cut captions anew: netflix, bbc, dcmp, or a preset of your own."
    ),
]


def convert(
    inputs: Inputs,
    output: Output = None,
    to: To = None,
    encoding: Encoding = None,
    speakers: _Speakers = None,
    times: Times = False,
    recut: _Recut = None,
    omission_signs: Annotated[
        bool, typer.Option(help="Write […] where words are off the record.")
    ] = True,
) -> None:
    """Change the format, not the text."""
    named = recut is None if speakers is None else speakers
    if recut is not None:
        load_preset(recut)  # A wrong name is reported once, before any file is read.

    def step(transcript: Transcript, name: str) -> Transcript:
        if recut is not None and any(word.text for word in transcript.words):
            rate = RATES.get(transcript.facts.get(RATE_FACT, ""), DEFAULT_RATE)
            rules = load_preset(recut, language_of(transcript)).rules(rate)
            try:
                History(transcript).apply(recutting(transcript, rules, labels=named))
            except VirguleError as error:
                raise VirguleError(f"{name}: {error}") from error
        return transcript

    run_batch(
        inputs, step, Destination(output, to, Options(named, times, omission_signs)), encoding
    )
