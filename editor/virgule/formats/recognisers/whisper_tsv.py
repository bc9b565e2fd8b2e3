"""Whisper's TSV: a segment a line, with its start and end in milliseconds."""

import re

from virgule.formats.contract import Format, Input
from virgule.formats.lines import LINE_END
from virgule.formats.recognisers.collector import Collector
from virgule.formats.recognisers.pieces import Piece
from virgule.formats.recognisers.word_times import matched
from virgule.transcript.transcript import Transcript

_HEADER = re.compile(r"\s*start *\t *end *\t *text\s*", re.IGNORECASE)
_ROW = re.compile(r" *(\d+) *\t *(\d+) *(?:\t(.*))?")


def _detect(file: Input) -> bool:
    header, *rows = file.head.rstrip().splitlines() or [""]
    return bool(_HEADER.fullmatch(header)) and (not rows or any(map(_ROW.fullmatch, rows)))


def _read(file: Input) -> Transcript:
    collector, phrases = Collector(), []
    for number, line in enumerate(LINE_END.split(file.text), 1):
        if row := _ROW.fullmatch(line):
            start, end, text = row.groups("")
            phrases.append(collector.with_cue(collector.piece(text, start, end, per_second=1000)))
        elif line.strip() and not _HEADER.fullmatch(line):
            collector.warn("no start and end in milliseconds; kept as text", number)
            phrases.append(Piece(line))
    return collector.finish(matched(phrases, []))


FORMAT = Format("whisper-tsv", "Whisper TSV", (".tsv",), _detect, _read)
