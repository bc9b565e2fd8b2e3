"""`virgule speakers`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from virgule.cli.batch import Destination
from virgule.cli.console import progress_bar, say
from virgule.cli.options import Encoding, Language, Output, Times, To, Yes
from virgule.cli.speech_options import (
    Source,
    downloaded,
    report,
    run_one,
    with_word_times,
)
from virgule.errors import VirguleError
from virgule.formats.contract import Options
from virgule.speech import MOST_SPEAKERS
from virgule.transcript.transcript import Transcript


def speakers(
    source: Source,
    audio: Annotated[
        Path, typer.Argument(metavar="AUDIO", help="Its recording, or an RTTM file of its turns.")
    ],
    output: Output = None,
    to: To = None,
    count: Annotated[
        int | None,
        typer.Option(
            "--count",
            "--speakers",
            min=1,
            max=MOST_SPEAKERS,
            help="How many people speak. By default, estimated.",
        ),
    ] = None,
    rttm: Annotated[
        Path | None, typer.Option(help="Take the turns from this file, and only times from AUDIO.")
    ] = None,
    language: Language = None,
    yes: Yes = False,
    model: Annotated[
        Path | None, typer.Option(help="A folder with Resemblyzer's pretrained.pt.")
    ] = None,
    encoding: Encoding = None,
    times: Times = False,
) -> None:
    """Find who speaks each word. Each turn starts a paragraph."""
    from virgule.speech.downloads import LETTERS, VOICES
    from virgule.speech.speakers import diarization

    def listened(transcript: Transcript, name: str, voices: Path | None) -> diarization.Speakers:
        try:
            with progress_bar(name) as progress:
                return diarization.find_speakers(
                    transcript,
                    audio,
                    count=count,
                    model=voices,
                    letters=LETTERS.found(),
                    language=language,
                    progress=progress,
                )
        except diarization.VoicesNeededError as error:
            if voices := downloaded(VOICES, yes, "telling voices apart needs a model"):
                return listened(transcript, name, voices)
            raise VirguleError(f"{error}; give --yes to download it, or --model FOLDER") from error

    def step(transcript: Transcript, name: str) -> Transcript:
        if audio.suffix.lower() == ".rttm":
            found = diarization.speakers_from_rttm(transcript, audio, source.stem)
        elif rttm:
            transcript = with_word_times(transcript, name, audio, language)
            found = diarization.speakers_from_rttm(transcript, rttm, audio.stem)
        else:
            found = listened(transcript, name, VOICES.in_folder(model) if model else VOICES.found())
            transcript = replace(transcript, audio=audio.absolute())
        if found.alignment:
            report(found.alignment, name)
        say(f"{name}: found {found.summary}")
        return replace(transcript, words=found.words)

    run_one(source, step, Destination(output, to, Options(times=times)), encoding)
