"""A row of the queue as a line of an export, and back. Every line has the same fields."""

import json
from pathlib import Path
from typing import Any

from virgule.errors import VirguleError
from virgule.learning.corrections import ASPECTS, OUTCOMES, Correction
from virgule.learning.passages import Passage, Seen
from virgule.learning.store import Provenance, Row, StoredCorrection, StoredPassage
from virgule.learning.versions import fingerprint
from virgule.transcript.casing import case_of
from virgule.transcript.marks import mark_after
from virgule.transcript.tokens import split_word
from virgule.transcript.word import Word

Record = dict[str, Any]

DATA = "corrections.jsonl"
_COMMON = {"kind": str, "id": str, "contributor": str, "document": str, "time": float}
_OF_A_WORD = {
    "words": str,
    "spaces": str,
    "word_ids": int,
    "starts_ms": int,
    "ends_ms": int,
    "mark_review": str,
    "case_review": str,
}
_OF_A_DECISION = {
    "aspect": str,
    "outcome": str,
    "word_id": int,
    "before": str,
    "after": str,
    "left_context": str,
    "right_context": str,
    "pause_ms": int,
    "suggested": str,
    "confidence": float,
    "model": str,
    "reason": str,
}
_MAY_BE_NULL = {
    "language",
    "starts_ms",
    "ends_ms",
    "pause_ms",
    "suggested",
    "confidence",
    "model",
    "reason",
}
_REST = ("language", "text", "marks", "cases", "opens_document", "closes_document", "audio")
_BLANK = dict.fromkeys([*_COMMON, *_REST, *_OF_A_WORD, *_OF_A_DECISION])
_LATEST_TIME = 2**34
_REVIEWS = {seen.name.lower(): seen.value for seen in Seen}


def as_record(row: Row, contributor: str) -> Record:
    """A file's name may itself be confidential, so a label stands for it."""
    source = row.source
    label = f"document-{fingerprint(source.document)[:8]}"
    record = _BLANK | {
        "id": row.uid,
        "contributor": source.contributor or contributor,
        "document": source.document.rpartition("/")[2] if source.contributor else label,
        "time": float(row.time),
        "language": source.language,
        "text": row.text,
    }
    if isinstance(row, StoredCorrection):
        fields = {name: getattr(row.correction, name) for name in _OF_A_DECISION}
        return record | fields | {"kind": "decision"}
    words, marks, cases, opens, closes = row.passage
    return record | {
        "kind": "passage",
        "words": [word.text for word in words],
        "spaces": [word.space for word in words],
        "word_ids": [word.id for word in words],
        "starts_ms": [word.start for word in words],
        "ends_ms": [word.end for word in words],
        "marks": [mark_after(word.text).name for word in words],
        "cases": [case_of(split_word(word.text).core).name for word in words],
        "mark_review": [Seen(seen).name.lower() for seen in marks],
        "case_review": [Seen(seen).name.lower() for seen in cases],
        "opens_document": opens,
        "closes_document": closes,
    }


def read_export(path: Path, profile: str) -> list[Row]:
    """Read an export's folder or its JSONL file, whole or not at all."""
    path = path / DATA if path.is_dir() else path
    try:
        data = path.read_bytes()
        lines = data.decode(json.detect_encoding(data)).replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        raise VirguleError(f"{path}: cannot be opened: {error.strerror}") from error
    except UnicodeError as error:
        raise VirguleError(f"{path}: not an export of corrections: it is not UTF-8") from error
    rows = []
    for number, line in enumerate(lines.split("\n"), 1):
        try:
            rows += [_as_row(json.loads(line), profile)] if line.strip() else []
        except (ValueError, RecursionError) as error:
            cause = "not JSON" if isinstance(error, json.JSONDecodeError) else error
            raise VirguleError(f"{path}: line {number} is no exported row: {cause}") from error
    if not rows:
        raise VirguleError(f"{path}: it holds no corrections")
    return rows


def _as_row(record: object, profile: str) -> Row:
    if not isinstance(record, dict):
        raise ValueError("it is not an object")
    kind, uid, contributor, label, time = (
        _checked(record.get(n), n, t) for n, t in _COMMON.items()
    )
    language = _checked(record.get("language"), "language", str)
    if not 0 <= time < _LATEST_TIME:
        raise ValueError('"time" is not in Unix seconds')
    contributor = contributor or "anonymous"
    source = Provenance(f"{contributor}/{label}", profile, language, contributor)
    if kind == "decision":
        fields = {name: _checked(record.get(name), name, t) for name, t in _OF_A_DECISION.items()}
        correction = Correction(**fields)
        if correction.aspect not in ASPECTS or correction.outcome not in OUTCOMES:
            raise ValueError("its aspect or outcome is unknown")
        return StoredCorrection(0, uid, time, source, correction)
    if kind != "passage" or not language:
        raise ValueError("it is neither a decision nor a passage with a language")
    return StoredPassage(0, uid, time, source, _as_passage(record))


def _as_passage(record: Record) -> Passage:
    columns = []
    for name, type_ in _OF_A_WORD.items():
        values = record.get(name)
        if not isinstance(values, list) or len(values) != len(record["words"]):
            raise ValueError(f'"{name}" must list a value for each word')
        columns.append([_checked(value, name, type_) for value in values])
    texts, spaces, ids, starts, ends, *reviews = columns
    if not _REVIEWS.keys() >= set().union(*reviews):
        raise ValueError(f"a review is one of {', '.join(_REVIEWS)}")
    marks, cases = ("".join(_REVIEWS[name] for name in each) for each in reviews)
    words = list(map(Word, ids, texts, spaces, starts, ends))
    opens, closes = (bool(record.get(name)) for name in ("opens_document", "closes_document"))
    return Passage.of(words, marks, cases, opens, closes)


def _checked(value: Any, name: str, type_: type) -> Any:
    if value is None and name in _MAY_BE_NULL:
        return None
    if type_ is str and isinstance(value, str):
        return value.encode(errors="replace").decode()
    # Tables that have been through pandas write whole numbers as 120.0.
    if type_ is not str and type(value) in (int, float) and abs(value) < 2**53:
        return type_(value)
    raise ValueError(f'"{name}" is missing or of the wrong type')
