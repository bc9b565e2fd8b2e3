"""What the commands that listen to a recording share."""

import sys
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from virgule.cli.batch import Destination, Step, run_batch
from virgule.cli.console import progress_bar, say
from virgule.errors import VirguleError
from virgule.speech.errors import RecogniserNeededError
from virgule.speech.limits import MOST_SPEAKERS
from virgule.speech.recognise.models import (
    MODELS,
    SIZE_FOR_ALIGNING,
    any_downloaded,
    from_folder,
    model_of_size,
)
from virgule.tasks import Progress
from virgule.transcript.transcript import Transcript

if TYPE_CHECKING:
    from virgule.speech.align.aligner import Alignment

_MOST_PASSAGES = 10
_Result = TypeVar("_Result")

Source = Annotated[
    Path, typer.Argument(metavar="IN", help="A transcript, or - for standard input.")
]
Size = Annotated[
    str | None,
    typer.Option(metavar="NAME", help=f"Of the speech model: one of {', '.join(MODELS)}."),
]
SpeechModel = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="A Whisper model of your own.")
]
Count = Annotated[
    int | None,
    typer.Option(min=1, max=MOST_SPEAKERS, help="How many people speak. By default, estimated."),
]


def run_one(source: Path, step: Step, where: Destination, encoding: str | None) -> None:
    if source.is_dir():
        raise VirguleError(f"{source}: is a folder, and a recording goes with one transcript")
    run_batch([source], step, where, encoding)


def check_length(transcript: Transcript, name: str, audio: Path) -> None:
    from virgule.audio.companions import overrun
    from virgule.audio.decoder import stated_length

    if problem := overrun(transcript.words, stated_length(audio)):
        say(f"{name}: {problem}")


def present_recogniser(size: str | None, folder: Path | None = None) -> Path | None:
    """Return the model that was asked for if it is here. With no size, any that is here will do."""
    if folder:
        with progress_bar(str(folder)) as progress:
            return from_folder(folder, progress)
    return model_of_size(size).found() if size else any_downloaded()


def recogniser_for(
    size: str | None, yes: bool, why: str, folder: Path | None = None, usual: str = "small"
) -> Path:
    """As `present_recogniser`, but download it given `yes`, or consent at a terminal."""
    if present := present_recogniser(size, folder):
        return present
    model = model_of_size(size or usual)
    if not yes and sys.stdin.isatty() and sys.stderr.isatty():
        say(why)
        yes = typer.confirm(f"Download {model.offer}?", err=True)
    if not yes:
        raise RecogniserNeededError(f"{why}; --yes downloads {model.offer}")
    say(f"downloading {model.offer}")
    with progress_bar(model.name) as progress:
        return model.fetch(progress)


def listened(
    work: Callable[[Path | None, Progress], _Result],
    name: str,
    size: str | None,
    yes: bool,
    folder: Path | None = None,
) -> _Result:
    """Do work that aligns, with the model that is here. Get one only if the work needs it."""
    try:
        model = present_recogniser(size, folder)
        with progress_bar(name) as progress:
            return work(model, progress)
    except RecogniserNeededError as error:
        model = recogniser_for(size, yes, str(error), usual=SIZE_FOR_ALIGNING)
        with progress_bar(name) as progress:
            return work(model, progress)


def report(result: "Alignment", name: str) -> None:
    for remark in result.remarks:
        say(f"{name}: {remark}")
    if count := len(result.unheard):
        say(f"{name}: not found in the recording: {count:,} of {count + result.timed:,} words")
        for passage in islice(result.unheard_passages(), _MOST_PASSAGES):
            say(f"{name}: not found {passage}")
