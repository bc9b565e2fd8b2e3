"""`virgule align`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from virgule.cli.batch import Destination
from virgule.cli.console import progress_bar, say
from virgule.cli.options import Encoding, Language, Output, Speakers, Times, To, Yes
from virgule.cli.speech_options import Source, downloaded, report, run_one
from virgule.errors import VirguleError
from virgule.formats.contract import Options
from virgule.speech.errors import HardToHearError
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
    model: Annotated[
        Path | None, typer.Option(help="A folder with wav2vec2-base-960h, for hard passages.")
    ] = None,
    encoding: Encoding = None,
    speakers: Speakers = True,
    times: Times = False,
) -> None:
    """Give each word its time in the recording."""
    from virgule.speech.align import aligner
    from virgule.speech.downloads import LETTERS
    from virgule.speech.spoken import lacks_times

    def step(transcript: Transcript, name: str) -> Transcript:
        again = range(len(transcript.words) if everything or not lacks_times(transcript) else 0)

        def run(letters: Path | None) -> aligner.Alignment:
            with progress_bar(name) as progress:
                return aligner.align(
                    transcript,
                    audio,
                    language=language,
                    again=again,
                    model=letters,
                    progress=progress,
                )

        try:
            result = run(LETTERS.in_folder(model) if model else LETTERS.found())
        except HardToHearError as error:
            if not (letters := downloaded(LETTERS, yes, str(error))):
                raise VirguleError(f"{error}; --yes downloads {LETTERS.offer}") from error
            result = run(letters)
        if result.hard:
            why = "many words were hard to make out, and a larger model places them better"
            try:
                if letters := downloaded(LETTERS, yes, why):
                    result = run(letters)
                else:
                    say(f"{name}: {why}; --yes downloads {LETTERS.offer}")
            except VirguleError as error:
                say(f"{error}; going on without it")
        report(result, name)
        if output is None and to is None and not times:
            say("plain text shows no times; give --to jsonl, or -o FILE")
        return replace(transcript, words=result.words, audio=audio.absolute())

    run_one(source, step, Destination(output, to, Options(speakers, times)), encoding)
