"""The queue's SQLite file in the user's data folder: its tables, and their migrations."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from uuid import uuid4

from virgule.errors import VirguleError
from virgule.learning.habits import place_of
from virgule.learning.passages import Passage, Seen
from virgule.learning.profiles import DEFAULT
from virgule.learning.store import Filter, Provenance, add_passage, read_corrections
from virgule.project import catalogue
from virgule.project.databases import is_damage
from virgule.storage import user_folder, user_home
from virgule.transcript.tokens import tokenize
from virgule.transcript.word import Word

VERSION = 3
_FIRST = """
CREATE TABLE IF NOT EXISTS corrections (
    id INTEGER PRIMARY KEY, edit TEXT NOT NULL, document TEXT NOT NULL, model TEXT, time REAL,
    aspect TEXT NOT NULL, outcome TEXT NOT NULL, word_id INTEGER, before TEXT, after TEXT,
    left_context TEXT, right_context TEXT, pause_ms INTEGER, suggested TEXT, confidence REAL
);
CREATE INDEX IF NOT EXISTS corrections_by_edit ON corrections (edit)
"""
_SECOND = f"""
ALTER TABLE corrections ADD uid TEXT;
ALTER TABLE corrections ADD profile TEXT NOT NULL DEFAULT '{DEFAULT}';
ALTER TABLE corrections ADD language TEXT;
ALTER TABLE corrections ADD contributor TEXT;
ALTER TABLE corrections ADD word_ids TEXT NOT NULL DEFAULT '[]';
ALTER TABLE corrections ADD audio TEXT;
ALTER TABLE corrections ADD clip_start INTEGER;
ALTER TABLE corrections ADD clip_end INTEGER;
UPDATE corrections SET
    uid = lower(hex(randomblob(16))), language = substr(model, 1, instr(model, '-') - 1);
CREATE INDEX corrections_by_word ON corrections (document, word_id);
CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, uid TEXT NOT NULL, document TEXT NOT NULL,
    profile TEXT NOT NULL, language TEXT NOT NULL, contributor TEXT, time REAL NOT NULL,
    queued REAL NOT NULL, judged INTEGER NOT NULL, body TEXT NOT NULL
);
CREATE INDEX passages_by_profile ON passages (profile, language, queued, judged);
CREATE TABLE passage_words (
    passage INTEGER REFERENCES passages ON DELETE CASCADE, word_id INTEGER,
    PRIMARY KEY (passage, word_id)
) WITHOUT ROWID;
CREATE INDEX passages_by_word ON passage_words (word_id);
CREATE TABLE vectors (
    passage INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    encoder TEXT, vectors BLOB, inside BLOB
);
CREATE TABLE former_names (name TEXT, document TEXT, PRIMARY KEY (name, document));
CREATE TABLE excluded (fingerprint TEXT PRIMARY KEY);
CREATE TABLE erasures (count INTEGER);
INSERT INTO erasures VALUES (0)
"""
_THIRD = """
DROP TABLE former_names;
ALTER TABLE corrections ADD reason TEXT;
ALTER TABLE corrections ADD place TEXT;
CREATE INDEX corrections_with_place ON corrections (profile) WHERE place IS NOT NULL;
CREATE INDEX corrections_by_profile ON corrections (profile, aspect);
CREATE TABLE unchecked AS SELECT document FROM corrections UNION SELECT document FROM passages;
CREATE TABLE switched_off (profile TEXT, lesson TEXT, PRIMARY KEY (profile, lesson))
"""


def queue_path() -> Path:
    return user_home() / "corrections.sqlite"


def connect() -> sqlite3.Connection:
    path = user_folder() / queue_path().name
    path.touch(mode=0o600)
    database = sqlite3.connect(path, timeout=30)
    try:
        # Text that is taken out again must not linger in the file's free pages.
        database.execute("PRAGMA secure_delete = ON")
        database.execute("PRAGMA foreign_keys = ON")
        if _version(database) != VERSION:
            _migrate(database)
    except sqlite3.Error:
        database.close()
        raise
    return database


@contextmanager
def opened() -> Iterator[sqlite3.Connection]:
    """Yield the queue for one transaction."""
    try:
        with closing(connect()) as database, database:
            yield database
    except (sqlite3.Error, OSError) as error:
        remedy = "; virgule corrections forget --all erases it and begins another" * is_damage(
            error
        )
        raise VirguleError(f"the correction queue cannot be used: {error}{remedy}") from error


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _migrate(database: sqlite3.Connection) -> None:
    with database:
        database.execute("BEGIN IMMEDIATE")
        if _version(database) > VERSION:
            raise sqlite3.DatabaseError("it was written by a later release of Virgule")
        if _version(database) < 2:  # Another process may have been first.
            _run(database, f"{_FIRST};{_SECOND}")
            _add_passages_of_corrections(database)
        if _version(database) < 3:
            _move_former_names(database)
            _run(database, _THIRD)
            for row in list(read_corrections(database, Filter(aspect="mark"))):
                place = place_of(row.correction, row.source.language)
                database.execute("UPDATE corrections SET place = ? WHERE id = ?", (place, row.id))
        database.execute(f"PRAGMA user_version = {VERSION}")


def _run(database: sqlite3.Connection, script: str) -> None:
    """`executescript` would end the transaction."""
    for statement in script.split(";"):
        database.execute(statement)


def _move_former_names(database: sqlite3.Connection) -> None:
    """The catalogue now holds the names that a document had before it was saved as another."""
    names = defaultdict[str, list[str]](list)
    for name, document in database.execute("SELECT name, document FROM former_names"):
        names[document].append(name)
    for document, former in names.items():
        catalogue.link(uuid4().hex, [document, *former])


def _add_passages_of_corrections(database: sqlite3.Connection) -> None:
    """The first version knew nothing of reading, so only the decided word itself is judged."""
    rows = database.execute(
        "SELECT document, language, max(time), aspect, word_id, left_context, after, right_context "
        "FROM corrections WHERE language != '' AND aspect != 'words' AND outcome != 'bulk' "
        "GROUP BY document, word_id, aspect"
    ).fetchall()
    for document, language, time, aspect, word_id, left, after, right in rows:
        before, following = (
            [Word(-1, *token) for token in tokenize(f"{side} ")] for side in (left, right)
        )
        words = [*before, Word(word_id, after), *following]
        decided = Seen.UNSEEN * len(before) + Seen.DECIDED + Seen.UNSEEN * len(following)
        seen = [decided, Seen.UNSEEN * len(words)][:: 1 if aspect == "mark" else -1]
        passage = Passage(words, seen[0], seen[1], not before, not following)
        add_passage(database, Provenance(document, DEFAULT, language), passage, time)
