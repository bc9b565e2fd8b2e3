"""A table of words, for spreadsheets."""

import csv
import re
from collections.abc import Iterator, Sequence
from io import StringIO
from itertools import islice
from typing import NamedTuple

from virgule.errors import excerpt
from virgule.formats.builder import Builder, check_word_count, milliseconds
from virgule.formats.clocks import TIMECODE, Clock, units_a_second
from virgule.formats.contract import Format, FormatError, Holds, Input, Options
from virgule.formats.documents.columns import is_header, meaning_of, states_milliseconds
from virgule.formats.documents.stretches import stretches
from virgule.formats.lines import with_line_feeds
from virgule.formats.timestamps import STAMP
from virgule.transcript.transcript import Paragraph, Transcript, one_line

# What a spreadsheet would run as a formula, or rewrite as a number, a date or a truth value.
_NEEDS_GUARD = re.compile(
    r"'*(?:[=+\-@＝＋－＠].*|true|false|(?!(?:0|[1-9]\d{0,8})$)[$€£(.]?\d[\d.,:/%)e+-]*)",
    re.IGNORECASE,
)
_WHOLE = re.compile(r"\d+(?:\.0)?|\d(?:\.\d+)?[eE]\+?\d\d?")
_IN_THOUSANDS = re.compile(r"\d{1,3}(?:[.,]\d{3})*")
_MOST_TITLE_ROWS = 10
_CLOCK_TIME = re.compile(f"{TIMECODE}|{STAMP}")


class _Row(NamedTuple):
    line: int
    cells: dict[str, str]


class _Header(NamedTuple):
    delimiter: str
    rows_above: int
    in_milliseconds: bool


def _header(file: Input) -> _Header | None:
    lines = list(islice(StringIO(file.head, None), 2 * _MOST_TITLE_ROWS))
    for number, line in enumerate(lines[:_MOST_TITLE_ROWS]):
        row = next(filter(str.strip, lines[number + 1 :]), line)
        for delimiter in ",;\t|":
            titles = [cell.strip() for cell in line.split(delimiter)]
            if delimiter in row and is_header(titles):
                return _Header(delimiter, number, states_milliseconds(titles))
    return None


def _rows(file: Input, header: _Header, builder: Builder) -> Iterator[_Row]:
    delimiter, title_rows = header.delimiter, header.rows_above
    text = with_line_feeds(file.text)
    before = text.count("\n", 0, len(text) - len(text.lstrip()))
    stream = StringIO(text.lstrip())
    for number, title in enumerate(islice(stream, title_rows), before + 1):
        if title.strip(f'{delimiter}" \n') and not title.lower().startswith("sep="):
            builder.warn("left out: text above the column titles", number)
    before += title_rows
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        titles = next(reader)
        places = {meaning_of(title): at for at, title in reversed(list(enumerate(titles)))}
        columns = {at: meaning for meaning, at in places.items() if meaning}
        if unused := [t.strip() for at, t in enumerate(titles) if t.strip() and at not in columns]:
            names = excerpt(", ".join(unused), 200)
            builder.warn(f"columns left out: {names}", before + reader.line_num)
        for count, cells in enumerate(filter(any, reader), 1):
            check_word_count(count)
            line = before + reader.line_num
            if cells == titles:
                continue
            row = {columns[at]: cell.strip() for at, cell in enumerate(cells) if at in columns}
            if extra := [cell for cell in cells[len(titles) :] if cell.strip()]:
                builder.warn("more cells than columns; they are kept as text", line)
                row["text"] = delimiter.join([row["text"], *extra])
            if row.get("text"):
                yield _Row(line, row)
            elif any(row.values()):
                builder.warn("left out: a row with no text", line)
    except csv.Error as error:
        raise FormatError(f"line {before + reader.line_num}: damaged CSV: {error}") from error


