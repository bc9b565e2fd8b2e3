"""`virgule convert`."""

from typing import Annotated

import typer

from virgule.captions.label_removal import remove_names, remove_sounds
from virgule.cli.batch import Destination, run_batch
from virgule.cli.caption_options import Captioning, Fps, NamedSpeakers, Recut
from virgule.cli.options import Encoding, Inputs, Notes, Output, Times, To
from virgule.formats.contract import Options
from virgule.transcript.history import History
from virgule.transcript.transcript import Transcript


def convert(
    inputs: Inputs,
    output: Output = None,
    to: To = None,
    encoding: Encoding = None,
    speakers: NamedSpeakers = None,
    times: Times = False,
    recut: Recut = None,
    fps: Fps = None,
    no_sounds: Annotated[
        bool, typer.Option("--no-sounds", help="Remove sound labels such as (door slams).")
    ] = False,
    no_labels: Annotated[
        bool, typer.Option("--no-labels", help="Take speakers' names off the screen in captions.")
    ] = False,
    omission_signs: Annotated[
        bool, typer.Option(help="Write […] where words are off the record.")
    ] = True,
    interval: Annotated[
        int,
        typer.Option(min=0, metavar="SECONDS", help="Write a time this often in documents."),
    ] = 0,
    title: Annotated[str, typer.Option(help="Of Word and PDF. By default, the file's name.")] = "",
    date: Annotated[str | None, typer.Option(help="Of Word and PDF. By default, today.")] = None,
    notes: Notes = True,
    verbatim: Annotated[
        bool, typer.Option("--verbatim", help="Put a project's deleted words back.")
    ] = False,
) -> None:
    """Change the format, not the speech."""
    captioning = Captioning(recut, fps, speakers)

    def step(transcript: Transcript, name: str) -> Transcript:
        history = History(transcript)
        if no_labels and (
            edit := remove_names(transcript, captioning.rules(transcript).dash or "")
        ):
            history.apply(edit)
        if no_sounds and (edit := remove_sounds(transcript)):
            history.apply(edit)
        return captioning.applied(transcript, name)

    options = Options(True, times, omission_signs, interval, title, date, notes, verbatim)
    run_batch(inputs, step, Destination(output, to, options, captioning.names_speakers), encoding)
