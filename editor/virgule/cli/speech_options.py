"""What the commands that listen to a recording share."""

import sys
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from virgule.cli.batch import Destination, Step, run_batch
from virgule.cli.console import progress_bar, say
from virgule.errors import VirguleError
from virgule.transcript.transcript import Transcript

if TYPE_CHECKING:
    from virgule.speech.align.aligner import Alignment
    from virgule.speech.downloads import Model

_MOST_PASSAGES = 10

Source = Annotated[
    Path, typer.Argument(metavar="IN", help="A transcript, or - for standard input.")
]


def with_word_times(
    transcript: Transcript, name: str, audio: Path, language: str | None = None
) -> Transcript:
    """Time the words that have no measured time, and say what was not found."""
    from virgule.speech.align.aligner import align
    from virgule.speech.downloads import LETTERS

    with progress_bar(name) as progress:
        result = align(
            transcript, audio, language=language, model=LETTERS.found(), progress=progress
        )
    report(result, name)
    return replace(transcript, words=result.words, audio=audio.absolute())


def run_one(source: Path, step: Step, where: Destination, encoding: str | None) -> None:
    if source.is_dir():
        raise VirguleError(f"{source}: is a folder, and a recording goes with one transcript")
    run_batch([source], step, where, encoding)


def downloaded(model: "Model", yes: bool, why: str) -> Path | None:
    """Download the model if that is allowed, or if someone at a terminal agrees."""
    if not yes:
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            return None
        say(why)
        if not typer.confirm(f"Download {model.offer}?", err=True):
            return None
    say(f"downloading {model.offer}")
    with progress_bar(model.name) as progress:
        return model.fetch(progress)


def report(result: "Alignment", name: str) -> None:
    for remark in result.remarks:
        say(f"{name}: {remark}")
    if count := len(result.unheard):
        say(f"{name}: not found in the recording: {count:,} of {count + result.timed:,} words")
        for passage in islice(result.unheard_passages(), _MOST_PASSAGES):
            say(f"{name}: not found {passage}")
