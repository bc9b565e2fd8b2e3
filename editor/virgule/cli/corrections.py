"""`virgule corrections`."""

import json
import sys
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from virgule.cli.console import emit, progress_bar, say, terminal_line
from virgule.cli.options import Profile, Yes, paths_argument
from virgule.errors import VirguleError, excerpt

if TYPE_CHECKING:
    from sqlite3 import Connection

    from virgule.project.catalogue import Family

app = typer.Typer(
    help="See, share or delete the corrections kept on this computer.", no_args_is_help=True
)

_PREVIEWED = 160


class Form(StrEnum):
    """The forms of an export on standard output."""

    JSONL = "jsonl"
    TSV = "tsv"


@app.command()
def stats(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    profile: Annotated[str | None, typer.Option(metavar="NAME", help="By default, all.")] = None,
) -> None:
    """Count each document's corrections by outcome, and the words that were read."""
    from virgule.learning import summary
    from virgule.learning.database import opened
    from virgule.learning.profiles import profile_named
    from virgule.learning.store import Filter

    profile = profile and profile_named(profile)
    with opened() as database:
        if as_json:
            emit(json.dumps(summary.counts(database, Filter(profile)), indent=2) + "\n")
            return
        for name in [profile] if profile else summary.profiles_with_rows(database):
            emit(f"Profile {terminal_line(name)}: {summary.totals(database, name)}\n")
            for document, outcomes in summary.counts(database, Filter(name)).items():
                counts = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items())
                emit(f"  {terminal_line(document)}: {counts}\n")


@app.command()
def export(
    target: Annotated[
        Path | None,
        typer.Argument(metavar="OUT", help="A new folder, or a .jsonl or .tsv file."),
    ] = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="The same as OUT.")] = None,
    to: Annotated[Form, typer.Option(help="Without OUT: what standard output gets.")] = Form.JSONL,
    contributor: Annotated[str | None, typer.Option(help="Your label in the data.")] = None,
    mask: Annotated[bool, typer.Option("--mask", help="Mask names and numbers.")] = False,
    clips: Annotated[bool, typer.Option("--clips", help="Add each decision's sound.")] = False,
    document: Annotated[Path | None, typer.Option(help="Only this one.")] = None,
    show: Annotated[bool, typer.Option("--show", help="Print its text; write nothing.")] = False,
    profile: Profile = None,
    yes: Yes = False,
) -> None:
    """Write the corrections for others to use, after showing what text they hold."""
    from virgule.learning.database import opened
    from virgule.learning.erasure import finish_upgrade
    from virgule.learning.exchange import exporter
    from virgule.learning.exchange.masks import caveats, masked
    from virgule.learning.exchange.preview import texts_by_document
    from virgule.learning.exchange.records import as_record
    from virgule.learning.profiles import contributor_label, profile_named
    from virgule.learning.store import Filter, read_rows

    target, profile = output or target, profile_named(profile)
    with opened() as database:
        finish_upgrade(database)
        names = sorted(_family(database, document).names) if document else [None]
        rows = [row for n in names for row in read_rows(database, Filter(profile, document=n))]
    if not rows:
        raise VirguleError("there are no corrections to export; see virgule corrections stats")
    if clips and target in (None, Path("-")):
        raise VirguleError("audio clips need a folder; name one")
    for name, texts in () if show or mask else texts_by_document(rows).items():
        say(f"{name}: {sum(map(len, texts)):,} characters, from {excerpt(texts[0], _PREVIEWED)}")
    if asking := sys.stdin.isatty() and not (yes or show):
        mask = mask or (not clips and typer.confirm("Mask names and numbers?", err=True))
    elif not (mask or show):
        say("--show prints all of the text, and --mask hides names and numbers")
    if mask:
        with progress_bar("Finding names") as progress:
            rows = masked(rows, progress)
        for caveat in ("Masking can miss a name; --show prints the text", *caveats(rows)):
            say(caveat)
    for name, texts in texts_by_document(rows).items() if show or mask else ():
        if show:
            emit(f"== {name}\n\n" + "".join(f"{text}\n\n" for text in texts))
        else:
            say(f"{name}, masked: {excerpt(texts[0], _PREVIEWED)}")
    if show or (asking and not typer.confirm("Export this?", abort=True, err=True)):
        return
    label = contributor_label(contributor)
    if target is None or target == Path("-"):
        records = [as_record(row, label) for row in rows]
        emit(exporter.tsv(rows) if to is Form.TSV else exporter.jsonl(records))
        return
    for warning in exporter.write_export(rows, target, label, is_masked=mask, clips=clips):
        say(warning)
    say(f"wrote {len(rows):,} rows to {target}")


