"""What a Word document and a PDF have in common: the heading, and each paragraph's runs of text."""

from collections.abc import Iterator
from datetime import date
from itertools import groupby
from typing import NamedTuple

from virgule.formats.characters import printable
from virgule.formats.contract import Options
from virgule.formats.heading_writer import headed, is_time_stamp
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Style, Word


class PrintRun(NamedTuple):
    """A stretch of a paragraph that looks the same throughout."""

    text: str
    style: Style = Style.PLAIN
    is_time: bool = False
    highlighted: bool = False
    note: str | None = None


def title_and_date(options: Options) -> tuple[str, str]:
    day = date.today().isoformat() if options.date is None else options.date
    title, day = (printable(" ".join(text.split())) for text in (options.title, day))
    return title or "Transcript", day


def paragraph_runs(
    transcript: Transcript, options: Options
) -> Iterator[tuple[list[PrintRun], list[PrintRun]]]:
    """Yield each paragraph's time and speaker, and its speech."""

    def look(word: Word) -> PrintRun:
        note = word.note and printable(word.note) if options.notes else None
        highlighted = options.notes and word.highlighted
        return PrintRun("", word.style, is_time_stamp(word), highlighted, note)

    for time, label, paragraph in headed(transcript, options):
        heading = [PrintRun(time, is_time=True), PrintRun(printable(label), Style.BOLD)]
        speech = [
            run._replace(text=printable("".join(w.text + (w.space and " ") for w in words)))
            for run, words in groupby(paragraph.words, look)
        ]
        speech[-1] = speech[-1]._replace(text=speech[-1].text.rstrip())
        yield [run for run in heading if run.text], speech
