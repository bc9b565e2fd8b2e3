"""The `.virgule` project: one SQLite database with all that a transcript holds."""

import json
import os
import sqlite3
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path

from virgule.formats.builder import check_word_count
from virgule.formats.contract import Format, FormatError, Holds, Input, Options
from virgule.formats.project_tables import read_table, write_table
from virgule.transcript.marks import mark_after
from virgule.transcript.source import Source, Span
from virgule.transcript.transcript import Tagging, Transcript
from virgule.transcript.word import Cue, Rejected, Word

VERSION = 5
_APPLICATION_ID = b"Vrgl"
_SCHEMA = f"""
PRAGMA application_id = {int.from_bytes(_APPLICATION_ID)};
PRAGMA user_version = {VERSION};
CREATE TABLE facts (name TEXT PRIMARY KEY, value);
"""


def _detect(file: Input) -> bool:
    return file.data.startswith(b"SQLite format 3\0") and file.data[68:72] == _APPLICATION_ID


def read_project(file: Input, reach: int | None = None) -> Transcript:
    """With `reach`, read only that many words on each side of the caret, to be looked at."""
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            database.deserialize(file.data)
            return _transcript(database, reach)
        except sqlite3.Error as error:
            raise FormatError(f"the project is damaged: {error}") from error


def _transcript(database: sqlite3.Connection, reach: int | None) -> Transcript:
    if (version := database.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
        raise FormatError("the project was saved by a newer Virgule; upgrade to open it")
    check_word_count(count := database.execute("SELECT count(*) FROM words").fetchone()[0])
    facts = dict(database.execute("SELECT name, value FROM facts"))
    source = Source(**json.loads(facts["source"])) if facts["source"] else None
    near = one = None
    if reach:
        caret = max(min(facts["caret"], count - 1), 0)
        near, one = range(max(caret - reach, 0), caret + reach), range(1)
        facts["caret"] = caret - near.start
    if source:
        source.spans = read_table(database, "spans", Span, one)
    words = read_table(database, "words", Word, near)
    return Transcript(
        cues=read_table(database, "cues", Cue, one),
        words=words if version >= 4 else list(map(_with_rejections, words)),
        source=source,
        language=facts["language"],
        audio=Path(os.fsdecode(facts["audio"])) if facts["audio"] else None,
        caret=facts["caret"],
        playhead=facts["playhead"],
        tagging=Tagging(*map(facts.__getitem__, Tagging._fields)) if "model" in facts else None,
        facts=json.loads(facts.get("chosen", "{}")),
        identity=facts.get("identity"),
    )


def _with_rejections(word: Word) -> Word:
    """Before version 4, a rejection left only a settled word without the mark or the capital."""
    if word.wording_settled or not (word.mark_settled or word.case_settled):
        return word
    mark = word.mark_settled and word.mark_confidence is None and not mark_after(word.text)
    case = word.case_settled and word.case_confidence is None and word.text.islower()
    return word._replace(rejected=Rejected(Rejected.MARK * mark + Rejected.CASE * case))


def project_bytes(transcript: Transcript) -> bytes:
    source, tagging = transcript.source, transcript.tagging
    audio = transcript.audio.as_posix() if transcript.audio else None  # It may not be Unicode.
    facts = {
        "source": source and json.dumps(asdict(replace(source, spans=[]))),
        "language": transcript.language,
        "audio": audio if audio is None or audio.isprintable() else os.fsencode(audio),
        "chosen": json.dumps(transcript.facts),
        "identity": transcript.identity,
        "caret": transcript.caret,
        "playhead": transcript.playhead,
        **(tagging._asdict() if tagging else {}),
    }
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(_SCHEMA)
        with database:
            write_table(database, "words", Word, transcript.words)
            write_table(database, "cues", Cue, transcript.cues)
            write_table(database, "spans", Span, source.spans if source else [])
            database.executemany("INSERT INTO facts VALUES (?, ?)", facts.items())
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
    read_project,
    _write,
    ~Holds.NOTHING,
    saves_in_place=True,
    binary=True,
)