@app.command("import")
def import_exports(
    exports: Annotated[list[Path], paths_argument("EXPORTS", "Exported folders or JSONL files.")],
    profile: Profile = None,
) -> None:
    """Merge colleagues' exports with your corrections, and list where people disagree."""
    from virgule.learning.exchange.importer import import_exports
    from virgule.learning.profiles import profile_named

    result = import_exports(exports, profile_named(profile, create=True))
    for disagreement in result.disagreements:
        emit(terminal_line(str(disagreement)) + "\n")
    say(str(result))


@app.command()
def forget(
    document: Annotated[Path | None, typer.Argument(help="As `stats` lists it.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every document.")] = False,
    keep_autosaves: Annotated[
        bool, typer.Option("--keep-autosaves", help="Leave its earlier versions.")
    ] = False,
    profile: Annotated[str | None, typer.Option(metavar="NAME", help="By default, all.")] = None,
    yes: Yes = False,
) -> None:
    """Erase a document's text from your corrections, with every version learned from it."""
    from virgule.learning import erasure, summary
    from virgule.learning.database import opened
    from virgule.learning.profiles import profile_named
    from virgule.learning.store import Filter
    from virgule.project import catalogue
    from virgule.project.recovery import delete_autosaves

    if (everything and document) or not (everything or document or profile):
        raise VirguleError("name one document, or give --all or --profile")
    profile = profile and profile_named(profile)
    if not yes:
        subject = f"{document or 'every document'}" + f" in the profile {profile}" * bool(profile)
        question = f"Erase the corrections of {subject}, and all that was learned from them?"
        if document and not profile:
            question += " Its projects also lose the first wording of what you changed."
        typer.confirm(question, abort=True, err=True)
    if not (document or profile):
        family, erased = None, erasure.forget_everything()
    else:
        with opened() as database:
            if document:
                family = _family(database, document)
            else:
                family = catalogue.family(summary.counts(database, Filter(profile)), None)
            erased = erasure.forget(database, family.names if document else None, profile)
    say(f"erased {erased}")
    names = sorted(family.names) if family and document and not profile else []
    projects = sum(_erase_first_wording(Path(name)) for name in names)
    if keep_autosaves or not (yes or _agrees("Delete the autosaves too?")):
        return
    deleted, kept = delete_autosaves(family)
    if document and not (any(erased) or projects or deleted or kept):
        raise VirguleError(f"{document}: nothing is stored of it; see virgule corrections stats")
    if kept:
        raise VirguleError(
            f"{kept} autosaves are open or hold unsaved work; close or recover them first"
        )


def _erase_first_wording(path: Path) -> bool:
    """A project that cannot be read or written must not keep the autosaves from being erased."""
    from virgule.project.projects import erase_first_wording

    try:
        if erased := erase_first_wording(path):
            say(f"{path}: erased the first wording of what was changed")
    except VirguleError as error:
        say(f"{error}; any first wording stays in it")
        return False
    return erased


def _family(database: "Connection", document: Path) -> "Family":
    """Find all the names of a file, or of a title that `stats` lists."""
    from virgule.formats.reader import read_file
    from virgule.learning.erasure import family_of
    from virgule.project.catalogue import stored_name

    transcript = None
    with suppress(VirguleError):
        transcript = read_file(document).transcript if document.is_file() else None
    names = {stored_name(document)} | (set() if transcript else {stored_name(document.as_posix())})
    return family_of(database, names, transcript)


def _agrees(question: str) -> bool:
    """A script that answers only the first question gets the autosaves erased, as it expects."""
    return not sys.stdin.isatty() or typer.confirm(question, default=True, err=True)
