"""`virgule eval`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from virgule.cli.console import emit
from virgule.cli.learn import personaliser
from virgule.cli.options import Language, MarksBy, Model, NoTiming, Profile, paths_argument
from virgule.errors import VirguleError
from virgule.formats.reader import read_file
from virgule.storage import write_atomically


def evaluate(
    references: Annotated[list[Path], paths_argument("REFERENCE", "Well punctuated transcripts.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not tables.")] = False,
    report: Annotated[Path | None, typer.Option(help="Also write an HTML report here.")] = None,
    recognised: Annotated[
        Path | None,
        typer.Option(help="A recogniser's transcript of the same speech, to score too."),
    ] = None,
    no_timing: NoTiming = False,
    text_only: Annotated[
        bool, typer.Option("--text-only", help="Hide times, speakers and paragraphs.")
    ] = False,
    case_only: Annotated[
        bool, typer.Option("--case-only", help="Keep the marks, and restore case alone.")
    ] = False,
    documents: Annotated[
        int | None, typer.Option(min=1, help="Score only a corpus file's first so many.")
    ] = None,
    marks_by: MarksBy = None,
    language: Language = None,
    model: Model = None,
    profile: Profile = None,
) -> None:
    """Score the model on well punctuated text.

    Marks and case are stripped from each reference, restored and compared. A recogniser's text is
    also restored as it comes, with its own marks.
    """
    from virgule.evaluation import scores
    from virgule.evaluation.comparison import Conditions
    from virgule.evaluation.report import html_report, text_report

    if report and report.resolve() in (
        path.resolve() for path in (*references, recognised) if path
    ):
        raise VirguleError(f"{report}: is being scored; give the report another name")
    personalise = personaliser(profile)
    conditions = Conditions(
        timing=not (no_timing or text_only), turns=not text_only, marks=case_only, marks_by=marks_by
    )
    heard = read_file(recognised).transcript if recognised else None
    results = [
        result
        for path in references
        for result in scores.evaluate(
            path, conditions, language, model, heard, personalise, documents
        )
    ]
    if as_json:
        emit(json.dumps([{"name": r.name, **asdict(r.metrics)} for r in results], indent=2) + "\n")
    else:
        emit(text_report(results))
    if report:
        write_atomically(report, html_report(results).encode())
