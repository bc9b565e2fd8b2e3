"""`virgule corrections`."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from virgule.cli.console import emit, printable, progress_bar, say
from virgule.cli.options import Profile, Yes
from virgule.errors import VirguleError, excerpt

app = typer.Typer(help="See, share or delete the queued corrections.", no_args_is_help=True)

_PREVIEWED = 160


class Form(StrEnum):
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

    with opened() as database:
        counts = summary.counts(database, Filter(profile and profile_named(profile)))
    if as_json:
        emit(json.dumps(counts, indent=2) + "\n")
        return
    for document, outcomes in counts.items():
        name = printable(document)
        emit(f"{name}: {', '.join(f'{n:,} {outcome}' for outcome, n in outcomes.items())}\n")
    read = sum(outcomes.pop(summary.READ, 0) for outcomes in counts.values())
    total = sum(sum(outcomes.values()) for outcomes in counts.values())
    emit(f"{total:,} queued in all, and {read:,} words read\n")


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
    from virgule.learning.database import opened, stored_name
    from virgule.learning.exchange import exporter
    from virgule.learning.exchange.masks import caveats, masked
    from virgule.learning.exchange.preview import texts_by_document
    from virgule.learning.exchange.records import as_record
    from virgule.learning.profiles import contributor_label, profile_named
    from virgule.learning.store import Filter, read_rows

    target, profile = output or target, profile_named(profile)
    names = dict.fromkeys([stored_name(document), document.as_posix()] if document else [None])
    with opened() as database:
        rows = [row for n in names for row in read_rows(database, Filter(profile, document=n))]
    if not rows:
        raise VirguleError("nothing is queued to export; see virgule corrections stats")
    if clips and not target:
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
    exports: Annotated[list[Path], typer.Argument(help="Exported folders or JSONL files.")],
    profile: Profile = None,
) -> None:
    """Merge colleagues' exports into the queue, and list where people disagree."""
    from virgule.learning.exchange.importer import import_exports
    from virgule.learning.profiles import profile_named

    result = import_exports(exports, profile_named(profile, create=True))
    for disagreement in result.disagreements:
        emit(printable(str(disagreement)) + "\n")
    say(str(result))


@app.command()
def forget(
    document: Annotated[Path | None, typer.Argument(help="As `stats` lists it.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every document.")] = False,
    keep_autosaves: Annotated[
        bool, typer.Option("--keep-autosaves", help="Leave its earlier versions.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Erase a document's text from the queue, with every version learned from it."""
    from virgule.learning import erasure
    from virgule.learning.database import opened, stored_name
    from virgule.project import catalogue
    from virgule.project.recovery import delete_autosaves

    if everything == (document is not None):
        raise VirguleError("name one document, or give --all")
    if not yes:
        subject = document or "every document"
        question = f"Erase the corrections of {subject}, and all that was learned from them?"
        typer.confirm(question, abort=True, err=True)
    with opened() as database:
        given = [stored_name(document), stored_name(document.as_posix())] if document else []
        names = sorted({name for each in given for name in erasure.names_of(database, each)})
        erased = erasure.forget(database, names or None)
    say(f"erased {erased}")
    if keep_autosaves or not (yes or _agrees("Delete the autosaves too?")):
        return
    deleted, kept = delete_autosaves(found := catalogue.family(names, None) if names else None)
    catalogue.remove(found)
    if document and not (any(erased) or deleted or kept):
        raise VirguleError(f"{document}: nothing is stored of it; see virgule corrections stats")
    if kept:
        raise VirguleError(
            f"{kept} autosaves are open or hold unsaved work; close or recover them first"
        )


def _agrees(question: str) -> bool:
    """A script that answers only the first question gets the autosaves erased, as it expects."""
    return not sys.stdin.isatty() or typer.confirm(question, default=True, err=True)
