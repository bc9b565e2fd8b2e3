"""`virgule convert`."""

import typer

from virgule.cli.batch import Destination, run_batch
from virgule.cli.options import Encoding, Inputs, Output, Speakers, Times, To
from virgule.formats.contract import Options


def convert(
    inputs: Inputs,
    output: Output = None,
    to: To = None,
    encoding: Encoding = None,
    speakers: Speakers = True,
    times: Times = False,
) -> None:
    """Change the format, not the text."""
    where = Destination(output, to, Options(speakers, times))
    if not run_batch(inputs, lambda transcript, _: transcript, where, encoding):
        raise typer.Exit(1)
