"""Reads a list of terms, from a text file or a spreadsheet's CSV, and writes one as text."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from virgule.errors import VirguleError
from virgule.formats.contract import FormatError, Input
from virgule.formats.lines import with_line_feeds
from virgule.transcript.tokens import tokenize
from virgule.wording.glossary import LONGEST_TERM, Term

MOST_BYTES, MOST_TERMS = 4 << 20, 20_000
_MOST_TITLE_ROWS = 10
_TERM_TITLES = (
    "displayas term terms name names word words phrase phrases glossary spelling keyword keywords"
    " begriff término terme nom nombre termin nazwa 术语 名称"
).split()
_HEARD_TITLES = "heard heardas soundslike misheard misheardas alias aliases variants".split()
_OTHER_TITLES = "note notes definition description comment comments category type meaning".split()
_BULLET = re.compile(r"^(?:[-*•–]|\d+[.)])\s+")
_COMMENT = re.compile(r"#+( |$)")
_INVISIBLE = re.compile("[\u200b\u00ad\u2060\ufeff]")

_Row = tuple[int, str, str]
"""A line's number, its term, and how that is misheard."""


class TermList(NamedTuple):
    """The terms of a file, and a message for each line that could not be read."""

    terms: list[Term]
    warnings: list[str]


def read_terms(path: Path) -> TermList:
    try:
        with path.open("rb") as stream:
            data = stream.read(MOST_BYTES + 1)
        return _read(Input(data, path.suffix))
    except OSError as error:
        raise VirguleError(f"{path}: cannot be opened: {error.strerror}") from error
    except FormatError as error:
        raise VirguleError(f"{path}: {str(error).replace('a transcript', 'a glossary')}") from error


def _read(file: Input) -> TermList:
    if len(file.data) > MOST_BYTES:
        raise FormatError(f"larger than {MOST_BYTES >> 20} MB, the limit for a glossary")
    if file.data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")):
        raise FormatError("a glossary is plain text or CSV; save the file as one of those")
    text = with_line_feeds(file.text).replace("\x1a", "")
    is_table = file.suffix in (".csv", ".tsv") or re.search(r"\S\t+\S", text)
    terms, warnings = [], []
    for line, written, heard in _table(text) if is_table else _lines(text):
        if term := term_of(written, heard):
            terms.append(term)
        elif any(map(str.isalpha, written)):
            warnings.append(f"line {line}: left out: more than {LONGEST_TERM} words")
    if not terms:
        raise FormatError("no names or terms were found; give one a line")
    if len(terms) > MOST_TERMS:
        raise FormatError(f"more than {MOST_TERMS:,} terms, the limit for a glossary")
    if file.encoding_is_a_guess:
        warnings.append(f"the encoding {file.encoding} is a guess; save as UTF-8 to be sure")
    return TermList(terms, warnings)


def term_of(written: str, heard: str = "") -> Term | None:
    """Tidy what was typed. Return None if it cannot be a term."""
    text, *others = map(_tidied, [written, *re.split(r"[,;|，\n]", heard)])
    if not any(map(str.isalpha, text)) or len(list(tokenize(text))) > LONGEST_TERM:
        return None
    return Term(text, tuple(filter(None, others)))


def _tidied(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())
    return re.sub(r"""^["“](.*)["”]$|^'(?=[=+\-@])""", r"\1", text).strip(" ,;")


def term_in_line(line: str) -> Term | None:
    """Read `Kubernetes` or `Kubernetes = cooper netties, cube and eighties`."""
    return term_of(*line.partition(" = ")[::2])


def line_of(term: Term) -> str:
    """Quote a term such as `1. FC Köln`, whose start would be read as a bullet or a comment."""
    text = f'"{term.text}"' if _BULLET.match(term.text) or _COMMENT.match(term.text) else term.text
    return " = ".join(filter(None, (text, ", ".join(term.heard))))


def terms_text(terms: Iterable[Term]) -> str:
    return "# Names and terms\n" + "".join(f"{line_of(term)}\n" for term in terms)


def _lines(text: str) -> Iterator[_Row]:
    filled = [(n, " ".join(line.split())) for n, line in enumerate(text.split("\n"), 1)]
    filled = [(number, line) for number, line in filled if line]
    if len(filled) == 1 and " = " not in filled[0][1]:
        filled = [(filled[0][0], each) for each in re.split("[,;，、]", filled[0][1])]
    for number, line in filled:
        if not _COMMENT.match(line):
            written, _, heard = _BULLET.sub("", line).partition(" = ")
            yield number, written, heard


def _table(text: str) -> Iterator[_Row]:
    rows = _rows(text)
    if len(rows) == 1 and not _is_header(rows[0][1]):
        yield from ((rows[0][0], cell, "") for cell in rows[0][1])
        return
    headers = (at for at in range(min(len(rows), _MOST_TITLE_ROWS)) if _heads_table(rows, at))
    # A title above the table has one cell, where the header may have more.
    start = max(headers, key=lambda at: _width(rows[at][1]), default=-1)
    header = rows[start][1] if start >= 0 else []
    titles, body = list(map(_title, header)), rows[start + 1 :]
    columns = [titles.index(title) for title in _TERM_TITLES if title in titles]
    heard = [at for at, title in enumerate(titles) if title in _HEARD_TITLES]
    if not columns:
        lettered = (at for _, row in body for at, c in enumerate(row) if any(map(str.isalpha, c)))
        columns = [min(lettered, default=0)]
    # Amazon's vocabularies fall back on their `Phrase` where `DisplayAs` is empty.
    columns = columns[: 2 if "displayas" in titles else 1]
    for line, cells in body:
        if cells != header:
            written = (cells[at] for at in columns if at < len(cells) and cells[at])
            yield line, next(written, ""), ",".join(cells[at] for at in heard if at < len(cells))


def _title(cell: str) -> str:
    return re.sub(r"\(.*|[\W_]", "", cell.lower())


def _is_header(cells: list[str]) -> bool:
    titles = {_title(cell) for cell in cells}
    return not titles.isdisjoint((*_TERM_TITLES, *_HEARD_TITLES, *_OTHER_TITLES))


def _heads_table(rows: list[tuple[int, list[str]]], at: int) -> bool:
    """Below the first row, `Word` may be a term among others, unless something sets it apart."""
    line, cells = rows[at]
    return _is_header(cells) and (
        all(_width(above) < _width(cells) for _, above in rows[:at])
        or line - rows[at - 1][0] > 1
        or sum(_is_header([cell]) for cell in cells) > 1
    )


def _width(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _rows(text: str) -> list[tuple[int, list[str]]]:
    """Return the rows that hold anything, split at the delimiter that most lines have."""
    if declared := re.match(r'\s*"?sep=(.)"?.*', text, re.IGNORECASE):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        lines = re.sub(r'"[^"]*"', "", text).split("\n")
        delimiter = max("\t;|,", key=lambda each: sum(each in line for line in lines))
    reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise FormatError(f"line {reader.line_num}: damaged CSV: {error}") from error
    return [(line, cells) for line, cells in rows if any(cells) and not cells[0].startswith("# ")]
