"""`virgule align`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from virgule.cli.batch import Destination
from virgule.cli.console import say
from virgule.cli.options import Encoding, Language, Output, Speakers, Times, To, Yes
from virgule.cli.speech_options import (
    Size,
    Source,
    SpeechModel,
    check_length,
    listened,
    recogniser_for,
    report,
    run_one,
)
from virgule.errors import VirguleError
from virgule.formats.contract import Options
from virgule.speech.recognise.models import SIZE_FOR_ALIGNING
from virgule.tasks import Progress
from virgule.transcript.transcript import Transcript


def align(
    source: Source,
    audio: Annotated[Path, typer.Argument(metavar="AUDIO", help="Its recording.")],
    output: Output = None,
    to: To = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Replace the times that were measured, too.")
    ] = False,
    language: Language = None,
    yes: Yes = False,
    size: Size = None,
    model: SpeechModel = None,
    encoding: Encoding = None,
    speakers: Speakers = True,
    times: Times = False,
) -> None:
    """Give each word its time in the recording."""
    from virgule.speech.align import aligner
    from virgule.speech.spoken import lacks_times

    def step(transcript: Transcript, name: str) -> Transcript:
        check_length(transcript, name, audio)
        again = range(len(transcript.words) if everything or not lacks_times(transcript) else 0)

        def work(whisper: Path | None, progress: Progress) -> aligner.Alignment:
            return aligner.align(
                transcript, audio, language=language, again=again, model=whisper, progress=progress
            )

        result = listened(work, name, size, yes, model)
        if result.hard:
            why = "many words were hard to make out, and a speech model places them better"
            try:
                whisper = recogniser_for(size, yes, why, usual=SIZE_FOR_ALIGNING)
                result = listened(work, name, size, yes, whisper)
            except VirguleError as error:
                say(f"{name}: {error}; going on without it")
        report(result, name)
        if output is None and to is None and not times:
            say("plain text shows no times; give --to jsonl, or -o FILE")
        return replace(transcript, words=result.words, audio=audio.absolute())

    run_one(source, step, Destination(output, to, Options(speakers, times)), encoding)
