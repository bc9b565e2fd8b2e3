"""`virgule speakers`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from virgule.cli.batch import Destination
from virgule.cli.console import say
from virgule.cli.options import Encoding, Language, Output, Times, To, Yes
from virgule.cli.speech_options import (
    Size,
    Source,
    SpeechModel,
    check_length,
    listened,
    report,
    run_one,
)
from virgule.formats.contract import Options
from virgule.speech.limits import MOST_SPEAKERS
from virgule.tasks import Progress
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
    size: Size = None,
    model: SpeechModel = None,
    encoding: Encoding = None,
    times: Times = False,
) -> None:
    """Find who speaks each word. Each turn starts a paragraph."""
    from virgule.speech.align.aligner import align
    from virgule.speech.speakers import diarization

    def step(transcript: Transcript, name: str) -> Transcript:
        def work(whisper: Path | None, progress: Progress) -> diarization.Speakers:
            if not rttm:
                return diarization.find_speakers(
                    transcript,
                    audio,
                    count=count,
                    model=whisper,
                    language=language,
                    progress=progress,
                )
            timed = align(transcript, audio, language=language, model=whisper, progress=progress)
            found = diarization.speakers_from_rttm(
                replace(transcript, words=timed.words), rttm, audio.stem
            )
            return replace(found, alignment=timed)

        if audio.suffix.lower() == ".rttm":
            found = diarization.speakers_from_rttm(transcript, audio, source.stem)
        else:
            check_length(transcript, name, audio)
            found = listened(work, name, size, yes, model)
            transcript = replace(transcript, audio=audio.absolute())
        if found.alignment:
            report(found.alignment, name)
        say(f"{name}: found {found.summary}")
        return replace(transcript, words=found.words)

    run_one(source, step, Destination(output, to, Options(times=times)), encoding)
