"""Arguments and options that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from virgule.cli.console import say
from virgule.formats.registry import WRITABLE
from virgule.transcript.authorship import Author

if TYPE_CHECKING:
    from virgule.wording.glossary import Term

_FORMATS = ", ".join(sorted(each.name for each in WRITABLE))

Inputs = Annotated[
    list[Path], typer.Argument(metavar="IN", help="Files, folders, or - for standard input.")
]
Output = Annotated[
    str | None,
    typer.Option(
        "-o",
        "--output",
        metavar="OUT",
        help="A file, whose extension picks the format, or a folder.",
    ),
]
To = Annotated[str | None, typer.Option(metavar="FORMAT", help=f"One of {_FORMATS}.")]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The input's, if it is detected wrongly.")
]
Speakers = Annotated[bool, typer.Option(help="Write speakers' names.")]
Times = Annotated[bool, typer.Option("--times", help="Write each paragraph's time in documents.")]
Language = Annotated[
    str | None, typer.Option(metavar="CODE", help="A code such as en. By default, detected.")
]
Model = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="The folder of a language pack.")
]
Glossary = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Names and terms, to set their case and fix near misses."),
]
Profile = Annotated[str | None, typer.Option(metavar="NAME", help="By default, the active one.")]
Yes = Annotated[bool, typer.Option("-y", "--yes", help="Go ahead without asking.")]
MarksBy = Annotated[
    Author | None, typer.Option(help="Who wrote the marks that are there. By default, detected.")
]
NoTiming = Annotated[bool, typer.Option("--no-timing", help="Ignore the pauses in word times.")]


def glossary_terms(glossary: Path | None) -> "list[Term]":
    from virgule.wording.term_files import read_terms

    terms, problems = read_terms(glossary) if glossary else ([], [])
    for problem in problems:
        say(f"{glossary}: {problem}")
    return terms
