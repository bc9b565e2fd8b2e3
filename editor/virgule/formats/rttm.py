"""NIST's RTTM: who speaks when. It holds no text, unless it has LEXEME records."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from virgule.errors import excerpt
from virgule.formats.builder import LATEST_MS, Builder, milliseconds
from virgule.formats.contract import Format, FormatError, Holds, Input, Options
from virgule.formats.lines import filled_lines
from virgule.transcript.transcript import Transcript

_KINDS = "SPEAKER|SPKR-INFO|LEXEME|NON-LEX|NON-SPEECH|SEGMENT|NOSCORE|SU|IP|EDIT|FILLER"
_RECORD = re.compile(rf"(?:{_KINDS})\s+\S+\s+\S+\s+(?:[-\d.,e]+|<NA>)\s+\S+\s+\S+\s+\S+\s+\S", re.I)
_LONGEST_PAUSE_MS = 2000


class Turn(NamedTuple):
    """A stretch of time in which one person speaks."""

    start: int
    end: int
    speaker: str


class _Record(NamedTuple):
    turn: Turn
    recording: str
    word: str


def _lines(text: str) -> list[tuple[int, str]]:
    return [(n, line) for n, line in filled_lines(text) if not line.startswith((";;", "#"))]


def _records(file: Input, kind: str) -> Iterator[_Record]:
    for number, line in _lines(file.text):
        fields = line.split()
        try:
            if fields[0].upper() == kind:
                yield _record(fields)
            elif not re.fullmatch(r"[A-Z_/-]+", fields[0].upper()) or len(fields) < 8:
                raise FormatError("not an RTTM record")
        except FormatError as error:
            raise FormatError(f"line {number}: {error}") from error


def _record(fields: list[str]) -> _Record:
    if len(fields) < 8:
        raise FormatError("the record is cut off")
    start, length = (milliseconds(field.replace(",", ".")) for field in fields[3:5])
    if start is None or length is None or min(start, length) < 0 or start + length > LATEST_MS:
        raise FormatError(f"{excerpt(' '.join(fields[3:5]))} is not a start and a duration")
    # Some tools write a name with its spaces, before the two fields that end the record.
    speaker = " ".join(fields[7 : max(len(fields) - 2, 8)]).partition(" <NA>")[0]
    return _Record(Turn(start, start + length, speaker), fields[1], fields[5])


def read_turns(file: Input, recording: str = "") -> list[Turn]:
    """Return the turns in order. A file may cover several recordings, and `recording` picks one."""
    records = list(_records(file, "SPEAKER"))
    names = {record.recording for record in records}
    if not names:
        raise FormatError("holds no SPEAKER record")
    if len(names) > 1 and recording not in names:
        raise FormatError(f"covers {len(names)} recordings, and none is called {recording}")
    return sorted(each.turn for each in records if len(names) == 1 or each.recording == recording)


def turns_of(transcript: Transcript) -> list[Turn]:
    """A turn runs on through pauses, until a long one or until somebody else has the floor."""
    words = [word for word in transcript.words if word.text and not word.unheard]
    turns: list[Turn] = []
    for word in words:
        if word.start is None:
            continue
        turn = Turn(word.start, word.end or word.start, word.speaker or "unknown")
        last = turns[-1] if turns else None
        if (
            last
            and last.speaker == turn.speaker
            and last.start <= turn.start <= last.end + _LONGEST_PAUSE_MS
        ):
            turns[-1] = last._replace(end=max(last.end, turn.end))
        else:
            turns.append(turn)
    return sorted(turns)


def _detect(file: Input) -> bool:
    return any(_RECORD.match(line) for _, line in _lines(file.head)[:1])


def _read(file: Input) -> Transcript:
    builder = Builder()
    for turn, _, word in sorted(_records(file, "LEXEME"), key=lambda r: (r.recording, r.turn)):
        speaker = None if turn.speaker == "<NA>" else turn.speaker
        builder.add_word(word, turn.start, turn.end, speaker)
    if not builder.words:
        raise FormatError(
            "this RTTM says who speaks when, but holds no words; apply it to a transcript with "
            "`virgule speakers TRANSCRIPT THIS-FILE`, or with Tools > Speakers from RTTM"
        )
    return builder.build()


def _write(transcript: Transcript, options: Options) -> str:
    if not (turns := turns_of(transcript)):
        raise FormatError("RTTM needs times, and this transcript has none")
    if not options.speakers:  # Every record needs a label.
        names = dict.fromkeys(turn.speaker for turn in turns)
        labels = {name: f"speaker{number}" for number, name in enumerate(names, 1)}
        turns = [turn._replace(speaker=labels[turn.speaker]) for turn in turns]
    recording = _field(transcript.audio.stem) if transcript.audio else "recording"
    return "".join(
        f"SPEAKER {recording} 1 {start / 1000:.3f} {(end - start) / 1000:.3f} "
        f"<NA> <NA> {_field(speaker)} <NA> <NA>\n"
        for start, end, speaker in turns
    )


def _field(name: str) -> str:
    return "_".join(name.split()) or "_"


FORMAT = Format(
    "rttm", "RTTM speaker turns", (".rttm",), _detect, _read, _write, Holds.SPEAKERS | Holds.TIMES
)
