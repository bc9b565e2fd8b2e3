"""The `.virgule` project: one SQLite database with all that a transcript holds."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from virgule.formats.builder import check_word_count
from virgule.formats.contract import Format, FormatError, Holds, Input, Options
from virgule.transcript.source import Source, Span
from virgule.transcript.transcript import Tagging, Transcript
from virgule.transcript.word import Cue, Style, Word

VERSION = 3
_APPLICATION_ID = b"Vrgl"
_WORD_COLUMNS = ", ".join(f'"{name}"' for name in Word._fields)
_SCHEMA = f"""
PRAGMA application_id = {int.from_bytes(_APPLICATION_ID)};
PRAGMA user_version = {VERSION};
CREATE TABLE words (
    id INTEGER NOT NULL, text TEXT NOT NULL, space TEXT NOT NULL, start INTEGER, "end" INTEGER,
    estimated INTEGER, speaker TEXT, confidence REAL, cue INTEGER, style INTEGER, file_space TEXT,
    flowed INTEGER, mark_settled INTEGER, case_settled INTEGER,
    mark_confidence REAL, case_confidence REAL, wording_settled INTEGER, language TEXT,
    highlighted INTEGER, note TEXT, off_record INTEGER, unheard INTEGER, quote_settled INTEGER
);
CREATE TABLE cues (start INTEGER NOT NULL, "end" INTEGER NOT NULL, joined INTEGER NOT NULL);
CREATE TABLE spans (start INTEGER, "end" INTEGER, cue INTEGER, names_speaker INTEGER);
CREATE TABLE facts (name TEXT PRIMARY KEY, value);
"""


def words_from_rows(rows: Iterable[Sequence[Any]]) -> list[Word]:
    """A later version only adds columns, so an earlier one's rows take their defaults."""
    styles = [Style(bits) for bits in range(8)]
    columns: list[Iterable[Any]] = list(zip(*rows, strict=True))
    for number, name in enumerate(Word._fields[: len(columns)]):
        if Word.__annotations__[name] is bool:
            columns[number] = map(bool, columns[number])
        elif name == "style":
            columns[number] = map(styles.__getitem__, columns[number])
    return list(map(Word, *columns)) if columns else []


def _detect(file: Input) -> bool:
    return file.data.startswith(b"SQLite format 3\0") and file.data[68:72] == _APPLICATION_ID


def _read(file: Input) -> Transcript:
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            database.deserialize(file.data)
            return _transcript(database)
        except sqlite3.Error as error:
            raise FormatError(f"the project is damaged: {error}") from error


def _transcript(database: sqlite3.Connection) -> Transcript:
    if database.execute("PRAGMA user_version").fetchone()[0] > VERSION:
        raise FormatError("the project was saved by a newer Virgule; upgrade to open it")
    check_word_count(database.execute("SELECT count(*) FROM words").fetchone()[0])
    facts = dict(database.execute("SELECT name, value FROM facts"))
    source = Source(**json.loads(facts["source"])) if facts["source"] else None
    if source:
        rows = database.execute("SELECT * FROM spans ORDER BY rowid")
        source.spans = [Span(start, end, cue, bool(name)) for start, end, cue, name in rows]
    rows = database.execute("SELECT * FROM cues ORDER BY rowid")
    return Transcript(
        cues=[Cue(start, end, bool(joined)) for start, end, joined in rows],
        words=words_from_rows(database.execute("SELECT * FROM words ORDER BY rowid")),
        source=source,
        language=facts["language"],
        audio=Path(facts["audio"]) if facts["audio"] else None,
        caret=facts["caret"],
        playhead=facts["playhead"],
        tagging=Tagging(*map(facts.__getitem__, Tagging._fields)) if "model" in facts else None,
        facts=json.loads(facts.get("chosen", "{}")),
    )


def project_bytes(transcript: Transcript) -> bytes:
    source, tagging = transcript.source, transcript.tagging
    facts = {
        "source": source and json.dumps(asdict(replace(source, spans=[]))),
        "language": transcript.language,
        "audio": transcript.audio and transcript.audio.as_posix(),
        "chosen": json.dumps(transcript.facts),
        "caret": transcript.caret,
        "playhead": transcript.playhead,
        **(tagging._asdict() if tagging else {}),
    }
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(_SCHEMA)
        blanks = ", ".join("?" * len(Word._fields))
        with database:
            insert = database.executemany
            insert(f"INSERT INTO words ({_WORD_COLUMNS}) VALUES ({blanks})", transcript.words)
            insert("INSERT INTO cues VALUES (?, ?, ?)", transcript.cues)
            insert("INSERT INTO spans VALUES (?, ?, ?, ?)", source.spans if source else [])
            insert("INSERT INTO facts VALUES (?, ?)", facts.items())
        return database.serialize()


def _write(transcript: Transcript, options: Options) -> bytes:
    if transcript.speakers and not options.speakers:
        raise FormatError("a project always keeps its speakers; choose another format")
    return project_bytes(transcript)


FORMAT = Format(
    "virgule",
    "Virgule project",
    (".virgule",),
    _detect,
    _read,
    _write,
    ~Holds.NOTHING,
    saves_in_place=True,
    binary=True,
)
