"""`virgule check`."""

import json
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from virgule.cli.batch import opened_input
from virgule.cli.caption_options import Captioning, Fps, PresetName
from virgule.cli.console import about, emit, progress_bar, say, terminal_line
from virgule.cli.learn import personaliser
from virgule.cli.options import Encoding, Glossary, Language, Model, Profile, glossary_terms
from virgule.cli.speech_options import Source
from virgule.errors import VirguleError
from virgule.formats.jsonl import has_line
from virgule.transcript.record import on_record
from virgule.transcript.suggestion import LISTED_FROM, Placed, Rewording
from virgule.transcript.times import clock
from virgule.transcript.transcript import Transcript, one_line

if TYPE_CHECKING:
    from virgule.wording.glossary import Term

_FOUND, _FAILED = 1, 2
_CONTEXT_WORDS, _MOST_SHOWN = 4, 14


class Problem(NamedTuple):
    """One line of the listing."""

    kind: str
    """`word`, `invented` or `caption`."""
    span: range
    """Positions in the transcript."""
    reason: str
    confidence: float = 1.0
    replacement: str | None = None


def check(
    source: Source,
    as_json: Annotated[bool, typer.Option("--json", help="Print each finding as JSON.")] = False,
    min_confidence: Annotated[
        float, typer.Option(min=0.02, max=1, help="List only findings this likely.")
    ] = LISTED_FROM,
    preset: PresetName = None,
    fps: Fps = None,
    glossary: Glossary = None,
    language: Language = None,
    model: Model = None,
    profile: Profile = None,
    encoding: Encoding = None,
) -> None:
    """List what looks misheard or invented, and change nothing.

    The exit status is 0 with no finding, 1 with some, and 2 if the check could not be made.
    """
    try:
        name, opened = opened_input(source, encoding)
        transcript = on_record(opened.transcript, signs=False)
        problems = _caption_problems(transcript, name, preset, fps, language)
        problems += _word_problems(
            transcript, name, glossary_terms(glossary), min_confidence, language, model, profile
        )
        problems.sort(key=lambda problem: problem.span.start)
        emit("".join(f"{line}\n" for line in _lines(problems, transcript, as_json)))
    except VirguleError as error:
        say(str(error))
        raise typer.Exit(_FAILED) from error
    raise typer.Exit(_FOUND if problems else 0)


def _caption_problems(
    transcript: Transcript, name: str, preset: str | None, fps: str | None, language: str | None
) -> list[Problem]:
    if preset is None:
        if fps is not None:
            raise VirguleError("--fps goes with --preset")
        return []
    report = Captioning(preset, fps, language=language).report(transcript)
    if transcript.words and not transcript.is_captioned:
        raise VirguleError(f"{name}: has no captions to check; cut some with convert --recut")
    say(f"{name}: {report.summary}")
    return [
        Problem("caption", span, f"Caption {number}: " + "; ".join(each.text for each in breaches))
        for number, span, _, breaches in report.failures
    ]


def _word_problems(
    transcript: Transcript,
    name: str,
    terms: "Sequence[Term]",
    least: float,
    language: str | None,
    model: Path | None,
    profile: str | None,
) -> list[Problem]:
    from virgule.session.pack_choice import packs_for
    from virgule.suggest.packs.choice import choose_packs
    from virgule.wording.misheard.listing import word_findings

    if language or model:  # A pack that is asked for by name must exist.
        choose_packs(Transcript(), language, model)
    without = "only invented text is looked for"
    choice = packs_for(transcript, language, model, about(name), personaliser(profile), without)
    with progress_bar(name) as progress:
        found = word_findings(
            transcript,
            choice,
            terms=terms,
            corrections=_corrections(profile),
            least=least,
            progress=progress,
        )
    return list(map(_problem, found))


def _corrections(profile: str | None) -> list[tuple[str, str]]:
    """Return the user's earlier corrections of words. The check can do without them."""
    from virgule.learning.database import opened
    from virgule.learning.lessons import mishearings
    from virgule.learning.profiles import profile_named

    name = profile_named(profile)
    try:
        with opened() as database:
            return mishearings(database, name)
    except VirguleError as error:
        say(str(error))
        return []


def _problem(placed: Placed) -> Problem:
    position, suggestion = placed
    kind = "invented" if suggestion.kind is Rewording.INVENTED else "word"
    span = range(position, position + suggestion.length)
    return Problem(kind, span, suggestion.reason, suggestion.confidence, suggestion.replacement)


def _lines(problems: Sequence[Problem], transcript: Transcript, as_json: bool) -> Iterator[str]:
    words = transcript.words
    numbers = [0, *accumulate(map(has_line, words))]
    for kind, span, reason, confidence, replacement in problems:
        run = words[span.start : span.stop]
        start = next((word.start for word in run if word.start is not None), None)
        if as_json:
            fields = {
                "kind": kind,
                "first": numbers[span.start],
                "last": numbers[span.stop] - 1,
                "text": one_line(run),
                "replacement": replacement,
                "confidence": round(confidence, 3),
                "start": None if start is None else start / 1000,
                "reason": reason,
            }
            given = {name: value for name, value in fields.items() if value is not None}
            yield json.dumps(given, ensure_ascii=False)
            continue
        place = f"word {numbers[span.start] + 1}" if start is None else clock(start)
        text = one_line(run[:_MOST_SHOWN]) + f" … ({len(run):,} words)" * (len(run) > _MOST_SHOWN)
        before = one_line(words[max(span.start - _CONTEXT_WORDS, 0) : span.start])
        after = one_line(words[span.stop : span.stop + _CONTEXT_WORDS])
        marked = f"{before} [{text} → {replacement}]" if replacement else f"{before} [{text}]"
        yield terminal_line(
            f"{place:>10} {confidence:4.0%}  {reason}: {marked.strip()} {after}".rstrip()
        )
