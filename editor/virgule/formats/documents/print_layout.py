"""What a Word document and a PDF share: the paper, the heading and each paragraph's runs."""

import locale
import os
import re
from collections.abc import Iterator
from datetime import date
from itertools import groupby
from typing import NamedTuple

from virgule.formats.characters import printable
from virgule.formats.contract import Options
from virgule.formats.heading_writer import headed, is_time_stamp
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Style, Word

_A4, _LETTER = (210.0, 297.0), (215.9, 279.4)
# Windows spells out the country.
_USES_LETTER = re.compile(
    r"_(?:BZ|CA|CL|CO|CR|GT|MX|NI|PA|PH|PR|SV|US|VE|United States|Canada|Mexico)\b"
)


class PrintRun(NamedTuple):
    """A stretch of a paragraph that looks the same throughout."""

    text: str
    style: Style = Style.PLAIN
    is_time: bool = False
    highlighted: bool = False
    note: str | None = None


def paper_size() -> tuple[float, float]:
    """Return the width and height, in millimetres, of the paper that the user's locale uses."""
    settings = map(os.environ.get, ("LC_ALL", "LC_PAPER", "LANG"))
    name = next(filter(None, settings), locale.setlocale(locale.LC_CTYPE))
    return _LETTER if _USES_LETTER.search(name) else _A4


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
