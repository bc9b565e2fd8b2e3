"""`virgule search`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from virgule.cli.console import emit, progress_bar, say, terminal_line
from virgule.cli.options import Encoding
from virgule.errors import VirguleError
from virgule.transcript.omissions import with_omissions
from virgule.transcript.phrases import phrase_pattern
from virgule.transcript.times import clock
from virgule.transcript.transcript import Paragraph, one_line

if TYPE_CHECKING:
    from virgule.story.search import Hit
    from virgule.story.story import Story

_NO_HIT, _FAILED = 1, 2


def search(
    query: Annotated[str, typer.Argument(help="Words, of which the last may be unfinished.")],
    folder: Annotated[Path, typer.Argument(help="It is searched with its subfolders.")],
    whole_words: Annotated[
        bool, typer.Option("-w", "--whole-words", help="The last word must end there too.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print each hit as JSON.")] = False,
    encoding: Encoding = None,
) -> None:
    """Find words in a folder's transcripts.

    Marks, case and accents do not count. Each hit is a line: file, time, speaker and the words
    around it. What is off the record is never found or shown. The exit status is 0 with a hit,
    1 with none, and 2 on a failure.
    """
    from virgule.story.search import Hits

    try:
        if not phrase_pattern(query):
            raise VirguleError("the query has no letter or digit; punctuation is not searched")
        hits = Hits(_read(folder, encoding), query + " " * whole_words)
        lines = [_line(hit, as_json) for hit in hits if not hit.is_off_record]
        emit("".join(f"{line}\n" for line in lines))
    except VirguleError as error:
        say(str(error))
        raise typer.Exit(_FAILED) from error
    raise typer.Exit(0 if lines else _NO_HIT)


def _read(folder: Path, encoding: str | None) -> "Story":
    from virgule.story.copies import are_namesakes
    from virgule.story.reader import StoryReader

    with progress_bar(str(folder)) as progress:
        story = StoryReader(folder, encoding).read(progress)
    for part in story.parts:
        if part.problem:
            say(f"{part.name}: {part.problem}")
        for copy in part.copies:
            if not are_namesakes(copy, part.path):
                say(f"{copy.name}: {part.name} is the same document, and is searched instead")
    if not any(part.reading for part in story.parts):
        raise VirguleError(f"{folder}: the folder holds no transcript that can be read")
    return story


def _line(hit: "Hit", as_json: bool) -> str:
    said = Paragraph(list(hit.words))
    around = one_line(with_omissions([*hit.before, *hit.words, *hit.after]))
    if as_json:
        start = None if said.start is None else said.start / 1000
        fields = {"file": terminal_line(hit.part.name), "start": start, "speaker": said.speaker}
        return json.dumps(fields | {"text": said.text, "context": around}, ensure_ascii=False)
    time = "" if said.start is None else clock(said.start)
    return "\t".join(map(terminal_line, (hit.part.name, time, said.speaker or "", around)))
