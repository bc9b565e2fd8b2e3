"""Arguments and options that several commands take."""

import glob
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from virgule.cli.console import say
from virgule.formats.registry import WRITABLE
from virgule.transcript.authorship import Author

if TYPE_CHECKING:
    from virgule.wording.glossary import Term

_FORMATS = ", ".join(sorted(each.name for each in WRITABLE))


def paths_argument(metavar: str, help: str) -> Any:
    """An argument of several paths, which expands `*` and `?` as the shells of Windows do not."""
    return typer.Argument(metavar=metavar, help=help, callback=_with_wildcards_expanded)


def _with_wildcards_expanded(paths: list[Path] | None) -> list[Path]:
    """Click's own expansion would take `take [1].srt` for a pattern, and a search's words too."""
    found = []
    for path in paths or ():
        pattern = str(path).replace("[", "[[]")
        matches = [] if os.path.lexists(path) else sorted(glob.glob(pattern))  # noqa: PTH207
        found += [*map(Path, matches)] or [path]
    return found


Inputs = Annotated[list[Path], paths_argument("IN", "Files, folders, or - for standard input.")]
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
Notes = Annotated[bool, typer.Option(help="Write highlights and notes in Word and PDF.")]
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