def _read(file: Input) -> Transcript:
    builder, header = Builder(), _header(file)
    assert header
    rows = list(_rows(file, header, builder))
    numbers = _Numbers(rows, header.in_milliseconds, builder)
    paragraph, row_starts = None, []
    for row in rows:
        row_starts.append(len(builder.words))
        if (number := row.cells.get("paragraph")) and number != paragraph:
            builder.end_paragraph()
            paragraph = number
        builder.add_text(
            _unguarded(row.cells["text"]),
            numbers.time(row, "start"),
            numbers.time(row, "end"),
            _unguarded(row.cells.get("speaker", "")),
            confidence=numbers.confidence(row),
        )
        if row.cells.get("joined", "").lower() == "yes":
            builder.words[-1] = builder.words[-1]._replace(space="")
    if not any("joined" in row.cells for row in rows):
        builder.join_by_script(at for at in row_starts if 0 < at < len(builder.words))
    return builder.build()


class _Numbers:
    """Reads numbers as the spreadsheet's language spelled them."""

    def __init__(self, rows: Sequence[_Row], in_milliseconds: bool, builder: Builder) -> None:
        self._builder = builder
        pairs = [(row.cells.get("start", ""), row.cells.get("end", "")) for row in rows]
        times = [time for pair in pairs for time in pair if time]
        self._clock = Clock(filter(_CLOCK_TIME.fullmatch, times))
        for warning in self._clock.warnings:
            builder.warn(warning)
        both = next((time for time in times if "," in time and "." in time), None)
        self._thousands = min(",.", key=both.find) if both else " "
        if in_milliseconds and all(map(_IN_THOUSANDS.fullmatch, times)):
            self._thousands = "," if any("," in time for time in times) else "."
        self._per_second = 1000 if in_milliseconds else 1
        if not in_milliseconds and all(map(_WHOLE.fullmatch, times)):
            starts = [start for start, _ in pairs[1:]]
            lengths = [
                (float(end or following) - float(start)) / len(row.cells["text"].split())
                for row, (start, end), following in zip(rows, pairs, [*starts, ""], strict=False)
                if start and (end or following)
            ]
            if (units_a_second(lengths) or 1) > 1:
                self._per_second = 1000
                builder.warn("the times are too long for seconds, and are read as milliseconds")

    def time(self, row: _Row, column: str) -> int | None:
        cell = row.cells.get(column, "")
        if _CLOCK_TIME.fullmatch(cell):
            return self._clock.read(cell)
        number = "".join(cell.replace(self._thousands, "").split()).replace(",", ".")
        try:
            time = milliseconds(number)
        except FormatError:
            self._builder.warn(f"{excerpt(cell)} is not a time; the words are kept", row.line)
            return None
        return time and time // self._per_second

    def confidence(self, row: _Row) -> float | None:
        cell = row.cells.get("confidence", "").replace(",", ".")
        if re.fullmatch(r"\d{1,3}(?:\.\d+)?(?:e-\d+)? ?%?", cell, re.IGNORECASE):
            return float(cell.rstrip("%")) / (100 if cell.endswith("%") else 1)
        if cell:
            self._builder.warn(f"{excerpt(cell)} is not a confidence", row.line)
        return None


def _guarded(text: str) -> str:
    return f"'{text}" if _NEEDS_GUARD.fullmatch(text) else text


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NEEDS_GUARD.fullmatch(cell) else cell


def _write(transcript: Transcript, options: Options) -> str:
    table = StringIO()
    writer = csv.writer(table, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    table.write("start,end,speaker,text,confidence,paragraph,joined\n")
    for number, paragraph in enumerate(transcript.paragraphs(), 1):
        speaker = _guarded(paragraph.speaker or "") if options.speakers else ""
        for words in stretches(paragraph.words):
            start, end = Paragraph(words).start, Paragraph(words).end
            times = [None if time is None else time / 1000 for time in (start, end)]
            known = [word.confidence for word in words if word.confidence is not None]
            joined = not words[-1].space and words[-1] is not paragraph.words[-1]
            text = _guarded(one_line(words))
            writer.writerow([*times, speaker, text, min(known, default=""), number, "yes" * joined])
    content = table.getvalue()
    # Without a byte order mark, Excel takes UTF-8 for the local code page.
    return content if content.isascii() else "\ufeff" + content


FORMAT = Format(
    "csv",
    "CSV",
    (".csv",),
    lambda file: _header(file) is not None,
    _read,
    _write,
    Holds.SPEAKERS | Holds.TIMES | Holds.WORD_TIMES | Holds.CONFIDENCE,
)
