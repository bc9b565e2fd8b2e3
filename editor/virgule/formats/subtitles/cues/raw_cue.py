"""A cue as its file has it, before it is turned into words."""

from collections.abc import Sequence
from typing import NamedTuple

from virgule.formats.subtitles.cues.markup import Run
from virgule.transcript.word import Role

OPEN_ENDED_MS = 3000
"""How long a last cue lasts if its file does not say."""
BLANK = "\ufdd1"
"""Marks where the text goes in a `form`. No word or name holds this character."""


class Voice(NamedTuple):
    """A speaker's name, where it stands in the file, and where that speaker's part begins."""

    name: str
    place: tuple[int, int] | None
    part_start: int
    text_start: int
    form: str = ""
    """What takes the place, if the file leaves the name out and it cannot just be inserted."""


class RawCue(NamedTuple):
    """A cue's times, and the offsets of its marked-up text in the file."""

    start: int
    end: int
    text_start: int
    text_end: int
    runs: Sequence[Run]
    voices: Sequence[Voice] = ()
    """Speakers that the format itself names. Without any in the file, labels are looked for."""
    echoes: Sequence["RawCue"] = ()
    """Where the same text stands again, as in rolling captions."""
    form: str = ""
    """What takes the place of the text, if there is none and it cannot just be inserted."""
    place: int | None = None
    """On screen: see `places`."""
    role: Role = Role.SPEECH
    """What the format says that all of its text is."""


def laid_out(cues: Sequence[tuple[int, int, Sequence[Run]]]) -> tuple[str, list[RawCue]]:
    """Make a text for the cues of a file that is never patched, and place their runs in it."""
    pieces, position, placed = [], 0, []
    for start, end, runs in cues:
        text_start, own = position, []
        for run in runs:
            if run.text:
                own.append(run._replace(start=position, end=position + len(run.text)))
                pieces.append(run.text)
                position += len(run.text)
        placed.append(RawCue(start, end, text_start, position, own))
        pieces.append("\n")
        position += 1
    return "".join(pieces), placed
