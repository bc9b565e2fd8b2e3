"""`virgule check`."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from virgule.cli.batch import opened_input
from virgule.cli.caption_options import Captioning, Fps, PresetName
from virgule.cli.console import about, emit, progress_bar, say, terminal_line
from virgule.cli.learn import personaliser
from virgule.cli.options import Encoding, Glossary, Language, Model, Profile, Yes, glossary_terms
from virgule.cli.speech_options import Size, Source, check_length, recogniser_for
from virgule.errors import VirguleError
from virgule.formats.jsonl import has_line
from virgule.transcript.record import on_record
from virgule.transcript.suggestion import LISTED_FROM, Placed, Rewording
from virgule.transcript.times import clock
from virgule.transcript.transcript import RECOGNISER_FACT, Transcript, one_line

if TYPE_CHECKING:
    from virgule.suggest.packs.choice import Choice
    from virgule.wording.misheard.report import Listener

_FOUND, _FAILED = 1, 2
_CONTEXT_WORDS, _MOST_SHOWN = 4, 14


class CheckLine(NamedTuple):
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
    audio: Annotated[
        Path | None, typer.Option(help="The recording, to listen to it again.")
    ] = None,
    size: Size = None,
    yes: Yes = False,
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
    from virgule.session.restorer import Restorer
    from virgule.wording.misheard.report import word_findings

    try:
        name, opened = opened_input(source, encoding)
        transcript = on_record(opened.transcript, signs=False)
        problems = _caption_problems(transcript, name, preset, fps, language)
        restorer = Restorer(language, model, personaliser(profile))
        restorer.require_pack()
        choice = restorer.packs(opened.transcript, about(name), "invented text is still looked for")
        if audio:
            check_length(opened.transcript, name, audio)
        listener = _listener(audio, size or _other_size(transcript), yes, choice) if audio else None
        terms, corrections = glossary_terms(glossary), _corrections(profile)
        with progress_bar(name) as progress:
            # The recording holds what is off the record too, so the whole text is set against it.
            found = word_findings(
                opened.transcript,
                choice,
                terms=terms,
                corrections=corrections,
                least=min_confidence,
                listener=listener,
                progress=progress,
            )
        problems += _word_problems(found, opened.transcript, transcript)
        problems.sort(key=lambda problem: problem.span.start)
        emit("".join(f"{line}\n" for line in _lines(problems, transcript, as_json)))
    except VirguleError as error:
        say(str(error))
        raise typer.Exit(_FAILED) from error
    raise typer.Exit(_FOUND if problems else 0)


def _caption_problems(
    transcript: Transcript, name: str, preset: str | None, fps: str | None, language: str | None
) -> list[CheckLine]:
    if preset is None:
        if fps is not None:
            raise VirguleError("--fps goes with --preset")
        return []
    report = Captioning(preset, fps, language=language).report(transcript)
    if transcript.words and not transcript.is_captioned:
        raise VirguleError(f"{name}: has no captions to check; cut some with convert --recut")
    say(f"{name}: {report.summary}")
    return [
        CheckLine(
            "caption", span, f"Caption {number}: " + "; ".join(each.text for each in breaches)
        )
        for number, span, _, breaches in report.failures
    ]


def _other_size(transcript: Transcript) -> str | None:
    """Choose a model to check a project with, if it is known which one wrote it."""
    from virgule.speech.recognise.models import for_second_opinion

    if not (writer := transcript.facts.get(RECOGNISER_FACT)):
        return None
    return max(for_second_opinion(writer), key=lambda model: bool(model.found())).size


def _listener(audio: Path, size: str | None, yes: bool, choice: "Choice | None") -> "Listener":
    from virgule.speech.recognise.recogniser import Recogniser
    from virgule.speech.second_opinion import second_opinion

    if not audio.is_file():
        raise VirguleError(f"{audio}: no such file")
    recogniser = Recogniser(recogniser_for(size, yes, "listening again needs a speech model"))
    language = choice.only_language if choice else None
    return lambda words, progress: second_opinion(words, audio, recogniser, language, progress)


def _corrections(profile: str | None) -> list[tuple[str, str]]:
    """Return the user's earlier corrections of words. The check can do without them."""
    from virgule.learning.database import opened, queue_path
    from virgule.learning.lessons import mishearings
    from virgule.learning.profiles import profile_named

    name = profile_named(profile)
    if not queue_path().exists():
        return []
    try:
        with opened() as database:
            return mishearings(database, name)
    except VirguleError as error:
        say(str(error))
        return []


def _word_problems(
    found: Iterable[Placed], whole: Transcript, public: Transcript
) -> Iterator[CheckLine]:
    """Yield the findings whose words are all on the record, at their places there."""
    places = {word.id: at for at, word in enumerate(public.words)}
    for position, suggestion in found:
        run = whole.words[position : position + suggestion.length]
        if not any(word.off_record for word in run):
            kind = "invented" if suggestion.kind is Rewording.INVENTED else "word"
            span = range(places[run[0].id], places[run[-1].id] + 1)
            yield CheckLine(
                kind, span, suggestion.reason, suggestion.confidence, suggestion.replacement
            )


def _lines(problems: Sequence[CheckLine], transcript: Transcript, as_json: bool) -> Iterator[str]:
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
